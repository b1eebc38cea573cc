//! The bloom pyramid alone. [`Effects`](crate::effects::Effects) builds one and adds its glow to the picture.

mod levels;
mod tiles;

use emberkit_core::bloom::Params;

use self::levels::Levels;
use self::tiles::Tiles;
use crate::screen::{self, Call, Stage};

/// The pass.
#[derive(Debug)]
pub struct Pyramid {
    device: wgpu::Device,
    stage: Stage,
    builder: Option<Builder>,
}

#[derive(Debug)]
enum Builder {
    Levels(Box<Levels>),
    Tiles(Box<Tiles>),
}

impl Pyramid {
    /// Its textures are made, and its shaders compiled, on first use.
    pub fn new(device: &wgpu::Device, stage: Stage) -> Self {
        Self { device: device.clone(), stage, builder: None }
    }

    /// Records blurring what is bright in `source`. Returns the glow before intensity and tint, at half the size
    /// rounded up, in a texture that the next call reuses.
    pub fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::TextureView,
        params: &Params,
    ) -> wgpu::TextureView {
        let mut calls = Vec::new();
        let glow = self.prepare(encoder, source, params, &mut calls);
        screen::record(encoder, "bloom", &calls);
        glow
    }

    /// Like [`Self::encode`], but adds its `calls` to others.
    pub(crate) fn prepare(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::TextureView,
        params: &Params,
        calls: &mut Vec<Call>,
    ) -> wgpu::TextureView {
        let builder = self.builder.get_or_insert_with(|| match self.stage {
            Stage::Fragment => Builder::Levels(Levels::new(&self.device).into()),
            Stage::Compute => Builder::Tiles(Tiles::new(&self.device).into()),
        });
        match builder {
            Builder::Levels(levels) => levels.prepare(encoder, source, params, calls),
            Builder::Tiles(tiles) => tiles.prepare(encoder, source, params, calls),
        }
    }
}
