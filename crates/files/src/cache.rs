//! Frames that are decoded once, for several bakes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use emberkit_core::{FrameSource, Image, Samples, Size, SourceError};

/// The bytes that are left for decoded frames. Its clones share them.
#[derive(Clone, Debug, Default)]
pub struct Room(Arc<AtomicUsize>);

impl Room {
    /// So many bytes.
    pub fn new(bytes: usize) -> Self {
        Self(Arc::new(bytes.into()))
    }
}

/// Keeps the frames of a source as they are read, while there is room. A bake reads them in order, so it is no use to drop
/// early ones for later ones.
pub struct Cached {
    source: Arc<dyn FrameSource + Send>,
    frames: Vec<OnceLock<Image>>,
    room: Room,
}

impl Cached {
    /// It gives its share of `room` back when it is dropped.
    pub fn new(source: Arc<dyn FrameSource + Send>, room: &Room) -> Self {
        Self { frames: vec![OnceLock::new(); source.count()], source, room: room.clone() }
    }
}

fn bytes_of(frame: &Image) -> usize {
    frame.size().area()
        * match frame.samples {
            Samples::Bytes(_) => 4,
            Samples::Words(_) | Samples::Halves(_) => 8,
            Samples::Floats(_) => 16,
        }
}

impl FrameSource for Cached {
    fn count(&self) -> usize {
        self.frames.len()
    }

    fn size(&self) -> Size {
        self.source.size()
    }

    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        if let Some(frame) = self.frames[index].get() {
            return Ok(frame.clone());
        }
        let frame = self.source.frame(index)?;
        let fits = self.room.0.try_update(Relaxed, Relaxed, |left| left.checked_sub(bytes_of(&frame))).is_ok();
        if fits && self.frames[index].set(frame.clone()).is_err() {
            self.room.0.fetch_add(bytes_of(&frame), Relaxed);
        }
        Ok(frame)
    }

    fn rate(&self, stated: Option<f64>) -> f64 {
        self.source.rate(stated)
    }

    fn is_sheet(&self) -> bool {
        self.source.is_sheet()
    }

    fn verify(&self, index: usize) -> Result<(), SourceError> {
        self.frames[index].get().map_or_else(|| self.source.verify(index), |_| Ok(()))
    }
}

impl Drop for Cached {
    fn drop(&mut self) {
        self.room.0.fetch_add(self.frames.iter().filter_map(OnceLock::get).map(bytes_of).sum(), Relaxed);
    }
}
