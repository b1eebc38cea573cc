//! Mips and block compression.

use emberkit_core::Blocks;

use crate::helpers::*;

#[test]
fn mips_do_not_bleed_between_cells() {
    let tint = |frame: usize| Vec4::new((frame % 2) as f32, (frame % 3) as f32 / 2.0, 0.5, 1.0);
    let frames: Vec<Image> = (0..9).map(|frame| paint(Size::new(50, 50), |_| tint(frame))).collect();
    let book = book(&frames, params!(format: Format::Ktx2, compress: Compression::None));
    let texture = book.color.texture.as_ref().unwrap();
    assert_eq!(texture.levels.len(), 8, "Godot needs every level down to one texel");
    for mip in (0..4).map(|level| Sheet::from(texture.decode(level).unwrap())) {
        for (key, frame) in frames.iter().enumerate() {
            assert!(bytes(&cell(&book, &mip, key)).pixels().iter().all(|texel| *texel == bytes(frame)[(0, 0)]));
        }
    }
}

#[test]
fn mips_have_no_fringe_and_keep_their_coverage() {
    let book = book(&moving_disc(4, Vec2::new(50.0, 60.0), Vec2::X * 4.0, 20.0), params!(format: Format::Dds));
    let texture = book.color.texture.unwrap();
    let coverage = |image: &Image| {
        image.to_picture().pixels().iter().map(|pixel| pixel.w).sum::<f32>() / image.size().area() as f32
    };
    for mip in (0..7).map(|level| texture.decode(level).unwrap()) {
        // BC7 shares the lowest bit between channels.

        assert!(bytes(&mip).pixels().iter().all(|texel| texel[..3].iter().all(|&value| value >= 251)));
        assert!((coverage(&mip) / coverage(&book.color.image) - 1.0).abs() < 0.05);
    }
}

#[test]
fn bc5_vectors_lose_under_a_third_of_a_decibel() {
    let plain = book(&SMOKE.color, params!(frames: 9));
    let compressed = book(&SMOKE.color, params!(frames: 9, format: Format::Dds, compress: Compression::All));
    assert_eq!(compressed.motion.texture.as_ref().unwrap().blocks, Blocks::Bc5);
    assert_eq!(compressed.color.texture.as_ref().unwrap().blocks, Blocks::Bc7);
    let only_motion = Flipbook { color: plain.color.clone(), ..compressed };
    let [before, after] = [plain, only_motion].map(|book| score(&book, Blend::Motion, &SMOKE.color, 4));
    assert!(before - after < 0.3, "{before} dB became {after} dB");
}
