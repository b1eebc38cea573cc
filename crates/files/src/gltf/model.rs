//! Reads the nodes, skins and animations, and checks every index.

use emberkit_core::model::{Animation, Channel, Interpolation, Model, Node, Placement, Property, Skin};
use glam::{Mat4, Quat, Vec3, Vec4};
use serde::Deserialize;

use super::{Gltf, bad, primitive};
use crate::error::Problem;

#[derive(Deserialize, Default)]
#[serde(default)]
struct Root {
    scene: Option<usize>,
    scenes: Vec<SceneEntry>,
    nodes: Vec<NodeEntry>,
    meshes: Vec<MeshEntry>,
    skins: Vec<SkinEntry>,
    animations: Vec<AnimationEntry>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct SceneEntry {
    nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct NodeEntry {
    name: String,
    children: Vec<usize>,
    mesh: Option<usize>,
    skin: Option<usize>,
    weights: Option<Vec<f32>>,
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
    matrix: Option<[f32; 16]>,
}

#[derive(Deserialize)]
struct MeshEntry {
    primitives: Vec<primitive::Entry>,
    #[serde(default)]
    weights: Vec<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SkinEntry {
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize)]
struct AnimationEntry {
    #[serde(default)]
    name: String,
    channels: Vec<ChannelEntry>,
    samplers: Vec<SamplerEntry>,
}

#[derive(Deserialize)]
struct ChannelEntry {
    sampler: usize,
    target: Target,
}

#[derive(Deserialize)]
struct Target {
    node: Option<usize>,
    path: String,
}

#[derive(Deserialize)]
struct SamplerEntry {
    input: usize,
    output: usize,
    interpolation: Option<String>,
}

pub fn get<'a, T>(list: &'a [T], index: usize, what: &str) -> Result<&'a T, Problem> {
    list.get(index).ok_or_else(|| bad(format!("{what} {index} is out of range: there are {}", list.len())))
}

fn all<T, U>(list: &[T], read: impl FnMut(&T) -> Result<U, Problem>) -> Result<Vec<U>, Problem> {
    list.iter().map(read).collect()
}

pub fn read(gltf: &Gltf) -> Result<Model, Problem> {
    let root = Root::deserialize(&gltf.json).map_err(bad)?;
    let mut model = Model {
        nodes: all(&root.nodes, |entry| node(&root, entry))?,
        roots: Vec::new(),
        meshes: all(&root.meshes, |mesh| all(&mesh.primitives, |entry| primitive::read(gltf, entry)))?,
        skins: all(&root.skins, |entry| skin(gltf, &root, entry))?,
        animations: all(&root.animations, |entry| animation(gltf, &root, entry))?,
    };
    let children: usize = model.nodes.iter().map(|node| node.children.len()).sum();
    if children + model.orphans().len() != model.nodes.len()
        || model.descendants(model.orphans()).len() != model.nodes.len()
    {
        return Err(bad("a node has two parents, or is its own ancestor"));
    }
    model.roots = match root.scenes.as_slice() {
        [] => model.orphans(),
        scenes => all(&get(scenes, root.scene.unwrap_or(0), "scene")?.nodes, |&node| {
            get(&root.nodes, node, "node").map(|_| node)
        })?,
    };
    for (skin, mesh) in model.nodes.iter().filter_map(|node| node.skin.zip(node.mesh)) {
        for influences in model.meshes[mesh].iter().filter_map(|primitive| primitive.influences.as_ref()) {
            get(&model.skins[skin], influences.joints_needed() - 1, &format!("in mesh {mesh}, joint"))?;
        }
    }
    Ok(model)
}

fn node(root: &Root, entry: &NodeEntry) -> Result<Node, Problem> {
    all(&entry.children, |&child| get(&root.nodes, child, "node"))?;
    entry.skin.map(|skin| get(&root.skins, skin, "skin")).transpose()?;
    let mesh = entry.mesh.map(|mesh| get(&root.meshes, mesh, "mesh")).transpose()?;
    Ok(Node {
        name: entry.name.clone(),
        children: entry.children.clone(),
        placement: Placement {
            translation: entry.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: Quat::from_vec4(entry.rotation.map_or(Vec4::W, Vec4::from).normalize_or(Vec4::W)),
            scale: entry.scale.map_or(Vec3::ONE, Vec3::from),
            matrix: entry.matrix.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array),
        },
        mesh: entry.mesh,
        skin: entry.skin,
        weights: entry.weights.as_ref().or(mesh.map(|mesh| &mesh.weights)).cloned().unwrap_or_default(),
    })
}

fn skin(gltf: &Gltf, root: &Root, entry: &SkinEntry) -> Result<Skin, Problem> {
    let inverse_binds =
        entry.inverse_bind_matrices.map(|accessor| gltf.finite::<16, [f32; 16]>(accessor)).transpose()?;
    let joint = |(at, &node): (usize, &usize)| {
        get(&root.nodes, node, "node")?;
        let inverse_bind = inverse_binds.as_ref().map(|all| get(all, at, "inverse bind matrix")).transpose()?;
        Ok((node, inverse_bind.map_or(Mat4::IDENTITY, Mat4::from_cols_array)))
    };
    entry.joints.iter().enumerate().map(joint).collect()
}

fn animation(gltf: &Gltf, root: &Root, entry: &AnimationEntry) -> Result<Animation, Problem> {
    let channel = |channel: &ChannelEntry| {
        let (node, property, width) = match (channel.target.node, channel.target.path.as_str()) {
            (Some(node), "translation") => (node, Property::Translation, Some(3)),
            (Some(node), "rotation") => (node, Property::Rotation, Some(4)),
            (Some(node), "scale") => (node, Property::Scale, Some(3)),
            (Some(node), "weights") => (node, Property::Weights, None),
            // Extensions animate materials and the like.
            _ => return Ok(None),
        };
        get(&root.nodes, node, "node")?;
        let sampler = get(&entry.samplers, channel.sampler, "sampler")?;
        let (interpolation, parts) = match sampler.interpolation.as_deref() {
            None | Some("LINEAR") => (Interpolation::Linear, 1),
            Some("STEP") => (Interpolation::Step, 1),
            Some("CUBICSPLINE") => (Interpolation::CubicSpline, 3),
            Some(other) => return Err(bad(format!("the interpolation `{other}` is unknown"))),
        };
        let (times, values) = (gltf.floats(sampler.input)?.0, gltf.floats(sampler.output)?.0);
        let keys = times.len() * parts;
        if keys == 0 || values.len() != keys * width.unwrap_or(values.len() / keys) || !times.is_sorted() {
            return Err(bad(format!(
                "the times in accessor {} are out of order, or do not match their values",
                sampler.input
            )));
        }
        Ok(Some(Channel { node, property, interpolation, times, values }))
    };
    Ok(Animation { name: entry.name.clone(), channels: all(&entry.channels, channel)?.into_iter().flatten().collect() })
}
