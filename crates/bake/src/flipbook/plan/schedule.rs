//! Which instants of the source a bake looks at.
//!
//! Time counts source frames. In a loop, times and indices run on past both ends and wrap around.

use std::collections::BTreeSet;
use std::ops::Range;

use emberkit_core::flipbook::Timeline;

use super::effort::Effort;

/// At how many instants of each interval playback is fitted. More take longer and gain nothing.
const TARGETS: usize = 3;

/// When keys fall, and which frames are read. Those frames are the *stations*; *gap* `n` follows station `n`.
pub struct Schedule {
    pub timeline: Timeline,
    /// Whether the keys are fitted too, and so are judged at their own instants.
    pub fits_keys: bool,
    most_targets: usize,
    frames: usize,
    stations: Vec<usize>,
    /// Whether a picture has to be made up within each gap.
    interpolated: Vec<bool>,
}

impl Schedule {
    /// With an `effort`, the keys are fitted.
    pub fn new(frames: usize, timeline: Timeline, effort: Option<Effort>) -> Self {
        let (fits_keys, most_targets) = (effort.is_some(), effort.map_or(TARGETS, |effort| effort.targets));
        let keys = timeline.keys;
        let mut schedule =
            Self { timeline, fits_keys, most_targets, frames, stations: Vec::new(), interpolated: Vec::new() };
        let targets = (0..schedule.intervals() as isize).flat_map(|interval| schedule.targets(interval));
        let times: Vec<f64> =
            (0..keys as isize).map(|key| schedule.key_time(key)).chain(targets.map(|t| t.1)).collect();
        schedule.stations = schedule.frames_around(times.iter().copied());
        schedule.interpolated = vec![false; schedule.stations.len()];
        for time in times.into_iter().filter(|time| time.fract() != 0.0) {
            let gap = schedule.wrap(schedule.station_at(time));
            schedule.interpolated[gap] = true;
        }
        schedule
    }

    pub fn keys(&self) -> usize {
        self.timeline.keys
    }

    pub fn looping(&self) -> bool {
        self.timeline.looping
    }

    pub fn frame_count(&self) -> usize {
        self.frames
    }

    pub fn gaps(&self) -> usize {
        self.stations.len() - usize::from(!self.timeline.looping)
    }

    pub fn wrap_key(&self, key: isize) -> usize {
        key.rem_euclid(self.timeline.keys as isize) as usize
    }

    /// The key that `cell` shows. Stock shaders blend into the cell after the last key, so spare cells hold what follows:
    /// the start of a loop, or the last key again.
    pub fn key_in_cell(&self, cell: usize) -> usize {
        if self.looping() { cell % self.keys() } else { cell.min(self.keys() - 1) }
    }

    pub fn intervals(&self) -> usize {
        self.timeline.intervals()
    }

    /// Source frames from the first key to the end of the last interval.
    pub fn length(&self) -> usize {
        self.timeline.source_length(self.frames)
    }

    /// Exact whenever the key falls on a frame.
    pub fn key_time(&self, key: isize) -> f64 {
        self.timeline.key_time(key, self.length() as f64)
    }

    /// The position in keys at `time`.
    pub fn position(&self, time: f64) -> f64 {
        self.timeline.position(time / self.length() as f64)
    }

    /// The fractions of `interval` at which playback is fitted, and their times.
    pub fn targets(&self, interval: isize) -> impl Iterator<Item = (f32, f64)> + use<> {
        // Worked out within the first lap, so that every lap rounds alike.
        let lap = interval.div_euclid(self.intervals() as isize);
        let (interval, lap_start) = (interval - lap * self.intervals() as isize, lap as f64 * self.length() as f64);
        let (start, end) = (self.key_time(interval), self.key_time(interval + 1));
        let is_last = !self.looping() && end == self.length() as f64;
        let times = match self.fits_keys {
            true => throughout(start, end, self.most_targets).chain(is_last.then_some(end)).collect(),
            false => Vec::from_iter(between(start, end)),
        };
        times.into_iter().map(move |time| (((time - start) / (end - start)) as f32, lap_start + time))
    }

    /// The station's place within one lap.
    pub fn wrap(&self, station: isize) -> usize {
        station.rem_euclid(self.stations.len() as isize) as usize
    }

    pub fn frame_of(&self, station: isize) -> usize {
        self.stations[self.wrap(station)]
    }

    pub fn time_of(&self, station: isize) -> f64 {
        (station.div_euclid(self.stations.len() as isize) * self.frames as isize + self.frame_of(station) as isize)
            as f64
    }

    /// The last station at or before `time`.
    pub fn station_at(&self, time: f64) -> isize {
        let (frame, frames) = (time.floor() as isize, self.frames as isize);
        let within = self.stations.partition_point(|&station| station as isize <= frame.rem_euclid(frames));
        frame.div_euclid(frames) * self.stations.len() as isize + within as isize - 1
    }

    pub fn is_interpolated(&self, gap: isize) -> bool {
        self.interpolated[self.wrap(gap)]
    }

    /// The stations from which the picture at `time` is made.
    pub fn stations_around(&self, time: f64) -> Range<isize> {
        let before = self.station_at(time);
        match () {
            () if time.fract() == 0.0 => before..before + 1,
            () if self.timeline.looping => before - 1..before + 3,
            () => (before - 1).max(0)..(before + 3).min(self.stations.len() as isize),
        }
    }

    /// The stations that baking `intervals` needs.
    pub fn stations_for(&self, intervals: Range<isize>) -> Range<isize> {
        let ends = [intervals.start, intervals.end].map(|key| self.key_time(key));
        let times = intervals.flat_map(|interval| self.targets(interval)).map(|target| target.1).chain(ends);
        let union = |a: Range<isize>, b: Range<isize>| a.start.min(b.start)..a.end.max(b.end);
        times.map(|time| self.stations_around(time)).reduce(union).unwrap_or_default()
    }

    pub fn gap_length(&self, gap: isize) -> f64 {
        self.time_of(gap + 1) - self.time_of(gap)
    }

    /// The frames that are `read`, or else the rest.
    pub fn frames(&self, read: bool) -> Vec<usize> {
        (0..self.frames).filter(|frame| self.stations.binary_search(frame).is_ok() == read).collect()
    }

    /// The frames that keys are made from.
    pub fn frames_of_keys(&self) -> Vec<usize> {
        self.frames_around((0..self.timeline.keys as isize).map(|key| self.key_time(key)))
    }

    fn frames_around(&self, times: impl Iterator<Item = f64>) -> Vec<usize> {
        let frames: BTreeSet<usize> =
            times.flat_map(|t| [t.floor(), t.ceil()]).map(|t| t as usize % self.frames).collect();
        frames.into_iter().collect()
    }
}

/// Evenly spaced instants, each moved onto a source frame if one is near.
fn between(start: f64, end: f64) -> impl Iterator<Item = f64> {
    let spacing = (end - start) / (TARGETS + 1) as f64;
    let even = (1..=TARGETS).map(move |step| start + spacing * step as f64);
    even.map(move |time| if (time.round() - time).abs() < spacing * 0.501 { time.round() } else { time })
}

/// The source frames from `start` on, or some of them if they are many. If they are few, the instants between them count
/// too, or the keys would be right at the frames alone.
fn throughout(start: f64, end: f64, most: usize) -> impl Iterator<Item = f64> {
    let grain = match end - start {
        // With one instant between two keys, the vectors would bend to suit it alone.
        ..1.5 => 0.25,
        span if 2.0 * span < most as f64 + 0.5 => 0.5,
        _ => 1.0,
    };
    let (first, count) = ((start / grain).ceil(), ((end / grain).ceil() - (start / grain).ceil()) as usize);
    let taken = count.min(most);
    (0..taken).map(move |step| (first + (step * count / taken) as f64) * grain)
}
