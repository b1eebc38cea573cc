//! Parameters as a WGSL struct, and as the bytes that fill it.

use super::{Field, Kind, Parameters};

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

/// Appends `fields` as WGSL lays their struct out, padded to 16 bytes.
pub fn write(fields: &[Field], bytes: &mut Vec<u8>) {
    for field in fields {
        bytes.resize(bytes.len().next_multiple_of(4 * field.numbers.len().next_power_of_two()), 0);
        for &number in &field.numbers {
            let is_whole = wgsl_type(field.kind) == "u32";
            let float =
                if field.kind == Kind::Color { crate::color::decode_srgb(number as f32) } else { number as f32 };
            bytes.extend(if is_whole { (number as u32).to_le_bytes() } else { float.to_le_bytes() });
        }
    }
    bytes.resize(bytes.len().next_multiple_of(16), 0);
}
