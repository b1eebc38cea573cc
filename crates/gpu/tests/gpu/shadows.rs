//! The filters against values that were worked out apart from this code. The scene crate's tests score whole shadows.

use crate::helpers::*;

/// A lit surface, a contact, a near caster, two casters, a penumbra, and a drop behind: up to three depths with their
/// weights, and the receiver's depth.
const CASES: [[f32; 8]; 6] = [
    [0.5, 0.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0],
    [0.5, 0.0, 0.0, 0.51, 1.0, 0.0, 0.0, 0.0],
    [0.5, 0.0, 0.0, 0.55, 1.0, 0.0, 0.0, 0.0],
    [0.1, 0.5, 0.0, 0.6, 0.5, 0.5, 0.0, 0.0],
    [0.2, 0.6, 0.0, 0.6, 0.5, 0.5, 0.0, 0.0],
    [0.2, 0.5, 0.9, 0.5, 0.5, 0.4, 0.1, 0.0],
];

fn mean_of(moments: &str) -> String {
    let term = |at: usize| format!("w[{at}] * {}", moments.replace('#', &format!("z[{at}]")));
    format!("({} + {} + {})", term(0), term(1), term(2))
}

#[test]
fn the_kernels_reproduce_the_test_vectors() {
    let evsm = |exponents: &str, least: &str| {
        format!("shadow_evsm({}, d, {exponents}, {least})", mean_of(&format!("shadow_evsm_moments(#, {exponents})")))
    };
    let msm = |bias: &str| format!("shadow_msm({}, d, {bias})", mean_of("shadow_msm_moments(#)"));
    let fourier = |d: &str| {
        (0..8)
            .map(|part| {
                format!(" + shadow_fourier({}, {d}, {part})", mean_of(&format!("shadow_fourier_moments(#, {part})")))
            })
            .collect::<String>()
    };
    let sum =
        "shadow_esm_add(shadow_esm_add(shadow_esm_add(vec2f(-1e9, 0), z.x, w.x, 80), z.y, w.y, 80), z.z, w.z, 80)";
    let rows = [
        (format!("shadow_vsm({}, d, 1e-6)", mean_of("shadow_vsm_moments(#)")), [1.0, 0.010, 0.0, 0.308, 0.5, 0.802]),
        (format!("saturate(shadow_esm(shadow_esm_mean({sum}, 1, 80), d, 80))"), [1.0, 0.449, 0.018, 0.0, 0.5, 1.0]),
        (evsm("vec2f(40, 5)", "vec2f(1.6e-5, 2.5e-7)"), [1.0, 0.0, 0.0, 0.0, 0.5, 0.510]),
        (evsm("vec2f(5.54)", "vec2f(0.002)"), [1.0, 0.127, 0.004, 0.037, 0.5, 0.508]),
        (msm("3e-6, 0.375"), [1.0, 0.003, 0.0, 0.0, 0.5, 0.5]),
        (msm("6e-5, 0.628"), [1.0, 0.085, 0.004, 0.002, 0.5, 0.5]),
        (msm("2e-3, 0.628"), [0.999, 0.758, 0.111, 0.049, 0.501, 0.502]),
        (format!("saturate(2 * (0.5{}))", fourier("d")), [1.0, 0.554, 0.0, 0.0, 0.498, 0.603]),
        (format!("saturate(0.5{})", fourier("d - 0.5 / 16")), [0.995, 0.911, 0.123, 0.008, 0.5, 0.498]),
    ];
    for (row, (expression, wanted)) in rows.into_iter().enumerate() {
        let host = format!(
            "@group(0) @binding(0) var<storage, read_write> cases: array<mat2x4f>;
            @compute @workgroup_size(6) fn main(@builtin(local_invocation_index) at: u32) {{
                let z = cases[at][0].xyz; let d = cases[at][0].w; let w = cases[at][1].xyz;
                cases[at][1].w = {expression};
            }}"
        );
        let buffers = [upload(&CASES)];
        compute(&(emberkit_core::shadows::kernel().wgsl + &host), &buffers);
        // The table has three decimals, and its 16-bit rows were worked out from rounded moments.
        let found: Vec<f32> = GPU.read::<[f32; 8]>(&buffers[0]).unwrap().iter().map(|case| case[7]).collect();
        assert!(found.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 0.003), "row {row}: {found:?}");
    }
}
