// Heat haze. Call haze_picture; `uv` spans the picture, y down. The host supplies:
//   haze_scene(uv: vec2f) -> vec4f     premultiplied linear light, bilinear, clamped to the edge
//   haze_maps(uv: vec2f) -> vec2f      depth, where 1 is near, and strength
//   haze_distance(uv: vec2f) -> f32    from the camera, for the depth test
//   haze_title(uv: vec2f) -> vec4f     premultiplied, and zero outside the title

// The four waves' phases, for a host whose clock has only 32 bits. After some hours they would move in steps.
fn haze_phases(p: HazeParams, seconds: f32) -> vec4f {
    return fract(HAZE_RATES * (p.speed * seconds / radians(360.0))) * radians(360.0);
}

// Each wave pushes along its own crests and is bent by those before it, which curls them into eddies. All travel upwards.
fn haze_eddies(still: vec2f, phases: vec4f) -> vec2f {
    var at = still;
    at += vec2f(0.94, -0.34) * (1.3 * sin(dot(at, vec2f(0.14, 0.39)) + phases.x));
    at += vec2f(0.57, 0.82) * (1.2 * sin(dot(at, vec2f(-0.5, 0.35)) + phases.y));
    let broad = at;
    at += vec2f(0.64, -0.77) * (0.9 * sin(dot(at, vec2f(0.72, 0.6)) + phases.z));
    at += vec2f(0.93, 0.37) * (0.7 * sin(dot(at, vec2f(-0.49, 1.24)) + phases.w));
    return 0.2 * (broad - still) + 0.45 * (at - broad);
}

// The shift at full strength, in uv. `aspect` is width over height.
fn haze_ripple(p: HazeParams, uv: vec2f, phases: vec4f, aspect: f32) -> vec2f {
    if p.pattern == HAZE_SINE {
        return vec2f(sin(uv.y * p.frequency + phases.x) * p.amplitude, 0.0);
    }
    let reach = vec2f(1.0, aspect) * p.amplitude;
    if p.pattern == HAZE_TURBULENCE {
        return haze_eddies(uv * vec2f(aspect, 1.0) * p.frequency, phases) * reach;
    }
    // On a level surface seen in perspective, distance is the inverse of the height below the horizon.
    let below = max(uv.y - p.horizon, 0.0) / (1.0 - p.horizon);
    let at = vec2f((uv.x - 0.5) * aspect * 0.15, 0.5) * (p.frequency / (below + 0.3));
    let swell = sin(at.y * vec4f(0.6, 1.0, 1.7, 2.3) + at.x * vec4f(0.3, -0.8, 1.3, -2.1) + phases);
    return vec2f(0.6 * swell.x, dot(swell.yzw, vec3f(0.5, 0.3, 0.2))) * reach * sqrt(below);
}

// The maps of the nearest surface along the line of sight, which moves by `view` from the farthest depth to the nearest.
fn haze_march(uv: vec2f, view: vec2f) -> vec2f {
    var gap = 0.0;
    var depth = 1.0;
    for (var layer = 32; layer >= 0; layer--) {
        depth = f32(layer) / 32.0;
        let next_gap = depth - haze_maps(uv + view * depth).x;
        if next_gap <= 0.0 {
            depth += next_gap / min(next_gap - gap, -1e-6) / 32.0;
            break;
        }
        gap = next_gap;
    }
    depth = min(depth, 1.0);
    return vec2f(depth, haze_maps(uv + view * depth).y);
}

// How much of `ripple` can be taken without reading from something nearer.
fn haze_clearance(p: HazeParams, uv: vec2f, ripple: vec2f, size: vec2f) -> f32 {
    let here = haze_distance(uv);
    let nearest = max(p.start, 0.85 * here);
    // The bilinear tap reaches up to a pixel farther.
    let margin = sign(ripple) * 0.51 / size;
    var share = clamp((here - p.start) / (0.1 * p.start + 1e-9), 0.0, 1.0);
    for (var attempt = 0; attempt < 3; attempt++) {
        let tap = uv + ripple * share;
        if min(haze_distance(tap + margin), haze_distance(tap - margin)) >= nearest {
            return share;
        }
        share *= 0.5;
    }
    return 0.0;
}

// `phases` are the four waves', in radians, and `size` is the picture's, in pixels.
fn haze_picture(p: HazeParams, screen: vec2f, phases: vec4f, size: vec2f) -> vec4f {
    let uv = (screen - 0.5) / p.zoom + 0.5;
    let view = p.pointer * p.parallax;
    var maps = haze_maps(uv);
    if p.occlusion != 0u {
        maps = haze_march(uv - view * p.focus, view);
    }
    let seen = uv + view * (maps.x - p.focus);
    let ripple = haze_ripple(p, uv, phases, size.x / size.y);
    var shift = ripple * maps.y;
    if p.depth_test != 0u {
        shift *= haze_clearance(p, seen, shift, size);
    }
    let uncovered = 1.0 - smoothstep(0.0, 0.04, maps.x - p.title_depth);
    let title = haze_title(screen + ripple * p.title_ripple + view * (p.title_depth - p.focus)) * uncovered;
    return title + haze_scene(seen + shift) * (1.0 - title.a);
}
