//! Poses a rigged model.

use std::path::PathBuf;

use emberkit_core::Progress;
use emberkit_core::model::{Model, Placed};
use emberkit_core::skinning::{Method, PoseParams};
use emberkit_files::gltf::Gltf;
use emberkit_files::{Output, Written, extension, obj};

use crate::Error;
use crate::ownership::{commit, outside};
use crate::report::{self, Fact, Report};

/// Poses a rigged glTF model, and writes it as a still mesh in world space.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// A .glb or .gltf file.
    pub input: PathBuf,
    /// The .obj or .glb file to write.
    pub output: PathBuf,
    /// The pose, and how joints are blended.
    pub params: PoseParams,
}

/// What a [`Pose`] wrote.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct PoseReport {
    /// How many vertices were posed.
    pub vertices: usize,
    /// How joints were blended.
    pub method: Method,
    /// The animation and the seconds into it, unless the model is at rest.
    pub moment: Option<(String, f64)>,
    /// The pictures in it that came from outside the model's folder.
    pub outside: Vec<PathBuf>,
    /// Its file.
    #[serde(flatten)]
    pub written: Written,
}

impl Pose {
    /// At rest, with the model's own skinning.
    pub fn new(input: impl Into<PathBuf>, output: impl Into<PathBuf>) -> Self {
        Self { input: input.into(), output: output.into(), ..Self::default() }
    }

    /// Does the job.
    pub fn run(&self, progress: &dyn Progress) -> Result<PoseReport, Error> {
        let (params, format, refuse) =
            (&self.params, extension(&self.output), |cause: &str| Error::unusable(&self.input, cause));
        if format != "obj" && format != "glb" {
            return Err(Error::usage("the output must end in .obj or .glb"));
        }
        let gltf = Gltf::open(&self.input)?;
        let (output, name) = Output::for_file(&self.output, &gltf.files)?;
        let mut model = gltf.model()?;
        if model.skinned_primitives().next().is_none() && model.animations.is_empty() {
            return Err(refuse("has no skinned mesh and no animation; export the model with its armature"));
        }
        let named = params
            .animation
            .as_ref()
            .map(|wanted| model.animation(wanted))
            .transpose()
            .map_err(|cause| refuse(&cause))?;
        let (animation, time) = (named.or(params.time.and(model.animations.first())), params.time.unwrap_or(0.0));
        let (pose, moment) =
            (model.pose(animation, time as f32), animation.map(|animation| (animation.name.clone(), time)));
        let method = params.method.unwrap_or(model.usual_method());
        let placed = place(&mut model, &pose, method);
        let positions = || placed.iter().flat_map(|part| &part.vertices.positions);
        if positions().next().is_none() {
            return Err(refuse("its scene shows no mesh; export it with the model in the scene"));
        }
        if !positions().all(|position| position.is_finite()) {
            return Err(refuse("its transforms or keyframes hold NaN or infinity; export it again"));
        }
        if format == "obj" {
            obj::write(&model, &placed, &output, name)
        } else {
            gltf.write_posed(&placed, &output, name)
        }?;
        let outside = outside(gltf.files.iter().filter(|_| format == "glb"), &self.input);
        Ok(PoseReport { vertices: positions().count(), method, moment, outside, written: commit(output, progress)? })
    }
}

fn place(model: &mut Model, pose: &emberkit_core::model::Pose, method: Method) -> Vec<Placed> {
    let shown_meshes: Vec<Option<usize>> = model.nodes.iter().map(|node| node.mesh).collect();
    #[cfg(feature = "centers")]
    if method == Method::Centers && model.usual_method() != method {
        emberkit_bake::skinning::bake_model(model);
    }
    let mut placed = model.place(pose, method);
    // Baking may have pointed a node at a copy of its mesh, which the file does not have.
    placed.iter_mut().for_each(|part| part.mesh = shown_meshes[part.node].unwrap_or(part.mesh));
    placed
}

impl Report for PoseReport {
    fn facts(&self) -> Vec<Fact> {
        let when =
            self.moment.as_ref().map_or("at rest".into(), |(animation, time)| format!("{time} s into `{animation}`"));
        let own = [("Posed", format!("{} vertices, {when}", self.vertices)), ("Skinning", self.method.to_string())];
        own.into_iter().chain(report::of_outside(&self.outside)).chain(report::of_files(&self.written)).collect()
    }
}
