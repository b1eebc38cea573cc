//! What a build tells its user: a summary, and a page.

use std::collections::BTreeMap;
use std::path::PathBuf;

use emberkit_export::pages::PackReport;
use emberkit_files::paths::{asset_name, seen_from};
use emberkit_files::{Asset, Output};

use super::state::State;
use crate::flipbook::PAGE;
use crate::pack::{Pack, Recipe};
use crate::report::{EXACT_DB, Fact, Report, memory};
use crate::{Error, as_keys};

/// What a [`Build`](super::Build) did.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct BuildReport {
    /// Each effect that was picked, on each platform.
    pub effects: Vec<Built>,
    /// Whether those are all that the pack has.
    pub is_whole: bool,
    /// The pack's page, if it has one.
    pub start: Option<PathBuf>,
}

/// What became of one effect on one platform.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Built {
    /// The effect.
    pub name: String,
    /// The platform.
    pub platform: String,
    /// Whether it was baked in this build.
    pub baked: bool,
    /// The file to use, in each game that it was exported to in this build.
    pub exported: Vec<PathBuf>,
    /// What a flipbook's sheets take on a GPU.
    pub texture_bytes: Option<usize>,
    /// Its accuracy.
    pub motion_db: Option<f64>,
    /// What was guessed, kept or copied, that the user should hear of.
    pub notes: Vec<String>,
    /// Why it failed, if it did.
    pub error: Option<String>,
}

impl Built {
    pub(super) fn new(name: &str, platform: &str) -> Self {
        Self { name: name.into(), platform: platform.into(), ..Self::default() }
    }

    pub(super) fn take_notes(&mut self, facts: Vec<Fact>) {
        for (label, text) in facts {
            match label {
                "Note" => self.notes.push(as_keys(&text)),
                "Velocity" if text.starts_with("ignored") => self.notes.push(format!("the velocity was {text}")),
                "Kept" | "Copied" | "Included" => self.notes.push(format!("{} {text}", label.to_lowercase())),
                _ => {}
            }
        }
    }
}

fn figures(bytes: Option<usize>, decibels: Option<f64>) -> Vec<String> {
    let accuracy = |decibels| if decibels > EXACT_DB { "exact".into() } else { format!("{decibels:.1} dB") };
    bytes.map(memory).into_iter().chain(decibels.map(accuracy)).collect()
}

/// For each different text, the effects that have it.
fn gathered<'a>(texts: impl Iterator<Item = (&'a String, &'a String)>) -> Vec<String> {
    let mut names: BTreeMap<&String, Vec<&str>> = BTreeMap::new();
    texts.for_each(|(name, text)| names.entry(text).or_default().push(name));
    let line = |(text, mut names): (&String, Vec<&str>)| {
        names.dedup();
        format!("{}: {text}", names.join(", "))
    };
    names.into_iter().map(line).collect()
}

impl Report for BuildReport {
    fn facts(&self) -> Vec<Fact> {
        let done = |built: &Built| {
            let places = built.exported.iter().map(|file| file.display().to_string());
            let parts = Vec::from_iter(figures(built.texture_bytes, built.motion_db).into_iter().chain(places));
            (
                if built.baked { "Baked" } else { "Exported" },
                format!("{} for {}: {}", built.name, built.platform, parts.join(", ")),
            )
        };
        let is_done = |built: &&Built| built.baked || !built.exported.is_empty();
        let mut facts = Vec::from_iter(self.effects.iter().filter(is_done).map(done));
        let notes = self.effects.iter().flat_map(|built| built.notes.iter().map(|note| (&built.name, note)));
        facts.extend(gathered(notes).into_iter().map(|text| ("Note", text)));
        let effects = self.effects.chunk_by(|a, b| a.name == b.name);
        let current =
            effects.clone().filter(|all| all.iter().all(|built| !is_done(&built) && built.error.is_none())).count();
        facts.extend(
            (current > 0)
                .then(|| ("Current", format!("{current} of {} effects needed nothing", effects.clone().count()))),
        );
        let total = |first: &Built| {
            let bytes = self
                .effects
                .iter()
                .filter(|built| built.platform == first.platform)
                .filter_map(|built| built.texture_bytes)
                .sum();
            (bytes > 0).then(|| format!("{} for {}", memory(bytes), first.platform))
        };
        let totals = Vec::from_iter(effects.clone().take(1).flatten().filter_map(total));
        facts.extend((self.is_whole && !totals.is_empty()).then(|| ("Memory", totals.join(", "))));
        facts.extend(self.start.as_ref().map(|start| ("Open", start.display().to_string())));
        let errors = self.effects.iter().filter_map(|built| Some((&built.name, built.error.as_ref()?)));
        facts.extend(gathered(errors).into_iter().map(|text| ("Failed", text)));
        facts
    }
}

/// Writes the page of the whole pack, with what every build so far has made. It is kept current once any bake has had a report.
pub fn write_page(pack: &Pack, force: bool) -> Result<Option<PathBuf>, Error> {
    let of_recipe = |recipe: &Recipe| (State::read(&recipe.bake.output), recipe.bake.output.join(PAGE));
    let states = Vec::from_iter(pack.effects.iter().map(|effect| Vec::from_iter(effect.recipes.iter().map(of_recipe))));
    let is_ours = std::fs::read_to_string(pack.output.join(PAGE)).is_ok_and(|page| page.contains("· emberkit</title>"));
    if !is_ours && !states.iter().flatten().any(|(state, _)| state.has_report) {
        return Ok(None);
    }
    let cell = |(state, page): &(State, PathBuf)| {
        let text = match figures(state.texture_bytes, state.motion_db) {
            figures if !figures.is_empty() => {
                Vec::from_iter(figures.iter().map(|figure| figure.replace(' ', "\u{a0}"))).join(", ")
            }
            _ => if state.exports.is_empty() { "not built" } else { "exported" }.into(),
        };
        (text, state.has_report.then(|| seen_from(&pack.output, page)))
    };
    let effects = &Vec::from_iter(
        pack.effects
            .iter()
            .zip(&states)
            .map(|(effect, states)| (effect.name.clone(), states.iter().map(cell).collect())),
    );
    let total = |at: usize| memory(states.iter().filter_map(|states| states[at].0.texture_bytes).sum());
    let platforms =
        &Vec::from_iter(pack.platforms.iter().enumerate().map(|(at, platform)| (platform.name.clone(), total(at))));
    let output = Output::for_asset(
        &pack.output,
        Asset { job: "build", kind: "pack", name: "report".into(), force, ..Asset::default() },
        [],
    )?;
    output.write(PAGE, PackReport { title: &asset_name("", &pack.path), platforms, effects }.html().as_bytes())?;
    let page = output.path(PAGE);
    Ok(output.commit().map(|_| Some(page))?)
}
