//! A grid of motion vectors, laid out for SIMD.

use emberkit_core::{Size, Vec2};

use super::simd::LANES;

/// Where texels lie in a plane of floats. Spare floats surround them, so that reading eight at a time, or
/// reading a neighbour, needs no special case at an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Indexing {
    pub size: Size,
    pub stride: usize,
}

impl Indexing {
    pub fn new(size: Size) -> Self {
        Self { size, stride: (size.width + LANES - 1).next_multiple_of(LANES) }
    }

    #[inline(always)]
    pub fn at(self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride + x
    }

    pub fn plane(self) -> Vec<f32> {
        vec![0.0; (self.size.height + 2) * self.stride]
    }
}

/// Vectors in texels of this grid, y down. Texel centres are spaced as a GPU spaces them over the cell.
#[derive(Clone, Debug)]
pub struct Field {
    pub indexing: Indexing,
    /// The x and y components.
    pub planes: [Vec<f32>; 2],
}

impl Field {
    pub fn still(size: Size) -> Self {
        let indexing = Indexing::new(size);
        Self { indexing, planes: [indexing.plane(), indexing.plane()] }
    }

    /// The field whose vector at each texel's `uv` is `travel(uv)`, in cell UV.
    pub fn from_fn(size: Size, travel: impl Fn(Vec2) -> Vec2) -> Self {
        let mut field = Self::still(size);
        for y in 0..size.height {
            for x in 0..size.width {
                field.set(x, y, travel(size.uv(x, y)));
            }
        }
        field
    }

    pub fn size(&self) -> Size {
        self.indexing.size
    }

    /// The vector of one texel, in cell UV.
    pub fn texel(&self, x: usize, y: usize) -> Vec2 {
        let at = self.indexing.at(x, y);
        Vec2::new(self.planes[0][at], self.planes[1][at]) / self.size().as_vec2()
    }

    /// The largest component of any vector, in cell UV.
    pub fn longest(&self) -> f32 {
        // The bits of positive floats order as the floats do, and integers vectorise.
        let longest =
            |plane: &Vec<f32>| f32::from_bits(plane.iter().map(|value| value.abs().to_bits()).max().unwrap_or(0));
        (Vec2::from(self.planes.each_ref().map(longest)) / self.size().as_vec2()).max_element()
    }

    /// Sets the vector of one texel, in cell UV.
    #[inline(always)]
    pub fn set(&mut self, x: usize, y: usize, travel: Vec2) {
        let at = self.indexing.at(x, y);
        [self.planes[0][at], self.planes[1][at]] = (travel * self.size().as_vec2()).into();
    }

    /// The bilinear vector at `uv`, in cell UV. Edges repeat.
    #[inline(always)]
    pub fn travel(&self, uv: Vec2) -> Vec2 {
        let extent = self.size().as_vec2();
        let place = (uv * extent - 0.5).clamp(Vec2::ZERO, extent - 1.0);
        let (x, y) = (place.x as i32, place.y as i32);
        let (at, stride) = (self.indexing.at(x as usize, y as usize), self.indexing.stride);
        let read = |at: usize| Vec2::new(self.planes[0][at], self.planes[1][at]);
        let row = |at: usize| read(at).lerp(read(at + 1), place.x - x as f32);
        row(at).lerp(row(at + stride), place.y - y as f32) / extent
    }

    /// The same motion on a grid of `size`.
    pub fn resized(&self, size: Size) -> Self {
        let from = self.size();
        if size == from {
            return self.clone();
        }
        // Bilinear reads skip texels when shrinking by more than half.
        if size.width < from.halved().width && size.height < from.halved().height {
            return self.resized(from.halved()).resized(size);
        }
        let taps = |count: usize, source: usize| -> Vec<(usize, f32)> {
            let place = |i| ((i as f32 + 0.5) * source as f32 / count as f32 - 0.5).clamp(0.0, (source - 1) as f32);
            (0..count).map(|i| (place(i) as usize, place(i).fract())).collect()
        };
        let (columns, rows) = (taps(size.width, from.width), taps(size.height, from.height));
        let mut resized = Self::still(size);
        let mut wide = vec![0.0; (from.height + 1) * size.width];
        for axis in 0..2 {
            let scale = size.as_vec2()[axis] / from.as_vec2()[axis];
            for (y, out) in wide.chunks_mut(size.width).take(from.height).enumerate() {
                let row = &self.planes[axis][self.indexing.at(0, y)..];
                for (out, &(x, t)) in out.iter_mut().zip(&columns) {
                    *out = (row[x] + (row[x + 1] - row[x]) * t) * scale;
                }
            }
            for (y, &(top, t)) in rows.iter().enumerate() {
                let out = &mut resized.planes[axis][resized.indexing.at(0, y)..][..size.width];
                let (above, below) = wide[top * size.width..].split_at(size.width);
                for ((out, above), below) in out.iter_mut().zip(above).zip(below) {
                    *out = above + (below - above) * t;
                }
            }
        }
        resized
    }

    /// Replaces each component with `mix(own, other's)`.
    pub fn combine(&mut self, other: &Self, mix: impl Fn(f32, f32) -> f32) {
        for (own, other) in self.planes.iter_mut().zip(&other.planes) {
            own.iter_mut().zip(other).for_each(|(own, &other)| *own = mix(*own, other));
        }
    }
}
