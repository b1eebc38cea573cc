//! Written by emberkit for one flipbook, and written again for each new bake of it.

use super::*;

/// How long it lasts.
pub const SECONDS: f32 = {{ effect.seconds() }}_f32;

/// Each extra pass: its file, whether that is sRGB, and the scale and offset of its red, green and blue.
pub const PASSES: &[(&str, bool, f32, f32)] = &[
{%- for pass in effect.passes() %}
    ("emberkit/{{ pass.name }}", {{ pass.is_srgb }}, {{ pass.scale }}_f32, {{ pass.offset }}_f32),
{%- endfor %}
];

const TABLE: &[[f32; 4]] = &[
{%- for row in effect.rows() %}
    [{{ row }}],
{%- endfor %}
];

/// A quad that shows it where it lay in a source frame one unit high.
pub fn flipbook_quad() -> Mesh {
    Mesh::from(Rectangle::new({{ effect.extent.x|fmt("{:?}") }}, {{ effect.extent.y|fmt("{:?}") }})).translated_by(Vec3::new({{ effect.middle.x|fmt("{:?}") }}, {{ effect.middle.y|fmt("{:?}") }}, 0.0))
}

/// Its material.
pub fn flipbook(assets: &AssetServer) -> FlipbookMaterial {
    {%- let constants = effect.constants %}
    FlipbookMaterial {
        grid: Vec2::from({{ constants.grid.to_array()|fmt("{:?}") }}),
        keys: {{ constants.keys|fmt("{:?}") }},
        intervals: {{ constants.intervals|fmt("{:?}") }},
        strength: {{ constants.strength|fmt("{:?}") }},
        two_way: {{ constants.two_way|fmt("{:?}") }},
        straight: {{ constants.straight|fmt("{:?}") }},
        gain: {{ constants.gain|fmt("{:?}") }},
        insets: Vec4::from({{ constants.insets.to_array()|fmt("{:?}") }}),
        additive: {% if effect.book.additive %}1.0{% else %}0.0{% endif %},
        age: 0.0,
        color: sheet(assets, "emberkit/{{ effect.files[0].name }}", true),
        motion: sheet(assets, "emberkit/{{ effect.files[1].name }}", false),
        table: Some(table(assets, TABLE)),
    }
}
