//! Writes the shader for one pass. Each step is a function from uv to colour that calls the step before it.

use std::fmt::Write;

use emberkit_core::effects::{Clock, Effect};
use emberkit_core::params::{Kind, uniform};
use emberkit_core::{Alpha, DepthScale, Vec2, Vec4};
use wgpu::TextureFormat as Format;

use super::Views;
use crate::resources::size_of_view;
use crate::screen::{Input, Job, Screen};

/// The start of `Uniforms`, which the steps' parameters follow.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    size: Vec2,
    texel: Vec2,
    phases: Vec4,
    depth_fraction: Vec4,
    /// From the picture's uv to the title's: a scale and an offset.
    title: Vec4,
    glow_texel: Vec2,
    depth_extent: Vec2,
}

const FRAME: &str = "size: vec2f, texel: vec2f, phases: vec4f, depth_fraction: vec4f, title: vec4f, glow_texel: vec2f, depth_extent: vec2f,";

pub struct Pass<'a> {
    pub views: Views<'a>,
    pub steps: &'a [Effect],
    pub format: Format,
    pub alpha: Alpha,
}

fn is_float(format: Format) -> bool {
    matches!(format, Format::Rgba16Float | Format::Rgba32Float | Format::Rg11b10Ufloat)
}

/// The texel of `texture` under `uv`.
fn nearest(texture: &str) -> String {
    let size = format!("vec2f(textureDimensions({texture}))");
    format!("textureLoad({texture}, vec2u(clamp(uv * {size}, vec2f(0.0), {size} - 1.0)), 0)")
}

impl Pass<'_> {
    pub fn run(&self, screen: &mut Screen, encoder: &mut wgpu::CommandEncoder, clock: Clock) {
        let Views { source, maps, depth, normals, title, target, .. } = self.views;
        let named = [
            ("source", Some(source), true),
            ("glow", self.views.glow, true),
            ("maps", maps, true),
            ("title", title.map(|title| title.0), true),
            ("depth", depth.map(|depth| depth.0), false),
            ("normals", normals, false),
        ];
        let inputs: Vec<_> = named
            .into_iter()
            .filter_map(|(name, view, is_filtered)| Some(Input { name, view: view?, is_filtered }))
            .collect();
        let mut uniforms = bytemuck::bytes_of(&self.frame(clock)).to_vec();
        self.steps.iter().for_each(|step| uniform::write(&step.members(), &mut uniforms));
        let kernels = &self.steps.iter().map(Effect::name).collect::<Vec<_>>();
        screen.run(
            encoder,
            Job {
                label: "effects",
                kernels,
                wgsl: self.wgsl(),
                uniforms: &uniforms,
                inputs: &inputs,
                target,
                format: self.format,
            },
        );
    }

    fn frame(&self, clock: Clock) -> Frame {
        let size = size_of_view(self.views.target).as_vec2();
        let phases = self
            .steps
            .iter()
            .find_map(|step| if let Effect::Haze(haze) = step { Some(haze.phases(clock)) } else { None });
        let depth = self.views.depth.map_or(DepthScale::NEARNESS, |depth| depth.1);
        let title = self.views.title.map(|(_, place)| Vec4::from((size / place.extent, -place.origin / place.extent)));
        Frame {
            size,
            texel: size.recip(),
            phases: phases.unwrap_or_default(),
            depth_fraction: depth.fraction,
            title: title.unwrap_or_default(),
            glow_texel: self.views.glow.map_or(Vec2::ONE, |glow| size_of_view(glow).as_vec2().recip()),
            depth_extent: Vec2::splat(depth.extent),
        }
    }

    fn wgsl(&self) -> String {
        let (mut members, mut wgsl) = (String::from(FRAME), self.readers());
        for (before, step) in self.steps.iter().enumerate() {
            let name = step.name();
            let _ = write!(members, " @align(16) {name}: {}{}Params,", name[..1].to_uppercase(), &name[1..]);
            let _ = write!(wgsl, "fn step{}(uv: vec2f) -> vec4f {{ var p = uniforms.{name};", before + 1);
            // As constants, choices let the compiler drop the code for what was not chosen.
            for member in step.members().iter().filter(|member| matches!(member.kind, Kind::Choice(_) | Kind::Switch)) {
                let _ = write!(wgsl, " p.{} = {}u;", member.name, member.value.x);
            }
            let call = match step {
                Effect::Haze(_) => "haze_picture(p, uv, uniforms.phases, uniforms.size)".into(),
                Effect::Edges(_) => "edges_picture(p, uv, uniforms.size, uniforms.depth_extent.x)".into(),
                Effect::Bloom(_) => {
                    format!("bloom_composite(p, step{before}(uv), bloom_source(0.5 * uv * uniforms.size))")
                }
                Effect::Tone(_) => format!("tone_map(p, step{before}(uv))"),
            };
            let place = if before == 0 { "uv" } else { "clamp(uv, 0.5 * uniforms.texel, 1.0 - 0.5 * uniforms.texel)" };
            let _ = writeln!(
                wgsl,
                " return {call}; }}\nfn {name}_scene(uv: vec2f) -> vec4f {{ return step{before}({place}); }}"
            );
        }
        let mut result = format!("step{}(pixel * uniforms.texel)", self.steps.len());
        if self.alpha == Alpha::Straight && !self.views.is_opaque {
            result = format!("color_unpremultiply({result})");
        }
        let color =
            if self.format.is_srgb() || is_float(self.format) { "result.rgb" } else { "color_encode_srgb(result.rgb)" };
        format!(
            "struct Uniforms {{ {members} }}\n{wgsl}fn shade(pixel: vec2f) -> vec4f {{ let result = {result}; return vec4f({color}, result.a); }}\n"
        )
    }

    /// The functions through which the kernels read textures.
    fn readers(&self) -> String {
        let Views { maps, depth, normals, title, is_opaque, .. } = self.views;
        // Interpolating, even at a pixel's centre, would pass a NaN on to its neighbours.
        let source = match self.steps.iter().any(|step| matches!(step, Effect::Haze(_) | Effect::Edges(_))) {
            true => "textureSampleLevel(source, bilinear, uv, 0.0)",
            false => "textureLoad(source, vec2u(uv * uniforms.size), 0)",
        };
        let source = if is_opaque { format!("vec4f({source}.rgb, 1.0)") } else { source.into() };
        let glow = self
            .views
            .glow
            .map_or("vec3f(0.0)", |_| "textureSampleLevel(glow, bilinear, place * uniforms.glow_texel, 0.0).rgb");
        let maps = maps.map_or("vec2f(1.0)", |_| "textureSampleLevel(maps, bilinear, uv, 0.0).xy");
        let stored_depth = depth.map_or("haze_maps(uv).x".into(), |_| nearest("depth") + ".x");
        let normal = normals.map_or("vec3f(0.0)".into(), |view| match view.texture().format() {
            Format::Rgba16Float | Format::Rgba32Float | Format::Rgba8Snorm | Format::Rgba16Snorm => {
                nearest("normals") + ".xyz"
            }
            _ => nearest("normals") + ".xyz * 2.0 - 1.0",
        });
        let title = title
            .map_or("vec4f(0.0)", |_| "textureSampleLevel(title, bilinear, at, 0.0) * f32(all(at == saturate(at)))");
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
