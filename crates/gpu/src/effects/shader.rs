//! Writes the shader for one pass. Each step is a function from uv to colour that calls the step before it.

use std::fmt::Write;

use emberkit_core::Alpha;
use emberkit_core::effects::Effect;
use emberkit_core::params::Kind;
use wgpu::TextureFormat as Format;

use super::pass::Pass;
use crate::screen::Recipe;

/// As `Frame` in `pass.rs`.
const FRAME: &str = "size: vec2f, texel: vec2f, phases: vec4f, depth_fraction: vec4f, title: vec4f, glow_texel: vec2f, depth_extent: vec2f,";

/// What a pass's shader depends on.
#[derive(Debug, PartialEq)]
pub struct Shape {
    /// Each step's name, and its choices. As constants, those let the compiler drop the code for what was not chosen.
    steps: Vec<(&'static str, Vec<(&'static str, u32)>)>,
    format: Format,
    alpha: Alpha,
    is_opaque: bool,
    has_glow: bool,
    has_maps: bool,
    has_depth: bool,
    has_title: bool,
    normals: Option<Format>,
}

fn is_float(format: Format) -> bool {
    matches!(format, Format::Rgba16Float | Format::Rgba32Float | Format::Rg11b10Ufloat)
}

/// The texel of `texture` under `uv`.
fn nearest(texture: &str) -> String {
    let size = format!("vec2f(textureDimensions({texture}))");
    format!("textureLoad({texture}, vec2u(clamp(uv * {size}, vec2f(0.0), {size} - 1.0)), 0)")
}

impl Recipe for Shape {
    const LABEL: &str = "effects";

    fn uses(&self, kernel: &str) -> bool {
        self.steps.iter().any(|(name, _)| *name == kernel)
    }

    fn wgsl(&self) -> String {
        let (mut members, mut wgsl) = (String::from(FRAME), self.readers());
        for (before, (name, choices)) in self.steps.iter().enumerate() {
            let _ = write!(members, " @align(16) {name}: {}{}Params,", name[..1].to_uppercase(), &name[1..]);
            let _ = write!(wgsl, "fn step{}(uv: vec2f) -> vec4f {{ var p = uniforms.{name};", before + 1);
            for (member, value) in choices {
                let _ = write!(wgsl, " p.{member} = {value}u;");
            }
            let call = match *name {
                "haze" => "haze_picture(p, uv, uniforms.phases, uniforms.size)".into(),
                "edges" => "edges_picture(p, uv, uniforms.size, uniforms.depth_extent.x)".into(),
                "bloom" => format!("bloom_composite(p, step{before}(uv), bloom_source(0.5 * uv * uniforms.size))"),
                _ => format!("tone_map(p, step{before}(uv))"),
            };
            let place = if before == 0 { "uv" } else { "clamp(uv, 0.5 * uniforms.texel, 1.0 - 0.5 * uniforms.texel)" };
            let _ = writeln!(
                wgsl,
                " return {call}; }}\nfn {name}_scene(uv: vec2f) -> vec4f {{ return step{before}({place}); }}"
            );
        }
        let mut result = format!("step{}(pixel * uniforms.texel)", self.steps.len());
        if self.alpha == Alpha::Straight && !self.is_opaque {
            result = format!("color_unpremultiply({result})");
        }
        let color =
            if self.format.is_srgb() || is_float(self.format) { "result.rgb" } else { "color_encode_srgb(result.rgb)" };
        format!(
            "struct Uniforms {{ {members} }}\n{wgsl}fn shade(pixel: vec2f) -> vec4f {{ let result = {result}; return vec4f({color}, result.a); }}\n"
        )
    }
}

impl Shape {
    pub fn of(&Pass { views, steps, format, alpha }: &Pass) -> Self {
        let choices = |step: &Effect| {
            let chosen =
                step.members().into_iter().filter(|member| matches!(member.kind, Kind::Choice(_) | Kind::Switch));
            chosen.map(|member| (member.name, member.value.x as u32)).collect()
        };
        Self {
            steps: steps.iter().map(|step| (step.name(), choices(step))).collect(),
            format,
            alpha,
            is_opaque: views.is_opaque,
            has_glow: views.glow.is_some(),
            has_maps: views.maps.is_some(),
            has_depth: views.depth.is_some(),
            has_title: views.title.is_some(),
            normals: views.normals.map(|view| view.texture().format()),
        }
    }

    /// The functions through which the kernels read textures.
    fn readers(&self) -> String {
        // Interpolating, even at a pixel's centre, would pass a NaN on to its neighbours.
        let source = match self.uses("haze") || self.uses("edges") {
            true => "textureSampleLevel(source, bilinear, uv, 0.0)",
            false => "textureLoad(source, vec2u(uv * uniforms.size), 0)",
        };
        let source = if self.is_opaque { format!("vec4f({source}.rgb, 1.0)") } else { source.into() };
        let glow = if self.has_glow {
            "textureSampleLevel(glow, bilinear, place * uniforms.glow_texel, 0.0).rgb"
        } else {
            "vec3f(0.0)"
        };
        let maps = if self.has_maps { "textureSampleLevel(maps, bilinear, uv, 0.0).xy" } else { "vec2f(1.0)" };
        let stored_depth = if self.has_depth { nearest("depth") + ".x" } else { "haze_maps(uv).x".into() };
        let normal = self.normals.map_or("vec3f(0.0)".into(), |format| match format {
            Format::Rgba16Float | Format::Rgba32Float | Format::Rgba8Snorm | Format::Rgba16Snorm => {
                nearest("normals") + ".xyz"
            }
            _ => nearest("normals") + ".xyz * 2.0 - 1.0",
        });
        let title = if self.has_title {
            "textureSampleLevel(title, bilinear, at, 0.0) * f32(all(at == saturate(at)))"
        } else {
            "vec4f(0.0)"
        };
        format!(
            "fn step0(uv: vec2f) -> vec4f {{ return {source}; }}
            fn bloom_source(place: vec2f) -> vec3f {{ return {glow}; }}
            fn haze_maps(uv: vec2f) -> vec2f {{ return {maps}; }}
            fn haze_title(uv: vec2f) -> vec4f {{ let at = uv * uniforms.title.xy + uniforms.title.zw; return {title}; }}
            fn haze_distance(uv: vec2f) -> f32 {{ return edges_distance(uv); }}
            fn edges_normal(uv: vec2f) -> vec3f {{ return {normal}; }}
            fn edges_distance(uv: vec2f) -> f32 {{
                let parts = uniforms.depth_fraction.xz * {stored_depth} + uniforms.depth_fraction.yw;
                // The sky of an infinite projection divides by zero.
                return select(parts.x / parts.y, 1e30, parts.y == 0.0);
            }}\n"
        )
    }
}
