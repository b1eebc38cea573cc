//! The part of a world that is worth framing.

use emberkit_core::Vec3;
use emberkit_core::skinning::Method;

use super::World;
use crate::description::Pivot;

/// A box and a sphere with the same middle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
    pub radius: f32,
    /// Whether a ground far wider than everything else was left out.
    pub has_ground: bool,
}

/// A box's two corners.
type Span = [Vec3; 2];

fn span(points: impl IntoIterator<Item = Vec3>) -> Option<Span> {
    let finite = points.into_iter().filter(|point| point.is_finite());
    finite.map(|point| [point; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
}

fn width([low, high]: Span) -> f32 {
    (high - low).with_y(0.0).max_element()
}

impl Bounds {
    pub fn of(world: &World) -> Self {
        let (description, mut spans) = (&world.description, Vec::new());
        for (step, seconds) in world.instants().into_iter().enumerate() {
            for model in (0..description.models.len()).filter(|&model| step == 0 || world.model_moves(model)) {
                let placed = world.assets[world.asset_of_model[model]]
                    .model
                    .place(&world.pose(model, seconds, Vec3::ZERO), Method::Linear);
                spans.extend(
                    placed
                        .into_iter()
                        .filter(|part| !part.triangles.is_empty())
                        .filter_map(|part| span(part.vertices.positions)),
                );
            }
            let sprites = description.sprites.iter().map(|sprite| sprite.at(seconds));
            spans.extend(sprites.map(|sprite| {
                let middle =
                    sprite.position + Vec3::Y * if sprite.pivot == Pivot::Base { sprite.height / 2.0 } else { 0.0 };
                [middle - sprite.height / 2.0, middle + sprite.height / 2.0]
            }));
        }
        let is_flat = |span: &Span| span[1].y - span[0].y < 0.02 * width(*span);
        let standing = span(spans.iter().filter(|span| !is_flat(span)).flatten().copied());
        let is_ground = |span: &Span| {
            is_flat(span)
                && standing.is_some_and(|standing| width(*span) > 3.0 * (standing[1] - standing[0]).max_element())
        };
        let [low, high] =
            span(spans.iter().filter(|span| !is_ground(span)).flatten().copied()).unwrap_or([Vec3::NEG_ONE, Vec3::ONE]);
        let radius = Some(low.distance(high) / 2.0).filter(|radius| radius.is_normal()).unwrap_or(1.0);
        Self { low, high, radius, has_ground: spans.iter().any(is_ground) }
    }

    pub fn middle(&self) -> Vec3 {
        self.low.midpoint(self.high)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|at| {
            Vec3::select(glam::BVec3::new(at & 1 > 0, at & 2 > 0, at & 4 > 0), self.high, self.low)
        })
    }
}
