//! A few bytes, or one flag, can ask for any amount of memory.

use crate::helpers::*;

fn gif(canvas: u16, frame: u16, count: usize) -> Vec<u8> {
    let twice = |side: u16| side.to_le_bytes().repeat(2);
    let image = [b"\x2c\0\0\0\0", twice(frame).as_slice(), b"\0\x02\x02\x44\x01\0"].concat();
    [b"GIF89a", twice(canvas).as_slice(), b"\x80\0\0\0\0\0\xff\xff\xff", &image.repeat(count), b";"].concat()
}

#[test]
fn a_tiny_gif_is_refused_before_it_is_unpacked() {
    let scratch = Scratch::new();
    for (file, words) in [(gif(16, 65535, 2), "far larger"), (gif(16384, 1, 8), "4096 MB")] {
        scratch.write("tiny.gif", file);
        scratch.refuses("flipbook tiny.gif -o out", 1, &["tiny.gif", words]);
    }
}

#[test]
#[cfg(feature = "gpu")]
fn a_tiny_svg_is_refused_before_it_is_drawn() {
    let scratch = Scratch::with_smoke();
    let pattern = r#"<pattern id="p" width="100000" height="100000" patternUnits="userSpaceOnUse"><rect width="9" height="9"/></pattern>"#;
    scratch.write("title.svg", format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="100" height="40">{pattern}<rect width="90" height="30" fill="url(#p)"/></svg>"#));
    scratch.refuses("fx haze in/smoke_1.png --title title.svg -o out.png", 1, &["title.svg", "the limit is"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_job_that_cannot_fit_states_its_need_and_the_limit() {
    let scratch = Scratch::with_smoke();
    save_exr(&scratch.path("wide_2x2.exr"), &[("", "RGBA", &Picture::filled(CELL, Vec4::ONE))], (0, 0));
    let mut file = fs::read(scratch.path("wide_2x2.exr")).unwrap();
    let attribute = b"displayWindow\0box2i\0\x10\0\0\0";
    let at = file.windows(attribute.len()).position(|bytes| bytes == attribute).unwrap() + attribute.len();
    file[at + 8..at + 16].copy_from_slice(&16383_i32.to_le_bytes().repeat(2));
    scratch.write("wide_2x2.exr", file);
    for job in ["in --size 16000", "in --padding 1900", "wide_2x2.exr"] {
        let script = format!("ulimit -v 3500000; exec \"$0\" flipbook {job} -o out");
        let output = std::process::Command::new("sh")
            .args(["-c", &script, EMBERKIT])
            .current_dir(scratch.path("."))
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(1) && message.contains("GB of memory, and the limit here is"),
            "{job}: {message}"
        );
    }
}

#[test]
#[cfg(feature = "gpu")]
fn a_lost_device_is_an_error() {
    let gpu = emberkit_scene::Gpu::new().unwrap();
    gpu.device.destroy();
    let upload = |_: &mut wgpu::CommandEncoder| {
        emberkit_gpu::resources::buffer(&gpu.device, wgpu::BufferUsages::UNIFORM, &[0_u32; 4])
    };
    assert!(gpu.run(upload).unwrap_err().to_string().contains("the graphics device failed"));
}
