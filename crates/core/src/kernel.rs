//! Shader maths that any host can wrap.

/// WGSL functions that declare no bindings.
#[derive(Clone, Debug)]
pub struct Kernel {
    /// The technique, which also starts the name of each function.
    pub name: &'static str,
    /// The functions and their structs. They may call those of the `color` kernel.
    pub wgsl: String,
    /// The functions that the host must supply, such as `fn edges_scene(uv: vec2f) -> vec4f`.
    pub needs: &'static [&'static str],
}

/// Every kernel.
pub fn kernels() -> Vec<Kernel> {
    use crate::{bloom, color, edges, flipbook, haze, shadows, skinning, tone};
    let skinning = Kernel { name: "skinning", wgsl: skinning::WGSL.into(), needs: &[] };
    vec![
        color::kernel(),
        flipbook::kernel(),
        skinning,
        shadows::kernel(),
        edges::kernel(),
        haze::kernel(),
        bloom::kernel(),
        tone::kernel(),
    ]
}
