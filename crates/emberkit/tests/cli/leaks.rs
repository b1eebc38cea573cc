//! What is shipped holds the asset, and nothing else from the user's disk.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::ImageEncoder;

use crate::helpers::*;

const SECRET: &str = "a private note";

/// A JPEG with the secret in its EXIF, and again after its end.
fn tagged_photo() -> Vec<u8> {
    let (mut file, pixels) = (Vec::new(), DynamicImage::from(puff(0.5, 64, [200.0; 3], 0.2)).into_rgb8());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut file);
    encoder.set_exif_metadata([b"II*\0\x08\0\0\0\0\0\0\0\0\0", SECRET.as_bytes()].concat()).unwrap();
    encoder.write_image(&pixels, 64, 64, image::ExtendedColorType::Rgb8).unwrap();
    [file, SECRET.into()].concat()
}

/// Whether the secret is in `bytes`, or in any base64 within them.
fn tells(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    let mut embedded =
        text.split("base64,").skip(1).filter_map(|rest| BASE64_STANDARD.decode(rest.split('"').next()?).ok());
    text.contains(SECRET) || embedded.any(|bytes| tells(&bytes))
}

#[test]
fn a_page_has_no_metadata_and_names_what_its_title_links_to() {
    let scratch = Scratch::new();
    ["work/dunes.jpg", "home/me.jpg"].iter().for_each(|name| scratch.write(name, tagged_photo()));
    scratch.write("work/title.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><image href="../home/me.jpg" width="64" height="64"/></svg>"#);
    assert!(scratch.text("export web work/dunes.jpg --title work/title.svg -o site").contains("home/me.jpg"));
    assert!(
        tells(&tagged_photo())
            && !["index.html", "effect.js"].iter().any(|name| tells(scratch.read(&format!("site/{name}")).as_bytes()))
    );
    scratch.write("notes.txt", SECRET);
    scratch.refuses("export web work/dunes.jpg --title Hello --font notes.txt -o other", 1, &["not a font"]);
}

#[test]
#[cfg(feature = "centers")]
fn a_model_ships_only_pictures_and_its_own_buffers() {
    let scratch = crate::rigs::rig(|_| ());
    let model: Value = serde_json::from_str(&scratch.read("limb.gltf")).unwrap();
    let beside = emberkit_files::paths::files_below(&scratch.path("."));
    beside.iter().for_each(|name| {
        _ = fs::copy(scratch.path(".").join(name), scratch.path(&format!("models/{}", name.display())))
    });
    let with = |list: &str, entry: Value| {
        let mut model = model.clone();
        model[list] = model[list].as_array().into_iter().flatten().cloned().chain([entry]).collect();
        scratch.write("models/limb.gltf", model.to_string());
    };
    for name in ["home/notes.txt", "home/wallet.bin", "models/notes.txt"] {
        scratch.write(name, SECRET);
        with("images", json!({ "uri": format!("../{name}") }));
        scratch.refuses("pose models/limb.gltf -o out.glb", 1, &[name, "is not a PNG"]);
        with("buffers", json!({ "uri": format!("../{name}"), "byteLength": SECRET.len() }));
        scratch.refuses("pose models/limb.gltf -o out.glb", 1, &[name, "own folder"]);
    }
    scratch.write("textures/my skin.jpg", tagged_photo());
    with("images", json!({ "uri": "../textures/my%20skin.jpg" }));
    assert!(
        scratch
            .text("pose models/limb.gltf -o out.glb")
            .contains("outside the input's folder: models/../textures/my skin.jpg")
    );
    let shipped = fs::read(scratch.path("out.glb")).unwrap();
    let start = shipped.windows(3).position(|bytes| bytes == [0xff, 0xd8, 0xff]).unwrap();
    assert!(
        !tells(&shipped)
            && image::load_from_memory(&shipped[start..]).unwrap() == image::load_from_memory(&tagged_photo()).unwrap()
    );
}
