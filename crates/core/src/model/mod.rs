//! A rigged model: nodes, meshes, skins and animations, numbered as in its glTF file.

mod animation;
mod appearance;
mod pose;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use appearance::{Appearance, Coverage, Lamp, LampKind, Lens, Material, Surface, TextureUse, Wrap};
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};
pub use pose::{Placed, Pose};

use crate::skinning::{Influences, Method};

/// Every index in a model is in range, its nodes form a forest, and its vertex lists are equally long or empty.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// All nodes.
    pub nodes: Vec<Node>,
    /// The nodes at the top of the scene that is shown.
    pub roots: Vec<usize>,
    /// Each mesh's primitives.
    pub meshes: Vec<Vec<Primitive>>,
    /// All skins.
    pub skins: Vec<Skin>,
    /// All animations.
    pub animations: Vec<Animation>,
}

/// A place in the hierarchy.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its name, which may be empty.
    pub name: String,
    /// The nodes that move with it.
    pub children: Vec<usize>,
    /// Where it is in its parent when nothing animates it.
    pub placement: Placement,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skin that deforms that mesh. The joints alone then place it.
    pub skin: Option<usize>,
    /// The weights of the mesh's morph targets.
    pub weights: Vec<f32>,
}

/// Where a node is in its parent. A file gives either the matrix or the other three.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// Applied third.
    pub translation: Vec3,
    /// Applied second.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
    /// Applied last.
    pub matrix: Mat4,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE, matrix: Mat4::IDENTITY }
    }
}

/// Each joint's node, and its inverse bind matrix.
pub type Skin = Vec<(usize, Mat4)>;

/// Vertices that are drawn together.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    /// The vertices at rest.
    pub vertices: Vertices,
    /// The first UV set, or none.
    pub uvs: Vec<Vec2>,
    /// None for points and lines.
    pub triangles: Vec<[u32; 3]>,
    /// What each morph target adds to the vertices.
    pub morphs: Vec<Vertices>,
    /// Which joints move the vertices.
    pub influences: Option<Influences>,
    /// Each vertex's center of rotation, or none until they are baked.
    pub centers: Vec<Vec3>,
}

/// What skinning changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    /// Positions.
    pub positions: Vec<Vec3>,
    /// Unit normals, or none.
    pub normals: Vec<Vec3>,
    /// Unit tangents with the sign of the bitangent, or none.
    pub tangents: Vec<Vec4>,
}

impl Model {
    /// The animation with this name or number; or else what is wrong, to follow the file's name.
    pub fn animation(&self, wanted: &str) -> Result<&Animation, String> {
        let named = self.animations.iter().find(|animation| animation.name == wanted);
        named.or_else(|| self.animations.get(wanted.parse::<usize>().ok()?)).ok_or_else(|| {
            let known: Vec<String> = self
                .animations
                .iter()
                .enumerate()
                .map(|(at, animation)| format!("{at} `{}`", animation.name))
                .collect();
            let cure = if known.is_empty() {
                "it has none at all".into()
            } else {
                format!("choose from {}", known.join(", "))
            };
            format!("has no animation `{wanted}`; {cure}")
        })
    }

    /// Centers of rotation if it has them, and else linear blending.
    pub fn usual_method(&self) -> Method {
        #[cfg(feature = "centers")]
        if self.skinned_primitives().map(|primitive| !primitive.centers.is_empty()).min() == Some(true) {
            return Method::Centers;
        }
        Method::Linear
    }

    /// The primitives that some skin deforms, each once.
    pub fn skinned_primitives(&self) -> impl Iterator<Item = &Primitive> {
        let meshes: std::collections::BTreeSet<usize> =
            self.nodes.iter().filter_map(|node| node.skin.and(node.mesh)).collect();
        meshes.into_iter().flat_map(|mesh| &self.meshes[mesh]).filter(|primitive| primitive.influences.is_some())
    }
}
