//! Parameters as a WGSL struct, and as the bytes that fill it.

use glam::Vec4;

use super::{Kind, Parameters};

/// One parameter's value, as a shader reads it.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    /// Its name in WGSL.
    pub name: &'static str,
    /// What sort of value it is.
    pub kind: Kind,
    /// Its numbers, and then zeros.
    pub value: Vec4,
}

/// The WGSL type of a parameter. A switch is 0 or 1, a choice is its place in the list, and a colour is linear light.
fn wgsl_type(kind: Kind) -> &'static str {
    match kind {
        Kind::Numbers(1) => "f32",
        Kind::Numbers(2) => "vec2f",
        Kind::Numbers(3) | Kind::Color => "vec3f",
        Kind::Numbers(_) => "vec4f",
        _ => "u32",
    }
}

/// `P` as a struct such as `EdgesParams`, with a constant such as `EDGES_SOBEL` for each word that can be chosen.
pub fn wgsl_struct<P: Parameters>(technique: &str) -> String {
    let (mut constants, mut members) = (String::new(), String::new());
    for (field, declared) in P::default().fields().into_iter().zip(P::declarations()) {
        let doc = declared.doc.replace("in sRGB", "in linear light");
        members += &format!("    // {doc}\n    {}: {},\n", field.name, wgsl_type(field.kind));
        let words = if let Kind::Choice(words) = field.kind { words } else { &[] };
        for (place, word) in words.iter().enumerate() {
            constants += &format!("const {} = {place}u;\n", format!("{technique}_{word}").to_uppercase());
        }
    }
    format!("{constants}\nstruct {technique}Params {{\n{members}}}\n\n")
}

/// Appends `members` as WGSL lays their struct out, padded to 16 bytes.
pub fn write(members: &[Member], bytes: &mut Vec<u8>) {
    for &Member { kind, value, .. } in members {
        let value = if kind == Kind::Color { value.map(crate::color::decode_srgb) } else { value };
        let count = match kind {
            Kind::Numbers(count) => count,
            Kind::Color => 3,
            _ => 1,
        };
        bytes.resize(bytes.len().next_multiple_of(4 * count.next_power_of_two()), 0);
        for &number in &value.to_array()[..count] {
            bytes.extend(if wgsl_type(kind) == "u32" { (number as u32).to_le_bytes() } else { number.to_le_bytes() });
        }
    }
    bytes.resize(bytes.len().next_multiple_of(16), 0);
}
