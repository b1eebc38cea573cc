//! The WGSL files, which need no other. Bevy's own are compiled by `bench/bevy/compare.js`, in Bevy.

use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::helpers::*;

#[test]
fn each_file_is_valid() {
    let folder = Wgsl.files(&only_shaders()).unwrap();
    let names: Vec<&String> = folder.files.keys().filter(|name| name.ends_with(".wgsl")).collect();
    assert_eq!(names.len(), 7);
    for name in names {
        let wgsl = text(&folder, name);
        let module =
            naga::front::wgsl::parse_str(wgsl).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(wgsl)));
        Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&module)
            .unwrap_or_else(|error| panic!("{name}: {error:?}"));
    }
}
