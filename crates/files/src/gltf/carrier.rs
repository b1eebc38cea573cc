//! Centers of rotation as vertex attributes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use emberkit_core::model::Model;
use emberkit_core::skinning::Carrier;
use glam::Vec3;
use serde_json::Value;

use super::document::{Document, remove, remove_within};
use super::{list_of, number};
use crate::error::Problem;

pub const ATTRIBUTE: &str = "_COR";

/// The key in a primitive's extras that gives the first of the two UV sets with its centers.
const FIRST_SET: &str = "emberkit_centers_texcoord";

/// The UV sets that carry the centers of a primitive with these `extras`.
pub fn texcoords(extras: &Value) -> Option<[String; 2]> {
    let first = u32::try_from(number(&extras[FIRST_SET])?).ok()?;
    Some([0, 1].map(|step| format!("TEXCOORD_{}", u64::from(first) + step)))
}

/// Puts the centers of `model` into its `document`. Returns the attributes that were used.
pub fn store<'a>(
    document: &mut Document<'a>,
    model: &'a Model,
    copies: &[usize],
    carrier: Carrier,
) -> Result<Vec<String>, Problem> {
    remove_centers(document);
    for &original in copies {
        document.push("meshes", document.json["meshes"][original].clone());
    }
    for (entry, mesh) in document.each("nodes").zip(&model.nodes).filter_map(|(entry, node)| Some((entry, node.mesh?)))
    {
        entry["mesh"] = mesh.into();
    }
    let mut used = BTreeSet::new();
    for (mesh, primitives) in model.meshes.iter().enumerate() {
        for (index, primitive) in primitives.iter().enumerate().filter(|(_, primitive)| !primitive.centers.is_empty()) {
            let entry = &mut document.json["meshes"][mesh]["primitives"][index];
            for (name, values, width) in attributes(entry, &primitive.centers, carrier)? {
                let accessor = document.add_floats(values, width);
                document.json["meshes"][mesh]["primitives"][index]["attributes"][&name] = accessor.into();
                used.insert(name);
            }
        }
    }
    Ok(used.into_iter().collect())
}

/// A name, its numbers, and how many of them make one element.
type Attribute<'a> = (String, Cow<'a, [f32]>, usize);

fn attributes<'a>(primitive: &mut Value, centers: &'a [Vec3], carrier: Carrier) -> Result<Vec<Attribute<'a>>, Problem> {
    if carrier == Carrier::Attribute {
        return Ok(vec![(ATTRIBUTE.into(), Cow::Borrowed(bytemuck::cast_slice(centers)), 3)]);
    }
    if !primitive["extras"].is_object() && !primitive["extras"].is_null() {
        return Err(Problem::Unsupported(
            "a primitive's extras have no room to say which UV sets are used; leave out `.carrier`".into(),
        ));
    }
    let names = primitive["attributes"].as_object().into_iter().flat_map(|attributes| attributes.keys());
    let taken = names.filter_map(|name| name.strip_prefix("TEXCOORD_")?.parse::<u16>().ok()).max();
    primitive["extras"][FIRST_SET] = taken.map_or(0, |last| u32::from(last) + 1).into();
    let halves: [fn(&Vec3) -> [f32; 2]; 2] = [|center| [center.x, center.y], |center| [center.z, 0.0]];
    let names = texcoords(&primitive["extras"]).into_iter().flatten();
    Ok(names.zip(halves).map(|(name, half)| (name, centers.iter().flat_map(half).collect(), 2)).collect())
}

/// Takes out earlier centers. Their data goes too where it comes last, as it does after a bake, so nothing is renumbered.
fn remove_centers(document: &mut Document) {
    let mut stale = BTreeSet::new();
    for primitive in document.each("meshes").filter_map(|mesh| mesh["primitives"].as_array_mut()).flatten() {
        for name in texcoords(&primitive["extras"]).into_iter().flatten().chain([ATTRIBUTE.into()]) {
            stale.extend(remove(&mut primitive["attributes"], &name).as_ref().and_then(number));
        }
        remove_within(primitive, "extras", FIRST_SET);
    }
    let primitives = list_of(&document.json["meshes"]).iter().flat_map(|mesh| list_of(&mesh["primitives"]));
    for accessor in primitives
        .filter_map(|primitive| primitive["attributes"].as_object())
        .flat_map(|all| all.values().filter_map(number))
    {
        stale.remove(&accessor);
    }
    while let Some(accessors) =
        document.json["accessors"].as_array_mut().filter(|all| stale.contains(&all.len().wrapping_sub(1)))
    {
        let view = accessors.pop().and_then(|accessor| number(&accessor["bufferView"]));
        if view == document.views.len().checked_sub(1)
            && !accessors.iter().any(|other| number(&other["bufferView"]) == view)
        {
            document.views.pop();
            document.json["bufferViews"].as_array_mut().and_then(Vec::pop);
        }
    }
}
