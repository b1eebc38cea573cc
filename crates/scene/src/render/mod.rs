//! The preview renderer: one forward pass with metallic-roughness shading, shadows and sprites.

mod materials;
mod meshes;
mod pipelines;
mod plume;
mod sprites;

use emberkit_core::model::Coverage;
use emberkit_core::{DepthScale, Mat4, Size, Vec2, Vec4};
use emberkit_gpu::lamps::{self, MAX_LAMPS};
use emberkit_gpu::resources;
use emberkit_gpu::reuse::{Recent, Upload};
use emberkit_gpu::shadows::{self, Shadows};
use emberkit_gpu::skinning::MeshError;
use wgpu::{BindingResource, TextureView};

use self::meshes::{Draws, Meshes};
use self::pipelines::{Pipelines, Task};
use self::sprites::Layer;
use crate::description::Show;
use crate::world::{Shot, World};
use crate::{Depth, Gpu};

const COLOR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// As in `scene.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Frame {
    clip_of_world: Mat4,
    camera: Mat4,
    /// The projection's two scales, 1 if it has perspective, and the horizon's distance.
    lens: Vec4,
    /// A plain colour, and in w the [`Behind`].
    background: Vec4,
    backdrop_scale: Vec2,
    ambient: f32,
    /// How many lights there are, and how many of them cast shadows.
    counts: [u32; 2],
    padding: [u32; 3],
    fog: Vec4,
    lamps: [[Vec4; 3]; MAX_LAMPS],
}

enum Behind {
    Sky,
    Plain,
    Backdrop,
    Nothing,
}

/// What a frame leaves for the screen effects.
pub struct Rendered {
    /// Premultiplied linear light.
    pub color: TextureView,
    /// Depth and normals, if they were asked for.
    pub geometry: Option<((TextureView, DepthScale), TextureView)>,
    /// The haze maps, if there are emitters.
    pub maps: Option<TextureView>,
}

/// Draws a world's shots.
pub struct Renderer {
    device: wgpu::Device,
    size: Size,
    /// What the shader is specialised for. Dropping what is never used shortens its compilation by a third.
    constants: String,
    samples: u32,
    layouts: [wgpu::BindGroupLayout; 2],
    sampler: wgpu::Sampler,
    frame: Upload,
    /// By backdrop.
    frame_groups: Recent<TextureView, wgpu::BindGroup>,
    meshes: Meshes,
    lighting: Option<(Shadows, Pipelines)>,
    sprites: Option<Layer>,
    plumes: Option<Layer>,
    /// By format, samples and purpose.
    targets: std::collections::HashMap<(wgpu::TextureFormat, u32, &'static str), TextureView>,
    blank: TextureView,
}

impl Renderer {
    /// Uploads `world`, for pictures of `size`.
    pub fn new(gpu: &Gpu, world: &World, size: Size, depth: Depth) -> Self {
        let device = &gpu.device;
        // A visibility picture is data, which averaging across an outline would falsify.
        let samples = if world.description.stage.base.show == Show::Shadow { 1 } else { 4 };
        let frame = [resources::UNIFORM, resources::SAMPLER, resources::texture_2d(true, false)];
        let layouts =
            [resources::layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &frame), materials::layout(device)];
        Self {
            device: device.clone(),
            size,
            constants: constants(world, depth),
            samples,
            sampler: device.create_sampler(&resources::smooth(wgpu::AddressMode::ClampToEdge)),
            frame: Upload::new(device, wgpu::BufferUsages::UNIFORM),
            frame_groups: Recent::default(),
            meshes: Meshes::new(gpu, &layouts[1], world),
            layouts,
            lighting: None,
            sprites: (!world.books.is_empty()).then(|| Layer::new(gpu, samples, &world.books)),
            plumes: (!world.description.emitters.is_empty()).then(|| Layer::new(gpu, 1, &[(plume::plume(), None)])),
            targets: Default::default(),
            blank: resources::texture(device, &resources::plain(Size::new(1, 1), COLOR, wgpu::TextureUsages::empty())),
        }
    }

    fn target(&mut self, format: wgpu::TextureFormat, sample_count: u32, purpose: &'static str) -> TextureView {
        let plain = resources::plain(self.size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        let make = || resources::texture(&self.device, &wgpu::TextureDescriptor { sample_count, ..plain });
        self.targets.entry((format, sample_count, purpose)).or_insert_with(make).clone()
    }

    /// Records only the shadow maps of `shot`. Returns them, with their bind group.
    pub fn encode_shadows(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        shot: &Shot,
    ) -> Result<(&Shadows, wgpu::BindGroup), MeshError> {
        let (draws, frame) = (self.meshes.pose(encoder, world, shot)?, self.frame(encoder, shot, None));
        let group = self.cast(encoder, shot, &draws, &frame);
        Ok((&self.lighting.as_ref().expect("casting makes it").0, group))
    }

    fn cast(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot,
        draws: &Draws,
        frame: &wgpu::BindGroup,
    ) -> wgpu::BindGroup {
        let config = shadows::Config::new(&shot.plan.params, shot.plan.maps.len(), 2);
        self.lighting.take_if(|(_, pipelines)| pipelines.config != config);
        let (shadows, pipelines) = self.lighting.get_or_insert_with(|| {
            let shadows = Shadows::new(&self.device, &config);
            let pipelines =
                Pipelines::new(&self.device, config, &shadows, &self.layouts, &self.constants, self.samples);
            (shadows, pipelines)
        });
        shadows.encode(encoder, &shot.plan, Some(shot.version), |pass, _| {
            pass.set_bind_group(0, frame, &[]);
            draws.record(pass, |draw| {
                Some(pipelines.get(if draw.coverage == Coverage::Opaque {
                    Task::SolidCaster
                } else {
                    Task::MaskedCaster
                }))
            });
        })
    }

    /// Records drawing `shot` in front of `backdrop`.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        shot: &Shot,
        backdrop: Option<&TextureView>,
        needs_geometry: bool,
    ) -> Result<Rendered, MeshError> {
        let (draws, frame) = (self.meshes.pose(encoder, world, shot)?, self.frame(encoder, shot, backdrop));
        let shadows = self.cast(encoder, shot, &draws, &frame);
        let [color, samples, depth] = [(COLOR, 1), (COLOR, self.samples), (DEPTH, self.samples)]
            .map(|(format, count)| self.target(format, count, "scene"));
        let geometry = (needs_geometry || self.plumes.is_some())
            .then(|| [DEPTH, COLOR].map(|format| self.target(format, 1, "geometry")));
        let maps = self.plumes.is_some().then(|| self.target(COLOR, 1, "maps"));
        let pipelines = &self.lighting.as_ref().expect("casting makes it").1;
        let bind = |pass: &mut wgpu::RenderPass| {
            [(0, &frame), (2, &shadows)].into_iter().for_each(|(at, group)| pass.set_bind_group(at, group, &[]))
        };

        let sprites = self.sprites.as_mut().filter(|_| shot.stage.show != Show::Shadow);
        let resolve_target = (self.samples > 1).then_some(&color);
        let target = wgpu::RenderPassColorAttachment {
            resolve_target: resolve_target.filter(|_| sprites.is_none()),
            ..resources::cleared(&samples)
        };
        let mut pass = resources::begin(encoder, "scene", Some(target), Some(resources::cleared_depth(&depth, 0.0)));
        bind(&mut pass);
        pass.set_pipeline(pipelines.get(Task::Sky));
        pass.set_bind_group(1, self.meshes.any_material(), &[]);
        pass.draw(0..3, 0..1);
        draws.record(&mut pass, |draw| {
            Some(pipelines.get(if draw.coverage == Coverage::Blend { Task::Blended } else { Task::Solid }))
        });
        drop(pass);
        if let Some(sprites) = sprites {
            let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
            let target = wgpu::RenderPassColorAttachment { resolve_target, ops, ..resources::cleared(&samples) };
            sprites.encode(encoder, (target, &depth), &sprites::surroundings(shot, &depth), &shot.sprites);
        }

        if let Some([depth, normals]) = &geometry {
            let mut pass = resources::begin(
                encoder,
                "geometry",
                Some(resources::cleared(normals)),
                Some(resources::cleared_depth(depth, 0.0)),
            );
            bind(&mut pass);
            draws.record(&mut pass, |draw| (draw.coverage != Coverage::Blend).then(|| pipelines.get(Task::Normals)));
        }
        if let (Some(plumes), Some([depth, _]), Some(maps)) = (&mut self.plumes, &geometry, &maps) {
            plumes.encode(encoder, (resources::cleared(maps), depth), &sprites::bare(shot), &shot.emitters);
        }
        let scale = DepthScale::of_projection(shot.view.projection);
        Ok(Rendered { color, geometry: geometry.map(|[depth, normals]| ((depth, scale), normals)), maps })
    }

    fn frame(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shot: &Shot,
        backdrop: Option<&TextureView>,
    ) -> wgpu::BindGroup {
        let (stage, projection) = (&shot.stage, shot.view.projection);
        let behind = match (backdrop, stage.background) {
            (Some(_), _) => Behind::Backdrop,
            _ if stage.transparent => Behind::Nothing,
            (_, Some(_)) => Behind::Plain,
            _ => Behind::Sky,
        };
        let covering = backdrop.map_or(Vec2::ONE, |view| self.size.as_vec2() / resources::size_of_view(view).as_vec2());
        let casting = shot.plan.lights.len().min(emberkit_core::shadows::MAX_MAPS);
        let frame = Frame {
            clip_of_world: projection * shot.view.camera.inverse(),
            camera: shot.view.camera,
            lens: Vec4::new(projection.x_axis.x, projection.y_axis.y, -projection.z_axis.w, shot.horizon),
            background: stage
                .background
                .map(|color| color.linear())
                .unwrap_or_default()
                .extend(f32::from(behind as u8)),
            backdrop_scale: covering / covering.max_element(),
            ambient: stage.ambient,
            counts: [shot.lamps.len().min(MAX_LAMPS) as u32, casting as u32],
            padding: [0; 3],
            fog: shot.fog(),
            lamps: lamps::packed(&shot.lamps, Mat4::IDENTITY),
        };
        let uniforms = self.frame.write(encoder, &[frame]);
        self.frame_groups.get(backdrop.unwrap_or(&self.blank).clone(), |backdrop| {
            let bindings = [
                uniforms.as_entire_binding(),
                BindingResource::Sampler(&self.sampler),
                BindingResource::TextureView(backdrop),
            ];
            resources::bind(&self.device, &self.layouts[0], bindings)
        })
    }
}

fn constants(world: &World, depth: Depth) -> String {
    let textures = world
        .assets
        .iter()
        .flat_map(|asset| &asset.appearance.materials)
        .flat_map(|material| (0..).zip(material.textures));
    let slots = textures.fold(0, |slots, (slot, texture)| slots | u32::from(texture.is_some()) << slot);
    let (show, gets_curve) = (world.description.stage.base.show as u32, depth == Depth::Bytes);
    format!("const SHOW = {show}u;\nconst GETS_CURVE = {gets_curve};\nconst USED_SLOTS = {slots}u;\n")
}
