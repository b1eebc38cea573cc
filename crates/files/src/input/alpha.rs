//! Tells how an integer image stores alpha. Its format may promise straight alpha, but renderers write
//! premultiplied colour into PNG and TGA all the same.

use emberkit_core::color::{decode_srgb, encode_srgb};
use emberkit_core::{Alpha, Image, Samples, Vec4};

/// One step of 8 bits.
const STEP: f32 = 1.0 / 255.0;

/// What the stored colour has been multiplied by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Convention {
    /// Nothing.
    Straight,
    /// Alpha, in linear light, as a GPU and EXR do it.
    Premultiplied,
    /// Alpha, after the sRGB curve, as 8-bit compositors do it.
    PremultipliedAfterCurve,
}

/// A guess about alpha that the user should hear of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AlphaGuess {
    /// The frames were read as premultiplied, though their format does not say so.
    Premultiplied,
    /// Colour where alpha is zero was taken for padding, though it could be a flame.
    Padding,
}

impl Convention {
    /// `image`, labelled or converted to follow this convention.
    pub fn apply(self, image: Image) -> Image {
        match self {
            Self::Straight => Image { alpha: Alpha::Straight, ..image },
            _ if is_blank(&image) => Image { alpha: Alpha::Straight, ..image },
            Self::Premultiplied => Image { alpha: Alpha::Premultiplied, ..image },
            Self::PremultipliedAfterCurve => {
                // Colour beyond alpha is a flame, which such a compositor adds to the picture.
                let light = |value: f32, alpha: f32| match value < alpha {
                    true => alpha * decode_srgb(value / alpha),
                    false => (alpha + decode_srgb(value) - decode_srgb(alpha)).min(1.0),
                };
                let word = |value: f32| (value * 65535.0 + 0.5) as u16;
                let convert =
                    |pixel: Vec4| pixel.map(|value| light(value, pixel.w)).with_w(pixel.w).to_array().map(word);
                Image::data(Samples::Words(Image::data(image.samples).to_picture().map(convert)))
            }
        }
    }

    /// The straight sRGB value that a stored value stands for.
    fn straight(self, value: f32, alpha: f32) -> f32 {
        match self {
            Self::Straight => value,
            Self::Premultiplied => encode_srgb(decode_srgb(value) / alpha),
            Self::PremultipliedAfterCurve => value / alpha,
        }
    }
}

/// Whether an integer frame is one colour and wholly transparent. Editors fill an empty frame with white, which is no light.
pub fn is_blank(frame: &Image) -> bool {
    fn is_flat<T: Copy + Default + PartialEq>(pixels: &[[T; 4]]) -> bool {
        pixels[0][3] == T::default() && pixels.iter().all(|pixel| *pixel == pixels[0])
    }
    match &frame.samples {
        Samples::Bytes(raster) => is_flat(raster.pixels()),
        Samples::Words(raster) => is_flat(raster.pixels()),
        _ => false,
    }
}

/// A running mean.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: usize,
}

impl Mean {
    fn add(&mut self, value: impl Into<f32>) {
        self.sum += f64::from(value.into());
        self.count += 1;
    }

    fn get(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }
}

const CONVENTIONS: [Convention; 3] =
    [Convention::Straight, Convention::Premultiplied, Convention::PremultipliedAfterCurve];

/// What some frames show of their convention. "Hidden" colour is colour where alpha is zero.
#[derive(Default)]
pub struct Clues {
    /// How many pixels have alpha, by alpha and by brightest channel, both in bytes.
    visible: Vec<[u32; 256]>,
    /// The brightness of hidden colour, and the steps in it from pixel to pixel: plain, and squared.
    hidden: Mean,
    steps: [Mean; 2],
    /// How many hidden pixels are brighter than rounding can explain.
    bright_hidden: usize,
    /// From pixel to pixel: the step in alpha times the step in brightness, and times itself.
    edges: [Mean; 2],
    /// The share of transparent pixels with hidden colour: beside visible ones, and along the frame's border.
    beside_visible: Mean,
    along_border: Mean,
}

impl Clues {
    pub fn add(&mut self, frame: Image) {
        self.visible.resize(256, [0; 256]);
        if is_blank(&frame) {
            return;
        }
        let (size, frame) = (frame.size(), Image::data(frame.samples));
        let mut stored = vec![Vec4::ZERO; size.width];
        // Rows are enough, and on large frames some of them.
        for y in (0..size.height).step_by(size.height.div_ceil(256)) {
            frame.read_row(y, &mut stored);
            // Alpha in whole bytes, so that 16 bits show the same clues as 8.
            let row: Vec<(f32, f32)> = stored
                .iter()
                .map(|pixel| (pixel.with_w(0.0).max_element(), (pixel.w * 255.0).round() * STEP))
                .collect();
            for (x, &(brightness, alpha)) in row.iter().enumerate() {
                let before = row[x.saturating_sub(1)];
                self.edges[0].add((alpha - before.1) * (brightness - before.0));
                self.edges[1].add((alpha - before.1).powi(2));
                if alpha > 0.0 {
                    self.visible[(alpha * 255.0).round() as usize & 255]
                        [(brightness * 255.0).round() as usize & 255] += 1;
                    continue;
                }
                let beside = [row[x.saturating_sub(1)], row[(x + 1).min(size.width - 1)]];
                if brightness > 0.0 {
                    self.hidden.add(brightness);
                    self.bright_hidden += usize::from(brightness > 10.0 * STEP);
                }
                if let (left, 0.0) = beside[0] {
                    self.steps[0].add((brightness - left).abs());
                    self.steps[1].add((brightness - left).powi(2));
                }
                if beside.iter().any(|pixel| pixel.1 > 0.0) {
                    self.beside_visible.add(brightness > 0.0);
                }
                if x == 0 || x + 1 == size.width {
                    self.along_border.add(brightness > 4.0 * STEP);
                }
            }
        }
    }

    /// The likeliest convention that agrees with what the user `stated`.
    pub fn convention(&self, stated: Option<Alpha>) -> Convention {
        let candidates = match stated {
            Some(Alpha::Straight) => return Convention::Straight,
            _ if self.glows() => return Convention::Premultiplied,
            Some(Alpha::Premultiplied) => &CONVENTIONS[1..],
            // Premultiplying leaves next to no colour where alpha is zero, and needs a soft edge to show.
            None if self.count(1..=25) < 200.max(50 * self.bright_hidden) => return Convention::Straight,
            None => &CONVENTIONS,
        };
        // Under the right convention, faint pixels have about the colour of denser ones. In mist, all are faint.
        let middle = (1..25)
            .find(|&alpha| 2 * self.count(1..=alpha) >= self.count(1..=255))
            .filter(|_| 4 * self.count(26..=255) < self.count(1..=25));
        let brightness = |convention: Convention| {
            let split = middle.unwrap_or(25);
            // Mist has so few steps that rounding would decide, if the lowest counted.
            let lowest = middle.map_or(1, |middle| (middle / 3).max(1));
            [lowest..=split, split + 1..=255]
                .map(|alphas| self.mean(alphas, |v, alpha| convention.straight(v, alpha)).get())
        };
        let fits = |&convention: &Convention| {
            self.overflow(convention, 1..=25).max(self.overflow(convention, 26..=254)) < 0.03
        };
        let possible = candidates.iter().copied().filter(fits);
        // A curve that darkens the whole effect would shrink the drift with it, so the two are compared by its share.
        let share = |convention: Convention| {
            let [faint, dense] = brightness(convention);
            // Near black the sRGB curve is straight, and both fit. Whatever premultiplies so few bits is a compositor.
            (faint - dense).abs() / (faint + dense + 0.05)
                + if convention == Convention::Premultiplied { 0.02 } else { 0.0 }
        };
        let multiplied = possible
            .filter(|&convention| convention != Convention::Straight)
            .min_by(|a, b| share(*a).total_cmp(&share(*b)));
        let drift = |convention: Convention| {
            brightness(convention).into_iter().reduce(|faint, dense| (faint - dense).abs()).unwrap_or(0.0)
        };
        match (candidates[0], multiplied) {
            (Convention::Straight, Some(other)) if drift(Convention::Straight) <= drift(other) + 0.02 => {
                Convention::Straight
            }
            (first, best) => best.unwrap_or(first),
        }
    }

    /// Whether hidden colour is a flame, and not padding or what a straight export left behind. Those fill the
    /// frame or hug the whole silhouette and then stop short; a flame stands apart from it, or fades out far beyond it.
    fn glows(&self) -> bool {
        // In straight alpha, colour takes no notice of the silhouette.
        let follows_alpha = (self.edges[0].sum / self.edges[1].sum).abs() > 0.15;
        let stands_apart = match self.count(1..=12) {
            0 => self.beside_visible.get() < 0.3,
            _ => self.beside_visible.get() < 0.8 && self.overflow(Convention::Premultiplied, 1..=12) < 0.6,
        };
        match self.count(1..=255) {
            0 => self.hidden.count > 0 && self.along_border.get() < 0.5,
            _ => self.hidden_matters() && (stands_apart || (self.has_halo() && follows_alpha)),
        }
    }

    fn hidden_matters(&self) -> bool {
        self.bright_hidden * 500 > self.count(1..=255) && self.along_border.get() < 0.5
    }

    /// Whether hidden colour fades out far beyond the silhouette.
    pub fn has_halo(&self) -> bool {
        let typical_step = self.steps[1].sum / self.steps[0].sum;
        self.hidden_matters() && 2 * self.hidden.count > self.count(1..=255) && typical_step < 0.25 * self.hidden.get()
    }

    fn count(&self, alphas: std::ops::RangeInclusive<usize>) -> usize {
        self.mean(alphas, |_, _| 0.0).count
    }

    /// The share of pixels with one of `alphas` that are too bright for `convention`.
    fn overflow(&self, convention: Convention, alphas: std::ops::RangeInclusive<usize>) -> f64 {
        self.mean(alphas, |value, alpha| f32::from(convention.straight(value - 2.0 * STEP, alpha + STEP) > 1.0)).get()
    }

    fn mean(&self, alphas: std::ops::RangeInclusive<usize>, measure: impl Fn(f32, f32) -> f32) -> Mean {
        let mut mean = Mean::default();
        for alpha in alphas {
            for (value, &count) in self.visible[alpha].iter().enumerate().filter(|(_, count)| **count > 0) {
                mean.sum += f64::from(measure(value as f32 * STEP, alpha as f32 * STEP)) * f64::from(count);
                mean.count += count as usize;
            }
        }
        mean
    }
}
