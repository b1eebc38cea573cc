//! `emberkit pose`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use emberkit_core::model::{Animation, Model};
use emberkit_core::skinning::{Method, PoseParams};
use emberkit_files::gltf::Gltf;
use emberkit_files::{Output, extension, obj};
use serde_json::json;

use crate::flags::{Flags, Usage};
use crate::progress;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit pose hero.glb -o run.obj --animation Run --time 0.4 --method dual-quaternion
  emberkit pose hero_centers.glb -o still.glb --time 1";

/// Pose a rigged glTF model, and write it as a still mesh in world space.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Pose {
    /// A .glb or .gltf file.
    input: PathBuf,
    /// The .obj or .glb file to write.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    params: Flags<PoseParams>,
}

impl Pose {
    pub fn run(self) -> Result<Summary> {
        let (params, format, input) = (&self.params.0, extension(&self.output), self.input.display());
        ensure!(format == "obj" || format == "glb", Usage("the output must end in .obj or .glb".into()));
        let gltf = Gltf::open(&self.input)?;
        let (output, name) = Output::for_file(&self.output, &gltf.files)?;
        let model = gltf.model()?;
        ensure!(
            model.skinned_primitives().next().is_some() || !model.animations.is_empty(),
            "{input}: has no skinned mesh and no animation; export the model with its armature"
        );
        let animation = chosen_animation(&model, params).map_err(|cause| anyhow!("{input}: {cause}"))?;
        let time = params.time.unwrap_or(0.0);
        let pose = model.pose(animation, time as f32);
        let what = animation.map_or("at rest".into(), |animation| format!("{time} s into `{}`", animation.name));

        let shown_meshes: Vec<Option<usize>> = model.nodes.iter().map(|node| node.mesh).collect();
        let (model, method) = ready_for(model, params.method);
        let mut placed = model.place(&pose, method);
        // Baking may have pointed a node at a copy of its mesh, which the file does not have.
        placed.iter_mut().for_each(|part| part.mesh = shown_meshes[part.node].unwrap_or(part.mesh));
        let positions = || placed.iter().flat_map(|part| &part.vertices.positions);
        ensure!(
            positions().next().is_some(),
            "{input}: its scene shows no mesh; export it with the model in the scene"
        );
        ensure!(
            positions().all(|position| position.is_finite()),
            "{input}: its transforms or keyframes hold NaN or infinity; export it again"
        );
        if format == "obj" {
            obj::write(&model, &placed, &output, name)
        } else {
            gltf.write_posed(&placed, &output, name)
        }?;

        let vertices = positions().count();
        let facts = vec![("Posed", format!("{vertices} vertices, {what}")), ("Skinning", method.to_string())];
        Ok(Summary { facts, json: json!({ "vertices": vertices, "method": method }) }
            .with_files(&progress::commit(output)?))
    }
}

fn chosen_animation<'a>(model: &'a Model, params: &PoseParams) -> Result<Option<&'a Animation>, String> {
    let Some(wanted) = &params.animation else { return Ok(params.time.and(model.animations.first())) };
    model.animation(wanted).map(Some)
}

/// The method to use, and the model with centers baked if that needs them.
#[cfg(feature = "centers")]
pub fn ready_for(mut model: Model, method: Option<Method>) -> (Model, Method) {
    let usual = model.usual_method();
    if method == Some(Method::Centers) && usual != Method::Centers {
        emberkit_bake::skinning::bake_model(&mut model);
    }
    (model, method.unwrap_or(usual))
}

#[cfg(not(feature = "centers"))]
pub fn ready_for(model: Model, method: Option<Method>) -> (Model, Method) {
    (model, method.unwrap_or(Method::Linear))
}
