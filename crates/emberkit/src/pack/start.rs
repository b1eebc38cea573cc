//! Starts a pack from renders, or adds them to one.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use emberkit_bake::flipbook::seems_to_loop;
use emberkit_core::Progress;
use emberkit_core::flipbook::Budget;
use emberkit_export::{Target, safe_name};
use emberkit_files::input::{files_of, renders_in};
use emberkit_files::paths::{name_of_file, resolved, seen_from};
use emberkit_files::settings::toml_edit::Value;
use rayon::prelude::*;
use regex::Regex;

use super::{PACK, PackFile};
use crate::{Bake, Error, Fact, Report, as_keys};

const PC: Budget = Budget(4_000_000);
const MOBILE: Budget = Budget(1_000_000);

/// A path that ends in a word for a pass, perhaps before a number, a grid and an extension.
static ROLE: LazyLock<Regex> = LazyLock::new(|| {
    let words = "colou?r|beauty|frames|positive|negative|rlt|bbf|normals?|emission|emissive|velocity|vectors?";
    Regex::new(&format!(r"^(.*)[/_ .-]({words})(?:[_ .-]*[0-9][0-9x_]*)?(?:\.\w+)?$")).expect("a valid pattern")
});

/// Starts a pack with an effect for each render that it finds. A pack that is there already gets those that it lacks.
#[derive(Clone)]
pub struct Init {
    /// The pack's file.
    pub pack: PathBuf,
    /// Renders, and folders of them.
    pub renders: Vec<PathBuf>,
    /// Where the platform `pc` goes.
    pub exports: Vec<(&'static dyn Target, PathBuf)>,
    /// Where the platform `mobile` goes. With none, there is no such platform.
    pub mobile_exports: Vec<(&'static dyn Target, PathBuf)>,
}

/// What an [`Init`] did.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct InitReport {
    /// The pack's file.
    pub pack: PathBuf,
    /// The effects that are new in it.
    pub added: Vec<String>,
    /// Those of them whose source loops.
    pub looping: Vec<String>,
    /// The pictures in the given folders that belong to no effect, and why any new effect cannot be read.
    pub notes: Vec<String>,
    /// Whether any platform has a game to export to.
    pub exports: bool,
}

impl Init {
    /// For the pack in the current folder.
    pub fn new(renders: impl Into<PathBuf>) -> Self {
        Self { pack: PACK.into(), renders: vec![renders.into()], exports: Vec::new(), mobile_exports: Vec::new() }
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<InitReport, Error> {
        let mut file = PackFile::open(&self.pack)?;
        let known = file.pack().effects.len();
        for (platform, exports) in [("pc", &self.exports), ("mobile", &self.mobile_exports)] {
            for (target, folder) in exports {
                file.add_platform(platform)?;
                let folder = seen_from(file.pack().folder(), folder);
                file.set(&["platform", platform, "export", target.layout().name], Some(folder.into()))?;
            }
        }
        file.add_renders(&self.renders)?;
        if progress.cancelled() {
            return Err(Error::Cancelled);
        }
        file.save()?;
        let added = &file.pack().effects[known..];
        let used: HashSet<PathBuf> = file
            .pack()
            .effects
            .iter()
            .flat_map(|effect| effect.recipes[0].files())
            .map(|path| resolved(&path))
            .collect();
        let strays = Vec::from_iter(
            self.renders.iter().flat_map(|path| files_of(path)).filter(|path| !used.contains(&resolved(path))),
        );
        let strays = strays.first().map(|first| {
            let others = if strays.len() > 1 { format!(" and {} more", strays.len() - 1) } else { String::new() };
            format!("left out {}{others}; a sheet needs its grid in its name, as in fire_8x8.png", first.display())
        });
        let problems: Vec<_> = added
            .par_iter()
            .filter_map(|effect| Some(as_keys(&effect.recipes[0].bake.open().err()?.to_string())))
            .collect();
        Ok(InitReport {
            notes: strays.into_iter().chain(problems).collect(),
            pack: self.pack.clone(),
            added: added.iter().map(|effect| effect.name.clone()).collect(),
            looping: added
                .iter()
                .filter(|effect| effect.recipes[0].bake.params.r#loop)
                .map(|effect| effect.name.clone())
                .collect(),
            exports: file.pack().platforms.iter().any(|platform| !platform.exports.is_empty()),
        })
    }
}

impl Report for InitReport {
    fn facts(&self) -> Vec<Fact> {
        let facts = [
            Some((
                "Added",
                if self.added.is_empty() {
                    "nothing; it has these renders already".into()
                } else {
                    self.added.join(", ")
                },
            )),
            (!self.looping.is_empty()).then(|| ("Loops", self.looping.join(", "))),
            (!self.exports)
                .then(|| ("Note", r#"to reach a game, give a platform `export = { godot = "../game" }`"#.into())),
            Some(("Edit", format!("{}, and then run `emberkit build`", self.pack.display()))),
        ];
        let notes = self.notes.iter().map(|note| ("Note", note.clone()));
        let mut facts = Vec::from_iter(facts.into_iter().flatten());
        facts.splice(1..1, notes);
        facts
    }
}

impl PackFile {
    /// Adds the platform called `name` with a budget, unless it is there. One called `mobile` is for phones.
    pub fn add_platform(&mut self, name: &str) -> Result<(), Error> {
        if self.has(&["platform", name]) {
            return Ok(());
        }
        let is_mobile = name == "mobile";
        self.set(&["platform", name, "budget"], Some(if is_mobile { MOBILE } else { PC }.to_string().into()))?;
        self.set(&["platform", name, "mobile"], is_mobile.then_some(true.into()))
    }

    /// Adds an effect for each render in `paths` that it lacks. Returns the names of all their effects.
    pub fn add_renders(&mut self, paths: &[PathBuf]) -> Result<Vec<String>, Error> {
        if let Some(missing) = paths.iter().find(|path| !files_of(path).iter().all(|file| file.exists())) {
            return Err(Error::unusable(missing, "cannot be read; check the path"));
        }
        let (folder, output) = (self.pack().folder().to_owned(), resolved(&self.pack().output));
        let renders = Vec::from_iter(
            paths.iter().flat_map(|path| renders_in(path)).filter(|render| !resolved(render).starts_with(&output)),
        );
        if renders.is_empty() {
            let cause = "has no renders; it takes folders of numbered frames, sheets with a name such as fire_8x8.png, and GIFs";
            return Err(Error::unusable(paths.first().map_or(Path::new("."), |path| path), cause));
        }
        let effect_of = |file: &Self, bake: &Bake| {
            let known = file
                .pack()
                .effects
                .iter()
                .find(|effect| resolved(&effect.recipes[0].bake.input) == resolved(&bake.input));
            known.map(|effect| effect.name.clone())
        };
        let bakes = with_companions(&renders);
        let described: Vec<_> =
            bakes.par_iter().map(|bake| effect_of(self, bake).ok_or_else(|| describe(bake))).collect();
        if !self.has(&["platform"]) && self.pack().effects.is_empty() {
            self.add_platform("pc")?;
        }
        let mut taken: HashSet<String> =
            self.pack().effects.iter().map(|effect| safe_name(&effect.name).to_lowercase()).collect();
        let mut add = |bake: &Bake, (usual, loops): (String, bool)| {
            let mut numbered = [usual.clone()].into_iter().chain((2..).map(|number| format!("{usual}_{number}")));
            let name = numbered.find(|name| taken.insert(name.to_lowercase())).expect("numbers do not run out");
            let near = |path: &PathBuf| Value::from(seen_from(&folder, path));
            let mut set = |keys: &[&str], value| self.set(&[&["flipbook", &name], keys].concat(), value);
            set(&["input"], Some(near(&bake.input)))?;
            set(&["six_way"], (!bake.six_way.is_empty()).then(|| bake.six_way.iter().map(near).collect()))?;
            set(&["velocity"], bake.velocity.as_ref().map(near))?;
            bake.passes.iter().try_for_each(|(pass, input)| set(&["pass", &pass.to_string()], Some(near(input))))?;
            set(&["loop"], loops.then_some(true.into())).map(|()| name)
        };
        bakes.iter().zip(described).map(|(bake, known)| known.or_else(|new| add(bake, new))).collect()
    }
}

/// Its name, and whether it loops. What is wrong with one that cannot be opened is for the build to say.
fn describe(bake: &Bake) -> (String, bool) {
    let (inputs, folder) = (bake.open().ok(), name_of_file(&resolved(&bake.input)));
    // Among many renders, their folders tell them apart better than their frames' names do.
    let is_named_by_folder = bake.input.is_dir() && bake.six_way.is_empty() && resolved(&bake.input).ends_with(&folder);
    let name = inputs.as_ref().filter(|_| !is_named_by_folder).map_or(&folder, |inputs| &inputs.color.name);
    (safe_name(name), inputs.is_some_and(|inputs| seems_to_loop(inputs.sources().color).unwrap_or(false)))
}

/// A bake for each of `renders` that is not named as another's pass or six-way map.
fn with_companions(renders: &[PathBuf]) -> Vec<Bake> {
    let split = |render: &PathBuf| {
        let path = resolved(render).to_string_lossy().to_lowercase().replace('\\', "/");
        ROLE.captures(&path).map_or((path.clone(), String::new()), |found| (found[1].into(), found[2].into()))
    };
    let parts = Vec::from_iter(renders.iter().map(split));
    let (mut used, mut bakes): (HashSet<usize>, _) = (HashSet::new(), Vec::new());
    for (at, (base, role)) in parts.iter().enumerate() {
        let mut bake = Bake::new(&renders[at], "");
        let beside = |starts: &[&str]| {
            parts.iter().position(|other| other.0 == *base && starts.iter().any(|start| other.1.starts_with(start)))
        };
        if !["negative", "rlt", "bbf", "normal", "emiss", "ve"].iter().any(|start| role.starts_with(start)) {
            let maps =
                if role == "positive" { vec![beside(&["negative"])] } else { vec![beside(&["rlt"]), beside(&["bbf"])] };
            let mut claim = |found: usize| {
                used.insert(found);
                renders[found].clone()
            };
            bake.six_way = maps.into_iter().collect::<Option<Vec<_>>>().into_iter().flatten().map(&mut claim).collect();
            bake.velocity = beside(&["ve"]).map(&mut claim);
            for (name, start) in [("normal", "normal"), ("emission", "emiss")] {
                bake.passes.extend(beside(&[start]).map(|found| (name.parse().expect("a valid name"), claim(found))));
            }
        }
        bakes.push(bake);
    }
    bakes.into_iter().enumerate().filter(|(at, _)| !used.contains(at)).map(|found| found.1).collect()
}
