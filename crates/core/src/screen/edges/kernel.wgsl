// Edges. Call edges_picture; the host supplies:
//   edges_scene(uv: vec2f) -> vec4f     premultiplied linear light, bilinear, clamped to the edge
//   edges_distance(uv: vec2f) -> f32    from the camera, at the nearest pixel
//   edges_normal(uv: vec2f) -> vec3f    in any space, at the nearest pixel

fn edges_tap(p: EdgesParams, uv: vec2f, size: vec2f) -> vec4f {
    if p.space == EDGES_LINEAR {
        return edges_scene(uv);
    }
    // The sampler would mix light, so mix the sRGB values by hand.
    let place = uv * size - 0.5;
    // A whole distance needs one texel. With a count that varies, a driver also cannot unroll this into every tap,
    // which made a software one take seconds to compile it.
    let first = floor(place + 0.001);
    let counts = vec2u(floor(place + 0.999) - first) + 1u;
    var sum = vec4f(0.0);
    for (var at = 0u; at < counts.x * counts.y; at++) {
        let pixel = first + vec2f(f32(at & (counts.x - 1u)), f32(at >> (counts.x - 1u)));
        let share = 1.0 - abs(pixel - place) * vec2f(counts - 1u);
        let straight = color_unpremultiply(edges_scene((pixel + 0.5) / size));
        sum += vec4f(color_encode_srgb(straight.rgb), 1.0) * (straight.a * share.x * share.y);
    }
    return sum;
}

fn edges_across(p: EdgesParams, uv: vec2f, offset: vec2f, size: vec2f) -> vec4f {
    return edges_tap(p, uv + offset, size) - edges_tap(p, uv - offset, size);
}

// Alpha counts as a fourth channel, so a black shape on nothing has an outline.
fn edges_of_color(p: EdgesParams, uv: vec2f, size: vec2f) -> f32 {
    let reach = p.sample_distance / size;
    let falling = edges_across(p, uv, reach, size);
    let rising = edges_across(p, uv, reach * vec2f(1.0, -1.0), size);
    if p.detector == EDGES_ROBERTS {
        return sqrt(dot(falling, falling) + dot(rising, rising));
    }
    let x = falling + rising + 2.0 * edges_across(p, uv, vec2f(reach.x, 0.0), size);
    let y = falling - rising + 2.0 * edges_across(p, uv, vec2f(0.0, reach.y), size);
    // Scaled so that both detectors agree on a ramp.
    return sqrt((dot(x, x) + dot(y, y)) / 8.0);
}

// A quantity that changes evenly across the picture of a plane, however steep.
fn edges_planar(uv: vec2f, extent: f32) -> f32 {
    let away = edges_distance(uv);
    if extent > 0.0 {
        return away / extent;
    }
    return 1.0 / away;
}

fn edges_of_geometry(p: EdgesParams, uv: vec2f, size: vec2f, extent: f32) -> f32 {
    let here = edges_planar(uv, extent);
    // Whole pixels, and none outside the picture: either would bend a plane.
    let reach = min(vec2f(max(round(p.sample_distance), 1.0)), floor(min(uv, 1.0 - uv) * size)) / size;
    var bend = 0.0;
    var turn = 0.0;
    for (var diagonal = 0u; diagonal < 2u; diagonal++) {
        let offset = reach * vec2f(1.0, 1.0 - 2.0 * f32(diagonal));
        let before = edges_planar(uv - offset, extent);
        let after = edges_planar(uv + offset, extent);
        let scale = select(max(here, max(before, after)), 1.0, extent > 0.0);
        bend = max(bend, abs(before + after - 2.0 * here) / scale);
        turn = max(turn, distance(edges_normal(uv - offset), edges_normal(uv + offset)));
    }
    let chord = 2.0 * sin(radians(p.crease) / 2.0);
    // As strong as the step from black to white.
    return sqrt(6.0) * smoothstep(1.0, 1.25, max(bend / p.depth_step, turn / chord));
}

// `size` is the picture's, in pixels. `extent` is the height of an orthographic view, or 0. Alpha is kept, and the
// result is not clamped, so that bloom can follow.
fn edges_picture(p: EdgesParams, uv: vec2f, size: vec2f, extent: f32) -> vec4f {
    if p.blend < 0.1 {
        return edges_scene(uv);
    }
    var change = 0.0;
    if p.lines != EDGES_GEOMETRY {
        change = edges_of_color(p, uv, size);
    }
    if p.lines != EDGES_COLOR {
        change = max(change, edges_of_geometry(p, uv, size, extent));
    }
    var color = p.edge_color;
    if p.space == EDGES_GAMMA {
        color = color_encode_srgb(color);
    }
    color *= clamp(change * p.sensitivity - p.threshold, 0.0, 1.0);
    color = mix(color, 1.0 - color, p.negaposi);
    if p.blend < 1.0 {
        let under = edges_tap(p, (uv - 0.5) * p.blend_scale + 0.5, size);
        color = mix(color_unpremultiply(under).rgb, color, p.blend);
    }
    if p.space == EDGES_GAMMA {
        color = color_decode_srgb(color);
    }
    return vec4f(max(color, vec3f(0.0)), 1.0) * edges_scene(uv).a;
}
