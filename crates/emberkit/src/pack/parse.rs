//! Reads a pack. An effect's settings are its platform's, then its own, then its own for that platform.

use std::path::{Path, PathBuf};

use emberkit_core::params::Declaration;
use emberkit_export::{safe_name, targets};
use emberkit_files::input::is_pattern;
use emberkit_files::paths::resolved;
use emberkit_files::settings::{
    self, DeString, DeTable, DeValue, Mistake, Spanned, Value, refusal, table, text_of, unknown,
};
use emberkit_files::{FileError, extension, image, read_text};

use super::{Effect, FORMAT, Kind, ONLY_PLATFORM, Pack, Platform, Recipe};
use crate::{Bake, Ownership};

/// The keys that are no declaration's: of any effect, and of a flipbook alone.
const STRUCTURE: [&str; 3] = ["input", "export", "platform"];
const COMPANIONS: [&str; 4] = ["velocity", "pass", "six_way", "six_way_order"];
const USUAL_OUTPUT: &str = "baked";

type Key<'a> = Spanned<DeString<'a>>;
type Named<'a> = (&'a Key<'a>, &'a DeTable<'a>);

impl Pack {
    /// Reads a pack's file. The paths in it are relative to its folder.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::parse(&read_text(path)?, path)
    }

    /// Reads `text` as if it were the file at `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self, FileError> {
        let declared = Kind::ALL.iter().map(|kind| kind.declarations()).collect();
        let reader = Reader { folder: path.parent().unwrap_or(Path::new("")), declared };
        settings::parse(text, path, FORMAT, |root| reader.pack(root, path))
    }
}

struct Reader<'a> {
    folder: &'a Path,
    /// For each kind.
    declared: Vec<Vec<Declaration>>,
}

/// The tables within `parent`'s table called `kind`.
fn named_tables<'a>(parent: &'a DeTable<'a>, kind: &str) -> Result<Vec<Named<'a>>, Mistake> {
    let form = format!("[{kind}.NAME]");
    let named = |(name, value): (&'a Key<'a>, &'a Value<'a>)| {
        let usable = Ownership { name: Some(name.get_ref().to_string()), force: false }.check_name();
        usable.map_err(|error| (name.span(), error.to_string().replace("`.name`", "a name")))?;
        Ok((name, table(value, &format!("{form}, with its keys on the lines below"))?))
    };
    parent.get(kind).map(|all| table(all, &form)).transpose()?.into_iter().flatten().map(named).collect()
}

fn words<'a>(value: &'a Value, form: &str) -> Result<&'a str, Mistake> {
    let text = value.get_ref().as_str().filter(|text| !text.trim().is_empty());
    text.ok_or_else(|| (value.span(), format!("this must be {form}, in quotes")))
}

/// Fails on the first of `names` that would get the files of an earlier one.
fn check_distinct<'a>(names: impl Iterator<Item = (&'a Key<'a>, String)>) -> Result<(), Mistake> {
    let mut seen = std::collections::HashMap::new();
    for (key, name) in names {
        if let Some(earlier) = seen.insert(safe_name(&name).to_lowercase(), key.get_ref()) {
            return Err((
                key.span(),
                format!("`{}` would get the same files as `{earlier}`; rename one", key.get_ref()),
            ));
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn pack<'a>(&self, root: &'a DeTable<'a>, path: &Path) -> Result<Pack, Mistake> {
        let tops = Vec::from_iter(
            Kind::ALL.iter().map(Kind::to_string).chain(["platform", "output", "format"].map(String::from)),
        );
        if let Some(key) = root.keys().find(|key| !tops.iter().any(|top| top == key.get_ref())) {
            let name: &str = key.get_ref();
            return Err(match self.keys(Kind::Flipbook).iter().any(|known| known == name) {
                true => (key.span(), format!("`{name}` belongs under a [platform.NAME] or a [flipbook.NAME]")),
                false => unknown("key", name, key.span(), tops),
            });
        }
        let output = root.get("output").map_or(Ok(self.folder.join(USUAL_OUTPUT)), |value| self.path(value))?;
        let tables = named_tables(root, "platform")?;
        check_distinct(tables.iter().map(|(name, _)| (*name, name.get_ref().to_string())))?;
        let mut platforms = Vec::new();
        for (name, table) in &tables {
            if let Some(key) = table.keys().find(|key| ["input", "platform", "name"].contains(&&**key.get_ref())) {
                return Err((key.span(), format!("`{}` belongs to an effect, and not to a platform", key.get_ref())));
            }
            let mut recipe = Recipe::new(Kind::Flipbook, Bake::default());
            self.fill(&mut recipe, table)?;
            platforms.push((name.get_ref().to_string(), recipe));
        }
        if platforms.is_empty() {
            platforms.push((ONLY_PLATFORM.into(), Recipe::new(Kind::Flipbook, Bake::default())));
        }
        let mut effects = Vec::new();
        for &kind in Kind::ALL {
            for (name, table) in named_tables(root, &kind.to_string())? {
                effects.push((name, self.effect(kind, (name, table), &platforms, &output)?));
            }
        }
        effects.sort_by_key(|(name, _)| name.span().start);
        check_distinct(effects.iter().map(|(key, effect)| (*key, effect.name.clone())))?;
        for at in 0..platforms.len() {
            check_distinct(
                effects
                    .iter()
                    .map(|(key, effect)| (*key, effect.recipes[at].bake.ownership.name.clone().unwrap_or_default())),
            )?;
        }
        let platform = |(name, recipe): (String, Recipe)| Platform {
            name,
            budget: recipe.bake.params.budget,
            mobile: recipe.flipbook.mobile,
            exports: recipe.exports,
        };
        Ok(Pack {
            path: path.into(),
            output,
            platforms: platforms.into_iter().map(platform).collect(),
            effects: effects.into_iter().map(|named| named.1).collect(),
        })
    }

    fn effect(
        &self,
        kind: Kind,
        (key, table): Named,
        platforms: &[(String, Recipe)],
        output: &Path,
    ) -> Result<Effect, Mistake> {
        let (name, overrides) = (key.get_ref().to_string(), named_tables(table, "platform")?);
        if let Some((stray, _)) =
            overrides.iter().find(|(own, _)| platforms.iter().all(|platform| platform.0 != *own.get_ref()))
        {
            return Err(unknown(
                "platform",
                stray.get_ref(),
                stray.span(),
                platforms.iter().map(|platform| platform.0.clone()).collect(),
            ));
        }
        let (mut recipes, mut games) = (Vec::new(), Vec::new());
        for (platform, usual) in platforms {
            let mut recipe = if kind == Kind::Flipbook { usual.clone() } else { Recipe::new(kind, Bake::default()) };
            (recipe.exports, recipe.bake.output) = (usual.exports.clone(), output.join(platform).join(&name));
            recipe.bake.ownership.name = Some(name.clone());
            let usual_budget = recipe.bake.params.budget.take();
            self.fill(&mut recipe, table)?;
            overrides
                .iter()
                .filter(|(own, _)| platform == own.get_ref())
                .try_for_each(|(_, table)| self.fill(&mut recipe, table))?;
            // A kept sheet cannot be resized, and an effect has no other way to opt out of its platform's budget.
            let params = &mut recipe.bake.params;
            params.budget = params.budget.or(usual_budget.filter(|_| !params.keep_color));
            recipe.bake.report = recipe.flipbook.report;
            if recipe.bake.input.as_os_str().is_empty() {
                return Err((key.span(), format!("`{name}` needs an `input`")));
            }
            for (target, folder) in recipe.exports.iter().filter(|_| kind == Kind::Flipbook && platforms.len() > 1) {
                let game = (*target, resolved(folder));
                if games.contains(&game) {
                    let cure = "give each platform an `export` folder of its own";
                    return Err((
                        key.span(),
                        format!("two platforms would put `{name}` in {}; {cure}", folder.display()),
                    ));
                }
                games.push(game);
            }
            recipes.push(recipe);
        }
        Ok(Effect { name, recipes })
    }

    fn keys(&self, kind: Kind) -> Vec<String> {
        let others = STRUCTURE.iter().chain(COMPANIONS.iter().filter(|_| kind == Kind::Flipbook));
        self.declared[kind as usize].iter().map(Declaration::key).chain(others.map(ToString::to_string)).collect()
    }

    fn fill(&self, recipe: &mut Recipe, table: &DeTable) -> Result<(), Mistake> {
        for (key, value) in table {
            let (name, kind): (&str, _) = (key.get_ref(), recipe.kind);
            match (name, self.declared[kind as usize].iter().find(|declared| declared.key() == name)) {
                ("platform", _) => {}
                ("input", _) => recipe.bake.input = self.path(value)?,
                ("export", _) => recipe.exports = self.exports(value)?,
                ("title", Some(_)) if extension(words(value, "a file or some text")?.as_ref()) != "svg" => {
                    let text = words(value, "a file or some text")?;
                    let heading = if image::is_frame(text.as_ref()) {
                        self.path(value)?.display().to_string()
                    } else {
                        text.into()
                    };
                    (recipe.heading, recipe.guides.title) = (Some(heading), None);
                }
                ("font", Some(_)) => recipe.photo.font = Some(self.path_or_name(value)?),
                (_, Some(declared)) => {
                    recipe
                        .set(&declared.name, &text_of(value, declared, self.folder)?)
                        .map_err(|error| refusal(error, declared, value))?;
                }
                _ if kind == Kind::Flipbook && COMPANIONS.contains(&name) => {
                    self.companion(&mut recipe.bake, name, value)?
                }
                ("output", _) => {
                    return Err((key.span(), "`output` belongs at the top of the file, before any [table]".into()));
                }
                _ => return Err(unknown("key", name, key.span(), self.keys(kind))),
            }
        }
        Ok(())
    }

    fn companion(&self, bake: &mut Bake, name: &str, value: &Value) -> Result<(), Mistake> {
        match (name, value.get_ref()) {
            ("velocity", _) => bake.velocity = Some(self.path_or_name(value)?),
            ("six_way", DeValue::Array(maps)) => {
                bake.six_way = maps.iter().map(|map| self.path_or_name(map)).collect::<Result<_, _>>()?
            }
            ("six_way", _) => bake.six_way = vec![self.path_or_name(value)?],
            ("six_way_order", _) => {
                bake.six_way_order = Some(words(value, "an order")?.parse().map_err(|cause| (value.span(), cause))?)
            }
            _ => {
                let pass = |(name, input): (&Key, &Value)| {
                    Ok((name.get_ref().parse().map_err(|cause| (name.span(), cause))?, self.path_or_name(input)?))
                };
                bake.passes = table(value, r#"pass = { normal = "renders/normals" }"#)?
                    .iter()
                    .map(pass)
                    .collect::<Result<_, Mistake>>()?;
            }
        }
        Ok(())
    }

    fn exports(&self, value: &Value) -> Result<Vec<(&'static str, PathBuf)>, Mistake> {
        let export = |(name, folder): (&Key, &Value)| {
            let known = || targets::ALL.iter().map(|target| target.layout().name.into()).collect();
            let target = targets::named(name.get_ref())
                .ok_or_else(|| unknown("target", name.get_ref(), name.span(), known()))?;
            Ok((target.layout().name, self.path(folder)?))
        };
        table(value, r#"export = { godot = "../game" }"#)?.iter().map(export).collect()
    }

    fn path(&self, value: &Value) -> Result<PathBuf, Mistake> {
        let path = words(value, "a path")?;
        // In double quotes, `renders\fire` holds a form feed.
        if path.contains(char::is_control) {
            return Err((
                value.span(),
                "a backslash in double quotes starts an escape; in a path, use / or single quotes".into(),
            ));
        }
        Ok(settings::path_from(self.folder, path))
    }

    /// A bare word that names no file stays as it is, for an EXR layer or a font's family.
    fn path_or_name(&self, value: &Value) -> Result<PathBuf, Mistake> {
        let (path, word) = (self.path(value)?, words(value, "a path")?);
        Ok(if path.exists() || is_pattern(&path) || word.contains(['/', '\\', ':']) { path } else { word.into() })
    }
}
