//! Bakes a few key intervals at a time, so that memory does not grow with the length of the source.
//!
//! With one-way vectors each key's field serves two intervals, so consecutive windows share an interval: a window
//! starts from the last final field and leaves its own last field to the next one.

use std::ops::Range;

use emberkit_core::Alpha;
use rayon::prelude::*;

use super::BakeError;
use super::base::field::Field;
use super::base::layers::Layers;
use super::base::occupancy::Occupancy;
use super::fit::vectors::{Chain, Interval, Key};
use super::flow::window::SourceWindow;

use super::base::dilate::dilate;
use super::base::pyramid::Pyramid;
use super::flow::interpolate::Purpose;
use super::flow::overlap::Frames;
use super::flow::velocity::Velocity;
use super::source::Reader;
use super::store::sheets::Sheets;

/// The first guess is the vector that is exact this far into an interval, on a curved path too.
const GUESS_REACH: f32 = 0.6;

type Targets = Vec<(f32, Layers)>;

/// Bakes every key and its vectors.
pub fn bake_windows<'a>(frames: &Frames<'a>, velocity: Option<&Velocity>) -> Result<Sheets<'a>, BakeError> {
    let (reader, plan, schedule) = (&frames.reader, frames.reader.plan, &frames.reader.plan.schedule);
    let (mut source, mut sheets) = (SourceWindow::new(frames, velocity), Sheets::new(plan));
    let (intervals, shared) = (schedule.intervals() as isize, isize::from(!plan.two_way));
    // In a loop the first key's field must also know the interval that ends there.
    let mut start = if schedule.looping() { -shared } else { 0 };
    loop {
        // A loop's first field is final before the window that comes back to it starts.
        let last = if start < 0 { intervals - 1 } else { intervals };
        let window = start..(start + plan.window() as isize).min(last);
        source.cover(schedule.stations_for(window.clone()))?;
        bake_window(reader, &source, window.clone(), &mut sheets)?;
        reader.reading.0.advance(window.end as usize, intervals as usize);
        if window.end == intervals {
            return Ok(sheets);
        }
        start = window.end - shared;
    }
}

fn bake_window(
    reader: &Reader,
    source: &SourceWindow,
    window: Range<isize>,
    sheets: &mut Sheets,
) -> Result<(), BakeError> {
    let (plan, schedule) = (reader.plan, &reader.plan.schedule);
    let targets_of =
        |interval| schedule.targets(interval).map(|(t, time)| (t, source.layers_at(time, Purpose::Target))).collect();
    let targets: Vec<Targets> = window.clone().into_par_iter().with_max_len(1).map(targets_of).collect();
    let key = |at: usize| {
        let key = window.start + at as isize;
        let layers = source.layers_at(schedule.key_time(key), Purpose::Key);
        let straight = match reader.kept_key(schedule.wrap_key(key))? {
            Some(kept) => Some(Pyramid::new(kept)),
            None => (plan.alpha() == Alpha::Straight)
                .then(|| dilate(&layers[0], &beside(&targets, at), plan.surveys[0].peak())),
        };
        Ok(Key { layers, stored_color: straight })
    };
    let keys: Vec<Key> =
        (0..window.len() + 1).into_par_iter().with_max_len(1).map(key).collect::<Result<_, BakeError>>()?;

    let interval = |(at, targets): (usize, &Targets)| {
        let [start, end] = [at, at + 1].map(|at| schedule.key_time(window.start + at as isize));
        let (span, limit) = (f64::from(GUESS_REACH) * (end - start), plan.layout.motion_cell);
        Interval {
            keys: [&keys[at], &keys[at + 1]],
            targets: targets.clone(),
            occupancy: Occupancy::new(
                keys[at..at + 2].iter().map(|key| &key.layers).chain(targets.iter().map(|t| &t.1)),
            ),
            guesses: [
                source.trace(start + span, start, -1.0 / GUESS_REACH, limit),
                source.trace(end - span, end, 1.0 / GUESS_REACH, limit),
            ],
        }
    };
    let intervals: Vec<Interval> = targets.par_iter().enumerate().map(interval).collect();
    fit(reader, &intervals, window.clone(), sheets)?;

    let closes = window.end == schedule.intervals() as isize && !schedule.looping();
    let finished = (window.start..).zip(&keys).filter(|&(key, _)| key >= 0 && (key < window.end || closes));
    sheets.place_keys(finished.map(|(index, key)| (index as usize, key)).collect());
    Ok(())
}

/// The colour just before and just after key `at` of a window.
fn beside(targets: &[Targets], at: usize) -> Vec<&Pyramid> {
    let before = at.checked_sub(1).and_then(|before| targets[before].last());
    before.into_iter().chain(targets.get(at).and_then(|after| after.first())).map(|(_, layers)| &layers[0]).collect()
}

fn fit(reader: &Reader, intervals: &[Interval], window: Range<isize>, sheets: &mut Sheets) -> Result<(), BakeError> {
    let (plan, schedule) = (reader.plan, &reader.plan.schedule);
    let (alphas, motion_cell) =
        (&plan.storages.iter().map(|storage| storage.alpha).collect::<Vec<_>>(), plan.layout.motion_cell);
    let chain = |intervals, fixed| Chain {
        intervals,
        fixed,
        motion_cell,
        alphas,
        two_way: plan.two_way,
        reading: reader.reading,
    };
    if plan.two_way {
        let pairs: Result<Vec<Vec<Field>>, _> =
            intervals.par_chunks(1).map(|one| chain(one, [None; 2]).fit()).collect();
        for (key, pair) in window.zip(pairs?) {
            for (side, field) in pair.into_iter().enumerate() {
                sheets.vectors[schedule.wrap_key(key + side as isize)][side] = Some(field);
            }
        }
    } else {
        let fixed = [window.start, window.end].map(|key| sheets.vectors[schedule.wrap_key(key)][0].as_ref());
        let fields = chain(intervals, fixed).fit()?;
        let closes = window.end == schedule.intervals() as isize;
        for (key, field) in (window.start..).zip(fields).filter(|&(key, _)| key >= 0 && (key < window.end || closes)) {
            sheets.vectors[schedule.wrap_key(key)][0] = Some(field);
        }
    }
    Ok(())
}
