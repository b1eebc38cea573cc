//! How hard keys are fitted. A small sheet has the most to gain from it, and takes the least time.

use emberkit_core::Size;

#[derive(Clone, Copy)]
pub struct Effort {
    /// Steps of the texels, with a step of the vectors between each two.
    pub steps: usize,
    /// The most instants of an interval at which playback is judged.
    pub targets: usize,
    /// The most pixels across a colour texel at which it is judged, and across a motion texel.
    pub oversampling: f32,
    pub vector_samples: usize,
}

impl Effort {
    pub fn for_sheet(sheet: Size) -> Self {
        match sheet.area() {
            ..=1_100_000 => Self { steps: 14, targets: 8, oversampling: 2.5, vector_samples: 6 },
            1_100_001..=2_200_000 => Self { steps: 6, targets: 6, oversampling: 2.0, vector_samples: 3 },
            _ => Self { steps: 4, targets: 4, oversampling: 1.4, vector_samples: 2 },
        }
    }
}
