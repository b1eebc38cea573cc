//! `emberkit skin` and `emberkit pose`.
#![cfg(feature = "centers")]

use emberkit_core::model::Model;
use emberkit_core::samples::limb;
use emberkit_core::{Quat, Vec3};
use emberkit_files::gltf::Gltf;

use crate::helpers::*;

/// The sample limb as `limb.gltf`, with what real files have: byte weights that do not sum to 1 in two sets, a sparse
/// morph target, an external image, a moved mesh node, and data that only other tools understand.
pub fn rig(change: impl FnOnce(&mut Value)) -> Scratch {
    let (scratch, limb) = (Scratch::new(), limb(17, 8));
    let floats = |values: Vec<f32>| values.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>();
    let weights = |joint: u32| {
        let of = |vertex| {
            limb.influences.as_ref().unwrap().of(vertex).iter().find(|i| i.joint == joint).map_or(0.0, |i| i.weight)
        };
        (0..136).flat_map(|vertex| [(of(vertex) * 200.0).round() as u8, 0, 0, 0]).collect()
    };
    let twist = [Quat::IDENTITY, Quat::from_rotation_x(150_f32.to_radians())].map(|key| key.to_array());
    let views: [Vec<u8>; 12] = [
        floats(limb.vertices.positions.iter().flat_map(Vec3::to_array).collect()),
        floats(limb.vertices.normals.iter().flat_map(Vec3::to_array).collect()),
        [0; 4].repeat(136),
        weights(0),
        [1, 0, 0, 0].repeat(136),
        weights(1),
        limb.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect(),
        floats(vec![0.0, 2.0]),
        floats(twist.concat()),
        vec![3, 0, 0, 0],
        floats(vec![-1.0, 0.0, 0.0]),
        b"private!".into(),
    ];
    let accessor = |view: usize, kind: &str, component: u32, count: usize| json!({ "bufferView": view, "type": kind, "componentType": component, "count": count, "normalized": view == 3 || view == 5 });
    let sparse =
        json!({ "count": 1, "indices": { "bufferView": 9, "componentType": 5125 }, "values": { "bufferView": 10 } });
    let view =
        |at: usize| json!({ "buffer": 0, "byteOffset": views[..at].concat().len(), "byteLength": views[at].len() });
    let mut json = json!({
        "asset": { "version": "2.0" }, "extras": { "big": 12_345_678_901_234_567_u64, "tenth": 0.1 },
        "extensionsUsed": ["VENDOR_secret"], "extensions": { "VENDOR_secret": { "bufferView": 11 } },
        "scenes": [{ "nodes": [0, 2] }], "images": [{ "uri": "my%20skin.png" }], "skins": [{ "joints": [0, 1] }],
        "nodes": [{ "children": [1] }, {}, { "name": "arm\nv 9 9 9", "mesh": 0, "skin": 0, "translation": [50, 0, 0] }],
        "meshes": [{ "weights": [0.5], "primitives": [{ "indices": 6, "targets": [{ "POSITION": 9 }], "extras": { "mine": true },
            "attributes": { "POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3, "JOINTS_1": 4, "WEIGHTS_1": 5 } }] }],
        "animations": [{ "name": "twist", "samplers": [{ "input": 7, "output": 8 }], "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }] }],
        "accessors": [accessor(0, "VEC3", 5126, 136), accessor(1, "VEC3", 5126, 136), accessor(2, "VEC4", 5121, 136), accessor(3, "VEC4", 5121, 136),
            accessor(4, "VEC4", 5121, 136), accessor(5, "VEC4", 5121, 136), accessor(6, "SCALAR", 5125, 768), accessor(7, "SCALAR", 5126, 2),
            accessor(8, "VEC4", 5126, 2), { "type": "VEC3", "componentType": 5126, "count": 136, "sparse": sparse }],
        "bufferViews": (0..12).map(view).collect::<Vec<_>>(), "buffers": [{ "uri": "limb.bin", "byteLength": views.concat().len() }],
    });
    change(&mut json);
    fs::write(scratch.path("limb.gltf"), json.to_string()).unwrap();
    fs::write(scratch.path("limb.bin"), views.concat()).unwrap();
    scratch.save("my skin.png", RgbaImage::new(2, 2));
    scratch
}

fn model(scratch: &Scratch, name: &str) -> Model {
    Gltf::open(&scratch.path(name)).unwrap().model().unwrap()
}

/// A .glb's JSON, and the bytes of each buffer view.
fn unpacked(scratch: &Scratch, name: &str) -> (Value, Vec<Vec<u8>>) {
    let bytes = fs::read(scratch.path(name)).unwrap();
    let end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let json: Value = serde_json::from_slice(&bytes[20..end]).unwrap();
    let view = |view: &Value| {
        bytes[end + 8 + view["byteOffset"].as_u64().unwrap() as usize..]
            [..view["byteLength"].as_u64().unwrap() as usize]
            .to_vec()
    };
    let views = json["bufferViews"].as_array().unwrap().iter().map(view).collect();
    (json, views)
}

fn posed(scratch: &Scratch, arguments: &str) -> Vec<Vec3> {
    scratch.run(&format!("pose {arguments} -o posed.obj"));
    let point = |line: &str| {
        Some(Vec3::from_slice(&line.strip_prefix("v ")?.split(' ').map(|n| n.parse().unwrap()).collect::<Vec<f32>>()))
    };
    fs::read_to_string(scratch.path("posed.obj")).unwrap().lines().filter_map(point).collect()
}

#[test]
fn everything_else_in_the_file_survives() {
    let mut before = Value::Null;
    let scratch = rig(|json| before = json.clone());
    scratch.run("skin limb.gltf -o baked.glb");
    let (mut after, views) = unpacked(&scratch, "baked.glb");
    assert_eq!(views[..12].concat(), fs::read(scratch.path("limb.bin")).unwrap());
    assert_eq!(
        views[after["images"][0]["bufferView"].as_u64().unwrap() as usize],
        fs::read(scratch.path("my skin.png")).unwrap()
    );
    assert_eq!(
        after["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("_COR"),
        Some(10.into())
    );
    after["accessors"].as_array_mut().unwrap().pop();
    for (key, value) in before
        .as_object()
        .unwrap()
        .iter()
        .filter(|(key, _)| !["images", "buffers", "bufferViews"].contains(&key.as_str()))
    {
        assert_eq!(&after[key], value);
    }
}

#[test]
fn baking_again_replaces_the_centers_on_either_carrier() {
    let scratch = rig(|_| {});
    scratch.run("skin limb.gltf -o first.glb");
    assert_eq!(
        scratch.run("skin first.glb -o uv.glb --carrier texcoord")["attributes"],
        json!(["TEXCOORD_0", "TEXCOORD_1"])
    );
    assert!(!unpacked(&scratch, "uv.glb").0.to_string().contains("_COR"));
    assert_eq!(model(&scratch, "uv.glb").meshes[0][0].centers, model(&scratch, "first.glb").meshes[0][0].centers);
    scratch.run("skin uv.glb -o again.glb");
    assert!(fs::read(scratch.path("again.glb")).unwrap() == fs::read(scratch.path("first.glb")).unwrap());
}

#[test]
fn a_pose_is_morphed_and_placed_by_its_joints_alone() {
    let scratch = rig(|_| {});
    let mut rest = limb(17, 8).vertices.positions;
    rest[3].x -= 0.5;
    let thinnest = |points: Vec<Vec3>| points.iter().map(|p| p.y.hypot(p.z)).fold(f32::MAX, f32::min);
    for (method, radius) in [("linear", 0.259), ("dual-quaternion", 1.0), ("centers", 1.0)] {
        let still = posed(&scratch, &format!("limb.gltf --method {method}"));
        assert!(still.len() == 136 && still.iter().zip(&rest).all(|(a, b)| a.distance(*b) < 1e-5));
        assert!(
            (thinnest(posed(&scratch, &format!("limb.gltf --method {method} --animation twist --time 2"))) - radius)
                .abs()
                < 0.01
        );
    }
    scratch.run("skin limb.gltf -o baked.glb");
    assert_eq!(scratch.run("pose baked.glb --time 1.5 -o still.glb")["method"], "centers");
    let still = model(&scratch, "still.glb");
    assert!(
        still.skins.is_empty()
            && still.meshes[0][0].vertices.positions
                == posed(&scratch, "limb.gltf --method centers --animation 0 --time 1.5")
    );
}

#[test]
fn a_mirrored_rig_is_not_inside_out() {
    let scratch = rig(|json| json["nodes"][0]["scale"] = json!([-2, 2, 2]));
    scratch.run("pose limb.gltf --method dual-quaternion --time 0.5 -o still.glb");
    let still = model(&scratch, "still.glb").meshes.remove(0).remove(0);
    for triangle in &still.triangles {
        let [a, b, c] = triangle.map(|corner| still.vertices.positions[corner as usize]);
        assert!(
            (b - a).cross(c - a).dot(a.with_x(0.0)) > 0.0
                && still.vertices.normals[triangle[0] as usize].dot(a.with_x(0.0)) > 1.9
        );
    }
}

#[test]
fn strips_fans_and_plain_lists_have_their_triangles() {
    for (mode, second) in [(4, [3, 4, 5]), (5, [1, 3, 2]), (6, [2, 3, 0])] {
        let scratch = rig(|json| {
            let primitive = json["meshes"][0]["primitives"][0].as_object_mut().unwrap();
            primitive.remove("indices");
            primitive.insert("mode".into(), mode.into());
        });
        assert_eq!(model(&scratch, "limb.gltf").meshes[0][0].triangles[1], second);
    }
}

#[test]
fn compressed_geometry_comes_back_plain() {
    let files: [&[u8]; 2] = [include_bytes!("data/tube-draco.glb"), include_bytes!("data/tube-meshopt.glb")];
    for bytes in files {
        let scratch = Scratch::new();
        fs::write(scratch.path("tube.glb"), bytes).unwrap();
        scratch.run("skin tube.glb -o baked.glb");
        assert!(!unpacked(&scratch, "baked.glb").0.to_string().contains("_compression"));
        // The third second twists the tube about y, and its radius is a half.
        let twisted = posed(&scratch, "baked.glb --time 2");
        assert!(twisted.len() >= 119 && twisted.iter().all(|p| (p.x.hypot(p.z) - 0.5).abs() < 0.005));
    }
}

#[test]
fn a_broken_model_gets_a_cause_and_no_output() {
    let faults = [
        ("/nodes/2", json!({ "mesh": 0 }), "no skinned mesh"),
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("/images/0/uri", json!("gone.png"), "gone.png"),
        ("/accessors/0/count", json!(100), "POSITION has 100"),
        (
            "/accessors/6",
            json!({ "bufferView": 0, "type": "SCALAR", "componentType": 5125, "count": 3 }),
            "out of range for 136 vertices",
        ),
        ("/skins/0/joints", json!([0]), "joint 1 is out of range"),
        ("/skins/0/joints/1", json!(7), "7"),
        ("/nodes/1", json!({ "children": [0] }), "ancestor"),
        ("/accessors/9/count", json!(4_000_000_000_u64), "accessor 9"),
    ];
    for (pointer, value, cause) in faults {
        rig(|json| *json.pointer_mut(pointer).unwrap() = value).refuses(
            "skin limb.gltf -o new/baked.glb",
            1,
            &["limb.gltf", cause],
        );
    }
    let scratch = rig(|_| {});
    scratch.refuses("pose limb.gltf --animation walk -o still.obj", 1, &["`walk`", "`twist`"]);
    scratch.refuses("skin limb.gltf -o baked.fbx", 2, &[".glb"]);
    scratch.run("skin limb.gltf -o baked.glb");
    scratch.refuses("skin baked.glb -o baked.glb", 1, &["is an input"]);
}

#[test]
fn damaged_models_are_baked_or_refused() {
    let scratch = rig(|_| {});
    let commands = ["skin limb.gltf -o a.glb --carrier texcoord", "pose limb.gltf -o b.glb --method centers --time 1"];
    scratch.harm_json("limb.gltf", &commands, 300);
    scratch.harm_bytes("limb.bin", &commands, 24);
    for packing in ["draco", "meshopt"] {
        let packed = format!("{}/tests/cli/data/tube-{packing}.glb", env!("CARGO_MANIFEST_DIR"));
        fs::copy(packed, scratch.path("packed.glb")).unwrap();
        scratch.harm_bytes("packed.glb", &["skin packed.glb -o a.glb"], 60);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_report_finds_the_worst_moment_and_the_volume_that_each_method_keeps() {
    let scratch = rig(|_| ());
    let worst = &scratch.run("skin limb.gltf -o baked.glb --report")["worst"];
    let share = |method: &str| worst[method].as_f64().unwrap();
    // A ring with weights w and 1 - w that is twisted by 150 degrees keeps 1 - 2w(1 - w)(1 - cos 150) of its area: 0.52 along the blend.
    assert!(worst["clip"].is_string() && share("seconds") > 0.0 && (share("linear") - 0.52).abs() < 0.08, "{worst}");
    assert!(share("centers") > 0.75 && (share("dual_quaternion") - share("centers")).abs() < 0.02, "{worst}");
    assert_eq!(scratch.read("baked.html").matches("data:image/jpeg").count(), 9);
    scratch.run("skin limb.gltf -o baked.glb --report");
    scratch.write("mine.html", "mine");
    scratch.refuses("skin limb.gltf -o mine.glb --report", 1, &["mine.html", "move it"]);
}

#[cfg(feature = "gpu")]
#[test]
fn the_report_turns_a_rig_with_no_clips_and_admits_a_negligible_gain() {
    let still = rig(|gltf| drop(gltf.as_object_mut().unwrap().remove("animations")));
    let worst = &still.run("skin limb.gltf -o baked.glb --report")["worst"];
    assert!(
        worst["clip"].is_null() && worst["linear"].as_f64().unwrap() < 0.8 && worst["centers"].as_f64().unwrap() > 0.9,
        "{worst}"
    );
    let rigid = rig(|gltf| {
        let attributes = gltf["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap();
        attributes.retain(|name, _| !name.ends_with("S_1"));
    });
    assert!(rigid.text("skin limb.gltf -o baked.glb --report").contains("negligible"));
}
