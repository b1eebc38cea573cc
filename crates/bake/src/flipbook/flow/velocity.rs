//! A renderer's velocity pass as a guide for the flow: trusted where the effect is, and only if it matches the frames.

use emberkit_core::resample::{self, Filter};
use emberkit_core::{FrameSource, Picture, Raster, Size, Vec2, Vec4};
use rayon::prelude::*;

use super::encoding::{Encoding, Observation, Stored};
use super::optical::Flow;
use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::layers::Frame;
use crate::flipbook::source::Reader;

/// The encoding is fitted on this many gaps at this size, so that one odd gap cannot decide it and a long source costs no more.
const SAMPLED_GAPS: usize = 6;
const SAMPLED_SIDE: usize = 128;

/// A pass that reproduces less of the measured motion belongs to other frames.
const LEAST_AGREEMENT: f32 = 0.62;

/// What became of a velocity pass.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct VelocityFinding {
    /// The share of the motion measured in the frames that the pass reproduces, from 0 to 1.
    pub agreement: f32,
    /// How it is encoded; `None` if it does not match the frames, and was ignored.
    pub encoding: Option<Encoding>,
}

pub struct Velocity<'a> {
    reader: Reader<'a>,
    source: &'a dyn FrameSource,
    encoding: Encoding,
}

/// The pass at both ends of a gap, at the size of its flow.
struct Ends {
    stored: [Picture; 2],
    trust: [Picture; 2],
    /// From source pixels per frame, y up, to cell UV per gap, y down.
    to_travel: Vec2,
}

impl<'a> Velocity<'a> {
    /// Finds how `source` is encoded. There is no guide if it does not match.
    pub fn calibrate(
        reader: Reader<'a>,
        source: &'a dyn FrameSource,
    ) -> Result<(Option<Self>, VelocityFinding), BakeError> {
        let (schedule, rejected) = (&reader.plan.schedule, VelocityFinding { agreement: 0.0, encoding: None });
        let gaps: Vec<isize> = (0..schedule.gaps() as isize).filter(|&gap| is_rendered(reader, gap)).collect();
        let count = gaps.len().min(SAMPLED_GAPS);
        if source.count() != reader.sources.color.count() || count == 0 {
            return Ok((None, rejected));
        }
        let sample = |at: usize| {
            let gap = gaps[(2 * at + 1) * gaps.len() / (2 * count)];
            let [early, late] = [gap, gap + 1].map(|station| reader.layers(schedule.frame_of(station)).map(Frame::new));
            let frames = [early?, late?];
            let level = frames[0].color().level_of_at_least(SAMPLED_SIDE);
            let field = Flow::new(frames.each_ref(), level).field;
            let ends = Ends::read(reader, source, frames.each_ref(), gap, field.size())?;
            let measured = ends.observe(frames.each_ref(), level, &field);
            Ok(([0, 1].map(|end| frames[end].reduced(level)), field, ends, measured))
        };
        let mut samples: Vec<_> = (0..count).into_par_iter().map(sample).collect::<Result<_, BakeError>>()?;
        let measured: Vec<Observation> = samples.iter_mut().flat_map(|sample| std::mem::take(&mut sample.3)).collect();
        let form = Encoding::fit(&measured);
        let mut encoding = form.solve(&measured).0;
        let agreement = encoding.agreement(&measured);
        if agreement < LEAST_AGREEMENT {
            return Ok((None, VelocityFinding { agreement, ..rejected }));
        }
        // Flow falls short of fast motion, so the scale is settled on the pictures themselves.
        for _ in 0..3 {
            let observe = |(frames, field, ends, _): &([Frame; 2], Field, Ends, _)| {
                ends.observe(frames.each_ref(), 0, &ends.guide(&encoding, field))
            };
            encoding = form.solve(&samples.par_iter().flat_map_iter(observe).collect::<Vec<_>>()).0;
        }
        Ok((Some(Self { reader, source, encoding }), VelocityFinding { agreement, encoding: Some(encoding) }))
    }

    /// `flow`, measured again from what the pass says.
    pub fn guide(&self, flow: Flow, frames: [&Frame; 2], gap: isize, level: usize) -> Result<Flow, BakeError> {
        if !is_rendered(self.reader, gap) {
            return Ok(flow);
        }
        let ends = Ends::read(self.reader, self.source, frames, gap, flow.field.size())?;
        let guide = ends.guide(&self.encoding, &flow.field);
        Ok(flow.guided(frames, level, &guide))
    }
}

/// Whether the gap lies in the render as it was: not across a loop's seam, nor in an overlap.
fn is_rendered(reader: Reader, gap: isize) -> bool {
    let [early, late] = [gap, gap + 1].map(|station| reader.plan.schedule.frame_of(station));
    reader.plan.overlap <= early && early < late
}

impl Ends {
    fn read(
        reader: Reader,
        source: &dyn FrameSource,
        frames: [&Frame; 2],
        gap: isize,
        size: Size,
    ) -> Result<Self, BakeError> {
        let (schedule, layout) = (&reader.plan.schedule, reader.plan.layout);
        let read = |station| {
            let index = schedule.frame_of(station);
            let picture = reader.framed(&reader.reading.frame(source, index)?, index, true);
            Ok::<_, BakeError>(resample::picture(&picture, picture.size().into(), size, Filter::Smooth))
        };
        let to_travel =
            Vec2::new(1.0, -1.0) * schedule.gap_length(gap) as f32 / (layout.frame.as_vec2() * layout.part().extent);
        let is_opaque = reader.plan.surveys[0].is_opaque();
        Ok(Self {
            stored: [read(gap)?, read(gap + 1)?],
            trust: frames.map(|frame| trust(frame, size, is_opaque)),
            to_travel,
        })
    }

    /// The pass at both ends of the `travel` through `uv`, and how far it can be trusted there.
    fn along(&self, uv: Vec2, travel: Vec2) -> ([Stored; 2], f32) {
        let at = [uv - 0.5 * travel, uv + 0.5 * travel];
        let read = |pictures: &[Picture; 2]| {
            [0, 1].map(|end| pictures[end].bilinear(at[end] * pictures[end].size().as_vec2()))
        };
        let [early, late] = read(&self.trust);
        let stored = read(&self.stored);
        ([(stored[0], early.y), (stored[1], late.y)], early.x.min(late.x))
    }

    /// The motion that the pass gives where it is trusted, and `flow` elsewhere.
    fn guide(&self, encoding: &Encoding, flow: &Field) -> Field {
        Field::from_fn(flow.size(), |uv| {
            let own = flow.travel(uv);
            // Where the ends lie depends on the answer, so it is approached in a few rounds.
            (0..3).fold(own, |travel, _| {
                let (stored, trust) = self.along(uv, travel);
                if trust > 0.0 {
                    own.lerp(encoding.decode(stored) * self.to_travel, trust * encoding.clarity(stored))
                } else {
                    own
                }
            })
        })
    }

    fn observe(&self, frames: [&Frame; 2], level: usize, field: &Field) -> Vec<Observation> {
        let (model, size) = (Flow::mismatch(frames, level, field), field.size());
        let unit = self.to_travel * size.as_vec2();
        let observe = |x: usize, y: usize| {
            let (stored, trust) = self.along(size.uv(x, y), field.texel(x, y));
            let [xx, xy, yy, gx, gy] = model.terms(0, x, y);
            (trust > 0.9).then(|| Observation {
                stored,
                motion: field.texel(x, y) / self.to_travel,
                curvature: [xx * unit.x * unit.x, xy * unit.x * unit.y, yy * unit.y * unit.y],
                gradient: Vec2::new(gx, gy) * unit,
            })
        };
        (0..size.area()).filter_map(|at| observe(at % size.width, at / size.width)).collect()
    }
}

/// A softened mask of where the effect is, shrunk a little: at its edge, a pass is mixed with the background's.
/// The second channel is the effect's alpha.
fn trust(frame: &Frame, size: Size, is_opaque: bool) -> Picture {
    let color = &frame.color().0[frame.color().level_of_at_least(size.shorter())];
    let backdrop = if is_opaque { color[(0, 0)] } else { Vec4::ZERO };
    let present = color.map(|pixel| Vec4::splat(((pixel - backdrop).abs().max_element() * 200.0).min(1.0)));
    let Size { width, height } = present.size();
    Raster::from_fn(present.size(), |x, y| {
        let around = (y.saturating_sub(1)..(y + 2).min(height))
            .flat_map(|y| &present.row(y)[x.saturating_sub(1)..(x + 2).min(width)]);
        let nine: Vec4 = around.clone().sum();
        (2.0 * nine / around.count() as f32 - 1.0).max(Vec4::ZERO).with_y(color[(x, y)].w)
    })
}
