//! Each command, from files to files.

use anyhow::Result;

use crate::Table;
use crate::inputs::{Inputs, SCALES};

/// `SIZE` is the picture's.
const JOBS: &[&str] = &[
    "flipbook frames -o out --frames 9",
    "flipbook frames -o out --frames 9 --format dds",
    "flipbook frames -o out --frames 9 --report",
    "flipbook frames -o out --budget 1MB",
    "flipbook frames -o out --budget 1MB --stock",
    "flipbook frames -o out --budget 1MB --find-loop",
    "flipbook frames -o out --budget 1MB --report",
    "init frames",
    "build",
    "play book -o still.png --at 1.5",
    "play book -o slow.png",
    "play book -o slow.webp",
    "play book -o slow.gif",
    "play book -o slow",
    "skin rig.gltf -o baked.glb",
    "skin rig.gltf -o baked.glb --report",
    "pose rig.gltf -o posed.glb --time 1 --method centers",
    "pose rig.gltf -o posed.obj --time 1",
    "fx edges photo.png -o out.png",
    "fx edges photo.png -o out.png --preset neon",
    "fx edges frames -o lines",
    "fx bloom photo.png -o out.jpg",
    "fx haze photo.png -o out.exr --preset water",
    "fx haze photo.png -o out.webp --preset desert --duration 0.4",
    "render rig.gltf -o out.png --size SIZE",
    "render scene.toml -o out.png --size SIZE",
    "render scene.toml -o turn --size SIZE --duration 0.2",
    "view frames --screenshot window.png",
    "view photo.png --screenshot window.png",
    "view rig.gltf --screenshot window.png",
    "export web photo.png -o site --title Hello",
    "export web book -o player",
    "export three book -o three",
    "export godot book -o godot",
    "export unity book -o unity",
    "export unity rig.gltf -o unity",
    "export unreal book -o unreal",
    "export wgsl book -o wgsl",
];

/// These read no input, so they have one time.
const ONCE: &[&str] = &["--version", "completions bash", "schema", "demo", "bench --size 320x180"];

pub fn time(inputs: &Inputs, table: &mut Table) -> Result<()> {
    let has_display = !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some());
    let once = if inputs.scale.frames == SCALES[0].frames { ONCE } else { &[] };
    for job in JOBS.iter().chain(once) {
        if job.starts_with("view") && !has_display {
            eprintln!("not timed, since there is no display: {job}");
        } else if table.wants(job) {
            table.time(job, || inputs.run(&job.replace("SIZE", &inputs.scale.picture.to_string())))?;
        }
    }
    Ok(())
}
