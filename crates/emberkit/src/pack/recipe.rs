//! All the settings of one effect on one platform, and the keys that stand for them.

use std::path::{Path, PathBuf};

use emberkit_bake::flipbook::Preparation;
use emberkit_core::effects::Preset;
use emberkit_core::flipbook::Params;
use emberkit_core::haze;
use emberkit_core::params::{Declaration, ParamError, Parameters, Rgb};
use emberkit_export::{Target, targets};
use emberkit_files::guides::GuideParams;
use emberkit_files::input::{InputParams, files_of};
use emberkit_files::paths::seen_from;

use crate::{Bake, Error, Export, Ownership};

emberkit_core::choice! {
    /// What an effect is. It is also the name of its table.
    pub enum Kind {
        /// Frames, which are baked and exported.
        Flipbook = "flipbook",
        /// A rigged model, which is exported with its centers of rotation.
        Rig = "rig",
        /// A photo, which is exported with its haze.
        Photo = "photo",
    }
}

emberkit_core::params! {
    /// The keys of a flipbook that are not the baker's.
    pub struct FlipbookKeys {
        /// For phones: have the engine compress the sheets as ASTC, in place of the bake's BC7.
        pub mobile: bool = false;
        /// Also write a page that plays the bake beside its source and a plain flipbook.
        pub report: bool = false;
    }
}

emberkit_core::params! {
    /// The keys of a photo that are not its haze's or its guides'.
    pub struct PhotoKeys {
        /// The look to start from.
        pub preset: Option<Preset> = None;
        /// For a title in plain text: a font file to put in the page, or the name of a family that readers have.
        pub font: Option<PathBuf> = None;
        /// That text's colour. By default white or dark, whichever stands out.
        pub title_color: Option<Rgb> = None;
    }
}

emberkit_core::params! {
    /// The keys of anything that can go in a page.
    pub struct PageKeys {
        /// For a page on a server: write its pictures as files of their own.
        pub separate: bool = false;
    }
}

/// One effect on one platform.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// What the effect is.
    pub kind: Kind,
    /// Its bake. A rig and a photo have only their input and their name there.
    pub bake: Bake,
    /// Each target's name, and its folder.
    pub exports: Vec<(&'static str, PathBuf)>,
    pub(super) flipbook: FlipbookKeys,
    pub(super) photo: PhotoKeys,
    page: PageKeys,
    pub(super) guides: GuideParams,
    pub(super) heading: Option<String>,
    /// Names and values, since the others depend on the preset.
    haze: Vec<(String, String)>,
}

impl Kind {
    /// Its keys that take one value.
    pub(super) fn declarations(self) -> Vec<Declaration> {
        let own = match self {
            Self::Flipbook => vec![
                Params::declarations(),
                Preparation::declarations(),
                InputParams::declarations(),
                FlipbookKeys::declarations(),
                PageKeys::declarations(),
            ],
            Self::Rig => Vec::new(),
            Self::Photo => vec![
                PhotoKeys::declarations(),
                PageKeys::declarations(),
                GuideParams::declarations(),
                haze::Params::declarations(),
            ],
        };
        own.into_iter().flatten().chain(Ownership::declarations()).collect()
    }
}

/// `None` if `params` has nothing of that name.
fn set<P: Parameters>(params: &mut P, name: &str, text: &str) -> Option<Result<(), ParamError>> {
    params
        .fields()
        .iter()
        .any(|field| emberkit_core::params::is_called(field.name, name))
        .then(|| params.set(name, text))
}

impl Recipe {
    pub(super) fn new(kind: Kind, bake: Bake) -> Self {
        let (exports, flipbook, photo, page, guides, heading, haze) = Default::default();
        Self { kind, bake, exports, flipbook, photo, page, guides, heading, haze }
    }

    /// `name` is that of one of its kind's declarations.
    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<(), ParamError> {
        let own =
            set(&mut self.bake.ownership, name, text).or_else(|| set(&mut self.page, name, text)).or_else(
                || match self.kind {
                    Kind::Photo => set(&mut self.photo, name, text).or_else(|| set(&mut self.guides, name, text)),
                    _ => set(&mut self.bake.params, name, text)
                        .or_else(|| set(&mut self.bake.preparation, name, text))
                        .or_else(|| set(&mut self.bake.reading, name, text))
                        .or_else(|| set(&mut self.flipbook, name, text)),
                },
            );
        own.unwrap_or_else(|| {
            haze::Params::default().set(name, text).map(|()| self.haze.push((name.into(), text.into())))
        })
    }

    /// The files that it names, as they are now.
    pub fn files(&self) -> Vec<PathBuf> {
        let (Bake { input, velocity, passes, six_way, .. }, guides) = (&self.bake, &self.guides);
        match self.kind {
            Kind::Flipbook => {
                let inputs =
                    [input].into_iter().chain(velocity).chain(passes.iter().map(|pass| &pass.1)).chain(six_way);
                inputs.flat_map(|input| files_of(input)).collect()
            }
            _ => {
                let named =
                    [&guides.maps, &guides.depth, &guides.strength, &guides.normals, &guides.title, &self.photo.font];
                [input].into_iter().chain(named.into_iter().flatten()).cloned().collect()
            }
        }
    }

    /// All that its bake depends on, besides the bytes of its files. It is the same wherever the pack's `folder` lies.
    pub fn bake_settings(&self, folder: &Path) -> String {
        let mut bake = Bake { output: PathBuf::new(), report: false, ..self.bake.clone() };
        bake.ownership.force = false;
        let paths = [&mut bake.input].into_iter().chain(&mut bake.velocity).chain(&mut bake.six_way);
        for path in paths.chain(bake.passes.iter_mut().map(|pass| &mut pass.1)) {
            *path = path.strip_prefix(folder).unwrap_or(path).into();
        }
        format!("{} {bake:?}", env!("CARGO_PKG_VERSION"))
    }

    /// The same for its `export`.
    pub(super) fn export_settings(&self, export: &Export, folder: &Path) -> String {
        let Export { output, mobile, preset, heading, ownership, .. } = export;
        let spelled = |field: emberkit_core::params::Field| match field.kind {
            emberkit_core::params::Kind::File => field.text.map(|path| {
                Path::new(&path).strip_prefix(folder).map_or(path.clone(), |near| near.display().to_string())
            }),
            _ => field.text,
        };
        let values = Vec::from_iter(
            [self.guides.fields(), self.photo.fields(), self.page.fields()].into_iter().flatten().map(spelled),
        );
        format!(
            "{} {:?}",
            env!("CARGO_PKG_VERSION"),
            (seen_from(folder, output), mobile, preset, heading, &ownership.name, values, &self.haze)
        )
    }

    /// Its exports, but for those that cannot take its kind. A page holds one effect, so each gets a folder of its own.
    pub(super) fn export_jobs(&self) -> impl Iterator<Item = Export> {
        let name = self.bake.ownership.name.as_deref().unwrap_or_default();
        let job = move |(target, folder): (&'static dyn Target, &PathBuf)| Export {
            mobile: self.flipbook.mobile,
            separate: self.page.separate,
            title_color: self.photo.title_color,
            preset: self.photo.preset,
            guides: self.guides.clone(),
            heading: self.heading.clone(),
            font: self.photo.font.clone(),
            ownership: self.bake.ownership.clone(),
            ..Export::new(
                target,
                if self.kind == Kind::Flipbook { &self.bake.output } else { &self.bake.input },
                if target.layout().is_page { folder.join(name) } else { folder.clone() },
            )
        };
        let named = self.exports.iter().filter_map(|(target, folder)| Some((targets::named(target)?, folder)));
        named.filter(|(target, _)| self.kind != Kind::Rig || target.layout().carrier.is_some()).map(job)
    }

    /// `export` with the haze values that were given, over those that it would start with.
    pub(super) fn with_haze(&self, mut export: Export) -> Result<Export, Error> {
        if !self.haze.is_empty() {
            let haze = export.haze.insert(export.values()?.haze);
            self.haze.iter().try_for_each(|(name, text)| haze.set(name, text))?;
        }
        Ok(export)
    }
}
