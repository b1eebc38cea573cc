//! Outputs appear whole or not at all, and say what they are.

use std::process::{Command, Stdio};

use crate::helpers::*;

#[test]
fn the_summary_has_what_an_artist_needs() {
    let scratch = Scratch::with_smoke();
    let summary = scratch.text("flipbook in -o out --frames 4 --fps 24 --report");
    let page = fs::read_to_string(scratch.path("out/index.html")).unwrap();
    for fact in ["Strength", "sRGB off, uncompressed", "103.8 KB", "for a cross-fade", "0.50 s"] {
        assert!(summary.contains(fact) && page.contains(fact), "{fact} is not in {summary}");
    }
    for link in page.split("<a href=\"").skip(1).map(|rest| rest.split('"').next().unwrap()) {
        assert!(scratch.path(&format!("out/{link}")).exists());
    }
    assert!(scratch.text("flipbook in -o out --frames 2 --grid 80x1").contains("`--budget` sets"));
}

#[test]
fn bad_usage_exits_with_2() {
    let scratch = Scratch::with_smoke();
    scratch.refuses("flipbook in -o out --motion-scale 3", 2, &["--motion-scale", "0.03125 to 1"]);
    scratch.refuses("flipbook in -o out --grid 8", 2, &["such as 8x8"]);
    scratch.refuses("flipbook in -o out --size 20000", 2, &["16384"]);
    scratch.refuses("flipbook in", 2, &["--output"]);
    scratch.refuses("play out --at 1 -o still.gif", 2, &[".png"]);
}

#[test]
fn an_input_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.save("smoke_4x4.png", sheet_of(&SMOKE.color, 4, 4));
    scratch.save("smoke_normal.png", sheet_of(&SMOKE.color, 4, 4));
    scratch.refuses(
        "flipbook smoke_4x4.png --pass normal=smoke_normal.png -o .",
        1,
        &["smoke_normal.png", "is an input"],
    );
    scratch.bake("smoke_4x4.png");
    scratch.refuses("play out --at 0 -o out/../out/smoke_color.png", 1, &["is an input"]);
}

#[test]
fn a_frame_beyond_the_limit_is_refused_from_its_header() {
    let scratch = Scratch::new();
    let mut header = [0_u8; 18];
    header[2] = 2;
    header[12..17].copy_from_slice(&[0x60, 0xea, 0x60, 0xea, 32]);
    fs::write(scratch.path("huge_8x8.tga"), header).unwrap();
    scratch.refuses("flipbook huge_8x8.tga -o out", 1, &["60000x60000", "16384"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_earlier_bake() {
    let scratch = Scratch::with_smoke();
    scratch.bake("in --frames 2");
    let before = scratch.snapshot();
    // A limit on file size fails a write halfway, as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 40; exec \"$0\" flipbook in -o out";
    let output = Command::new("sh").args(["-c", script, EMBERKIT]).current_dir(scratch.path(".")).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("cannot be written"));
    assert!(before == scratch.snapshot());
}

/// Starts a job that would write for far longer, and sends it `signal` once its first file is waiting.
#[cfg(unix)]
fn stop_while_writing(scratch: &Scratch, signal: &str) {
    let mut child = scratch.command("play out --slow 1000 --fps 200 -o out").stderr(Stdio::null()).spawn().unwrap();
    let is_staging = |entry: std::io::Result<fs::DirEntry>| {
        entry.is_ok_and(|entry| entry.path().read_dir().is_ok_and(|mut files| files.next().is_some()))
    };
    while !scratch.path("out").read_dir().unwrap().any(is_staging) {
        assert!(child.try_wait().unwrap().is_none(), "it ended before it wrote");
        std::thread::yield_now();
    }
    // A job beside it must leave its files alone.
    scratch.run("play out --at 0 -o out/still.png");
    fs::remove_file(scratch.path("out/still.png")).unwrap();
    assert!(scratch.path("out").read_dir().unwrap().any(is_staging));
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
    assert!(!child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_the_earlier_bake_and_what_a_kill_leaves_is_cleared() {
    let scratch = Scratch::with_smoke();
    scratch.bake("in --frames 2");
    let before = scratch.snapshot();
    for signal in ["INT", "TERM"] {
        stop_while_writing(&scratch, signal);
        assert!(before == scratch.snapshot(), "{signal}");
    }
    stop_while_writing(&scratch, "KILL");
    assert!(before != scratch.snapshot(), "control: a killed job cannot clear up");
    scratch.bake("in --frames 2");
    assert!(before == scratch.snapshot());
}
