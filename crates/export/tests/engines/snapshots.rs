//! Regular expressions rewrite naga's output, so a new naga or a new kernel can change it in ways that still compile.

use std::fs;
use std::path::Path;

use emberkit_export::translate::{Language, Translated};

#[test]
fn the_translated_kernels_are_as_they_were_last_read() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engines/snapshots");
    for name in ["flipbook", "haze", "edges"]
        .into_iter()
        .chain(emberkit_core::skinning::WGSL.contains("fn skin_about_center").then_some("skinning"))
    {
        for (language, extension) in [(Language::Glsl, "glsl"), (Language::Hlsl, "hlsl")] {
            let (path, text) = (folder.join(format!("{name}.{extension}")), Translated::new(name, language).file());
            if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
                fs::create_dir_all(&folder).and_then(|()| fs::write(&path, &text)).unwrap();
            }
            let stored = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            assert!(
                stored == text,
                "{} differs; run the tests with UPDATE_SNAPSHOTS=1, and read the diff",
                path.display()
            );
        }
    }
}
