// Shadow filters. `z` is a caster's depth and `d` the receiver's, both linear from 0 to 1 and growing away from the light.
// A map stores a filter's `_moments` of z. From their blurred values the filter estimates the share of the kernel that is
// not in front of d, so 1 is lit.

// A kernel ends this many deviations from its middle.
const SHADOW_REACH = 2.8;
const SHADOW_FOURIER_TERMS = 16.0;

// Fades a Gaussian's last texel in as the kernel grows or moves.
fn shadow_taper(offset: f32, sigma: f32) -> f32 {
    return clamp(SHADOW_REACH * sigma - abs(offset), 0.0, 1.0);
}

fn shadow_gaussian(offset: f32, sigma: f32) -> f32 {
    return exp(-0.5 * offset * offset / (sigma * sigma));
}

// Chebyshev's upper bound. `least` keeps rounding in the variance from shadowing a flat, lit surface.
fn shadow_vsm(moments: vec2f, d: f32, least: f32) -> f32 {
    let variance = max(moments.y - moments.x * moments.x, least);
    let gap = max(d - moments.x, 0.0);
    // As one ratio, since a GPU's division fails on exponentials near the limits of 32 bits.
    let ratio = gap * inverseSqrt(variance);
    return 1.0 / (1.0 + ratio * ratio);
}

fn shadow_vsm_moments(z: f32) -> vec2f {
    return vec2f(z, z * z);
}

// Exponential maps hold the logarithm of their mean exponential, over the exponent, so no exponent overflows. A sum in
// progress is its largest depth, and the weights relative to that. Start from (-1e9, 0).
fn shadow_esm_add(sum: vec2f, z: f32, weight: f32, exponent: f32) -> vec2f {
    let scale = exp(-exponent * abs(z - sum.x));
    let added = select(vec2f(sum.x, sum.y + weight * scale), vec2f(z, sum.y * scale + weight), z > sum.x);
    return select(sum, added, weight > 0.0);
}

fn shadow_esm_mean(sum: vec2f, total_weight: f32, exponent: f32) -> f32 {
    return sum.x + log(sum.y / total_weight) / exponent;
}

// Above 1 where something in the kernel lies behind the receiver.
fn shadow_esm(mean: f32, d: f32, exponent: f32) -> f32 {
    return exp(min(exponent * (mean - d), 40.0));
}

fn shadow_evsm_moments(z: f32, exponents: vec2f) -> vec4f {
    let x = 2.0 * z - 1.0;
    return vec4f(shadow_vsm_moments(exp(exponents.x * x)), shadow_vsm_moments(-exp(-exponents.y * x)));
}

// `least` is each warp's smallest variance, relative to the square of its value.
fn shadow_evsm(moments: vec4f, d: f32, exponents: vec2f, least: vec2f) -> f32 {
    let own = shadow_evsm_moments(d, exponents);
    // Relative to the receiver, since the least variance of a small exponential would underflow.
    let scale = 1.0 / abs(own.xz);
    let positive = min(moments.xy * scale.x, vec2f(1e9, 3e38)) * vec2f(1.0, scale.x);
    let negative = moments.zw * scale.y * vec2f(1.0, scale.y);
    return min(shadow_vsm(min(positive, vec2f(1e30)), 1.0, least.x), shadow_vsm(negative, -1.0, least.y));
}

fn shadow_msm_moments(z: f32) -> vec4f {
    let x = 2.0 * z - 1.0;
    return vec4f(x, x * x, x * x * x, x * x * x * x);
}

// The signed form of Peters, Munstermann, Wetzstein and Klein, 2017. Rounding can leave moments that no distribution has,
// so they are drawn a share `bias` towards (0, `even`, 0, `even`).
fn shadow_msm(moments: vec4f, d: f32, bias: f32, even: f32) -> f32 {
    let b = mix(moments, vec4f(0.0, even, 0.0, even), bias);
    let r = 2.0 * d - 1.0;
    // Solves the Hankel system for (1, r, r * r) by LDL.
    let d2 = b.y - b.x * b.x;
    let l32 = (b.z - b.x * b.y) / d2;
    let d3 = max(b.w - b.y * b.y - l32 * l32 * d2, 1e-12);
    let k2 = (r * r - b.y - l32 * (r - b.x)) / d3;
    let k1 = (r - b.x) / d2 - l32 * k2;
    let k0 = 1.0 - k1 * b.x - k2 * b.y;
    // With r, the roots are the three depths that explain the moments with the least shadow.
    let middle = -0.5 * k1 / k2;
    let spread = sqrt(max(middle * middle - k0 / k2, 0.0));
    let x1 = middle - spread;
    let x2 = middle + spread;
    if r > x2 {
        return clamp((x1 * x2 - b.x * (x1 + x2) + b.y) / ((r - x1) * (r - x2)), 0.0, 1.0);
    }
    if r > x1 {
        return clamp(1.0 - (r * x2 - b.x * (r + x2) + b.y) / ((x2 - x1) * (r - x1)), 0.0, 1.0);
    }
    return 1.0;
}

// The sine and cosine of two terms. There are eight parts.
fn shadow_fourier_moments(z: f32, part: u32) -> vec4f {
    let angles = radians(180.0) * (4.0 * f32(part) + vec2f(1.0, 3.0)) * z;
    return vec4f(sin(angles), cos(angles));
}

// One part of the series for a step, damped against ringing. With 0.5 the parts sum to the step, which is 0.5 at d = z.
fn shadow_fourier(moments: vec4f, d: f32, part: u32) -> f32 {
    let own = shadow_fourier_moments(d, part);
    let k = 2.0 * f32(part) + vec2f(1.0, 2.0);
    let gain = 2.0 * exp(-k * k / (SHADOW_FOURIER_TERMS * SHADOW_FOURIER_TERMS)) / (radians(180.0) * (2.0 * k - 1.0));
    return dot(gain, own.zw * moments.xy - own.xy * moments.zw);
}
