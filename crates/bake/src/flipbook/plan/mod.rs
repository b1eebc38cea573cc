//! Stage 1: fills in every default, and refuses a bake that cannot be made before its memory is taken.

mod ends;
mod layout;
pub mod schedule;
mod storage;
mod survey;

use emberkit_core::color::is_black;
use emberkit_core::flipbook::{Blending, Compression, DEFAULT_KEYS, Format, Grid, MAX_KEYS, Params, Timeline};
use emberkit_core::params::Parameters;
use emberkit_core::{Alpha, MAX_FRAMES, check_room};

pub use self::ends::Ends;
use self::layout::Layout;
use self::schedule::Schedule;
use self::storage::Storage;
use self::survey::Survey;
use super::BakeError;
use super::base::sources::{Reading, Sources};

/// What one pixel of one key takes while it is fitted: its pyramid, its targets', and the frames that they come from.
const BYTES_IN_WINDOW: usize = 130;

pub struct Plan {
    pub schedule: Schedule,
    pub layout: Layout,
    /// How many frames at the source's end are morphed into its start.
    pub overlap: usize,
    /// A last frame that is the same as the first is left out.
    pub ends: Ends,
    pub additive: bool,
    pub two_way: bool,
    pub keep_color: bool,
    pub format: Format,
    pub compression: Compression,
    /// Of each layer.
    pub surveys: Vec<Survey>,
    pub storages: Vec<Storage>,
}

impl Plan {
    pub fn new(sources: &Sources, params: &Params, reading: Reading) -> Result<Self, BakeError> {
        params.check()?;
        sources.check()?;
        let compression = compression(params)?;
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
            _ if keys > grid.cells() => return Err(BakeError::GridTooSmall { keys, grid }),
            _ if params.keep_color => check_keep_color(params, keys == frames)?,
            _ => {}
        }
        if !params.crop {
            Layout::new(grid, frame, None, params, compression)?;
        }

        let mut timeline = Timeline::even(keys, params.r#loop || overlap > 0);
        timeline.duration = Some(timeline.source_length(frames) as f64 / sources.color.rate(params.fps));
        let schedule = Schedule::new(frames, timeline);
        let with_tail = |indices: Vec<usize>| -> Vec<usize> {
            let tail = indices.iter().filter(|&&index| index < overlap).map(|index| frames + index);
            indices.iter().copied().chain(tail).collect()
        };
        let (read, skipped) = (with_tail(schedule.frames(true)), with_tail(schedule.frames(false)));
        sources.layers().try_for_each(|source| reading.verify(source, &skipped))?;
        // Only keys are stored, so only they can be clipped; but any frame that is fitted to must lie within the crop.
        let surveyed = if params.crop { read } else { with_tail(schedule.frames_of_keys()) };
        let surveys = sources.layers().map(|source| Survey::of(source, &surveyed, params.crop, reading));
        let surveys = surveys.collect::<Result<Vec<_>, _>>()?;

        let color = &surveys[0];
        let lit = sources
            .passes
            .iter()
            .zip(&surveys[1..])
            .filter(|((name, pass), _)| name.role().is_color() && pass.size() == frame);
        let crop =
            Survey::bounds([*color].into_iter().chain(lit.map(|(_, survey)| *survey)), frame).filter(|_| params.crop);
        let is_hdr = color.brightest() > 1.0 + 1.0 / 255.0 && !params.keep_color;
        let format = params.format.unwrap_or(if is_hdr { Format::Exr } else { Format::Png });
        let alpha = stated_alpha(params)?.unwrap_or(match color.alpha {
            stored if params.keep_color => stored,
            _ if color.glows() || format == Format::Exr => Alpha::Premultiplied,
            _ => Alpha::Straight,
        });
        let passes =
            sources.passes.iter().zip(&surveys[1..]).map(|((name, _), survey)| Storage::for_pass(survey, name, format));
        let plan = Self {
            schedule,
            layout: Layout::new(grid, frame, crop, params, compression)?,
            overlap,
            ends,
            additive: params.blend.map_or(is_black(color.backdrop), |blend| blend == Blending::Additive),
            two_way: params.two_way,
            keep_color: params.keep_color,
            format,
            compression,
            storages: [Ok(Storage::for_color(color, alpha, format))]
                .into_iter()
                .chain(passes)
                .collect::<Result<_, _>>()?,
            surveys,
        };
        check_room(plan.memory())?;
        Ok(plan)
    }

    /// How many key intervals are in memory at once. Longer windows repeat less work. This never depends on the machine, so
    /// neither does the result.
    pub fn window(&self) -> usize {
        (4096 / (self.layout.cell.area() * self.storages.len()).isqrt() + 1).clamp(3, 16)
    }

    /// About the most bytes that the bake holds.
    fn memory(&self) -> usize {
        let Layout { cell, color_sheet, motion_sheet, frame, .. } = self.layout;
        let window =
            cell.area() * self.storages.len() * (self.window().min(self.schedule.intervals()) + 1) * BYTES_IN_WINDOW;
        // Each sheet is held a second time while it is encoded, and vectors are floats until all are known.
        let sheets: usize = self.storages.iter().map(|storage| 2 * storage.texel_bytes() * color_sheet.area()).sum();
        let vectors = motion_sheet.area() * if self.two_way { 20 } else { 12 };
        window + sheets + vectors + frame.area() * 16 * rayon::current_num_threads()
    }

    /// How the colour sheet stores alpha.
    pub fn alpha(&self) -> Alpha {
        self.storages[0].alpha
    }
}

fn stated_alpha(params: &Params) -> Result<Option<Alpha>, BakeError> {
    let implied = match params.blend {
        Some(Blending::Alpha) => Alpha::Straight,
        Some(Blending::Premultiplied) => Alpha::Premultiplied,
        Some(Blending::Additive) | None => return Ok(params.alpha),
    };
    match params.alpha {
        Some(alpha) if alpha != implied => Err(BakeError::Conflict("`.blend` and `.alpha` disagree; give one of them")),
        _ => Ok(Some(implied)),
    }
}

fn compression(params: &Params) -> Result<Compression, BakeError> {
    match (params.compress, params.format.is_some_and(Format::is_texture)) {
        (None | Some(Compression::None), false) => Ok(Compression::None),
        (Some(_), false) => Err(BakeError::Conflict("`.compress` needs `.format = dds` or `.format = ktx2`")),
        (Some(Compression::All), _) if params.two_way => {
            Err(BakeError::Conflict("BC5 has two channels but `.two_way` needs four; use `.compress = color`"))
        }
        (chosen, true) => Ok(chosen.unwrap_or(Compression::Color)),
    }
}

fn check_keep_color(params: &Params, keeps_all_frames: bool) -> Result<(), BakeError> {
    let reshapes =
        params.size.is_some() || params.overlap.is_some() || params.crop || params.padding > 0 || params.power_of_two;
    if reshapes || !keeps_all_frames {
        return Err(BakeError::Conflict(
            "`.keep_color` leaves the sheet as it is, so drop `.frames`, `.size`, `.crop`, `.padding`, `.power_of_two` and `.overlap`",
        ));
    }
    Ok(())
}
