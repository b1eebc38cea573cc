//! `emberkit export`.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, bail, ensure};
use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Parameters, Value};
use emberkit_core::{FrameSource, Size, haze};
use emberkit_export::{Book, Contents, Folder, godot, safe_name, three, unity, unreal, web, wgsl};
use emberkit_files::flipbook::Opened;
use emberkit_files::guides::{GuideParams, Guides, maps_png};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::{Output, extension};
use serde_json::json;

use crate::flags::{Flags, Usage};
use crate::progress;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit export web photo.jpg -o site --title \"Into the desert\"
  emberkit export web lake.jpg -o site --preset water --region 0,0.6,1,1 --title logo.svg
  emberkit export godot out/flipbook.json -o my_game
  emberkit export unity hero.glb -o MyGame/Assets
  emberkit export three -o vendor/emberkit-three";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Target {
    /// A page: a living picture, or a flipbook player.
    Web,
    /// An npm package for three.js.
    Three,
    /// A folder for a Godot 4 project.
    Godot,
    /// A folder for a Unity project's Assets.
    Unity,
    /// An import script and Custom nodes for Unreal Engine 5.
    Unreal,
    /// The kernels in WGSL, with glue for Bevy.
    Wgsl,
}

impl Target {
    /// The file to open first, and the folder for the assets of what is called `name`.
    fn layout(self, name: &str) -> (&'static str, String) {
        match self {
            Self::Web => ("index.html", String::new()),
            Self::Three => ("README.md", "assets".into()),
            Self::Godot => ("emberkit/README.md", format!("emberkit/assets/{name}")),
            Self::Unity => ("Emberkit/README.md", format!("Emberkit/Assets/{name}")),
            Self::Unreal => ("README.md", format!("Assets/{name}")),
            Self::Wgsl => ("README.md", "bevy/assets/emberkit".into()),
        }
    }
}

/// Write what a web page or an engine needs: shaders, materials, import settings, and a few lines on how.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// Where it is going.
    target: Target,
    /// A flipbook.json or its folder, a photo, or a rigged .glb. An engine always gets every shader, so it needs none.
    file: Option<PathBuf>,
    /// The folder to write to.
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The look to start from: desert or water for haze, neon or ink for edges. A page without maps gets desert.
    #[arg(long, value_name = "NAME", value_parser = Preset::parse)]
    preset: Option<Preset>,
    /// For a title in plain text: a font file to put in the page, or the name of a family that readers have.
    #[arg(long, value_name = "FONT", requires = "title")]
    font: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For a photo; here --title may also be plain text")]
    guides: Flags<GuideParams>,
    #[command(flatten, next_help_heading = "Haze")]
    haze: Flags<haze::Params>,
}

enum Subject {
    Nothing,
    Flipbook(Box<Opened>),
    Photo(Box<Input>),
    Model,
}

impl Export {
    pub fn run(mut self) -> Result<Summary> {
        let subject = self.subject()?;
        let is_photo = matches!(subject, Subject::Photo(_));
        ensure!(is_photo || self.guides.1.is_empty(), Usage(format!("`--{}` goes with a photo", self.guides.1[0].0)));
        let heading =
            self.guides.0.title.take_if(|title| extension(title) != "svg").map(|title| title.display().to_string());
        let name = safe_name(&self.file.as_deref().and_then(Path::file_stem).unwrap_or_default().to_string_lossy());
        let (readme, assets) = self.target.layout(&name);
        let has_values = !matches!(self.target, Target::Web | Target::Wgsl);
        let values = has_values.then(|| readme.replace("README.md", "emberkit_values.json"));
        let earlier = values.as_ref().map(|values| Contents::with_values_in(&self.output.join(values))).transpose()?;
        let mut contents = self.contents(earlier.unwrap_or_default(), is_photo)?;
        let mut inputs: Vec<PathBuf> = self.file.iter().chain(&self.font).cloned().collect();
        let mut maps = None;
        let page = match subject {
            Subject::Flipbook(opened) => {
                inputs.extend(opened.files.iter().cloned());
                let book = contents.book.insert(Book::from(*opened));
                (self.target == Target::Web).then(|| web::player(book)).transpose()?
            }
            Subject::Photo(photo) => {
                let guides = Guides::open(self.guides.0.clone(), Some(&photo))?;
                inputs.extend(guides.files().cloned());
                if self.target != Target::Web {
                    maps = guides.maps(0).map_err(Error::from_boxed)?;
                }
                let (path, haze) = (&photo.files[0], contents.haze.clone());
                let hero = |photo| {
                    web::Hero {
                        path,
                        photo,
                        guides: &guides,
                        heading: heading.as_deref(),
                        font: self.font.as_ref(),
                        haze,
                    }
                    .folder()
                };
                (self.target == Target::Web)
                    .then(|| photo.frame(0).and_then(hero))
                    .transpose()
                    .map_err(Error::from_boxed)?
            }
            Subject::Nothing | Subject::Model => None,
        };
        let mut folder = match (self.target, page) {
            (_, Some(page)) => page,
            (Target::Web, None) => {
                bail!(Usage("a page shows a photo or a flipbook; for a model, use `emberkit export three`".into()))
            }
            (Target::Three, _) => three::folder(&contents)?,
            (Target::Godot, _) => godot::folder(&contents)?,
            (Target::Unity, _) => unity::folder(&contents)?,
            (Target::Unreal, _) => unreal::folder(&contents)?,
            (Target::Wgsl, _) => wgsl::folder(&contents)?,
        };
        folder.0.extend(values.map(|values| (values, contents.values().into())));
        if let Some(maps) = maps {
            self.add_maps(&mut folder, format!("{assets}/{name}_maps.png"), maps_png(maps)?);
        }
        let output = Output::new(&self.output, &inputs)?;
        spare_users_files(&folder, &output, readme)?;
        folder.write(&output)?;
        if let Some(path) = self.file.as_ref().filter(|path| is_model(path)) {
            self.add_model(path, &output, &format!("{assets}/{name}.glb"))?;
        }
        let start = output.path(readme).display().to_string();
        let mut summary =
            Summary { facts: Vec::new(), json: json!({ "start": start }) }.with_files(&progress::commit(output)?);
        summary.facts.push((if self.target == Target::Web { "Open" } else { "Read" }, start));
        Ok(summary)
    }

    fn subject(&self) -> Result<Subject> {
        Ok(match &self.file {
            None => Subject::Nothing,
            Some(path) if is_model(path) => Subject::Model,
            Some(path) if path.is_dir() || extension(path) == "json" => Subject::Flipbook(Opened::open(path)?.into()),
            Some(path) => Subject::Photo(Input::open_pictures(path, &InputParams::default(), Widen::Never)?.into()),
        })
    }

    /// `contents`, with the values that this export sets.
    fn contents(&mut self, mut contents: Contents, is_photo: bool) -> Result<Contents> {
        let guides = &mut self.guides.0;
        let is_bare = is_photo && guides.maps.is_none() && guides.strength.is_none();
        match self
            .preset
            .or(is_bare.then_some(Preset::Desert))
            .map(|preset| guides.adopt(preset, Size::new(1920, 1080)).remove(0))
        {
            Some(Effect::Haze(params)) if self.preset.is_some() || contents.haze == haze::Params::default() => {
                contents.haze = params;
            }
            Some(Effect::Haze(_)) => {}
            Some(_) if self.target == Target::Web => bail!(Usage("a page's preset is desert or water".into())),
            Some(Effect::Edges(params)) => contents.edges = params,
            _ => {}
        }
        self.haze.1.iter().try_for_each(|(name, text)| contents.haze.set(name, text))?;
        if let Some(font) = self.font.as_ref().filter(|font| !font.is_file()) {
            ensure!(
                !["ttf", "otf", "woff", "woff2"].contains(&extension(font).as_str()),
                "{}: cannot be read; check the path",
                font.display()
            );
        }
        Ok(contents)
    }

    fn add_maps(&self, folder: &mut Folder, path: String, png: Vec<u8>) {
        let settings = match self.target {
            Target::Godot => Some((format!("{path}.import"), godot::import_file(false).into())),
            Target::Unity => Some((format!("{path}.meta"), unity::data_meta_file(&path).into())),
            _ => None,
        };
        folder.0.extend(settings.into_iter().chain([(path, png)]));
    }

    #[cfg(feature = "centers")]
    fn add_model(&self, path: &Path, output: &Output, name: &str) -> Result<()> {
        use emberkit_core::skinning::Carrier;
        let carrier = match self.target {
            Target::Three | Target::Wgsl => Carrier::Attribute,
            Target::Godot | Target::Unity => Carrier::Texcoord,
            Target::Web | Target::Unreal => bail!(Usage("skinning is exported to three, godot, unity and wgsl".into())),
        };
        crate::skin::bake(path, &emberkit_files::gltf::Gltf::open(path)?, carrier, output, name.as_ref()).map(drop)
    }

    #[cfg(not(feature = "centers"))]
    fn add_model(&self, _: &Path, _: &Output, _: &str) -> Result<()> {
        bail!(Usage("this build bakes no centers, and dual quaternions need no baking; leave out the model".into()))
    }
}

fn is_model(path: &Path) -> bool {
    ["glb", "gltf"].contains(&extension(path).as_str())
}

/// A project has its own README.md, package.json or index.html. Only an earlier export's may be replaced.
fn spare_users_files(folder: &Folder, output: &Output, start: &str) -> Result<()> {
    let old = std::fs::read_to_string(output.path(start)).unwrap_or_default();
    let is_export = old.starts_with("# emberkit") || old.contains(r#"<meta name="generator" content="emberkit">"#);
    match folder.0.keys().find(|name| !is_export && !name.contains('/') && output.path(name).exists()) {
        Some(name) => bail!(
            "{}: is not from an export, and would be overwritten; choose a folder of its own",
            output.path(name).display()
        ),
        None => Ok(()),
    }
}
