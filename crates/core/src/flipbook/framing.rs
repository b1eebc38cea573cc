//! Where the cells lie in the source frame.

use glam::Vec2;

use super::Moment;
use crate::{Region, Size};

/// The part of the source frame that each key shows, in fractions of that frame with y down.
#[derive(Clone, Debug, PartialEq)]
pub struct Framing {
    /// One box for all keys, or one for each. A box may reach beyond the frame.
    pub boxes: Vec<Region>,
    /// The source frame's size, if the cells' pixels are not square or not all alike.
    pub source: Option<Size>,
}

impl Default for Framing {
    /// A cell that shows exactly the source frame.
    fn default() -> Self {
        Self::fixed(Region::UNIT)
    }
}

impl Framing {
    /// The same `part` for every key.
    pub fn fixed(part: Region) -> Self {
        Self { boxes: vec![part], source: None }
    }

    /// Whether the keys have a box each.
    pub fn moves(&self) -> bool {
        self.boxes.len() > 1
    }

    /// The box of `key`.
    pub fn of_key(&self, key: usize) -> Region {
        self.boxes[key % self.boxes.len()]
    }

    /// The box at `moment`. Nothing is drawn outside it.
    pub fn at(&self, moment: Moment) -> Region {
        self.of_key(moment.keys[0]).lerp(self.of_key(moment.keys[1]), moment.t)
    }

    /// What the boxes ever cover.
    pub fn bounds(&self) -> Region {
        self.boxes.iter().copied().reduce(Region::union).unwrap_or(Region::UNIT)
    }

    /// The centre of the source frame, in the UV of the [bounds](Self::bounds).
    pub fn pivot(&self) -> Vec2 {
        self.bounds().uv(Vec2::splat(0.5))
    }
}
