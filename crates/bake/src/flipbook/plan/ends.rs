//! How the two ends of a looping source meet.

use emberkit_core::color::squared_error;
use emberkit_core::{FrameSource, Image, resample};

use crate::flipbook::BakeError;
use crate::flipbook::base::sources::Reading;

/// A step that changes the picture this many times as much as those beside it shows as a jump. In squared error.
const JUMP: f32 = 4.0;
/// Frames are compared at this size, where grain cannot hide a jump.
const SIDE: usize = 48;

#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    /// The first frame follows the last, or need not.
    Joined,
    /// The last frame repeats the first.
    Same,
    /// The source does not loop.
    Apart,
}

impl Ends {
    pub fn of(source: &dyn FrameSource, reading: Reading) -> Result<Self, BakeError> {
        let count = source.count();
        let [first, second, before_last, last] = [0, 1, count - 2, count - 1].map(|index| reading.frame(source, index));
        let (first, second, before_last, last) = (first?, second?, before_last?, last?);
        Ok(match () {
            () if last == first && last != before_last => Self::Same,
            () if change(&last, &first) > JUMP * change(&first, &second).max(change(&before_last, &last)) => {
                Self::Apart
            }
            () => Self::Joined,
        })
    }
}

fn change(from: &Image, to: &Image) -> f32 {
    let [from, to] = [from, to].map(|frame| resample::image(frame, frame.size().into(), frame.size().within(SIDE)));
    from.pixels().iter().zip(to.pixels()).map(|(from, to)| squared_error(*from, *to)).sum()
}
