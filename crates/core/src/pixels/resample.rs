//! Changing a picture's size with a separable filter. Edges repeat.

use glam::Vec4;

use crate::{Image, Picture, Region, Size, widest_simd};

/// How source pixels are weighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// Keeps detail: the covered area when shrinking to half or less, where a cubic would ring, and
    /// Catmull-Rom otherwise, where the area would blur.
    Sharp,
    /// A tent: bilinear when enlarging, and free of aliasing and overshoot when shrinking.
    Smooth,
}

/// Keys' cubic kernel (1981) at `distance` pixels. A `slope` of -0.5 is Catmull-Rom; steeper is sharper.
#[inline(always)]
pub fn keys_cubic(distance: f32, slope: f32) -> f32 {
    let d = distance.abs();
    let near = ((slope + 2.0) * d - (slope + 3.0)) * d * d + 1.0;
    let far = (((d - 5.0) * d + 8.0) * d - 4.0) * slope;
    if d < 1.0 {
        near
    } else if d < 2.0 {
        far
    } else {
        0.0
    }
}

/// For each output pixel along one axis, the first source pixel and `taps` weights.
struct Axis {
    taps: usize,
    first: Vec<usize>,
    weights: Vec<f32>,
}

impl Axis {
    fn new(source: usize, origin: f32, extent: f32, count: usize, filter: Filter) -> Self {
        let step = f64::from(extent) / count as f64;
        let stretch = step.max(1.0);
        let area = filter == Filter::Sharp && step >= 2.0;
        let radius = match filter {
            Filter::Sharp if area => step / 2.0 + 0.5,
            Filter::Sharp => 2.0 * stretch,
            Filter::Smooth => stretch,
        };
        let weight = |distance: f64| match (filter, (distance / stretch) as f32) {
            (Filter::Sharp, _) if area => (radius - distance).min(1.0) as f32,
            (Filter::Sharp, d) => keys_cubic(d, -0.5),
            (Filter::Smooth, d) => 1.0 - d,
        };
        let center = |i: usize| f64::from(origin) + (i as f64 + 0.5) * step - 0.5;
        let reach = |i: usize| (center(i) - radius).floor() as isize + 1..(center(i) + radius).ceil() as isize;
        let taps = (0..count).map(|i| reach(i).len()).max().unwrap_or(1).clamp(1, source);
        let mut axis = Self { taps, first: Vec::with_capacity(count), weights: vec![0.0; count * taps] };
        for (i, weights) in axis.weights.chunks_mut(taps).enumerate() {
            let first = reach(i).start.clamp(0, (source - taps) as isize) as usize;
            for at in reach(i) {
                weights[at.clamp(0, source as isize - 1) as usize - first] += weight((at as f64 - center(i)).abs());
            }
            let total: f32 = weights.iter().sum();
            weights.iter_mut().for_each(|weight| *weight /= total);
            axis.first.push(first);
        }
        axis
    }

    #[inline(always)]
    fn spans(&self) -> impl Iterator<Item = (usize, &[f32])> {
        self.first.iter().copied().zip(self.weights.chunks_exact(self.taps))
    }
}

/// Rows that can be read in rising order.
trait Rows {
    fn get(&mut self, y: usize) -> &[Vec4];
}

impl Rows for &Picture {
    fn get(&mut self, y: usize) -> &[Vec4] {
        self.row(y)
    }
}

/// Decodes rows on demand and keeps the last few, so that a large frame is never in memory as floats.
struct Decoded<'a> {
    image: &'a Image,
    recent: Vec<(Option<usize>, Vec<Vec4>)>,
}

impl Rows for Decoded<'_> {
    fn get(&mut self, y: usize) -> &[Vec4] {
        let slot = y % self.recent.len();
        let (held, row) = &mut self.recent[slot];
        if held.replace(y) != Some(y) {
            self.image.read_row(y, row);
        }
        row
    }
}

/// The `region` of `picture`, at `size`.
pub fn picture(picture: &Picture, region: Region, size: Size, filter: Filter) -> Picture {
    widest_simd!(_ => convolve(picture, picture.size(), region, size, filter))
}

/// The `region` of `image`, at `size`, as sharp as that allows.
pub fn image(image: &Image, region: Region, size: Size) -> Picture {
    if region == image.size().into() && size == image.size() {
        return image.to_picture();
    }
    let rows = Decoded { image, recent: vec![(None, vec![Vec4::ZERO; image.size().width]); 8] };
    widest_simd!(_ => convolve(rows, image.size(), region, size, Filter::Sharp))
}

#[inline(always)]
fn convolve(mut rows: impl Rows, source: Size, region: Region, size: Size, filter: Filter) -> Picture {
    let across = Axis::new(source.width, region.origin.x, region.extent.x, size.width, filter);
    let down = Axis::new(source.height, region.origin.y, region.extent.y, size.height, filter);
    let mut pixels = Vec::with_capacity(size.area());
    let mut line = vec![Vec4::ZERO; source.width];
    for (first, weights) in down.spans() {
        let sums: &mut [f32] = bytemuck::cast_slice_mut(&mut line);
        for (tap, &weight) in weights.iter().enumerate() {
            let pairs = sums.iter_mut().zip(bytemuck::cast_slice::<_, f32>(rows.get(first + tap)));
            if tap == 0 {
                pairs.for_each(|(sum, value)| *sum = weight * value);
            } else {
                pairs.for_each(|(sum, value)| *sum += weight * value);
            }
        }
        // Pyramids spend their time in the first two cases, which unroll.
        match across.taps {
            2 => filter_line(&line, &across, 2, &mut pixels),
            4 => filter_line(&line, &across, 4, &mut pixels),
            taps => filter_line(&line, &across, taps, &mut pixels),
        }
    }
    Picture::new(size, pixels)
}

#[inline(always)]
fn filter_line(line: &[Vec4], axis: &Axis, taps: usize, out: &mut Vec<Vec4>) {
    let start = out.len();
    out.resize(start + axis.first.len(), Vec4::ZERO);
    for ((out, &first), weights) in out[start..].iter_mut().zip(&axis.first).zip(axis.weights.chunks_exact(taps)) {
        let pixels = &line[first..first + taps];
        let mut sum = pixels[0] * weights[0];
        for tap in 1..taps {
            sum += pixels[tap] * weights[tap];
        }
        *out = sum;
    }
}
