//! `emberkit render` on glTF files.

use crate::helpers::*;

const SMALL: &str = "--size 96x96 --shadow-size 256";

/// A level square from -1 to 1 at a height of 1, whose one morph target halves its width. `extra` is merged in.
fn save_square(scratch: &Scratch, extra: Value) {
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [-1.0, -1.0], [1.0, 1.0], [1.0, -1.0_f32]];
    let lists: [Vec<f32>; 5] = [
        corners.iter().flat_map(|&[x, z]| [x, 1.0, z]).collect(),
        corners.iter().flat_map(|&[x, _]| [-0.5 * x, 0.0, 0.0]).collect(),
        corners.as_flattened().iter().map(|value| 0.5 + 0.5 * value).collect(),
        vec![0.0, 1.0],
        vec![0.0, 1.0],
    ];
    fs::write(
        scratch.path("square.bin"),
        lists.concat().iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>(),
    )
    .unwrap();
    let accessor = |offset, count, kind| json!({ "bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126 });
    let mut gltf = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "square.bin", "byteLength": 208 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 208 }],
        "accessors": [accessor(0, 6, "VEC3"), accessor(72, 6, "VEC3"), accessor(144, 6, "VEC2"), accessor(192, 2, "SCALAR"), accessor(200, 2, "SCALAR")],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "targets": [{ "POSITION": 1 }], "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "metallicFactor": 0 } }],
        "images": [{ "uri": "paint.png" }],
        "textures": [{ "source": 0 }],
        "nodes": [{ "mesh": 0 }],
    });
    (gltf["accessors"][0]["min"], gltf["accessors"][0]["max"]) = (json!([-1, 1, -1]), json!([1, 1, 1]));
    gltf.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    fs::write(scratch.path("square.gltf"), gltf.to_string()).unwrap();
    // Red on the left, and clear on the right.
    scratch.save("paint.png", RgbaImage::from_fn(64, 64, |x, _| [255, 0, 0, if x < 32 { 255 } else { 0 }].into()));
}

/// From straight above, 8 m across, so that the square covers pixels 36 to 59.
fn from_above(scratch: &Scratch, flags: &str) -> RgbaImage {
    scratch.run(&format!(
        "render square.gltf -o out.png {SMALL} --camera-position 0,9,0 --camera-target 0,0,0 --camera-height 8 {flags}"
    ));
    scratch.open("out.png")
}

fn count(picture: &RgbaImage, is_wanted: impl Fn([u8; 4]) -> bool) -> usize {
    picture.pixels().filter(|pixel| is_wanted(pixel.0)).count()
}

/// Bevy issue 4372.
#[test]
fn a_masked_square_casts_the_shadow_of_its_mask() {
    let scratch = Scratch::new();
    for (mode, area) in [("OPAQUE", 576), ("MASK", 288), ("BLEND", 288)] {
        save_square(
            &scratch,
            json!({ "materials": [{ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }] }),
        );
        let picture = from_above(&scratch, "--floor-height -1.5 --sun-azimuth 90 --show shadow");
        let found = count(&picture, |pixel| pixel[0] < 128);
        assert!(found.abs_diff(area) < 30, "{mode}: {found} pixels of shadow");
    }
}

#[test]
fn visibility_is_written_with_no_curve() {
    let scratch = Scratch::new();
    save_square(&scratch, json!({}));
    let picture =
        from_above(&scratch, "--floor-height -1.5 --sun-azimuth 90 --show shadow --shadows pcf --penumbra 0.8");
    // A blur moves darkness without changing its sum, which any curve would.
    let dark: f32 = picture.pixels().map(|pixel| 1.0 - f32::from(pixel[0]) / 255.0).sum();
    assert!(
        (dark / 576.0 - 1.0).abs() < 0.05 && count(&picture, |pixel| (20..235).contains(&pixel[0])) > 300,
        "{dark}"
    );
}

#[test]
fn alpha_blends_and_morphs_animate() {
    let scratch = Scratch::new();
    let material = json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0, 0.5, 0, 0.5] }, "extensions": { "KHR_materials_unlit": {} } });
    let animation = json!({ "samplers": [{ "input": 3, "output": 4 }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "weights" } }] });
    save_square(&scratch, json!({ "materials": [material], "animations": [animation] }));
    for (time, area) in [(0.0, 576), (1.0, 288), (2.0 / 3.0 + 5.0, 384)] {
        let picture = from_above(&scratch, &format!("--transparent --floor off --time {time}"));
        assert_eq!(count(&picture, |[_, green, _, alpha]| green.abs_diff(188) < 2 && alpha.abs_diff(128) < 2), area);
        assert_eq!(count(&picture, |pixel| pixel[3] > 0), area);
    }
}

#[test]
fn a_files_own_camera_and_lights_are_used_in_any_unit() {
    let (scratch, down) = (Scratch::new(), json!([-0.5_f32.sqrt(), 0, 0, 0.5_f32.sqrt()]));
    let pictures = [2.0, 50_000.0].map(|intensity| {
        let light = json!({ "type": "spot", "color": [0, 0, 1], "intensity": intensity, "spot": { "outerConeAngle": 0.3 } });
        let nodes = json!([{ "mesh": 0 }, { "camera": 0, "translation": [0, 3, 0], "rotation": down, "extensions": { "KHR_lights_punctual": { "light": 0 } } }]);
        let cameras = json!([{ "type": "perspective", "perspective": { "yfov": 0.9, "znear": 0.1, "aspectRatio": 0.5 } }]);
        save_square(&scratch, json!({ "nodes": nodes, "cameras": cameras, "extensions": { "KHR_lights_punctual": { "lights": [light] } } }));
        scratch.run("render square.gltf -o out.png --ambient 0 --shadow-size 256");
        scratch.open("out.png")
    });
    let [middle, corner] = [pictures[0][(180, 360)], pictures[0][(5, 5)]];
    assert!(
        pictures[0].dimensions() == (360, 720) && middle[2] > 200 && middle[0] < 80 && corner[2] == 0,
        "{middle:?} {corner:?}"
    );
    assert!(difference(&pictures[0], &pictures[1]).1 <= 1);
}

#[test]
fn a_bare_model_is_framed_with_smooth_edges_at_any_scale_and_turns() {
    let scratch = Scratch::new();
    let pictures = [1.0, 0.001, 5000.0].map(|scale| {
        save_square(
            &scratch,
            json!({ "nodes": [{ "mesh": 0, "scale": [scale, scale, scale], "translation": [40.0 * scale, 0, 0] }] }),
        );
        scratch.run(&format!("render square.gltf -o out.png {SMALL} --transparent --floor off"));
        scratch.open("out.png")
    });
    assert!(
        count(&pictures[0], |pixel| pixel[3] == 255) > 1000
            && count(&pictures[0], |pixel| (1..255).contains(&pixel[3])) > 80
    );
    assert!((0..96).all(|y| pictures[0][(0, y)][3] == 0 && pictures[0][(95, y)][3] == 0));
    assert!(pictures.iter().all(|picture| difference(picture, &pictures[0]).0 < 0.2));
    scratch.run(&format!("render square.gltf -o turn {SMALL} --duration 1 --fps 3"));
    assert!(difference(&scratch.open("turn/square_0001.png"), &scratch.open("turn/square_0002.png")).0 > 0.3);
}

#[test]
fn broken_models_are_refused() {
    let scratch = Scratch::new();
    save_square(&scratch, json!({ "materials": [{ "normalTexture": { "index": 0 } }] }));
    scratch.refuses("render square.gltf -o out.png --animation Run", 1, &["square.gltf", "no animation `Run`"]);
    scratch.refuses("render square.gltf -o out.png --cascades 5", 2, &["1 to 4"]);
    scratch.refuses("render paint.png -o out.png", 1, &["paint.png", ".glb"]);
    fs::remove_file(scratch.path("paint.png")).unwrap();
    scratch.refuses("render square.gltf -o out.png", 1, &["square.gltf", "paint.png"]);
    save_square(&scratch, json!({ "nodes": [{}] }));
    scratch.refuses("render square.gltf -o out.png", 1, &["no triangles"]);
}

#[test]
fn animations_of_different_things_play_together_and_a_point_light_casts_shadows() {
    let scratch = Scratch::new();
    let narrowing = |node| json!({ "samplers": [{ "input": 3, "output": 4 }], "channels": [{ "sampler": 0, "target": { "node": node, "path": "weights" } }] });
    let lamp = json!({ "translation": [6, 7, 0], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let nodes = json!([{ "mesh": 0 }, { "mesh": 0, "translation": [0, 0, 2.5] }, lamp]);
    let lights = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    save_square(&scratch, json!({ "nodes": nodes, "animations": [narrowing(0), narrowing(1)], "extensions": lights }));
    assert_eq!(count(&from_above(&scratch, "--transparent --floor off --time 1"), |pixel| pixel[3] > 0), 576);
    assert!(count(&from_above(&scratch, "--floor-height -1 --show shadow"), |pixel| pixel[0] < 128) > 800);
    assert_eq!(scratch.run(&format!("render square.gltf -o out.gif {SMALL} --fps 3"))["frames"], 3);
}

#[test]
fn damaged_materials_cameras_and_lights_are_drawn_or_refused() {
    let scratch = Scratch::new();
    let texture = json!({ "index": 0, "texCoord": 0, "scale": 1, "extensions": { "KHR_texture_transform": { "scale": [2, 2] } } });
    let finish = json!({ "baseColorFactor": [1, 1, 1, 1], "baseColorTexture": texture, "roughnessFactor": 0.5 });
    let light = json!({ "type": "spot", "intensity": 5, "range": 20, "spot": { "innerConeAngle": 0.2, "outerConeAngle": 0.6 } });
    let above = json!({ "translation": [0, 5, 0], "rotation": [-0.7, 0, 0, 0.7], "camera": 0, "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let extra = json!({
        "materials": [{ "pbrMetallicRoughness": finish, "normalTexture": texture, "alphaMode": "MASK", "alphaCutoff": 0.5 }],
        "textures": [{ "source": 0, "sampler": 0 }], "samplers": [{ "wrapS": 33071, "magFilter": 9728 }],
        "cameras": [{ "type": "perspective", "perspective": { "yfov": 0.8, "aspectRatio": 1, "znear": 0.1 } }],
        "extensions": { "KHR_lights_punctual": { "lights": [light] } }, "nodes": [{ "mesh": 0, "scale": [1, 1, 1] }, above],
    });
    save_square(&scratch, extra);
    let command = format!("render square.gltf -o out.png {SMALL}");
    scratch.harm_json("square.gltf", &[&command], 80);
    scratch.harm_bytes("square.bin", &[&command], 12);
    scratch.harm_bytes("paint.png", &[&command], 6);
}
