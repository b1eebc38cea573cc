//! Bakes a few key intervals at a time, so that memory does not grow with the length of the source.
//!
//! One-way vectors and fitted keys each serve two intervals, so consecutive windows then share an interval: a window
//! starts from the last final key and leaves its own last key to the next one.

use std::ops::Range;

use emberkit_core::flipbook::Grid;
use emberkit_core::{Alpha, Picture};
use rayon::prelude::*;

use super::BakeError;
use super::base::dilate::dilate;
use super::base::field::Field;
use super::base::occupancy::Occupancy;
use super::base::pyramid::Pyramid;
use super::fit::interval::{Interval, Key, Target};
use super::fit::joint;
use super::fit::texels::{Bounds, Texels};
use super::fit::vectors::Chain;
use super::flow::interpolate::Purpose;
use super::flow::overlap::Frames;
use super::flow::velocity::Velocity;
use super::flow::window::SourceWindow;
use super::plan::Plan;
use super::source::Reader;
use super::store::sheets::{Sheets, resized_to};

/// The first guess is the vector that is exact this far into an interval, on a curved path too.
const GUESS_REACH: f32 = 0.6;
/// What a made-up picture counts beside a source frame, when keys are fitted. More would blur them to its doubts.
const INTERPOLATED_TRUST: f32 = 0.6;
/// What an interval's targets count together, however many they are. The vectors' priors are weighed against this.
const INTERVAL_WEIGHT: f32 = 3.0;

/// Bakes every key and its vectors.
pub fn bake_windows<'a>(frames: &Frames<'a>, velocity: Option<&Velocity>) -> Result<Sheets<'a>, BakeError> {
    let (reader, plan, schedule) = (&frames.reader, frames.reader.plan, &frames.reader.plan.schedule);
    let (mut source, mut sheets) = (SourceWindow::new(frames, velocity), Sheets::new(plan));
    let (intervals, shared) = (schedule.intervals() as isize, isize::from(!plan.two_way || schedule.fits_keys));
    // In a loop the first key must also know the interval that ends there.
    let mut start = if schedule.looping() { -shared } else { 0 };
    loop {
        // A loop's first key is final before the window that comes back to it starts.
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
    let targets: Vec<Vec<Target>> =
        window.clone().into_par_iter().with_max_len(1).map(|interval| targets_of(plan, source, interval)).collect();
    let key = |at: usize| {
        let key = window.start + at as isize;
        let layers = source.layers_at(schedule.key_time(key), Purpose::Key);
        let straight = match reader.kept_key(schedule.wrap_key(key))? {
            Some(kept) => Some(Pyramid::new(kept)),
            None => (plan.alpha() == Alpha::Straight && !schedule.fits_keys)
                .then(|| dilate(&layers[0], &beside(&targets, at), plan.ceiling(0, schedule.wrap_key(key)))),
        };
        Ok(Key { layers, stored_color: straight })
    };
    let keys: Vec<Key> =
        (0..window.len() + 1).into_par_iter().with_max_len(1).map(key).collect::<Result<_, BakeError>>()?;

    let interval = |(at, targets): (usize, &Vec<Target>)| {
        let [start, end] = [at, at + 1].map(|at| schedule.key_time(window.start + at as isize));
        let (span, limit) = (f64::from(GUESS_REACH) * (end - start), plan.layout.motion_cell);
        let shown = keys[at..at + 2].iter().map(|key| &key.layers).chain(targets.iter().map(|target| &target.layers));
        // A flash is left to fade along the flow. Fitting it would draw its misses on the dim key, and crinkle the vectors.
        let has_flash =
            shown.clone().any(|instant| keys[at..at + 2].iter().any(|key| instant[0].outshines(&key.layers[0])));
        let counted =
            |target: &Target| Target { weight: if has_flash { 0.0 } else { target.weight }, ..target.clone() };
        Interval {
            keys: [&keys[at], &keys[at + 1]],
            targets: targets.iter().map(counted).collect(),
            weight: (end - start) as f32 * plan.part_at(start.midpoint(end)).extent.element_product(),
            occupancy: Occupancy::new(shown),
            guesses: [
                source.trace(start + span, start, -1.0 / GUESS_REACH, limit),
                source.trace(end - span, end, 1.0 / GUESS_REACH, limit),
            ],
        }
    };
    let intervals: Vec<Interval> = targets.par_iter().enumerate().map(interval).collect();
    let start =
        |(at, key): (usize, &Key)| first_texels(plan, sheets, schedule.wrap_key(window.start + at as isize), key);
    let mut texels: Vec<Vec<Texels>> = keys.par_iter().enumerate().filter(|_| schedule.fits_keys).map(start).collect();
    let fields = fit(reader, &intervals, &mut texels, window.clone(), sheets)?;

    let closes = window.end == schedule.intervals() as isize;
    let is_final = |key: isize| key >= 0 && (key < window.end || closes && !schedule.looping());
    for (first, fields) in (window.start..).zip(fields) {
        for (key, field) in (first..).zip(fields).filter(|&(key, _)| plan.two_way || is_final(key)) {
            sheets.vectors[schedule.wrap_key(key)][if plan.two_way { (key - first) as usize } else { 0 }] = Some(field);
        }
    }
    let mut fitted = texels.into_iter().map(|layers| layers.into_iter().map(|texels| texels.current).collect());
    let keys = (window.start..).zip(&keys).map(|(index, key)| (index, key, fitted.next()));
    sheets.place_keys(
        keys.filter(|key| is_final(key.0)).map(|(index, key, fitted)| (index as usize, key, fitted)).collect(),
    );
    Ok(())
}

fn targets_of(plan: &Plan, source: &SourceWindow, interval: isize) -> Vec<Target> {
    let trust = |time: f64| if time.fract() == 0.0 || !plan.schedule.fits_keys { 1.0 } else { INTERPOLATED_TRUST };
    let total: f32 = plan.schedule.targets(interval).map(|(_, time)| trust(time)).sum();
    let target = |(t, time)| Target {
        t,
        weight: INTERVAL_WEIGHT * trust(time) / total,
        layers: source.layers_at(time, Purpose::Target),
    };
    plan.schedule.targets(interval).map(target).collect()
}

/// The colour just before and just after key `at` of a window.
fn beside(targets: &[Vec<Target>], at: usize) -> Vec<&Pyramid> {
    let before = at.checked_sub(1).and_then(|before| targets[before].last());
    before.into_iter().chain(targets.get(at).and_then(|after| after.first())).map(|target| &target.layers[0]).collect()
}

/// Where the fit of key `index` starts in each layer: the resized source, unless an earlier window has settled it.
fn first_texels(plan: &Plan, sheets: &Sheets, index: usize, key: &Key) -> Vec<Texels> {
    if let Some(layers) = sheets.fitted.get(&index) {
        return layers.iter().map(|texels: &Picture| Texels::new(texels.clone(), None)).collect();
    }
    let of_layer = |(layer, source): (usize, &Pyramid)| {
        let (cell, ceiling) = (Grid::new(1, 1).cell_pixels(plan.layout.cell, 0), plan.ceiling(layer, index));
        let (alpha, is_opaque) = (plan.storages[layer].alpha, plan.surveys[layer].is_opaque());
        // An effect that starts or ends with nothing must leave no specks. Only colour that is hidden may change then.
        let is_blank = source.is_blank() && source.0[0][(0, 0)].abs_diff_eq(plan.surveys[layer].backdrop, 1e-4);
        let is_free = !is_blank || alpha == Alpha::Straight && !is_opaque;
        let holds_alpha = is_blank || is_opaque || layer == 0 && plan.additive;
        let bounds = Bounds { ceiling, holds_alpha, content: plan.layout.content };
        Texels::new(resized_to(&source.0[0], cell, alpha, ceiling), is_free.then_some(bounds))
    };
    key.layers.iter().enumerate().map(of_layer).collect()
}

/// The fields of each chain: one for the window or, with two-way vectors, one for each interval. Any `texels` are fitted too.
fn fit(
    reader: &Reader,
    intervals: &[Interval],
    texels: &mut [Vec<Texels>],
    window: Range<isize>,
    sheets: &Sheets,
) -> Result<Vec<Vec<Field>>, BakeError> {
    let Plan { schedule, storages, layout, two_way, clamped, .. } = reader.plan;
    let stored: Vec<Alpha> = storages.iter().map(|storage| storage.alpha).collect();
    let fixed =
        [window.start, window.end].map(|key| sheets.vectors[schedule.wrap_key(key)][0].as_ref().filter(|_| !two_way));
    let chain = |intervals| Chain {
        intervals,
        fixed,
        motion_cell: layout.motion_cell,
        alphas: &stored,
        two_way: *two_way,
        clamped: *clamped,
        reading: reader.reading,
    };
    let chains: Vec<Chain> = intervals.chunks(if *two_way { 1 } else { intervals.len() }).map(chain).collect();
    // Before keys are fitted, the source stands in for them.
    let premultiplied = vec![Alpha::Premultiplied; stored.len()];
    let alphas = if schedule.fits_keys { &premultiplied } else { &stored };
    let fields =
        chains.par_iter().with_max_len(1).map(|&chain| Chain { alphas, ..chain }.fit()).collect::<Result<_, _>>()?;
    if schedule.fits_keys { joint::fit(&chains, fields, texels, layout.effort) } else { Ok(fields) }
}
