//! Bakes centers of rotation into a model.

#[cfg(feature = "gpu")]
mod page;

use std::fmt;
use std::path::{Path, PathBuf};

use emberkit_core::Progress;
use emberkit_core::model::Primitive;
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
    /// Whether to write a page beside the output that shows what the bake gains. It needs a graphics adapter.
    #[cfg(feature = "gpu")]
    pub report: bool,
}

/// A gain of less than this share of a joint's volume is hard to see.
const NEGLIGIBLE: f32 = 0.03;

/// Where linear skinning loses most volume, and the share of that around the joint which each method keeps.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct WorstSpot {
    /// The joint's name.
    pub joint: String,
    /// The animation's name, unless none bends a joint.
    pub clip: Option<String>,
    /// The time in it.
    pub seconds: f32,
    /// With no clip, the degrees by which the joint was twisted.
    pub twist: f32,
    /// With no clip, the degrees by which it was bent.
    pub bend: f32,
    /// What linear blending keeps.
    pub linear: f32,
    /// What dual quaternions keep.
    pub dual_quaternion: f32,
    /// What centers of rotation keep.
    pub centers: f32,
}

impl WorstSpot {
    fn verdict(spot: Option<&Self>) -> String {
        let Some(spot) = spot else {
            return "The gain is negligible: no joint has a volume of blended skin around it.".into();
        };
        let (linear, centers) = (100.0 * spot.linear, 100.0 * spot.centers);
        let gain = |from: f32, to: f32| (1.0 - from).abs() - (1.0 - to).abs();
        let verdict = match gain(spot.linear, spot.centers) < NEGLIGIBLE {
            true => format!(
                "The gain is negligible: at the worst spot, linear skinning keeps {linear:.0}% of the volume, and centers {centers:.0}%."
            ),
            false => format!(
                "At the worst spot, centers keep {centers:.0}% of the volume, where linear skinning keeps {linear:.0}%."
            ),
        };
        match gain(spot.centers, spot.dual_quaternion) < NEGLIGIBLE {
            true => verdict,
            false => format!("{verdict} Dual quaternions keep {:.0}%, but may bulge.", 100.0 * spot.dual_quaternion),
        }
    }
}

impl fmt::Display for WorstSpot {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        match &self.clip {
            Some(clip) => write!(text, "{}, {:.2} s into {clip}", self.joint, self.seconds),
            None if self.twist != 0.0 => {
                write!(text, "{}, twisted by {}° since no clip bends a joint", self.joint, self.twist)
            }
            None => write!(text, "{}, bent by {}° since no clip bends a joint", self.joint, self.bend),
        }
    }
}

/// What a [`Skin`] baked.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct SkinReport {
    /// How many vertices are skinned.
    pub vertices: usize,
    /// How many of them have nothing to blend.
    pub linear_vertices: usize,
    /// The most joints that one of them follows.
    pub most_joints: usize,
    /// The attributes that carry the centers.
    pub attributes: Vec<String>,
    /// How many meshes were copied, because they belong to several skins.
    pub copied_meshes: usize,
    /// The pictures in it that came from outside the model's folder.
    pub outside: Vec<PathBuf>,
    /// The report, if one was asked for.
    pub page: Option<PathBuf>,
    /// What that found, if any skin is blended.
    pub worst: Option<WorstSpot>,
    /// Its files.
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
        #[cfg(feature = "gpu")]
        if self.report {
            let name = name.with_extension("html");
            let page = output.path(&name);
            page::check_free(&page)?;
            progress.begin("Making the report");
            let worst = page::write(&self.input, &output, &name)?;
            return Ok(SkinReport { page: Some(page), worst, written: commit(output, progress)?, ..report });
        }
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
    let most_joints = |primitive: &Primitive| {
        let influences = primitive.influences.as_ref()?;
        (0..primitive.vertices.positions.len()).map(|vertex| influences.of(vertex).len()).max()
    };
    Ok(SkinReport {
        most_joints: model.skinned_primitives().filter_map(most_joints).max().unwrap_or(0),
        vertices: pairs().count(),
        linear_vertices: pairs().filter(|(center, position)| center == position).count(),
        attributes: gltf.write_with_centers(&model, &copies, carrier, output, name)?,
        copied_meshes: copies.len(),
        outside: outside(&gltf.files, path),
        page: None,
        worst: None,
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
            .chain(self.worst.iter().map(|spot| ("Worst", spot.to_string())))
            .chain(self.page.iter().map(|_| ("Gain", WorstSpot::verdict(self.worst.as_ref()))))
            .chain(report::of_outside(&self.outside))
            .chain(report::of_files(&self.written))
            .chain(self.page.iter().map(|page| ("Open", page.display().to_string())))
            .collect()
    }
}
