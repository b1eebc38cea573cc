//! The stretch of the source that is in memory, with the flow through it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use emberkit_core::{Size, Vec2};
use rayon::prelude::*;

use super::interpolate::{Gap, Purpose};
use super::optical::Flow;
use super::overlap::Frames;
use super::velocity::Velocity;
use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::{Frame, Layers};
use crate::flipbook::plan::schedule::Schedule;

/// The least size at which flow is measured: coarser flow would smear the pictures that it makes, and finer flow would be
/// wasted on a first guess.
const FINE_FLOW_SIDE: usize = 200;
const ROUGH_FLOW_SIDE: usize = 60;

/// Stations and gaps are held by their place within one lap.
pub struct SourceWindow<'a> {
    frames: &'a Frames<'a>,
    schedule: &'a Schedule,
    velocity: Option<&'a Velocity<'a>>,
    stations: BTreeMap<usize, Frame>,
    flows: BTreeMap<usize, Flow>,
}

impl<'a> SourceWindow<'a> {
    pub fn new(frames: &'a Frames<'a>, velocity: Option<&'a Velocity<'a>>) -> Self {
        Self {
            frames,
            schedule: &frames.reader.plan.schedule,
            velocity,
            stations: BTreeMap::new(),
            flows: BTreeMap::new(),
        }
    }

    /// Holds `stations` and no others.
    pub fn cover(&mut self, stations: Range<isize>) -> Result<(), BakeError> {
        let schedule = self.schedule;
        let new_stations = keep_only(&mut self.stations, stations.clone().map(|station| schedule.wrap(station)));
        let new_gaps = keep_only(&mut self.flows, (stations.start..stations.end - 1).map(|gap| schedule.wrap(gap)));
        let frames = make_all(new_stations, |station| self.frames.layers(schedule.frame_of(station)).map(Frame::new))?;
        self.stations.extend(frames);
        let flows = make_all(new_gaps, |gap| self.measure(gap))?;
        self.flows.extend(flows);
        Ok(())
    }

    fn measure(&self, gap: isize) -> Result<Flow, BakeError> {
        let frames = [gap, gap + 1].map(|station| self.station(station));
        let side = if self.schedule.is_interpolated(gap) { FINE_FLOW_SIDE } else { ROUGH_FLOW_SIDE };
        let level = frames[0].color().level_of_at_least(side);
        let flow = Flow::new(frames, level);
        match self.velocity {
            Some(velocity) => velocity.guide(flow, frames, gap, level),
            None => Ok(flow),
        }
    }

    fn station(&self, station: isize) -> &Frame {
        &self.stations[&self.schedule.wrap(station)]
    }

    fn flow(&self, gap: isize) -> &Flow {
        &self.flows[&self.schedule.wrap(gap)]
    }

    /// The gap in which `time` falls, which must not be on a frame.
    fn gap_at(&self, time: f64) -> Gap<'_> {
        let (schedule, gap) = (self.schedule, self.schedule.station_at(time));
        let stations = schedule.stations_around(time);
        let neighbours = [gap - 1, gap + 1].map(|beside| {
            let exists = stations.start <= beside && beside + 1 < stations.end;
            exists.then(|| (self.flow(beside), (schedule.gap_length(beside) / schedule.gap_length(gap)) as f32))
        });
        let joins_keys = schedule.keys() == schedule.frame_count();
        Gap {
            joins_keys,
            frames: [gap, gap + 1].map(|station| self.station(station)),
            flow: self.flow(gap),
            neighbours,
        }
    }

    /// The source frame at `time`, or a motion-interpolated picture if it falls between two.
    pub fn layers_at(&self, time: f64, purpose: Purpose) -> Layers {
        match time.rem_euclid(1.0) as f32 {
            _ if time.fract() == 0.0 => self.station(self.schedule.station_at(time)).layers.clone(),
            fraction => self.gap_at(time).layers(fraction, purpose),
        }
    }

    /// Follows the flow from each point at time `from` to time `to`, and returns that movement times `scale`.
    pub fn trace(&self, from: f64, to: f64, scale: f32, limit: Size) -> Field {
        let schedule = self.schedule;
        let (early, late) = (from.min(to), from.max(to));
        let leg = |gap: isize| {
            let along = |time: f64| ((time - schedule.time_of(gap)) / schedule.gap_length(gap)).clamp(0.0, 1.0) as f32;
            (&self.flow(gap).field, 0.5 - along(from), along(to) - along(from))
        };
        let mut legs: Vec<_> =
            (schedule.station_at(early)..).take_while(|&gap| schedule.time_of(gap) < late).map(leg).collect();
        if to < from {
            legs.reverse();
        }
        let size = legs.iter().map(|leg| leg.0.size()).chain([limit]).min_by_key(|size| size.area()).unwrap_or(limit);
        // Flow is stored halfway through its gap, so each leg first looks for where the point is then.
        let follow = |at: Vec2, &(flow, to_middle, share): &(&Field, f32, f32)| {
            at + share * flow.travel(at + to_middle * flow.travel(at))
        };
        Field::from_fn(size, |uv| (legs.iter().fold(uv, follow) - uv) * scale)
    }
}

/// Drops the entries that are not `wanted`, and returns the wanted keys that are missing.
fn keep_only<T>(held: &mut BTreeMap<usize, T>, wanted: impl Iterator<Item = usize>) -> Vec<usize> {
    let wanted: BTreeSet<usize> = wanted.collect();
    held.retain(|key, _| wanted.contains(key));
    wanted.into_iter().filter(|key| !held.contains_key(key)).collect()
}

/// Makes an entry for each key on all cores. An error is always the earliest key's.
fn make_all<T: Send>(
    keys: Vec<usize>,
    make: impl Fn(isize) -> Result<T, BakeError> + Sync,
) -> Result<Vec<(usize, T)>, BakeError> {
    let made: Vec<_> = keys.into_par_iter().with_max_len(1).map(|key| Ok((key, make(key as isize)?))).collect();
    made.into_iter().collect()
}
