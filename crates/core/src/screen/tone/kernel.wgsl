// Tone mapping. Call tone_map.

// The shoulder of Khronos PBR Neutral, 2024.
fn tone_shoulder(color: vec3f) -> vec3f {
    let start = 0.76;
    let room = 1.0 - start;
    let peak = max(color_peak(color), start);
    let eased = 1.0 - room * room / (peak + room - start);
    return mix(vec3f(eased), color * (eased / peak), 1.0 / (0.15 * (peak - eased) + 1.0));
}

// Its toe takes off the 4% that every dielectric reflects.
fn tone_toe(color: vec3f) -> vec3f {
    let least = min(min(color.r, color.g), min(color.b, 0.08));
    return color - (least - 6.25 * least * least);
}

// Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
fn tone_aces(color: vec3f) -> vec3f {
    let x = 0.6 * color;
    return min(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), vec3f(1.0));
}

// Takes and returns premultiplied linear light.
fn tone_map(p: ToneParams, pixel: vec4f) -> vec4f {
    let exposed = vec4f(max(pixel.rgb, vec3f(0.0)) * exp2(p.exposure), pixel.a);
    if p.tone == TONE_CLIP {
        return exposed;
    }
    let straight = color_unpremultiply(exposed);
    var color = straight.rgb;
    if p.tone == TONE_NEUTRAL {
        color = tone_toe(color);
    }
    if p.tone == TONE_ACES {
        color = tone_aces(color);
    } else {
        color = tone_shoulder(color);
    }
    return vec4f(color * straight.a, pixel.a);
}
