
/// The exported flipbook. It lasts {{seconds}} s, and a cell is {{aspect}} times as wide as it is high.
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
