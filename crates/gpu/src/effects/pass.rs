//! One full-size pass: its textures and uniforms.

use emberkit_core::effects::{Clock, Effect};
use emberkit_core::params::uniform;
use emberkit_core::{Alpha, DepthScale, Vec2, Vec4};

use super::Views;
use super::shader::Shape;
use crate::resources::size_of_view;
use crate::screen::{Call, Input, Job, Screen};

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

pub struct Pass<'a> {
    pub views: Views<'a>,
    pub steps: &'a [Effect],
    pub format: wgpu::TextureFormat,
    pub alpha: Alpha,
}

impl Pass<'_> {
    pub fn prepare(
        &self,
        screen: &mut Screen<Shape>,
        encoder: &mut wgpu::CommandEncoder,
        slot: usize,
        clock: Clock,
    ) -> Call {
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
        let job = Job { recipe: Shape::of(self), uniforms: &uniforms, inputs: &inputs, target, format: self.format };
        screen.prepare(encoder, slot, job)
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
}
