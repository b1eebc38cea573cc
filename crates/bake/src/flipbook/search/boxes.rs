//! What each key shows of the source frame, in its pixels.

use emberkit_core::{Region, Size, Vec2};

use crate::flipbook::plan::schedule::Schedule;
use crate::flipbook::plan::{Draft, Rectangle};

/// Above this share of the crop, boxes cost more in jitter, which the vectors must undo, than they gain in texels.
const WORTH_FOLLOWING: f32 = 0.8;

/// Whether the effect is so much smaller than its crop, for so long, that a box for each key pays.
pub fn are_worth_following(draft: &Draft) -> bool {
    let (plan, crop) = (&draft.plan, draft.plan.layout.crop);
    let areas: Vec<f32> = (0..plan.schedule.frame_count())
        .filter_map(|frame| Some(draft.bounds(frame)?.extent.element_product()))
        .collect();
    plan.is_croppable && areas.iter().sum::<f32>() < WORTH_FOLLOWING * (areas.len() * crop.size.area()) as f32
}

/// One box for all keys, for cells whose `content` has so many texels.
pub fn fixed(draft: &Draft, content: Size) -> Rectangle {
    let (crop, frame) = (draft.plan.layout.crop, draft.plan.layout.frame);
    // Stock shaders read into the next cell, so the outermost texels must be clear.
    let texel = if draft.plan.clamped { Vec2::ZERO } else { crop.size.as_vec2() / content.as_vec2() };
    let extent = (crop.size.as_vec2() + 2.0 * (texel - 1.0).max(Vec2::ZERO)).max(content.as_vec2());
    let grown = grown_to(crop.into(), extent.ceil(), frame);
    Rectangle {
        left: grown.origin.x as usize,
        top: grown.origin.y as usize,
        size: Size::new(grown.extent.x as usize, grown.extent.y as usize),
    }
}

/// A box for each key, such that every frame lies within the box that is interpolated for it.
pub fn following(draft: &Draft, schedule: &Schedule, content: Size) -> Vec<Region> {
    let (frames, frame) = (schedule.frame_count(), draft.plan.layout.frame);
    let shown: Vec<(usize, Region)> = (0..frames).filter_map(|index| Some((index, draft.bounds(index)?))).collect();
    let nearest = |key: usize| {
        let after = shown.partition_point(|frame| (frame.0 as f64) < schedule.key_time(key as isize));
        shown[after.min(shown.len() - 1)].1
    };
    let mut boxes: Vec<Region> = (0..schedule.keys()).map(nearest).collect();
    let whole = Region::from(frame);
    // A side that has met the frame's edge cannot give its share, so it takes a few rounds. The last makes sure.
    for is_last in [false, false, false, true] {
        for &(index, bounds) in &shown {
            let moment = schedule.timeline.moment(schedule.position(index as f64));
            let (at, t) = (boxes[moment.keys[0]].lerp(boxes[moment.keys[1]], moment.t), moment.t);
            let [before, after] = [at.origin - bounds.origin, bounds.end() - at.end()].map(|over| over.max(Vec2::ZERO));
            for (key, share) in moment.keys.into_iter().zip([1.0 - t, t]) {
                let (own, share) = (boxes[key], share / (t * t + (1.0 - t) * (1.0 - t)));
                let grown = Region::between(own.origin - share * before, own.end() + share * after);
                boxes[key] = if is_last && before.max(after).max_element() > 1.0 {
                    own.union(bounds)
                } else {
                    clipped(grown, whole)
                };
            }
        }
    }
    // More texels than pixels would gain nothing.
    let settled = |part: Region| {
        let part = Region::between(part.origin.floor(), part.end().ceil());
        grown_to(part, part.extent.max(content.as_vec2()), frame)
    };
    boxes.into_iter().map(settled).collect()
}

fn clipped(part: Region, whole: Region) -> Region {
    Region::between(part.origin.max(whole.origin), part.end().min(whole.end()))
}

/// `part` with `extent`, as far as the `frame` has room.
fn grown_to(part: Region, extent: Vec2, frame: Size) -> Region {
    let extent = extent.min(frame.as_vec2());
    Region {
        origin: (part.origin - (0.5 * (extent - part.extent)).floor()).clamp(Vec2::ZERO, frame.as_vec2() - extent),
        extent,
    }
}
