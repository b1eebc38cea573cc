//! Haze, edges, bloom and tone mapping, in any order. Steps that can share a pass do.
//!
//! ```
//! # use emberkit_core::{effects::{Clock, Effect}, bloom, edges};
//! # use emberkit_gpu::effects::{Config, Effects, Views};
//! # fn frame(device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder, scene: &wgpu::TextureView, window: &wgpu::TextureView) {
//! let mut effects = Effects::new(device, &Config::new(wgpu::TextureFormat::Bgra8UnormSrgb));
//! // Every frame:
//! let chain = [Effect::Edges(edges::Params::default()), Effect::Bloom(bloom::Params::default())];
//! effects.encode(encoder, &Views::new(scene, window), Clock::at(1.5), &chain);
//! # }
//! ```

mod pass;
mod shader;

use emberkit_core::effects::{Clock, Effect};
use emberkit_core::{Alpha, DepthScale, Region, haze};

use self::pass::Pass;
use self::shader::Shape;
use crate::bloom::Pyramid;
use crate::resources::size_of_view;
use crate::reuse::Recent;
use crate::screen::{self, HDR, Recipe, Screen, Stage};

/// What [`Effects`] are built for.
#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// The format of the target's view. Float formats get linear light, and all others sRGB.
    pub target_format: wgpu::TextureFormat,
    /// How the target stores alpha.
    pub target_alpha: Alpha,
    /// The kind of shader to run in.
    pub stage: Stage,
    /// Whether steps share passes. Turn it off to see each one in a GPU debugger.
    pub merge: bool,
}

impl Config {
    /// Fragment shaders that draw premultiplied colour into `target_format`.
    pub fn new(target_format: wgpu::TextureFormat) -> Self {
        Self { target_format, target_alpha: Alpha::Premultiplied, stage: Stage::Fragment, merge: true }
    }
}

/// The textures of one frame. Each view starts at its texture's first level.
#[derive(Clone, Copy, Debug)]
pub struct Views<'a> {
    /// Premultiplied linear light, in a format that can be filtered. An sRGB format is fine.
    pub source: &'a wgpu::TextureView,
    /// Where the result goes: another texture of the same size.
    pub target: &'a wgpu::TextureView,
    /// Whether to ignore the source's alpha, which saves a little time.
    pub is_opaque: bool,
    /// For haze, at any size: depth in red, where 1 is near, and strength in green. Both are 1 without it.
    pub maps: Option<&'a wgpu::TextureView>,
    /// For lines from geometry and the haze's depth test: a depth buffer or one float channel, perhaps multisampled,
    /// and made for `TEXTURE_BINDING`. Without it they use the depth in `maps`, and with neither they do nothing.
    pub depth: Option<(&'a wgpu::TextureView, DepthScale)>,
    /// For lines from geometry: unit normals in any space, signed or, in an unsigned format, from 0 to 1.
    pub normals: Option<&'a wgpu::TextureView>,
    /// For bloom, a [`Pyramid`]'s result to add in place of the picture's own: that of the emissive things alone, say.
    pub glow: Option<&'a wgpu::TextureView>,
    /// Premultiplied lettering that haze draws through its ripple, and its place in the picture's pixels.
    pub title: Option<(&'a wgpu::TextureView, Region)>,
}

impl<'a> Views<'a> {
    /// With nothing but colour.
    pub fn new(source: &'a wgpu::TextureView, target: &'a wgpu::TextureView) -> Self {
        Self { source, target, is_opaque: false, maps: None, depth: None, normals: None, glow: None, title: None }
    }
}

/// The passes.
#[derive(Debug)]
pub struct Effects {
    config: Config,
    screen: Screen<Shape>,
    depths: Recent<wgpu::TextureView, wgpu::TextureView>,
    pyramid: Pyramid,
    between: [Option<wgpu::TextureView>; 2],
}

impl Effects {
    /// A shader is compiled the first time that a chain needs it, and kept. Numbers and colours never need a new one.
    pub fn new(device: &wgpu::Device, config: &Config) -> Self {
        let (screen, pyramid) = (Screen::new(device, config.stage), Pyramid::new(device, config.stage));
        Self { config: *config, screen, depths: Recent::default(), pyramid, between: [None, None] }
    }

    /// Records applying `chain` in order. An empty chain copies the source.
    pub fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, views: &Views, clock: Clock, chain: &[Effect]) {
        let depth = views.depth.map(|(view, scale)| (self.depths.get(view.clone(), without_stencil), scale));
        let views = &Views { depth: depth.as_ref().map(|(view, scale)| (view, *scale)), ..*views };
        let passes = self.passes(views, chain);
        let mut source = views.source.clone();
        for (index, &steps) in passes.iter().enumerate() {
            let (target, format, alpha) = match index + 1 == passes.len() {
                true => (views.target.clone(), self.config.target_format, self.config.target_alpha),
                false => (
                    self.screen.scratch(&mut self.between[index % 2], size_of_view(views.target)),
                    HDR,
                    Alpha::Premultiplied,
                ),
            };
            let mut calls = Vec::new();
            let glow = match steps.first() {
                Some(Effect::Bloom(params)) if views.glow.is_none() => {
                    Some(self.pyramid.prepare(encoder, &source, params, &mut calls))
                }
                _ => None,
            };
            let views = Views { source: &source, target: &target, glow: views.glow.or(glow.as_ref()), ..*views };
            calls.push(Pass { views, steps, format, alpha }.prepare(&mut self.screen, encoder, index, clock));
            screen::record(encoder, Shape::LABEL, &calls);
            source = target;
        }
    }

    /// The steps of each full-size pass that `chain` takes.
    pub fn passes<'a>(&self, views: &Views, chain: &'a [Effect]) -> Vec<&'a [Effect]> {
        let mut passes = Vec::new();
        let mut start = 0;
        for (at, step) in chain.iter().enumerate().skip(1) {
            if !self.config.merge || !can_follow(&chain[start..at], step, views) {
                passes.push(&chain[start..at]);
                start = at;
            }
        }
        passes.push(&chain[start..]);
        passes
    }
}

/// A shader cannot read a view that has both depth and stencil.
fn without_stencil(depth: &wgpu::TextureView) -> wgpu::TextureView {
    let descriptor = wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() };
    match depth.texture().format().is_combined_depth_stencil_format() {
        true => depth.texture().create_view(&descriptor),
        false => depth.clone(),
    }
}

/// A step in a shared pass evaluates those before it for each of its taps, so they must be cheap if it has many.
fn can_follow(before: &[Effect], step: &Effect, views: &Views) -> bool {
    let is_cheap = |effect: &Effect| {
        matches!(
            effect,
            Effect::Haze(haze::Params { pattern: haze::Pattern::Sine, occlusion: false, depth_test: false, .. })
        ) && views.title.is_none()
    };
    match step {
        _ if before.iter().any(|effect| effect.name() == step.name()) => false,
        // The pyramid needs a finished picture.
        Effect::Bloom(_) => views.glow.is_some(),
        Effect::Edges(params) => params.space == emberkit_core::edges::Space::Linear && before.iter().all(is_cheap),
        // Lines from geometry lie on whole pixels, and only a finished picture of them can be interpolated.
        Effect::Haze(_) => !before.iter().any(|effect| matches!(effect, Effect::Edges(_))),
        Effect::Tone(_) => true,
    }
}
