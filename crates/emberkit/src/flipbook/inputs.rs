//! What a bake reads, opened once for any number of bakes.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use emberkit_bake::flipbook::{FoundLoop, SharedFrames, SharedSources, Sources};
use emberkit_core::flipbook::PassName;
use emberkit_files::input::{Input, SixWay, SixWayOrder};
use emberkit_files::{Cached, Room};

use super::Bake;
use crate::Error;

/// What a [`Bake`] reads, opened and prepared.
#[derive(Clone)]
pub struct BakeInputs {
    /// The effect itself, as its files have it.
    pub color: Arc<Input>,
    /// The loop that was found in it, if one was asked for.
    pub found_loop: Option<FoundLoop>,
    pub(super) layers: SharedSources,
    files: Vec<PathBuf>,
}

impl BakeInputs {
    /// As the baker takes them.
    pub fn sources(&self) -> Sources<'_> {
        self.layers.sources()
    }

    /// Every file that they come from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter()
    }

    fn open(bake: &Bake, room: &Room) -> Result<Self, Error> {
        let (mut files, mut passes) = (Vec::new(), Vec::new());
        let cached = |source: SharedFrames| -> SharedFrames { Arc::new(Cached::new(source, room)) };
        let (color, first_map) = if bake.six_way.is_empty() {
            (Arc::new(Input::open(&bake.input, &bake.reading)?), None)
        } else {
            let order = bake.six_way_order.clone().unwrap_or_else(|| SixWayOrder::usual(1 + bake.six_way.len()));
            let SixWay { first, maps } = SixWay::open(&bake.input, &bake.six_way, order, &bake.reading)?;
            files.extend(SixWay::files(&maps).cloned());
            let [positive, negative] = maps.map(|map| cached(Arc::new(map)));
            passes.push((PassName::six_way(), negative));
            (Arc::new(first), Some(positive))
        };
        files.extend_from_slice(&color.files);
        let mut adopt = |input: Input| {
            files.extend_from_slice(&input.files);
            cached(Arc::new(input))
        };
        let velocity = bake.velocity.as_deref().map(|path| color.open_velocity(path)).transpose()?.map(&mut adopt);
        for (name, path) in &bake.passes {
            passes.push((name.clone(), adopt(color.open_pass(name, path)?)));
        }
        let layers = SharedSources { color: first_map.unwrap_or_else(|| cached(color.clone())), velocity, passes };
        Ok(Self { color, found_loop: None, layers, files })
    }
}

/// Keeps an input open, with its decoded frames, for the next bake that reads it in the same way.
#[derive(Default)]
pub struct FrameCache {
    room: Room,
    latest: Mutex<Option<(String, Arc<OnceLock<BakeInputs>>)>>,
}

impl FrameCache {
    /// With `room` for frames. By default it has none.
    pub fn new(room: Room) -> Self {
        Self { room, latest: Mutex::default() }
    }

    pub(super) fn open(&self, bake: &Bake) -> Result<BakeInputs, Error> {
        let Bake { input, reading, velocity, passes, six_way, six_way_order, .. } = bake;
        let wanted = format!("{:?}", (input, reading, velocity, passes, six_way, six_way_order));
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(key, _)| *key != wanted);
        let slot = latest.get_or_insert_with(|| (wanted, Arc::default())).1.clone();
        // Opening uses all cores, so the lock must not be held: a thread that waits for it may be one of them.
        drop(latest);
        let opened = slot.get().cloned().map_or_else(|| BakeInputs::open(bake, &self.room), Ok)?;
        Ok(slot.get_or_init(|| opened).clone())
    }
}
