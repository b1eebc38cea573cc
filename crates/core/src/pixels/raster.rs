//! Rectangles of pixels.

use std::fmt;
use std::ops::{Index, IndexMut};

use glam::{Vec2, Vec4};
use rayon::prelude::*;

/// The longest side of any frame or sheet, in pixels: the largest texture that Direct3D 11 and 12 accept.
pub const MAX_SIDE: usize = 16_384;

/// A width and a height, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(from = "[usize; 2]", into = "[usize; 2]")]
pub struct Size {
    /// Pixels across.
    pub width: usize,
    /// Pixels down.
    pub height: usize,
}

impl Size {
    /// A size of `width` by `height`.
    pub const fn new(width: usize, height: usize) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width * self.height
    }

    /// The length of the shorter side.
    pub fn shorter(self) -> usize {
        self.width.min(self.height)
    }

    /// The length of the longer side.
    pub fn longer(self) -> usize {
        self.width.max(self.height)
    }

    /// Half this size, rounded up.
    pub const fn halved(self) -> Self {
        Self::new(self.width.div_ceil(2), self.height.div_ceil(2))
    }

    /// This size times `factor`, rounded, and at least one pixel.
    pub fn scaled(self, factor: f64) -> Self {
        let scale = |side: usize| ((side as f64 * factor).round() as usize).max(1);
        Self::new(scale(self.width), scale(self.height))
    }

    /// This size, shrunk if need be so that no side is longer than `side`.
    pub fn within(self, side: usize) -> Self {
        self.scaled((side as f64 / self.longer() as f64).min(1.0))
    }

    /// Width and height as a vector.
    #[inline(always)]
    pub fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as i32 as f32, self.height as i32 as f32)
    }

    /// The centre of pixel (`x`, `y`), where the whole rectangle spans 0 to 1.
    #[inline(always)]
    pub fn uv(self, x: usize, y: usize) -> Vec2 {
        (Self::new(x, y).as_vec2() + 0.5) / self.as_vec2()
    }
}

impl From<[usize; 2]> for Size {
    fn from([width, height]: [usize; 2]) -> Self {
        Self::new(width, height)
    }
}

impl From<Size> for [usize; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A rectangle whose edges need not fall between pixels.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(from = "[f32; 4]", into = "[f32; 4]")]
pub struct Region {
    /// The top left corner; (0, 0) is the outer corner of the first pixel.
    pub origin: Vec2,
    /// Width and height.
    pub extent: Vec2,
}

impl Region {
    /// From 0 to 1 on both axes.
    pub const UNIT: Self = Self { origin: Vec2::ZERO, extent: Vec2::ONE };

    /// The rectangle from one corner to the opposite one.
    pub fn between(origin: Vec2, end: Vec2) -> Self {
        Self { origin, extent: end - origin }
    }

    /// The bottom right corner.
    pub fn end(self) -> Vec2 {
        self.origin + self.extent
    }

    /// The point at `uv`, which runs from 0 to 1 across the rectangle.
    #[inline(always)]
    pub fn point(self, uv: Vec2) -> Vec2 {
        self.origin + uv * self.extent
    }

    /// The inverse of [`Self::point`].
    #[inline(always)]
    pub fn uv(self, point: Vec2) -> Vec2 {
        (point - self.origin) / self.extent
    }

    /// This rectangle in the UV of `outer`.
    pub fn within(self, outer: Self) -> Self {
        Self { origin: outer.uv(self.origin), extent: self.extent / outer.extent }
    }

    /// The smallest rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::between(self.origin.min(other.origin), self.end().max(other.end()))
    }

    /// The rectangle a fraction `t` of the way to `other`.
    pub fn lerp(self, other: Self, t: f32) -> Self {
        let mix = |from: Vec2, to: Vec2| from + (to - from) * t;
        Self { origin: mix(self.origin, other.origin), extent: mix(self.extent, other.extent) }
    }
}

impl From<[f32; 4]> for Region {
    fn from([left, top, width, height]: [f32; 4]) -> Self {
        Self { origin: Vec2::new(left, top), extent: Vec2::new(width, height) }
    }
}

impl From<Region> for [f32; 4] {
    fn from(region: Region) -> Self {
        Vec4::from((region.origin, region.extent)).into()
    }
}

impl From<Size> for Region {
    fn from(size: Size) -> Self {
        Self { origin: Vec2::ZERO, extent: size.as_vec2() }
    }
}

/// Pixels in rows, from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster<T> {
    size: Size,
    pixels: Vec<T>,
}

/// The form in which colour is filtered: linear light, premultiplied by alpha.
pub type Picture = Raster<Vec4>;

impl<T: Copy + Send + Sync> Raster<T> {
    /// Wraps `pixels`.
    ///
    /// # Panics
    /// If their number is not the area of `size`.
    pub fn new(size: Size, pixels: Vec<T>) -> Self {
        assert_eq!(pixels.len(), size.area(), "a raster of {size} needs one value per pixel");
        Self { size, pixels }
    }

    /// A raster with `value` everywhere.
    pub fn filled(size: Size, value: T) -> Self {
        Self { size, pixels: vec![value; size.area()] }
    }

    /// A raster of `pixel(x, y)`, computed on all cores.
    pub fn from_fn(size: Size, pixel: impl Fn(usize, usize) -> T + Sync) -> Self
    where
        T: Default,
    {
        let mut raster = Self::filled(size, T::default());
        raster.par_rows_mut().for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                *out = pixel(x, y);
            }
        });
        raster
    }

    /// A raster of the same size with `convert` applied to each pixel.
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Raster<U> {
        Raster { size: self.size, pixels: self.pixels.iter().map(|&pixel| convert(pixel)).collect() }
    }

    /// Width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// All pixels, row after row.
    pub fn pixels(&self) -> &[T] {
        &self.pixels
    }

    /// The same, without a copy.
    pub fn into_pixels(self) -> Vec<T> {
        self.pixels
    }

    /// All pixels, row after row.
    pub fn pixels_mut(&mut self) -> &mut [T] {
        &mut self.pixels
    }

    /// Row `y`.
    pub fn row(&self, y: usize) -> &[T] {
        &self.pixels[y * self.size.width..][..self.size.width]
    }

    /// Row `y`.
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.pixels[y * self.size.width..][..self.size.width]
    }

    /// Each row with its number, for all cores to work on.
    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
        const PIXELS_PER_TASK: usize = 8192;
        let width = self.size.width.max(1);
        self.pixels.par_chunks_mut(width).enumerate().with_min_len(PIXELS_PER_TASK.div_ceil(width))
    }

    /// A copy of the rectangle of `size` whose top left pixel is (`left`, `top`).
    pub fn crop(&self, left: usize, top: usize, size: Size) -> Self {
        let rows: Vec<_> = (top..top + size.height).map(|y| &self.row(y)[left..left + size.width]).collect();
        Self::new(size, rows.concat())
    }

    /// Overwrites the rectangle whose top left pixel is (`left`, `top`) with `patch`.
    pub fn paste(&mut self, left: usize, top: usize, patch: &Self) {
        for y in 0..patch.size.height {
            self.row_mut(top + y)[left..left + patch.size.width].copy_from_slice(patch.row(y));
        }
    }
}

impl Picture {
    /// The bilinear value at a `place` in pixels, where (0.5, 0.5) is the first one's centre. Edges repeat.
    #[inline(always)]
    pub fn bilinear(&self, place: Vec2) -> Vec4 {
        let (width, height) = (self.size.width as i32, self.size.height as i32);
        let place = (place - 0.5).max(Vec2::ZERO).min(Vec2::new((width - 1) as f32, (height - 1) as f32));
        let (x, y) = (place.x as i32, place.y as i32);
        let (at, right, down) =
            ((y * width + x) as usize, usize::from(x + 1 < width), if y + 1 < height { self.size.width } else { 0 });
        let row = |at: usize| self.pixels[at].lerp(self.pixels[at + right], place.x - x as f32);
        row(at).lerp(row(at + down), place.y - y as f32)
    }
}

impl<T> Index<(usize, usize)> for Raster<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.pixels[y * self.size.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Raster<T> {
    #[inline(always)]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.pixels[y * self.size.width + x]
    }
}
