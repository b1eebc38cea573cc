//! The files that the jobs read.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use emberkit_core::samples::{Random, limb, paint};
use emberkit_core::{Quat, Size, Vec2, Vec3};
use emberkit_files::{Output, image};
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Scale {
    pub frame: Size,
    pub frames: usize,
    pub picture: Size,
    pub vertices: usize,
}

pub const SCALES: [Scale; 2] = [
    Scale { frame: Size::new(128, 128), frames: 12, picture: Size::new(640, 360), vertices: 2000 },
    Scale { frame: Size::new(768, 768), frames: 48, picture: Size::new(2560, 1440), vertices: 300_000 },
];

const SCENE: &str = r##"
[[model]]
shape = "torus"
color = "#d07030"
rotation = { keys = [[0, [0, 0, 0]], [4, [200, 90, 0]]] }
[[model]]
shape = "limb"
position = [0.9, 0, 0]
"##;

/// A folder with `frames`, their flipbook in `book`, `photo.png`, `rig.gltf` and `scene.toml`.
pub struct Inputs {
    pub scale: Scale,
    folder: tempfile::TempDir,
}

impl Inputs {
    pub fn new(scale: Scale) -> Result<Self> {
        let inputs = Self { scale, folder: tempfile::tempdir()? };
        let output = Output::new(inputs.folder.path(), [])?;
        for frame in 0..scale.frames {
            let time = frame as f32 / scale.frames as f32;
            image::write(
                &output,
                format!("frames/swirl_{frame}.png"),
                &paint(scale.frame, |at| swirl(at / scale.frame.as_vec2(), time)),
            )?;
        }
        let grain = |at: Vec2| Random((at.x + 1e4 * at.y) as u64).between(0.9, 1.0);
        let photo = paint(scale.picture, |at| (swirl(at / scale.picture.as_vec2(), 0.5) * grain(at)).with_w(1.0));
        image::write(&output, "photo.png", &photo)?;
        output.write("scene.toml", SCENE.as_bytes())?;
        write_rig(&output, scale.vertices)?;
        output.commit()?;
        inputs.run("flipbook frames -o book --frames 9")?;
        Ok(inputs)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn run(&self, arguments: &str) -> Result<()> {
        let mut command = Command::new(std::env::var_os("EMBERKIT").unwrap_or(env!("CARGO_BIN_EXE_emberkit").into()));
        // An empty shader cache, as on a first run.
        let cache = tempfile::tempdir()?;
        command.envs(["MESA_SHADER_CACHE_DIR", "__GL_SHADER_DISK_CACHE_PATH"].map(|name| (name, cache.path())));
        let status = command.args(arguments.split(' ')).current_dir(&self.folder).stdout(Stdio::null()).status()?;
        ensure!(status.success(), "`emberkit {arguments}` failed");
        Ok(())
    }
}

/// A mottled ball with a soft rim, which winds up as `time` goes from 0 to 1.
fn swirl(uv: Vec2, time: f32) -> emberkit_core::Vec4 {
    let out = 2.0 * uv - 1.0;
    let wound = Vec2::from_angle(time * (1.5 - out.length())).rotate(out);
    let wave = |octave: i32| (2.3_f32.powi(octave) * 4.0 * wound.dot(Vec2::from_angle(octave as f32 * 2.4))).sin();
    let mottle = (0..6).fold(0.0, |sum, octave| sum + wave(octave) * wave(octave + 1) * 0.7_f32.powi(octave));
    let alpha = (2.4 - 3.2 * out.length() + 0.4 * mottle).clamp(0.0, 1.0);
    (Vec3::new(0.5, 0.3, 0.2) + Vec3::new(0.3, 0.15, -0.1) * mottle).max(Vec3::ZERO).extend(alpha)
}

/// A limb of about this many `vertices`, which bends over a second.
fn write_rig(output: &Output, vertices: usize) -> Result<()> {
    let sides = (vertices / 2).isqrt();
    let limb = limb(vertices / sides, sides);
    let influences = limb.influences.as_ref().map(|all| all.all()).unwrap_or_default();
    let floats = |values: Vec<f32>| values.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<u8>>();
    let pairs = || influences.chunks(influences.len() / limb.vertices.positions.len());
    let bend = [Quat::IDENTITY, Quat::from_rotation_z(1.4)].map(|key| key.to_array());
    // Each has its bytes, its type, its component's code, and the size of an element.
    let lists = [
        (floats(limb.vertices.positions.iter().flat_map(Vec3::to_array).collect()), "VEC3", 5126, 12),
        (floats(limb.vertices.normals.iter().flat_map(Vec3::to_array).collect()), "VEC3", 5126, 12),
        (pairs().flat_map(|pair| [pair[0].joint as u8, pair[1].joint as u8, 0, 0]).collect(), "VEC4", 5121, 4),
        (floats(pairs().flat_map(|pair| [pair[0].weight, pair[1].weight, 0.0, 0.0]).collect()), "VEC4", 5126, 16),
        (limb.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect(), "SCALAR", 5125, 4),
        (floats(vec![0.0, 1.0]), "SCALAR", 5126, 4),
        (floats(bend.concat()), "VEC4", 5126, 16),
    ];
    let (mut bytes, mut accessors) = (Vec::new(), Vec::new());
    for (list, kind, component, size) in lists {
        accessors.push(json!({ "bufferView": 0, "byteOffset": bytes.len(), "type": kind, "componentType": component, "count": list.len() / size }));
        bytes.extend(list);
    }
    let gltf = json!({
        "asset": { "version": "2.0" }, "accessors": accessors, "skins": [{ "joints": [0, 1] }],
        "buffers": [{ "uri": "rig.bin", "byteLength": bytes.len() }], "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "nodes": [{ "children": [1] }, {}, { "mesh": 0, "skin": 0 }],
        "meshes": [{ "primitives": [{ "indices": 4, "attributes": { "POSITION": 0, "NORMAL": 1, "JOINTS_0": 2, "WEIGHTS_0": 3 } }] }],
        "animations": [{ "samplers": [{ "input": 5, "output": 6 }], "channels": [{ "sampler": 0, "target": { "node": 1, "path": "rotation" } }] }],
    });
    output.write("rig.bin", &bytes)?;
    Ok(output.write("rig.gltf", gltf.to_string().as_bytes())?)
}
