
/// A quad that shows the flipbook where it lay in a source frame one unit high.
pub fn flipbook_quad() -> Mesh {
    Mesh::from(Rectangle::new({{width}}, {{height}})).translated_by(Vec3::new({{middle_x}}, {{middle_y}}, 0.0))
}

/// The exported flipbook. It lasts {{seconds}} s.
pub fn flipbook(assets: &AssetServer) -> FlipbookMaterial {
    FlipbookMaterial {
        grid: Vec2::new({{columns}}, {{rows}}),
        keys: {{keys}},
        intervals: {{keys}} - 1.0 + {{loop}},
        strength: {{strength}},
        two_way: {{two_way}},
        straight: {{straight}},
        gain: {{gain}},
        age: 0.0,
        color: sheet(assets, "emberkit/{{color}}", true),
        motion: sheet(assets, "emberkit/{{motion}}", false),
    }
}
