//! Exports to a web page or an engine.

use std::path::{Path, PathBuf};

use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::Rgb;
use emberkit_core::{FrameSource, Progress, Size, haze};
use emberkit_export::{Contents, Delivery, Folder, Layout, NamedFlipbook, Photo, Target, Values, safe_name};
use emberkit_files::flipbook::Opened;
use emberkit_files::gltf::Gltf;
use emberkit_files::guides::{GuideParams, Guides};
use emberkit_files::input::{Input, InputParams, Widen};
use emberkit_files::paths::{files_below, folder_of, name_of_file};
use emberkit_files::{Asset, Output, Unrecorded, Written, extension, image};

use crate::ownership::{commit, outside};
use crate::report::{self, Fact, Report};
use crate::{Error, Ownership};

/// Writes what a web page or an engine needs: shaders, materials, import settings, and a few lines on how.
#[derive(Clone)]
pub struct Export {
    /// Where it is going; one of [`targets`](crate::targets).
    pub target: &'static dyn Target,
    /// A `flipbook.json` or its folder, a photo, or a rigged model. With none, an engine gets every shader.
    pub file: Option<PathBuf>,
    /// The folder to write to.
    pub output: PathBuf,
    /// Whether a flipbook is for phones, which read ASTC and not BC7.
    pub mobile: bool,
    /// Whether a page's pictures are files of their own, which needs a server.
    pub separate: bool,
    /// The look that haze or edges start from.
    pub preset: Option<Preset>,
    /// The values that haze starts with, in place of [the usual ones](Self::values).
    pub haze: Option<haze::Params>,
    /// A photo's maps and drawn title.
    pub guides: GuideParams,
    /// A photo's title: plain text, or the path of a picture.
    pub heading: Option<String>,
    /// That text's colour. By default it is white or dark, whichever stands out.
    pub title_color: Option<Rgb>,
    /// That text's font: a file to put in the page, or the name of a family that readers have.
    pub font: Option<PathBuf>,
    /// What the asset is called.
    pub ownership: Ownership,
}

/// What an [`Export`] wrote.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct ExportReport {
    /// The file to open first.
    pub start: PathBuf,
    /// What a flipbook is in its engine.
    pub flipbook: Option<Delivery>,
    /// The pictures in it that came from outside the input's folder.
    pub outside: Vec<PathBuf>,
    /// What was given, but will not show there.
    pub left_out: Option<String>,
    /// The files that were read.
    #[serde(skip)]
    pub inputs: Vec<PathBuf>,
    /// Its files.
    #[serde(flatten)]
    pub written: Written,
}

/// The files that wait, and what the report will say of them.
struct Staged {
    output: Output,
    flipbook: Option<Delivery>,
    inputs: Vec<PathBuf>,
    outside: Vec<PathBuf>,
    left_out: Option<String>,
}

/// What the exported skinning shaders blend at each vertex.
#[cfg(feature = "centers")]
const JOINTS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Subject<'a> {
    Nothing,
    Flipbook(&'a Path),
    Photo(&'a Path),
    Model(&'a Path),
}

impl Export {
    /// With every setting at its default.
    pub fn new(target: &'static dyn Target, file: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        let (mobile, separate, preset, haze, guides, heading, title_color, font, ownership) = Default::default();
        Self {
            target,
            file: Some(file.into()),
            output: output.into(),
            mobile,
            separate,
            preset,
            haze,
            guides,
            heading,
            title_color,
            font,
            ownership,
        }
    }

    fn subject(&self) -> Subject<'_> {
        match self.file.as_deref() {
            None => Subject::Nothing,
            Some(path) if ["glb", "gltf"].contains(&extension(path).as_str()) => Subject::Model(path),
            Some(path) if path.is_dir() || extension(path) == "json" => Subject::Flipbook(path),
            Some(path) => Subject::Photo(path),
        }
    }

    /// Whether its file is a photo, which alone can have guides and a title.
    pub fn is_photo(&self) -> bool {
        matches!(self.subject(), Subject::Photo(_))
    }

    fn folder(&self) -> PathBuf {
        self.output.join(self.target.layout().root).components().collect()
    }

    /// The values that its shaders will start with: those of earlier exports to the folder, and then its own.
    pub fn values(&self) -> Result<Values, Error> {
        self.values_and_guides().map(|both| both.0)
    }

    fn values_and_guides(&self) -> Result<(Values, GuideParams), Error> {
        let (layout, mut guides) = (self.target.layout(), self.guides.clone());
        let mut values = if layout.keeps_values { Values::kept_in(&self.folder())? } else { Values::default() };
        let is_bare = self.is_photo() && guides.maps.is_none() && guides.strength.is_none();
        match self
            .preset
            .or(is_bare.then_some(Preset::Desert))
            .map(|preset| guides.adopt(preset, Size::new(1920, 1080)).remove(0))
        {
            Some(Effect::Haze(params)) if self.preset.is_some() || values.haze == haze::Params::default() => {
                values.haze = params
            }
            Some(Effect::Edges(_)) if layout.is_page => {
                return Err(Error::usage("a page's preset is desert or water"));
            }
            Some(Effect::Edges(params)) => values.edges = params,
            _ => {}
        }
        Ok((Values { haze: self.haze.clone().unwrap_or(values.haze), ..values }, guides))
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<ExportReport, Error> {
        let (folder, (values, guides)) = (self.folder(), self.values_and_guides()?);
        let is_flipbook = matches!(self.subject(), Subject::Flipbook(_));
        // New values reach an engine only through its shaders.
        let all_shaders = !is_flipbook || self.target.layout().keeps_values && values != Values::kept_in(&folder)?;
        let contents =
            Contents { values, all_shaders, mobile: self.mobile, separate: self.separate, ..Contents::new(&folder) };
        let Staged { output, flipbook, inputs, outside, left_out } = match self.subject() {
            Subject::Nothing => self.stage(&contents, Asset::default(), [])?,
            Subject::Flipbook(path) => self.stage_flipbook(contents, path)?,
            Subject::Photo(path) => self.stage_photo(contents, path, guides)?,
            Subject::Model(path) => self.stage_model(&contents, path)?,
        };
        let flipbook = flipbook.map(|mut delivery| {
            delivery.file = output.path(&delivery.file).display().to_string();
            delivery
        });
        Ok(ExportReport {
            start: output.path(self.target.layout().start.0),
            flipbook,
            outside,
            left_out,
            inputs,
            written: commit(output, progress)?,
        })
    }

    fn asset(&self, kind: &'static str, usual: &str, file: &Path) -> Result<Asset, Error> {
        self.ownership.asset("", kind, usual, Some(folder_of(file)))
    }

    /// An output that holds the target's files.
    fn stage<'a>(
        &self,
        contents: &Contents,
        asset: Asset,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Staged, Error> {
        let (layout, mut files) = (self.target.layout(), self.target.files(contents)?);
        if layout.keeps_values && contents.all_shaders {
            contents.values.keep_in(&mut files);
        }
        let name = if asset.name.is_empty() { asset.name } else { safe_name(&asset.name) };
        let unrecorded = unrecorded_export(contents.folder, self.target, &files);
        let asset = Asset {
            job: layout.name,
            name,
            force: self.ownership.force,
            fills_folder: layout.is_page,
            unrecorded,
            ..asset
        };
        let inputs = Vec::from_iter(inputs.into_iter().cloned());
        let output = Output::for_asset(contents.folder, asset, &inputs)?;
        files.write(&output)?;
        Ok(Staged { output, flipbook: files.delivery, inputs, outside: Vec::new(), left_out: None })
    }

    fn stage_flipbook(&self, contents: Contents, path: &Path) -> Result<Staged, Error> {
        let Opened { path, manifest, book, files } = Opened::open(path)?;
        let asset = self.asset("flipbook", &manifest.title(), &path)?;
        let contents = Contents { flipbook: Some(NamedFlipbook { title: asset.name.clone(), book }), ..contents };
        Ok(Staged { outside: outside(&files, &path), ..self.stage(&contents, asset, &files)? })
    }

    fn stage_photo(&self, contents: Contents, path: &Path, guides: GuideParams) -> Result<Staged, Error> {
        let is_font_file = |font: &&PathBuf| ["ttf", "otf", "woff", "woff2"].contains(&extension(font).as_str());
        if let Some(font) = self.font.as_ref().filter(is_font_file).filter(|font| !font.is_file()) {
            return Err(Error::unusable(font, "cannot be read; check the path"));
        }
        let input = Input::open_pictures(path, &InputParams::default(), Widen::Never)?;
        let (asset, guides) = (self.asset("photo", &name_of_file(path), path)?, Guides::open(guides, Some(&input))?);
        let name = asset.name.clone();
        let pictured = self.heading.as_deref().map(Path::new).filter(|heading| image::is_frame(heading));
        let pictured =
            pictured.map(|path| Input::open_pictures(path, &InputParams::default(), Widen::Never)).transpose()?;
        let photo = Photo {
            name: &name,
            image: input.frame(0)?,
            is_lossless: !["jpg", "jpeg", "webp"].contains(&extension(path).as_str()),
            maps: guides.maps(0)?,
            guides: &guides,
            heading: self.heading.as_deref().filter(|_| pictured.is_none()),
            title_color: self.title_color,
            title_picture: pictured.as_ref().map(|input| input.frame(0)).transpose()?,
            font: self.font.as_ref(),
        };
        let inputs = input
            .files
            .iter()
            .chain(guides.files())
            .chain(pictured.iter().flat_map(|input| &input.files))
            .chain(&self.font);
        let linked = guides.title.as_ref().map(|title| outside(&title.pictures, &title.path));
        let loses_title = (self.heading.is_some() || guides.title.is_some()) && !self.target.layout().is_page;
        Ok(Staged {
            outside: linked.unwrap_or_default(),
            left_out: loses_title.then(|| "the title is left out, since only a web page shows one".into()),
            ..self.stage(&Contents { photo: Some(photo), ..contents }, asset, inputs)?
        })
    }

    fn stage_model(&self, contents: &Contents, path: &Path) -> Result<Staged, Error> {
        let layout = self.target.layout();
        let carrier = layout.carrier.ok_or(Error::usage("skinning is exported to three, godot, unity and wgsl"))?;
        let (gltf, asset) = (Gltf::open(path)?, self.asset("model", &name_of_file(path), path)?);
        let name = safe_name(&asset.name);
        let (staged, file) =
            (self.stage(contents, asset, &gltf.files)?, format!("{}/{name}.glb", (layout.assets)(&name)));
        #[cfg(feature = "centers")]
        {
            let baked = crate::skin::bake(path, &gltf, carrier, &staged.output, file.as_ref())?;
            let left_out = (baked.most_joints > JOINTS).then(|| {
                format!(
                    "a vertex follows up to {} joints, and the shader blends {JOINTS}; limit the weights to that",
                    baked.most_joints
                )
            });
            Ok(Staged { outside: baked.outside, left_out, ..staged })
        }
        #[cfg(not(feature = "centers"))]
        {
            drop((carrier, staged, file));
            Err(Error::usage("this build bakes no centers, and dual quaternions need no baking; leave out the model"))
        }
    }
}

/// The files of earlier exports to `folder`, in case that has no record: those with the names of `files` or of any shader, and
/// the assets.
fn unrecorded_export(folder: &Path, target: &dyn Target, files: &Folder) -> Unrecorded {
    let layout @ Layout { start: (start, words), .. } = target.layout();
    if !std::fs::read_to_string(folder.join(start)).is_ok_and(|text| text.contains(words)) {
        return Unrecorded::Nothing;
    }
    let mut shaders = target.files(&Contents::new(folder)).unwrap_or_default();
    if layout.keeps_values {
        Values::default().keep_in(&mut shaders);
    }
    let (names, assets) = (files.files.keys().chain(shaders.files.keys()), PathBuf::from((layout.assets)("")));
    let of_assets = (assets != Path::new(""))
        .then(|| files_below(&folder.join(&assets)))
        .into_iter()
        .flatten()
        .map(|name| assets.join(name));
    Unrecorded::Mixed(names.map(PathBuf::from).filter(|name| folder.join(name).is_file()).chain(of_assets).collect())
}

impl Report for ExportReport {
    fn facts(&self) -> Vec<Fact> {
        let next = (if extension(&self.start) == "html" { "Open" } else { "Read" }, self.start.display().to_string());
        let Some(Delivery { verb, file, texture_bytes, fallback_bytes, fill_saved, note, .. }) = &self.flipbook else {
            return self
                .left_out
                .iter()
                .map(|text| ("Note", text.clone()))
                .chain(report::of_outside(&self.outside))
                .chain(report::of_files(&self.written))
                .chain([next])
                .collect();
        };
        let fallback = fallback_bytes.map(|bytes| format!(", or {} on one with no BC7", report::memory(bytes)));
        let percent = 100.0 * fill_saved;
        let facts = [
            Some(("Memory", format!("{} on the GPU{}", report::memory(*texture_bytes), fallback.unwrap_or_default()))),
            (percent >= 0.5)
                .then(|| ("Fill", format!("its quad follows the effect, and draws {percent:.0}% fewer pixels"))),
            note.clone().map(|note| ("Note", note)),
        ];
        let facts =
            facts.into_iter().flatten().chain(report::of_outside(&self.outside)).chain(report::of_files(&self.written));
        facts.chain([next, (*verb, file.clone())]).collect()
    }
}
