//! Bakes centers of rotation into a model.

use std::path::{Path, PathBuf};

use emberkit_core::Progress;
use emberkit_core::skinning::{Carrier, SkinParams};
use emberkit_files::gltf::Gltf;
use emberkit_files::{Output, Written, extension};

use crate::Error;
use crate::ownership::{commit, outside};
use crate::report::{self, Fact, Report};

/// Bakes centers of rotation into a rigged glTF model.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// A .glb or .gltf file.
    pub input: PathBuf,
    /// The .glb file to write.
    pub output: PathBuf,
    /// How the centers are stored.
    pub params: SkinParams,
}

/// What a [`Skin`] baked.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkinReport {
    /// How many vertices are skinned.
    pub vertices: usize,
    /// How many of them have nothing to blend.
    pub linear_vertices: usize,
    /// The attributes that carry the centers.
    pub attributes: Vec<String>,
    /// How many meshes were copied, because they belong to several skins.
    pub copied_meshes: usize,
    /// The pictures in it that came from outside the model's folder.
    pub outside: Vec<PathBuf>,
    /// Its file.
    #[serde(flatten)]
    pub written: Written,
}

impl Skin {
    /// With the centers in an attribute of their own.
    pub fn new(input: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { input: input.into(), output: output.into(), ..Self::default() }
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<SkinReport, Error> {
        if extension(&self.output) != "glb" {
            return Err(Error::usage("the output must end in .glb"));
        }
        let gltf = Gltf::open(&self.input)?;
        let (output, name) = Output::for_file(&self.output, &gltf.files)?;
        let report = bake(&self.input, &gltf, self.params.carrier, &output, name)?;
        Ok(SkinReport { written: commit(output, progress)?, ..report })
    }
}

/// Adds `gltf`, which came from `path`, to `output` with its centers.
pub(crate) fn bake(
    path: &Path,
    gltf: &Gltf,
    carrier: Carrier,
    output: &Output,
    name: &Path,
) -> Result<SkinReport, Error> {
    let mut model = gltf.model()?;
    if model.skinned_primitives().next().is_none() {
        return Err(Error::unusable(path, "has no skinned mesh; export the model with its armature and skin weights"));
    }
    let copies = emberkit_bake::skinning::bake_model(&mut model);
    let pairs =
        || model.skinned_primitives().flat_map(|primitive| primitive.centers.iter().zip(&primitive.vertices.positions));
    Ok(SkinReport {
        vertices: pairs().count(),
        linear_vertices: pairs().filter(|(center, position)| center == position).count(),
        attributes: gltf.write_with_centers(&model, &copies, carrier, output, name)?,
        copied_meshes: copies.len(),
        outside: outside(&gltf.files, path),
        written: Written::default(),
    })
}

impl Report for SkinReport {
    fn facts(&self) -> Vec<Fact> {
        let Self { vertices, linear_vertices: linear, copied_meshes: copies, .. } = self;
        let own = [
            ("Baked", format!("{vertices} vertices, of which {linear} have nothing to blend and stay linear")),
            ("Centers", self.attributes.join(", ")),
        ];
        let note = (*copies > 0).then(|| {
            ("Note", format!("meshes that belong to different skins needed their own centers, so {copies} were copied"))
        });
        own.into_iter()
            .chain(note)
            .chain(report::of_outside(&self.outside))
            .chain(report::of_files(&self.written))
            .collect()
    }
}
