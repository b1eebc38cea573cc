//! BC7 blocks, in the three modes that have one subset: 4, 5 and 6. Soft sprites need no other, so the slow search of
//! partitions is left to a library, and to opaque blocks with more colours than lie on a line.

use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use emberkit_core::Vec4;

/// A block whose squared error is below this, which is about a level in each texel, is not worth another try.
const NEGLIGIBLE: f32 = 16.0;
/// Above this, partitions are tried.
const PARTITIONS_FROM: f32 = 64.0;
/// Hidden colour still shows a little, where a filter or a blend of keys mixes it with what is visible.
const HIDDEN_WEIGHT: f32 = 0.1;

/// Values from 0 to 255, and how much each one's squared error counts.
struct Block {
    texels: [Vec4; 16],
    weights: [Vec4; 16],
}

/// Two ends, as a GPU expands them to 8 bits, and each texel's step between them.
#[derive(Clone, Copy)]
struct Line {
    ends: [Vec4; 2],
    indices: [u8; 16],
    index_bits: u32,
    error: f32,
}

/// With `is_straight`, a texel's colour counts by its alpha.
pub fn encode(bytes: &[[u8; 4]; 16], is_straight: bool) -> [u8; 16] {
    let texels = bytes.map(|texel| Vec4::from(texel.map(f32::from)));
    let shown = |texel: Vec4| if is_straight { HIDDEN_WEIGHT + (1.0 - HIDDEN_WEIGHT) * texel.w / 255.0 } else { 1.0 };
    let whole = Block { texels, weights: texels.map(|texel| Vec4::splat(shown(texel).powi(2)).with_w(1.0)) };
    let joint = whole.fit(whole.extremes(), 4, with_shared_bit);
    if joint.error < NEGLIGIBLE {
        return mode_6(joint);
    }
    let [color, alpha] = [Vec4::ONE - Vec4::W, Vec4::W].map(|mask| whole.only(mask));
    let [color_ends, alpha_ends] = [color.extremes(), alpha.extremes()];
    let apart = [([7, 8], [2, 2]), ([5, 6], [2, 3]), ([5, 6], [3, 2])].map(|(bits, index_bits)| {
        let color = color.fit(color_ends, index_bits[0], |end| rounded(end, bits[0]));
        (color, alpha.fit(alpha_ends, index_bits[1], |end| rounded(end, bits[1])))
    });
    let error = |(color, alpha): &(Line, Line)| color.error + alpha.error;
    let best = apart.into_iter().min_by(|a, b| error(a).total_cmp(&error(b))).expect("there are three");
    if error(&best).min(joint.error) > PARTITIONS_FROM && bytes.iter().all(|texel| texel[3] == 255) {
        return partitioned(bytes);
    }
    if error(&best) < joint.error { mode_4_or_5(best.0, best.1) } else { mode_6(joint) }
}

impl Block {
    fn only(&self, mask: Vec4) -> Self {
        Self { texels: self.texels.map(|texel| texel * mask), weights: self.weights }
    }

    fn sum(&self, term: impl Fn(usize, Vec4) -> Vec4) -> Vec4 {
        (0..16).map(|at| self.weights[at] * term(at, self.texels[at])).sum()
    }

    /// The ends of its principal axis.
    fn extremes(&self) -> [Vec4; 2] {
        let mean = self.sum(|_, texel| texel) / self.sum(|_, _| Vec4::ONE);
        let offsets = self.texels.map(|texel| texel - mean);
        let longest = offsets.into_iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let step = |axis: Vec4, _| self.sum(|at, _| offsets[at] * offsets[at].dot(axis)).normalize_or_zero();
        let axis = (0..2).fold(longest.unwrap_or_default(), step);
        let places = offsets.map(|offset| offset.dot(axis));
        [f32::min, f32::max].map(|extreme| mean + axis * places.into_iter().fold(0.0, extreme))
    }

    /// Chooses indices for the ends and ends for the indices, in turn. `snap` gives the nearest end that can be stored.
    fn fit(&self, ends: [Vec4; 2], index_bits: u32, snap: impl Fn(Vec4) -> Vec4) -> Line {
        let line =
            |ends: [Vec4; 2]| self.line(ends.map(|end| snap(end.clamp(Vec4::ZERO, Vec4::splat(255.0)))), index_bits);
        let first = line(ends);
        let second = line(self.least_squares(&first));
        if second.error < first.error { second } else { first }
    }

    fn line(&self, ends: [Vec4; 2], index_bits: u32) -> Line {
        let (along, last) = (ends[1] - ends[0], f32::from((1_u8 << index_bits) - 1));
        let mut line = Line { ends, indices: [0; 16], index_bits, error: 0.0 };
        for (at, (texel, weight)) in self.texels.into_iter().zip(self.weights).enumerate() {
            let place = (texel - ends[0]).dot(weight * along) / along.dot(weight * along).max(1e-6);
            line.indices[at] = (place.clamp(0.0, 1.0) * last + 0.5) as u8;
            let miss = ends[0] + along * (f32::from(line.indices[at]) / last) - texel;
            line.error += miss.dot(weight * miss);
        }
        line
    }

    fn least_squares(&self, line: &Line) -> [Vec4; 2] {
        let places = line.indices.map(|index| f32::from(index) / f32::from((1_u8 << line.index_bits) - 1));
        let total = self.sum(|_, _| Vec4::ONE);
        let [middle, mean] =
            [self.sum(|at, _| Vec4::splat(places[at])), self.sum(|_, texel| texel)].map(|sum| sum / total);
        // The addend keeps a block with a single index flat.
        let spread = self.sum(|at, _| (places[at] - middle) * (places[at] - middle)) + 1e-6;
        let slope = self.sum(|at, texel| (places[at] - middle) * (texel - mean)) / spread;
        [mean - slope * middle, mean + slope * (1.0 - middle)]
    }
}

/// The nearest value of so many `bits`, which a GPU widens by repeating the top ones.
fn rounded(end: Vec4, bits: u32) -> Vec4 {
    let stored = (end * (f32::from(u8::MAX >> (8 - bits)) / 255.0) + 0.5).as_uvec4();
    (stored << (8 - bits) | stored >> (2 * bits - 8)).as_vec4()
}

/// In mode 6 an end's four values share their lowest bit. Clear and opaque stay exact.
fn with_shared_bit(end: Vec4) -> Vec4 {
    let [even, odd] =
        [0.0, 1.0].map(|bit| ((end - bit) / 2.0 + 0.5).min(Vec4::splat(127.0)).as_uvec4().as_vec4() * 2.0 + bit);
    if end.w > 254.5 || end.w >= 0.5 && odd.distance_squared(end) < even.distance_squared(end) { odd } else { even }
}

/// A block's bits, from the lowest.
struct Bits {
    value: u128,
    count: u32,
}

impl Bits {
    fn of_mode(mode: u32) -> Self {
        Self { value: 1 << mode, count: mode + 1 }
    }

    fn push(&mut self, value: u8, count: u32) {
        self.value |= u128::from(value) << self.count;
        self.count += count;
    }

    fn push_ends(&mut self, line: &Line, channels: std::ops::Range<usize>, bits: u32) {
        channels.for_each(|channel| line.ends.iter().for_each(|end| self.push(end[channel] as u8 >> (8 - bits), bits)));
    }

    fn push_indices(&mut self, line: &Line) {
        (0..16).for_each(|at| self.push(line.indices[at], line.index_bits - u32::from(at == 0)));
    }
}

/// The first index is stored without its top bit, so the line is turned round if that is set.
fn anchored(line: Line) -> Line {
    let last = (1 << line.index_bits) - 1;
    match line.indices[0] > last / 2 {
        true => Line { ends: [line.ends[1], line.ends[0]], indices: line.indices.map(|index| last - index), ..line },
        false => line,
    }
}

fn mode_6(line: Line) -> [u8; 16] {
    let (line, mut bits) = (anchored(line), Bits::of_mode(6));
    bits.push_ends(&line, 0..4, 7);
    line.ends.iter().for_each(|end| bits.push(end.x as u8 & 1, 1));
    bits.push_indices(&line);
    bits.value.to_le_bytes()
}

fn mode_4_or_5(color: Line, alpha: Line) -> [u8; 16] {
    let [color, alpha] = [color, alpha].map(anchored);
    let (is_5, is_swapped) = (color.index_bits == alpha.index_bits, color.index_bits > alpha.index_bits);
    let (mut bits, color_bits) = if is_5 { (Bits::of_mode(5), 7) } else { (Bits::of_mode(4), 5) };
    // No channel trades places with alpha.
    bits.push(0, 2);
    bits.push(is_swapped.into(), u32::from(!is_5));
    bits.push_ends(&color, 0..3, color_bits);
    bits.push_ends(&alpha, 3..4, color_bits + 1);
    if is_swapped { [alpha, color] } else { [color, alpha] }.iter().for_each(|line| bits.push_indices(line));
    bits.value.to_le_bytes()
}

fn partitioned(bytes: &[[u8; 4]; 16]) -> [u8; 16] {
    let mut packed = [0; 16];
    compress_rgba8(
        CompressionVariant::BC7(BC7Settings::opaque_very_fast()),
        bytes.as_flattened(),
        &mut packed,
        4,
        4,
        16,
    );
    packed
}

#[cfg(test)]
mod tests {
    use emberkit_core::samples::Random;
    use emberkit_core::{Blocks, Size, Texture, Transfer};

    use super::*;

    /// Through the library's decoder.
    fn round_trip(block: &[[u8; 4]; 16]) -> Vec<Vec4> {
        let levels = vec![encode(block, false).to_vec()];
        let texture =
            Texture { size: Size::new(4, 4), blocks: Blocks::Bc7, transfer: Transfer::Linear, alpha: None, levels };
        let image = texture.decode(0).unwrap();
        (0..16).map(|at| (image.texel(at % 4, at / 4) * 255.0).round()).collect()
    }

    #[test]
    fn black_white_and_clear_are_exact() {
        for texel in [[0, 0, 0, 255], [255; 4], [0; 4], [255, 255, 255, 0]] {
            assert_eq!(round_trip(&[texel; 16]), [Vec4::from(texel.map(f32::from)); 16]);
        }
    }

    #[test]
    fn ramps_of_colour_and_alpha_survive_in_every_mode() {
        let (mut random, mut modes) = (Random(3), std::collections::BTreeSet::new());
        for _ in 0..2000 {
            let reach = [4, 16, 64][random.below(3)];
            let (start, span) = ([0; 4].map(|_| random.below(190)), [0; 4].map(|_| random.below(reach)));
            let alpha_is_apart = random.below(2) == 0;
            let block: [[u8; 4]; 16] = std::array::from_fn(|at| {
                let step =
                    |channel| if channel == 3 && alpha_is_apart { (at * 7 + 9) % 16 } else { (at * 5 + 11) % 16 };
                std::array::from_fn(|channel| (start[channel] + span[channel] * step(channel) / 15) as u8)
            });
            modes.insert(encode(&block, false)[0].trailing_zeros());
            // Four steps miss by up to a sixth of the span, and five bits by four levels.
            let limit = reach as f32 / 6.0 + 4.0;
            let misses = round_trip(&block)
                .into_iter()
                .zip(block)
                .map(|(found, texel)| found - Vec4::from(texel.map(f32::from)));
            assert!(misses.into_iter().all(|miss| miss.abs().max_element() <= limit), "{block:?}");
        }
        assert_eq!(Vec::from_iter(modes), [4, 5, 6]);
    }
}
