//! Progress, cancelling, streaming and repeatability.

use std::sync::Mutex;

use emberkit_core::{FrameSource, Progress, SourceError};

use crate::helpers::*;

/// A long source that records what is read, and cancels once it is `cancel_at` intervals in.
struct Watched {
    frames: usize,
    cancel_at: usize,
    read: Mutex<Vec<usize>>,
    /// Intervals done, and the latest frame read by then.
    steps: Mutex<Vec<(usize, usize)>>,
}

impl Watched {
    fn bake(frames: usize, cancel_at: usize) -> (Self, Result<Baked, BakeError>) {
        let watched = Self { frames, cancel_at, read: Mutex::default(), steps: Mutex::default() };
        let result = bake(&Sources::new(&watched), &params!(), &watched);
        (watched, result)
    }
}

impl FrameSource for Watched {
    fn count(&self) -> usize {
        self.frames
    }
    fn size(&self) -> Size {
        SMALL
    }
    fn frame(&self, index: usize) -> Result<Image, SourceError> {
        self.read.lock().unwrap().push(index);
        Ok(disc(SMALL, Vec2::new(12.0 + index as f32 / 200.0, 16.0), 6.0))
    }
    fn verify(&self, _index: usize) -> Result<(), SourceError> {
        Ok(())
    }
}

impl Progress for Watched {
    fn advance(&self, done: usize, total: usize) {
        assert_eq!(total, 63);
        self.steps.lock().unwrap().push((done, self.read.lock().unwrap().iter().copied().max().unwrap_or(0)));
    }
    fn cancelled(&self) -> bool {
        self.steps.lock().unwrap().last().is_some_and(|step| step.0 >= self.cancel_at)
    }
}

#[test]
fn frames_are_read_just_before_they_are_needed() {
    let (watched, result) = Watched::bake(1261, usize::MAX);
    result.unwrap();
    let steps = watched.steps.into_inner().unwrap();
    assert!(steps.len() > 3 && steps.is_sorted() && steps.last().unwrap().0 == 63);
    assert!(steps.iter().all(|&(done, latest)| latest <= 20 * (done + 1)), "{steps:?}");
    assert!(watched.read.into_inner().unwrap().len() < 300, "only a few frames of each interval are decoded");
}

#[test]
fn a_cancelled_bake_stops_reading() {
    let (watched, result) = Watched::bake(1261, 1);
    assert!(matches!(result, Err(BakeError::Cancelled)));
    assert!(watched.read.into_inner().unwrap().iter().all(|&frame| frame < 400));
}

#[test]
fn too_many_frames_are_refused_before_any_is_read() {
    let (watched, result) = Watched::bake(100_001, usize::MAX);
    assert!(matches!(result, Err(BakeError::TooLong { .. })) && watched.read.into_inner().unwrap().is_empty());
}

#[test]
fn the_number_of_threads_does_not_change_the_result() {
    let sources = Sources { velocity: Some(&SMOKE.velocity), ..Sources::new(&SMOKE.color) };
    for params in [params!(frames: 20, overlap: 4), params!(budget: Budget(60_000))] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bake(&sources, &params, &Unwatched).unwrap())
        });
        assert!(one.flipbook == five.flipbook && one.accuracy == five.accuracy && one.velocity == five.velocity);
    }
}
