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
        ranges: Vec4::from({{ constants.rows()[3].to_array()|fmt("{:?}") }}),
        quad: Vec4::from({{ constants.quad.to_array()|fmt("{:?}") }}),
        six_way: {{ constants.six_way|fmt("{:?}") }},
        lit: {{ constants.lit|fmt("{:?}") }},
        base: {{ constants.base|fmt("{:?}") }},
        color: sheet(assets, "emberkit/{{ effect.files[0].name }}", true),
        motion: sheet(assets, "emberkit/{{ effect.files[1].name }}", false),
        {%- if let Some(file) = effect.sheet(Slot::Lighting) %}
        lighting: Some(sheet(assets, "emberkit/{{ file.name }}", {{ file.is_srgb }})),
        {%- endif %}
        {%- if let Some(file) = effect.sheet(Slot::Emission) %}
        glow: Some(sheet(assets, "emberkit/{{ file.name }}", {{ file.is_srgb }})),
        {%- endif %}
        table: Some(table(assets, TABLE)),
        ..default()
    }
}

/// The effect, to be spawned with a `Transform` whose scale is the source frame's height. Clones of it share one draw.
pub fn effect(assets: &AssetServer) -> (Mesh3d, MeshMaterial3d<FlipbookMaterial>, Playing) {
    let material = assets.add(FlipbookMaterial { billboard: 1.0, ..flipbook(assets) });
    let playing = Playing { seconds: SECONDS, looping: {{ effect.book.timeline.looping }}, speed: 1.0, age: None };
    (Mesh3d(assets.add(flipbook_quad())), MeshMaterial3d(material), playing)
}
