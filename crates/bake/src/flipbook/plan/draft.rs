//! Works a plan out from the settings and a look at the source.

use emberkit_core::color::is_black;
use emberkit_core::flipbook::{Blending, DEFAULT_KEYS, Format, Framing, Grid, MAX_KEYS, Params, Role, Timeline};
use emberkit_core::params::Parameters;
use emberkit_core::{Alpha, MAX_FRAMES, Region, check_room, exposure};

use super::layout::{self, Layout};
use super::schedule::Schedule;
use super::storage::Storage;
use super::survey::{Glimpses, Rectangle, Scrutiny, Survey};
use super::{Ends, Plan, settings};
use crate::flipbook::BakeError;
use crate::flipbook::base::sources::{Reading, Sources};

/// A plan that a search may still change, and what it can go by.
pub struct Draft {
    pub plan: Plan,
    /// Of each layer that shows where the effect is: the colour, and then any passes of light.
    pub glimpses: Vec<Glimpses>,
    /// Whether one scale cannot serve all frames.
    needs_gains: bool,
}

impl Draft {
    /// With a budget, the sheets and keys are placeholders.
    pub fn new(sources: &Sources, params: &Params, reading: Reading) -> Result<Self, BakeError> {
        params.check()?;
        sources.check()?;
        let compression = settings::compression(params)?;
        settings::check_stock(params)?;
        layout::check_width(params, compression)?;
        let (count, frame) = (sources.color.count(), sources.color.size());
        let overlap = params.overlap.unwrap_or(0);
        match count {
            _ if count < 2 || frame.area() == 0 => return Err(BakeError::SingleFrame),
            _ if count > MAX_FRAMES => return Err(BakeError::TooLong { frames: count }),
            _ if 2 * overlap > count || count - overlap < 2 => {
                return Err(BakeError::OverlapTooLong { overlap, frames: count });
            }
            _ => {}
        }
        let ends = match (params.r#loop && overlap == 0).then(|| Ends::of(sources.color, reading)).transpose()? {
            // Every frame was asked for.
            Some(Ends::Same) if params.frames == Some(count) || params.keep_color => Ends::Joined,
            found => found.unwrap_or(Ends::Joined),
        };
        let frames = count - overlap - usize::from(ends == Ends::Same);
        let keys = params.frames.unwrap_or(frames.min(if params.keep_color || sources.color.is_sheet() {
            MAX_KEYS
        } else {
            DEFAULT_KEYS
        }));
        let grid = params.grid.unwrap_or(Grid::square_for(keys));
        match keys {
            _ if keys > frames => return Err(BakeError::TooFewFrames { keys, frames }),
            _ if params.budget.is_some() && params.frames.is_none() && grid.cells() > 1 && !params.keep_color => {}
            _ if keys > grid.cells() => return Err(BakeError::GridTooSmall { keys, grid }),
            _ if params.keep_color => settings::check_keep_color(params, keys == frames)?,
            _ => {}
        }
        let whole = Rectangle { left: 0, top: 0, size: frame };
        let layout_for = |crop: Rectangle| match params.budget {
            None => Layout::new(grid, frame, crop, params, compression),
            Some(_) => Ok(Layout::of_sheets(Grid::new(1, 1), [crop.size; 2], crop.size, frame, crop)),
        };
        if !params.crop {
            layout_for(whole)?;
        }

        let mut timeline = Timeline::even(keys, params.r#loop || overlap > 0);
        timeline.duration = Some(timeline.source_length(frames) as f64 / sources.color.rate(params.fps));

        let schedule = Schedule::new(frames, timeline, None);
        let (surveys, mut glimpses) = survey_layers(sources, params, &schedule, reading)?;
        let color = surveys[0];
        let mut is_light = sources.passes.iter().map(|(name, pass)| name.role().is_color() && pass.size() == frame);
        let passes = glimpses.split_off(1);
        glimpses.extend(passes.into_iter().filter(|_| is_light.next() == Some(true)));

        let is_six_way = sources.passes.iter().any(|(name, _)| name.role() == Role::SixWay);
        let additive =
            params.blend.map_or(is_black(color.backdrop) && !is_six_way, |blend| blend == Blending::Additive);
        // A backdrop that shows is part of the picture.
        let crops =
            params.crop || params.budget.is_some() && (!color.is_opaque() || additive && is_black(color.backdrop));
        let seen = glimpses.iter().flat_map(|layer| layer.values().map(|glimpse| glimpse.survey));
        let layout = layout_for(Survey::bounds(seen, frame).filter(|_| crops).unwrap_or(whole))?;
        let is_hdr = color.brightest() > 1.0 + 1.0 / 255.0 && !params.keep_color;
        let format = settings::format(params).unwrap_or(if is_hdr { Format::Exr } else { Format::Png });
        let peaks: Vec<_> =
            glimpses[0].values().map(|glimpse| glimpse.survey.stored_peak(Alpha::Premultiplied)).collect();
        let is_wide = is_hdr && format != Format::Exr && exposure::gains(&peaks).is_some();
        let needs_gains = is_wide && !params.stock;
        let alpha = settings::stated_alpha(params)?.unwrap_or(match color.alpha {
            stored if params.keep_color => stored,
            // In straight alpha, a flash's colour would light all the smoke that fades in after it.
            _ if color.glows() || is_wide || is_six_way || format == Format::Exr => Alpha::Premultiplied,
            _ => Alpha::Straight,
        });
        let passes =
            sources.passes.iter().zip(&surveys[1..]).map(|((name, _), survey)| Storage::for_pass(survey, name, format));
        let plan = Plan {
            schedule: Schedule::new(frames, schedule.timeline, (layout.work != layout.cell).then_some(layout.effort)),
            layout,
            framing: Framing::fixed(layout.part()),
            gains: None,
            lacks_gains: is_wide && params.stock,
            is_budgeted: params.budget.is_some(),
            is_croppable: crops,
            clamped: needs_gains || (params.budget.is_some() || is_six_way) && !params.stock,
            lit: params.lit,
            overlap,
            ends,
            additive,
            two_way: params.two_way,
            keep_color: params.keep_color,
            format,
            compression,
            storages: [Ok(Storage::for_color(&color, alpha, format))]
                .into_iter()
                .chain(passes)
                .collect::<Result<_, _>>()?,
            surveys,
        };
        Ok(Self { plan, glimpses, needs_gains })
    }

    /// Where anything shows in source frame `index`, in its pixels.
    pub fn bounds(&self, index: usize) -> Option<Region> {
        let surveys = self.glimpses.iter().filter_map(|layer| Some(layer.get(&index)?.survey));
        Survey::bounds(surveys, self.plan.layout.frame).map(Region::from)
    }

    /// The final plan, if there is room for it.
    pub fn settle(self) -> Result<Plan, BakeError> {
        let gains = self.needs_gains.then(|| (0..self.plan.schedule.keys()).map(|key| self.gain(key)).collect());
        check_room(self.plan.memory())?;
        Ok(Plan { gains, ..self.plan })
    }

    fn gain(&self, key: usize) -> f32 {
        let Plan { schedule, overlap, surveys, .. } = &self.plan;
        let time = schedule.key_time(key as isize);
        let around = [time.floor(), time.ceil()].map(|time| time as usize % schedule.frame_count());
        let frames = with_tail(around.into(), *overlap, schedule.frame_count());
        let peaks =
            frames.iter().filter_map(|frame| self.glimpses[0].get(frame)?.survey.stored_peak(self.plan.alpha()));
        (peaks.fold(1.0, f32::max) / surveys[0].peak()).min(1.0)
    }
}

/// `indices`, and the frames beyond the first `frames` that an overlap morphs into them.
fn with_tail(indices: Vec<usize>, overlap: usize, frames: usize) -> Vec<usize> {
    let tail = indices.iter().filter(|&&index| index < overlap).map(|index| frames + index);
    indices.iter().copied().chain(tail).collect()
}

fn survey_layers(
    sources: &Sources,
    params: &Params,
    schedule: &Schedule,
    reading: Reading,
) -> Result<(Vec<Survey>, Vec<Glimpses>), BakeError> {
    let frames = schedule.frame_count();
    let with_tail = |indices| with_tail(indices, params.overlap.unwrap_or(0), frames);
    let (surveyed, scrutiny) = match params.budget {
        Some(_) => ((0..frames).collect(), Scrutiny::Bounds),
        // Only keys are stored, so only they can be clipped; but any frame that is fitted to must lie within the crop.
        None if params.crop && params.size.is_some() => ((0..frames).collect(), Scrutiny::Bounds),
        None if params.crop => (schedule.frames(true), Scrutiny::Bounds),
        None => (schedule.frames_of_keys(), Scrutiny::Range),
    };
    if params.budget.is_none() {
        sources.layers().try_for_each(|source| reading.verify(source, &with_tail(schedule.frames(false))))?;
    }
    let (surveyed, first) = (with_tail(surveyed), params.budget.map_or(scrutiny, |_| Scrutiny::thumbnails(frames)));
    let survey = |(layer, source)| Survey::of(source, &surveyed, if layer == 0 { first } else { scrutiny }, reading);
    sources.layers().enumerate().map(survey).collect()
}
