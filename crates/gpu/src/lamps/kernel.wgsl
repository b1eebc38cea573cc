// Lamps and fog, as glTF's punctual lights define the first.

struct Lamp {
    position: vec3f,
    // Negative for a sun.
    inverse_range: f32,
    direction: vec3f,
    cone_scale: f32,
    light: vec3f,
    cone_offset: f32,
}

// The way to the lamp, and in w the share of its light that gets this far.
fn lamp_reach(lamp: Lamp, position: vec3f) -> vec4f {
    if lamp.inverse_range < 0.0 {
        return vec4f(-lamp.direction, 1.0);
    }
    let away = max(distance(lamp.position, position), 1e-12);
    let to_light = (lamp.position - position) / away;
    let cone = saturate(dot(lamp.direction, -to_light) * lamp.cone_scale + lamp.cone_offset);
    let near_end = away * away * lamp.inverse_range * lamp.inverse_range;
    return vec4f(to_light, cone * cone * saturate(1.0 - near_end * near_end) / (away * away));
}

// From the fog's colour and density, its colour and its share this far `away`.
fn fog_at(fog: vec4f, away: f32) -> vec4f {
    return vec4f(fog.rgb, 1.0 - exp(-fog.a * away));
}
