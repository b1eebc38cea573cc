//! Turns a per-pixel error into a quadratic model per motion texel: the first half of a Gauss-Newton step.
//!
//! Pixels are visited by their place between four texels, eight neighbouring quads at a time. Reading vectors
//! and adding to texels are then contiguous whatever the ratio of pixels to texels.

use emberkit_core::{Size, Vec2, widest_simd};
use fearless_simd::prelude::*;
use rayon::prelude::*;

use super::field::{Field, Indexing};
use super::occupancy::Occupancy;
use super::simd::{Floats, LANES, lerp, load, splat, store};

/// Rows of texels in one task. Each task visits one row of quads that its neighbour visits too.
const BAND: usize = 32;

/// The planes of a quadratic model: the curvature `xx`, `xy`, `yy`, then the gradient `x`, `y`.
pub const TERMS: usize = 5;

/// Eight pixels in one row.
pub struct Pixels<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    /// Their indices in the picture.
    pub at: [i32; LANES],
}

/// An error that depends on `N` vectors at each pixel.
pub trait Objective<const N: usize>: Sync {
    /// The size of the pictures that are compared.
    fn size(&self) -> Size;

    fn occupancy(&self) -> &Occupancy;

    /// Half the curvature and gradient of the error in each of `vectors`, which are in pixels, and the error itself.
    fn model<S: Simd>(
        &self,
        simd: S,
        pixels: &Pixels<S>,
        vectors: &[[Floats<S>; 2]; N],
    ) -> ([[Floats<S>; TERMS]; N], Floats<S>);
}

/// The mean error around each texel as a quadratic in each field's vector there, in texels.
pub struct Model {
    stride: usize,
    fields: usize,
    /// Row by row; within a row, field by field and then term by term.
    values: Vec<f32>,
    /// A typical squared error where there is any. Empty space does not lower it.
    pub noise: f32,
    /// The squared error, summed over texels.
    pub error: f32,
}

impl Model {
    /// The weight of this model against a prior: the better the pictures can match, the more they are believed.
    pub fn confidence(&self) -> f32 {
        confidence(self.noise)
    }

    /// The error as a squared distance in texels: how far the fields would have to be off to cause it.
    pub fn misalignment(&self) -> f32 {
        let rows = self.values.chunks(TERMS * self.stride);
        let curvature: f32 =
            rows.flat_map(|row| row[..self.stride].iter().chain(&row[2 * self.stride..][..self.stride])).sum();
        // A blank picture has only rounding noise in both.
        self.error / (curvature + 1e-6)
    }

    /// The terms of one texel.
    pub fn terms(&self, field: usize, x: usize, y: usize) -> [f32; TERMS] {
        std::array::from_fn(|term| self.row(field, y)[term * self.stride + x])
    }

    /// The [`TERMS`] rows of `field` at row `y`, one after the other.
    #[inline(always)]
    pub fn row(&self, field: usize, y: usize) -> &[f32] {
        &self.values[(y * self.fields + field) * TERMS * self.stride..][..TERMS * self.stride]
    }
}

/// See [`Model::confidence`]. The floor is about the rounding noise of 8-bit frames.
pub fn confidence(noise: f32) -> f32 {
    1.0 / (noise + 2e-5)
}

/// The pixels at one place within each quad, along one axis.
struct Phase {
    pixel: Vec<i32>,
    /// How far each is from the quad's first texel to its second.
    fraction: Vec<f32>,
    /// Its share of the quad: zero past the last quad.
    share: Vec<f32>,
}

/// At most `limit` evenly spread pixels in each quad; `turn` picks which, when there are more.
fn phases(pixels: usize, texels: usize, limit: usize, turn: usize) -> Vec<Phase> {
    let ratio = pixels as f32 / texels as f32;
    // Rounding down would skip the same pixels on every turn, and the vectors would be fitted at their expense.
    let all = ((ratio - 0.1).ceil() as usize).max(1);
    let count = all.min(limit);
    let skipped = all.div_ceil(count);
    // Alternate turns take opposite halves of what is skipped.
    let offset = ((turn % 2 * skipped.div_ceil(2) + turn / 2 % skipped.div_ceil(2)) % skipped) as f32 + 0.5;
    let offset = offset / skipped as f32;
    let quads = 0..texels.next_multiple_of(LANES);
    let phase = |phase: usize| {
        let place = |quad: usize| (quad as f32 + 0.5 + (phase as f32 + offset) / count as f32) * ratio;
        let pixel = |quad: usize| (place(quad) as usize).min(pixels - 1);
        let fraction = |quad: usize| ((pixel(quad) as f32 + 0.5) / ratio - 0.5 - quad as f32).clamp(0.0, 1.0);
        Phase {
            pixel: quads.clone().map(|quad| pixel(quad) as i32).collect(),
            fraction: quads.clone().map(fraction).collect(),
            share: quads.clone().map(|quad| if quad + 1 < texels { 1.0 / count as f32 } else { 0.0 }).collect(),
        }
    };
    (0..count).map(phase).collect()
}

/// Which pixels a model is built from. Four to a texel are as good as all, and two are enough for any step but the last few.
#[derive(Clone, Copy)]
pub struct Sampling {
    /// Successive turns look at different pixels.
    pub turn: usize,
    /// The most pixels across and down each quad.
    pub most: [usize; 2],
}

impl Sampling {
    pub const THOROUGH: Self = Self { turn: 0, most: [2, 2] };

    pub fn quick(turn: usize) -> Self {
        Self { turn, most: [2, 1] }
    }
}

/// The model of `objective` around `fields`.
pub fn linearize<const N: usize>(objective: &impl Objective<N>, fields: [&Field; N], sampling: Sampling) -> Model {
    let (indexing, size) = (fields[0].indexing, objective.size());
    let visit = Visit {
        objective,
        fields,
        indexing,
        columns: phases(size.width, indexing.size.width, sampling.most[0], sampling.turn),
        rows: phases(size.height, indexing.size.height, sampling.most[1], sampling.turn),
        ratio: size.as_vec2() / indexing.size.as_vec2(),
    };
    let row_length = N * TERMS * indexing.stride;
    let mut values = vec![0.0; indexing.size.height * row_length];
    let bands = values.par_chunks_mut(BAND * row_length).enumerate();
    let sums: Vec<Vec2> = bands.map(|(band, out)| widest_simd!(simd => visit.band(simd, band * BAND, out))).collect();
    let [squares, roots] = sums.iter().sum::<Vec2>().into();
    Model { stride: indexing.stride, fields: N, values, error: squares, noise: (squares / roots.max(1e-20)).powi(2) }
}

struct Visit<'a, O, const N: usize> {
    objective: &'a O,
    fields: [&'a Field; N],
    indexing: Indexing,
    columns: Vec<Phase>,
    rows: Vec<Phase>,
    /// Pixels per texel.
    ratio: Vec2,
}

/// Something for each corner of eight quads: top left, top right, bottom left, bottom right.
type Corners<T> = [T; 4];

impl<O: Objective<N>, const N: usize> Visit<'_, O, N> {
    /// Fills the rows of texels from `first`. Returns the sums of the quads' errors and of their square roots.
    #[inline(always)]
    fn band<S: Simd>(&self, simd: S, first: usize, out: &mut [f32]) -> Vec2 {
        let Indexing { size, stride } = self.indexing;
        let rows = first..first + out.len() / (N * TERMS * stride);
        let Vec2 { x: across, y: down } = self.ratio;
        let to_texels = [across * across, across * down, down * down, across, down];
        let (mut squares, mut roots) = (splat(simd, 0.0), splat(simd, 0.0));
        for y in first.saturating_sub(1)..rows.end.min(size.height - 1) {
            for x in (0..size.width - 1).step_by(LANES) {
                let Some((sums, error)) = self.quads(simd, x, y) else { continue };
                if y >= first {
                    squares += error;
                    roots += error.sqrt();
                }
                for (corner, sums) in sums.iter().enumerate() {
                    let row = y + corner / 2;
                    if !rows.contains(&row) {
                        continue;
                    }
                    for (field, sums) in sums.iter().enumerate() {
                        for term in 0..TERMS {
                            let at = (((row - first) * N + field) * TERMS + term) * stride + x + corner % 2;
                            store(sums[term].mul_add(to_texels[term], load(simd, out, at)), out, at);
                        }
                    }
                }
            }
        }
        Vec2::new(squares.reduce_sum(), roots.reduce_sum())
    }

    /// What eight quads add to their corners, and their mean errors; nothing if they see only empty space.
    #[inline(always)]
    #[expect(clippy::type_complexity, reason = "the shape is the documentation")]
    fn quads<S: Simd>(&self, simd: S, x: usize, y: usize) -> Option<(Corners<[[Floats<S>; TERMS]; N]>, Floats<S>)> {
        let zero = splat(simd, 0.0);
        let mut corners = [[[zero; 4]; 2]; N];
        let mut longest = zero;
        for (field, corners) in self.fields.iter().zip(&mut corners) {
            for (axis, corners) in corners.iter_mut().enumerate() {
                for (corner, vectors) in corners.iter_mut().enumerate() {
                    let at = self.indexing.at(x + corner % 2, y + corner / 2);
                    *vectors = load(simd, &field.planes[axis], at) * self.ratio[axis];
                    longest = longest.max(vectors.abs());
                }
            }
        }
        let (size, grid) = (self.objective.size(), self.indexing.size);
        let reach = (longest.reduce_max() + self.ratio.y / 2.0) / size.shorter() as f32;
        if self.objective.occupancy().is_clear(
            grid.uv(x, y) + Vec2::Y * 0.5 / grid.as_vec2(),
            grid.uv(x + LANES, y).x,
            reach,
        ) {
            return None;
        }

        let (mut sums, mut error) = ([[[zero; TERMS]; N]; 4], zero);
        for row in &self.rows {
            let down = splat(simd, row.fraction[y]);
            for column in &self.columns {
                let across = load(simd, &column.fraction, x);
                let columns = fearless_simd::i32x8::from_slice(simd, &column.pixel[x..x + LANES]);
                let pixels = Pixels {
                    x: columns.to_float(),
                    y: splat(simd, row.pixel[y] as f32),
                    at: (columns + row.pixel[y] * size.width as i32).to_array(),
                };
                let mut vectors = [[zero; 2]; N];
                for (vector, corners) in vectors.iter_mut().zip(&corners) {
                    for axis in 0..2 {
                        let [a, b, c, d] = corners[axis];
                        vector[axis] = lerp(lerp(a, b, across), lerp(c, d, across), down);
                    }
                }
                let (terms, pixel_error) = self.objective.model(simd, &pixels, &vectors);
                let share = load(simd, &column.share, x) * row.share[y];
                error = pixel_error.mul_add(share, error);
                let (top, bottom) = (share - share * down, share * down);
                let weights = [top - top * across, top * across, bottom - bottom * across, bottom * across];
                for (sums, weight) in sums.iter_mut().zip(weights) {
                    for (sums, terms) in sums.iter_mut().zip(&terms) {
                        for term in 0..TERMS {
                            sums[term] = terms[term].mul_add(weight, sums[term]);
                        }
                    }
                }
            }
        }
        Some((sums, error))
    }
}

/// Adds one residual to a model. `slope` is its derivative in the vector; `stiffness` and `pull` are the
/// loss's weight on it, and half the loss's derivative in it.
#[inline(always)]
pub fn add_residual<S: Simd>(
    terms: &mut [Floats<S>; TERMS],
    slope: [Floats<S>; 2],
    stiffness: Floats<S>,
    pull: Floats<S>,
) {
    let [x, y] = slope;
    terms[0] = (stiffness * x).mul_add(x, terms[0]);
    terms[1] = (stiffness * x).mul_add(y, terms[1]);
    terms[2] = (stiffness * y).mul_add(y, terms[2]);
    terms[3] = pull.mul_add(x, terms[3]);
    terms[4] = pull.mul_add(y, terms[4]);
}
