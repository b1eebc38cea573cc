//! EXR renders, velocity and passes.

use crate::helpers::*;

fn render(brightness: f32) -> Scratch {
    let scratch = Scratch::new();
    for (number, (color, velocity)) in SMOKE.color.iter().zip(&SMOKE.velocity).enumerate() {
        let beauty = color.to_picture().map(|pixel| pixel * Vec4::splat(brightness).with_w(1.0));
        let (vector, normal) = (
            velocity.to_picture().map(|v| -Vec4::new(v.x, v.y, v.x, v.y)),
            beauty.map(|p| Vec4::splat(2.0 * p.w - 1.0)),
        );
        let layers = [
            ("ViewLayer.Combined", "RGBA", &beauty),
            ("ViewLayer.Vector", "XYZW", &vector),
            ("ViewLayer.Normal", "XYZ", &normal),
        ];
        save_exr(&scratch.path(&format!("in/smoke.{number:04}.exr")), &layers, (0, 0));
    }
    scratch
}

#[test]
fn layers_are_found_by_name_or_by_their_use() {
    let scratch = render(1.0);
    let book = scratch.bake("in --velocity Vector --pass normal=Normal");
    assert!(likeness(&book, 5.0, &SMOKE.color[5].to_picture()) > 70.0);
    assert_eq!((book.passes["normal"].sheet.scale, book.passes["normal"].sheet.offset), (2.0, -1.0));
    assert!(scratch.bake("in:Combined --velocity in --pass normal=in:ViewLayer.Normal") == book);
    assert!(scratch.text("flipbook in -o out --velocity Vector").contains("R is left and G is down"));
    assert!(scratch.text("flipbook in -o out --velocity Normal").contains("ignored"));
    scratch.refuses("flipbook in -o out --velocity Speed", 1, &["`Speed`", "`ViewLayer.Vector`"]);
    scratch.refuses("flipbook in -o out --pass ../x=in", 2, &["cannot name a pass"]);
}

#[test]
fn bright_frames_are_never_clipped() {
    let scratch = render(30.0);
    let wanted = SMOKE.color[5].to_picture().map(|pixel| pixel * Vec4::splat(30.0).with_w(1.0));
    assert!(likeness(&scratch.bake("in"), 5.0, &wanted) > 60.0 && scratch.path("out/smoke_color.exr").exists());
    assert!(scratch.text("flipbook in -o out --format png").contains("multiply RGB by 2"));
    assert!(likeness(&scratch.bake("in --format png"), 5.0, &wanted) > 45.0);
}

#[test]
fn a_data_window_lands_in_its_place_and_bad_values_do_not_spread() {
    let scratch = Scratch::new();
    for (number, frame) in discs(3).enumerate() {
        let mut window = frame.to_picture().crop(8 + number, 16, Size::new(30, 30));
        window[(0, 0)] = Vec4::new(f32::NAN, f32::INFINITY, -1.0, 0.0);
        save_exr(&scratch.path(&format!("in/{number}.exr")), &[("", "RGBA", &window)], (8 + number as i32, 16));
    }
    assert!(likeness(&scratch.bake("in"), 2.0, &discs(3).last().unwrap().to_picture()) > 70.0);
}

#[test]
fn a_sheet_takes_sheets_as_its_passes() {
    let scratch = Scratch::new();
    let velocity = |frame: &Image| {
        Image::data(Samples::Bytes(frame.to_picture().map(|v| color::quantize((v / 8.0 + 0.5).with_w(1.0)))))
    };
    let data = sheet_of(&SMOKE.velocity.iter().map(velocity).collect::<Vec<_>>(), 4, 4);
    scratch.save("smoke_4x4.png", sheet_of(&SMOKE.color, 4, 4));
    scratch.save("vel.png", data.clone());
    let summary = scratch.run("flipbook smoke_4x4.png -o out --velocity vel.png --pass sixway=vel.png");
    assert_eq!(summary["velocity"]["encoding"]["channels"], json!([0, 1]));
    assert!(scratch.open("out/smoke_sixway.png").as_raw()[..256 * 192 * 4] == data.as_raw()[..256 * 192 * 4]);
    scratch.run("play out --pass sixway --at 0 -o pass.png");
    assert!(scratch.open("pass.png") == rgba(&velocity(&SMOKE.velocity[0])));
}
