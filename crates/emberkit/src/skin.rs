//! `emberkit skin`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use emberkit_core::skinning::{Carrier, SkinParams};
use emberkit_files::gltf::Gltf;
use emberkit_files::{Output, extension};
use serde_json::json;

use crate::flags::{Flags, Usage};
use crate::progress;
use crate::summary::Summary;

const EXAMPLES: &str = "Examples:
  emberkit skin hero.glb -o hero_centers.glb
  emberkit skin hero.gltf -o hero_centers.glb --carrier texcoord";

/// Bake centers of rotation into a rigged glTF model, so that it skins without pinching or bulging.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Skin {
    /// A .glb or .gltf file.
    input: PathBuf,
    /// The .glb file to write.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    params: Flags<SkinParams>,
}

impl Skin {
    pub fn run(self) -> Result<Summary> {
        ensure!(extension(&self.output) == "glb", Usage("the output must end in .glb".into()));
        let gltf = Gltf::open(&self.input)?;
        let (output, name) = Output::for_file(&self.output, &gltf.files)?;
        Ok(bake(&self.input, &gltf, self.params.0.carrier, &output, name)?.with_files(&progress::commit(output)?))
    }
}

/// Adds `gltf`, which came from `path`, to `output` with its centers.
pub fn bake(path: &Path, gltf: &Gltf, carrier: Carrier, output: &Output, name: &Path) -> Result<Summary> {
    let mut model = gltf.model()?;
    let cure = "export the model with its armature and skin weights";
    ensure!(model.skinned_primitives().next().is_some(), "{}: has no skinned mesh; {cure}", path.display());
    let copies = emberkit_bake::skinning::bake_model(&mut model);
    let attributes = gltf.write_with_centers(&model, &copies, carrier, output, name)?;

    let pairs =
        || model.skinned_primitives().flat_map(|primitive| primitive.centers.iter().zip(&primitive.vertices.positions));
    let (vertices, linear) = (pairs().count(), pairs().filter(|(center, position)| center == position).count());
    let mut facts = vec![
        ("Baked", format!("{vertices} vertices, of which {linear} have nothing to blend and stay linear")),
        ("Centers", attributes.join(", ")),
    ];
    if !copies.is_empty() {
        facts.push((
            "Note",
            format!("meshes that belong to different skins needed their own centers, so {} were copied", copies.len()),
        ));
    }
    let json = json!({ "vertices": vertices, "linear_vertices": linear, "attributes": attributes, "copied_meshes": copies.len() });
    Ok(Summary { facts, json })
}
