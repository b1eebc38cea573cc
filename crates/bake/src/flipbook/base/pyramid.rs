//! A picture at every power-of-two reduction.

use emberkit_core::resample::{self, Filter};
use emberkit_core::{Picture, Size, Vec4};

/// Flicker stays below this ratio of brightness.
const FLASH: f32 = 4.0;
/// Brightness is compared at this size, where a spark cannot pass for a flash.
const GLANCE_SIDE: usize = 32;

/// Level 0 is the picture itself, and the last level is one pixel.
pub struct Pyramid(pub Vec<Picture>);

impl Pyramid {
    pub fn new(picture: Picture) -> Self {
        let halve = |last: &Picture| {
            let size = last.size();
            (size.area() > 1).then(|| resample::picture(last, size.into(), size.halved(), Filter::Smooth))
        };
        Self(std::iter::successors(Some(picture), halve).collect())
    }

    pub fn size(&self) -> Size {
        self.0[0].size()
    }

    /// Whether it is all one colour, as before an effect starts.
    pub fn is_blank(&self) -> bool {
        let pixels = self.0[0].pixels();
        pixels.iter().all(|pixel| pixel.abs_diff_eq(pixels[0], 1e-4))
    }

    /// Whether it is a flash beside `other`: beyond white, and so much brighter that nothing of the other shows in a mix.
    pub fn outshines(&self, other: &Self) -> bool {
        let peak = |picture: &Self| {
            let glance = picture.0[picture.level_of_at_least(GLANCE_SIDE)].pixels();
            glance.iter().fold(Vec4::ONE, |peak, pixel| peak.max(*pixel)).max_element()
        };
        peak(self) > FLASH * peak(other)
    }

    /// The smallest level whose shorter side is at least `side`, or else level 0.
    pub fn level_of_at_least(&self, side: usize) -> usize {
        self.0.iter().rposition(|level| level.size().shorter() >= side).unwrap_or(0)
    }
}
