//! `emberkit view`, in a real window under Xvfb.

use std::process::Command;

use crate::helpers::*;

/// Runs a shell script on a display of its own. `emberkit` is the command, and `await` waits for a condition.
pub fn on_display(scratch: &Scratch, script: &str) {
    // Displays that start together can pick the same number.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = TURN.lock();
    let prelude = r#"set -e; emberkit() { exec "$EMBERKIT" "$@"; }; trap 'kill $(jobs -p) 2>/dev/null || true' EXIT
        await() { for _ in $(seq 60); do eval "$1" && return; sleep 0.5; done; echo "never: $1"; exit 1; }
        click() { xdotool mousemove $1 $2 sleep 0.2 mousedown 1 sleep 0.2 mouseup 1 sleep 0.3; }"#;
    let mut command = Command::new("xvfb-run");
    command.args(["-a", "-s", "-screen 0 1280x760x24", "bash", "-c", &format!("{prelude}\n{script}")]);
    let output = command
        .env("EMBERKIT", EMBERKIT)
        .env_remove("WAYLAND_DISPLAY")
        .current_dir(scratch.path("."))
        .output()
        .expect("install xvfb");
    assert!(
        output.status.success(),
        "{}{}",
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr)
    );
}

#[test]
fn the_window_shows_each_kind_of_file_and_saves_what_was_set() {
    let scratch = Scratch::with_smoke();
    scratch.save("photo.png", RgbaImage::from_pixel(96, 64, [0, 0, 250, 255].into()));
    fs::write(
        scratch.path("ball.toml"),
        "size = '96x64'\nshadow_size = 256\n[[model]]\nshape = 'sphere'\ncolor = [0, 1, 0]",
    )
    .unwrap();
    on_display(
        &scratch,
        "for file in in photo.png ball.toml; do (emberkit view $file --screenshot shot_${file%.*}.png); done",
    );
    let middle = |name: &str| scratch.open(&format!("shot_{name}.png"))[(420, 400)].0;
    assert!(middle("photo") == [0, 0, 250, 255] && middle("ball")[1] > middle("ball")[0] + 60, "{:?}", middle("ball"));
    // Whichever moment it shows, the smoke stands out from the backdrop, and has many shades.
    let shot = scratch.open("shot_in.png");
    let canvas = image::imageops::crop_imm(&shot, 200, 120, 540, 560).to_image();
    let shades: std::collections::BTreeSet<u8> = canvas.pixels().map(|pixel| pixel[2]).collect();
    assert!(canvas.pixels().filter(|pixel| pixel[2] > 60).count() > 5000 && shades.len() > 60, "{shades:?}");

    // The buttons lie at the top of the panel on the right.
    let drag =
        "xdotool mousemove 300 212 sleep 0.3 mousedown 1 sleep 0.3 mousemove 500 212 sleep 0.3 mouseup 1 sleep 0.3";
    on_display(
        &scratch,
        &format!(
            "emberkit view photo.png & await 'click 990 37; [ -f photo_view.toml ]'\nawait 'click 1035 95; {drag}; click 990 37; [ -f photo_maps.png ]'
            click 1110 37; xclip -o -selection clipboard | grep -q 'fx haze photo.png .* photo_maps.png'"
        ),
    );
    let maps = scratch.open("photo_maps.png");
    assert!(maps[(42, 12)][1] > 60 && maps[(90, 5)][1] == 0, "the stroke is not in the maps");
    scratch.run("render photo_view.toml -o again.png");
    let edited = "click 990 37; grep -q 'penumbra = 0.25' ball_view*.toml";
    let script = format!(
        "emberkit view ball.toml & await '{drag}; click 990 37; grep -qs orbit ball_view*.toml'\nsed -i '1i penumbra = 0.25' ball.toml; await \"{edited}\""
    );
    on_display(&scratch, &script);
}
