//! Six-way light maps, however they are packed.

use emberkit_core::flipbook::Role;

use crate::helpers::*;

/// How much light comes from the right, top, back, left, bottom and front.
const SIDES: [u8; 6] = [200, 160, 40, 80, 120, 240];

/// Saves a map of a puff whose channels hold these of [`SIDES`].
fn save_map(scratch: &Scratch, folder: &str, sides: [usize; 3], has_opacity: bool, is_premultiplied: bool) {
    let frames = puffs(7).map(|mut frame| {
        for pixel in frame.pixels_mut() {
            let share = if is_premultiplied { f32::from(pixel[3]) / 255.0 } else { 1.0 };
            let [red, green, blue] = sides.map(|side| (f32::from(SIDES[side]) * share).round() as u8);
            pixel.0 = [red, green, blue, if has_opacity { pixel[3] } else { 0 }];
        }
        frame
    });
    scratch.save_all(&format!("{folder}/puff_#.png"), frames);
}

fn with_unitys_maps() -> Scratch {
    let scratch = Scratch::new();
    save_map(&scratch, "positive", [0, 1, 2], true, false);
    save_map(&scratch, "negative", [3, 4, 5], false, false);
    scratch
}

/// The light from each side for each unit of opacity, in 255ths, over the whole sheet.
fn sides(book: &Flipbook) -> Vec<f32> {
    let sum = |sheet: &emberkit_core::flipbook::Sheet| {
        sheet.image.to_picture().pixels().iter().sum::<Vec4>() * Vec4::splat(sheet.scale).with_w(1.0)
    };
    let [positive, negative] = [&book.color, book.pass(Role::SixWay).unwrap()].map(sum);
    [positive, negative].iter().flat_map(|map| (255.0 * map.truncate() / positive.w).to_array()).collect()
}

#[test]
fn every_packing_gives_the_same_light() {
    let scratch = with_unitys_maps();
    save_map(&scratch, "rlt", [0, 3, 1], false, false);
    save_map(&scratch, "bbf", [4, 2, 5], false, false);
    save_map(&scratch, "dimmed", [0, 1, 2], true, true);
    save_map(&scratch, "dimmed_negative", [3, 4, 5], false, true);
    scratch.save_all("shape/puff_#.png", puffs(7));
    for maps in [
        "positive --six-way negative",
        "dimmed --six-way dimmed_negative",
        "shape --six-way rlt --six-way bbf",
        "positive --six-way rlt --six-way bbf --six-way-order=right,top,back,opacity/-,left/bottom,-,front",
    ] {
        let found = sides(&scratch.bake(&format!("{maps} --frames 3")));
        // They are stored under the sRGB curve, whose steps near white are about 2 of these.
        assert!(
            found.iter().zip(SIDES).all(|(found, wanted)| (found - f32::from(wanted)).abs() < 2.0),
            "{maps}: {found:?}"
        );
    }
}

#[test]
fn a_budget_counts_both_maps() {
    let book = with_unitys_maps().bake("positive --six-way negative --budget 20KB");
    assert!(
        book.is_lit() && book.sheets().count() == 3 && (14_000..=20_000).contains(&book.gpu_bytes()),
        "{}",
        book.gpu_bytes()
    );
}

#[test]
fn maps_that_do_not_fit_together_are_refused() {
    let scratch = with_unitys_maps();
    scratch.save_all("short/puff_#.png", puffs(4));
    scratch.refuses("flipbook positive --six-way short -o out", 1, &["short", "4 frames"]);
    scratch.refuses("flipbook positive --six-way negative --six-way-order o3de -o out", 1, &["--six-way-order"]);
    scratch.refuses("flipbook positive --six-way negative --six-way-order right,top -o out", 2, &["`back`"]);
}

#[test]
fn the_effect_is_named_by_what_its_maps_share() {
    let scratch = Scratch::new();
    for (pattern, name) in [("a/big_puff_@_#.png", "big_puff"), ("jet_@/@_#.png", "jet"), ("mist/@/#.png", "mist")] {
        let [first, second] = ["positive", "negative"].map(|map| {
            scratch.save_all(&pattern.replace('@', map), puffs(3));
            pattern.replace('@', map).replace('#', "1")
        });
        assert_eq!(
            scratch.run(&format!("flipbook {first} --six-way {second} -o out --force"))["flipbook"]["name"],
            name
        );
    }
}
