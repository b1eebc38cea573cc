//! Makes a loop of a source that does not loop, by morphing its end into its start.

use emberkit_core::Picture;
use rayon::prelude::*;

use super::optical::Flow;
use super::warp::Warp;
use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::{Frame, without_overshoot};
use crate::flipbook::base::occupancy::Occupancy;
use crate::flipbook::source::Reader;

/// At how many instants of an overlap the flow from end to start is measured. In between it is interpolated,
/// since flow measured afresh for each frame would shimmer.
const OVERLAP_FLOWS: usize = 3;

/// The frames that the flipbook should show: the source's, with any overlap applied.
pub struct Frames<'a> {
    pub reader: Reader<'a>,
    overlap_flows: Vec<Field>,
}

impl<'a> Frames<'a> {
    pub fn new(reader: Reader<'a>) -> Result<Self, BakeError> {
        let (plan, frames) = (reader.plan, Self { reader, overlap_flows: Vec::new() });
        let measure = |at: usize| {
            let [end, start] = frames.overlapping(at * (plan.overlap - 1) / (OVERLAP_FLOWS - 1))?.map(Frame::new);
            Ok(Flow::new([&end, &start], end.color().level_of_at_least(64)).field)
        };
        let instants = 0..if plan.overlap > 0 { OVERLAP_FLOWS } else { 0 };
        Ok(Self { overlap_flows: instants.into_par_iter().map(measure).collect::<Result<_, BakeError>>()?, reader })
    }

    /// Every layer of frame `index`.
    pub fn layers(&self, index: usize) -> Result<Vec<Picture>, BakeError> {
        let overlap = self.reader.plan.overlap;
        if index >= overlap {
            return self.reader.layers(index);
        }
        let along = (index * (OVERLAP_FLOWS - 1)) as f32 / (overlap - 1).max(1) as f32;
        let before = (along as usize).min(OVERLAP_FLOWS - 2);
        let mut flow = self.overlap_flows[before].clone();
        flow.combine(&self.overlap_flows[before + 1], |a, b| a + (b - a) * (along - before as f32));
        // Eased, so that the speed does not jump where the overlap begins and ends.
        let linear = (index + 1) as f32 / (overlap + 1) as f32;
        let fraction = linear * linear * (3.0 - 2.0 * linear);
        let offsets = [-fraction, 1.0 - fraction].map(|share| {
            let travel = |uv| flow.travel(uv + (0.5 - fraction) * flow.travel(uv));
            Field::from_fn(flow.size(), |uv| share * travel(uv)).resized(self.reader.plan.layout.work)
        });
        let warp = Warp { offsets, fraction, doubt: 0.0, occupancy: &Occupancy::full() };
        let [end, start] = self.overlapping(index)?;
        Ok(end.iter().zip(&start).map(|(end, start)| warp.picture([end, start], without_overshoot)).collect())
    }

    fn overlapping(&self, index: usize) -> Result<[Vec<Picture>; 2], BakeError> {
        Ok([self.reader.layers(self.reader.plan.schedule.frame_count() + index)?, self.reader.layers(index)?])
    }
}
