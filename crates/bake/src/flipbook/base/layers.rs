//! One instant of an effect in all its layers: the colour first, then each extra pass.
//!
//! Passes are held in 0..1, so everything that works on premultiplied colour works on them.

use std::sync::{Arc, OnceLock};

use emberkit_core::{Picture, Vec4, widest_simd};

use super::appearance::perceive;
use super::pyramid::Pyramid;

pub type Layers = Arc<[Pyramid]>;

/// A source frame, with the appearance of each pyramid level once it has been asked for.
pub struct Frame {
    pub layers: Layers,
    appearances: Vec<Vec<OnceLock<Picture>>>,
}

impl Frame {
    pub fn new(pictures: Vec<Picture>) -> Self {
        let layers: Layers = pictures.into_iter().map(Pyramid::new).collect();
        Self { appearances: layers.iter().map(|layer| vec![OnceLock::new(); layer.0.len()]).collect(), layers }
    }

    /// A copy whose largest level is this frame's `level`.
    pub fn reduced(&self, level: usize) -> Self {
        Self::new(self.layers.iter().map(|layer| layer.0[level].clone()).collect())
    }

    /// Whether one of two `frames` shows nothing in any layer, or outshines the other. Any match between them is false.
    pub fn fades(frames: [&Self; 2]) -> bool {
        frames.iter().any(|frame| frame.layers.iter().all(Pyramid::is_blank))
            || [[0, 1], [1, 0]].into_iter().any(|[a, b]| frames[a].color().outshines(frames[b].color()))
    }

    pub fn color(&self) -> &Pyramid {
        &self.layers[0]
    }

    pub fn appearance(&self, layer: usize, level: usize) -> &Picture {
        self.appearances[layer][level].get_or_init(|| widest_simd!(_ => self.layers[layer].0[level].map(perceive)))
    }
}

/// Forces a pixel back into the range of premultiplied colour, after a filter that can overshoot.
#[inline(always)]
pub fn without_overshoot(pixel: Vec4) -> Vec4 {
    pixel.clamp(Vec4::ZERO, Vec4::MAX.with_w(1.0))
}
