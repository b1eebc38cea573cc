//! Chooses the keys, their times and boxes, and the sheets that give the least error in a budget.
//!
//! More keys leave each one fewer texels. Both losses are estimated from a quick look at the source, and their sum has a
//! flat minimum, so no trial bake is needed.

mod boxes;
mod detail;
mod sizes;
mod times;

use emberkit_core::flipbook::{Budget, Compression, Framing, Params, Timeline};
use emberkit_core::{Picture, Region, Size, Vec2, Vec4};

use self::detail::Detail;
use self::sizes::{Choice, Sizes};
use self::times::Change;
use super::BakeError;
use super::base::appearance::perceive;
use super::base::sources::{Reading, Sources};
use super::plan::Draft;
use super::plan::layout::Layout;
use super::plan::schedule::Schedule;

/// The share of plain flow's error that is left once keys and vectors are fitted.
const LEFT_BY_ONE_WAY: f32 = 0.28;
const LEFT_BY_TWO_WAY: f32 = 0.18;
/// Once one box can have this share of the source's pixels each way, a box for each key gains few, and resamples them all.
const SHARP_ENOUGH: f32 = 0.9;

/// One way to frame the keys and store their vectors, and what the budget then allows.
struct Way<'a> {
    /// Whether each key has a box of its own.
    follows: bool,
    two_way: bool,
    sizes: Sizes<'a>,
    choices: Vec<Choice>,
}

impl<'a> Way<'a> {
    fn new(draft: &'a Draft, params: &'a Params, follows: bool, budget: Budget) -> Result<Self, BakeError> {
        let plan = &draft.plan;
        // An effect that grows also changes its pace, so the vectors for leaving a key differ from those for arriving.
        let two_way = params.two_way || follows && plan.compression != Compression::All;
        let compression = if two_way || params.compress.is_some() || !plan.format.is_texture() {
            plan.compression
        } else {
            Compression::All
        };
        let shown = |index: usize| if follows { draft.bounds(index) } else { Some(plan.layout.crop.into()) };
        let parts = (0..plan.schedule.frame_count()).filter_map(shown);
        let typical = parts.map(|part: Region| part.extent * part.extent.element_product()).sum::<Vec2>();
        let sizes = Sizes { plan, params, compression, aspect: typical.y / typical.x };
        Ok(Self { follows, two_way, choices: sizes.within(budget)?, sizes })
    }

    fn best(&self, change: &Change, detail: &Detail) -> Choice {
        let left = if self.two_way { LEFT_BY_TWO_WAY } else { LEFT_BY_ONE_WAY };
        let fixed = (!self.follows).then(|| self.sizes.plan.layout.crop.size.as_vec2());
        let error = |choice: &Choice| left * change.error(choice.keys) + detail.error(choice.texels(), fixed);
        let errors = self.choices.iter().map(|&choice| (error(&choice), choice));
        // Where nothing is lost either way, more keys play more smoothly.
        let best = errors.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.keys.cmp(&a.1.keys)));
        best.expect("a budget that is met has a choice").1
    }
}

/// Gives `draft` the best keys and sheets within `budget`. What `params` give is held.
pub fn spend(
    budget: Budget,
    draft: &mut Draft,
    sources: &Sources,
    params: &Params,
    reading: Reading,
) -> Result<(), BakeError> {
    let plan = &draft.plan;
    let (frames, Layout { frame, crop, .. }) = (plan.schedule.frame_count(), plan.layout);
    // An overlap and a velocity pass are both measured in one box.
    let may_vary = !params.stock && plan.overlap == 0;
    let may_follow = may_vary && sources.velocity.is_none() && boxes::are_worth_following(draft);
    let usual = Way::new(draft, params, may_follow, budget)?;
    let (change, detail) = rayon::join(|| Change::of(draft, may_vary, reading), || Detail::of(draft, sources, reading));
    let (change, detail) = (change?, detail?);
    let is_sharp =
        |way: &Way| (way.best(&change, &detail).texels() / crop.size.as_vec2()).min_element() >= SHARP_ENOUGH;
    let fixed = may_follow.then(|| Way::new(draft, params, false, budget).ok()).flatten();
    let way = fixed.filter(is_sharp).unwrap_or(usual);
    let best = way.sizes.with_spare_on_motion(way.best(&change, &detail), budget);
    let Way { follows, two_way, sizes: Sizes { compression, .. }, .. } = way;

    let timeline = Timeline { keys: best.keys, times: change.times(best.keys), ..plan.schedule.timeline.clone() };

    let cell = best.grid.covering_cell_size(best.sheets[0]);
    let content = Size::new(cell.width - 2 * params.padding, cell.height - 2 * params.padding);
    let crop = boxes::fixed(draft, content);
    let layout = Layout::of_sheets(best.grid, best.sheets, content, frame, crop);
    let schedule = Schedule::new(frames, timeline, Some(layout.effort));
    let boxes = if follows { boxes::following(draft, &schedule, content) } else { vec![crop.into()] };
    let framing =
        Framing { boxes: boxes.into_iter().map(|pixels| layout.part_around(pixels)).collect(), source: Some(frame) };
    let plan = &mut draft.plan;
    (plan.schedule, plan.layout, plan.framing, plan.two_way, plan.compression) =
        (schedule, layout, framing, two_way, compression);
    Ok(())
}

/// The mean squared difference in appearance.
fn difference(a: &Picture, b: &Picture) -> f32 {
    // Light beyond white counts for at most as much again, or a flash would decide everything.
    let seen = |pixel: Vec4| perceive(pixel.min(Vec4::ONE) + 1.0 - 1.0 / pixel.max(Vec4::ONE));
    let of_row = |y| a.row(y).iter().zip(b.row(y)).map(|(a, b)| seen(*a).distance_squared(seen(*b))).sum::<f32>();
    (0..a.size().height).map(of_row).sum::<f32>() / a.size().area() as f32
}

/// The value at `place` of a curve that has `values` at 0, 1, 2 and so on, and is a power law between and beyond them.
fn along(values: &[f32], place: f32) -> f32 {
    /// Keeps the ratios of blank frames finite.
    const FLOOR: f32 = 1e-9;
    let at = (place as usize).min(values.len().saturating_sub(2));
    let [from, to] = [at, (at + 1).min(values.len() - 1)].map(|at| values[at] + FLOOR);
    let is_beyond = place < 0.0 || place > (at + 1) as f32;
    let ratio = if is_beyond { (to / from).clamp(1.5, 8.0) } else { to / from };
    if place > (at + 1) as f32 {
        to * ratio.powf(place - (at + 1) as f32)
    } else {
        from * ratio.powf(place - at as f32)
    }
}
