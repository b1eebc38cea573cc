//! BC7 blocks, chosen by the error that they cause on screen.
//!
//! Soft sprites mostly need the three modes that have one subset: 4, 5 and 6. The slow search of partitions is left to
//! a library, and to opaque blocks with more colours than lie on a line.

mod bits;
mod line;
mod visibility;

use block_compression::decode::decompress_blocks_as_rgba8;
use block_compression::encode::compress_rgba8;
use block_compression::{BC7Settings, CompressionVariant};
use emberkit_core::Vec4;
use fearless_simd::prelude::*;

use self::bits::Stored;
use self::line::{Channels, Lanes, Line, Precision};
pub use self::visibility::Shown;

/// A block whose squared error is below this, which is what rounding to bytes has already cost, is not worth another try.
const NEGLIGIBLE: f32 = 4.0;
/// Above this, partitions are tried.
const PARTITIONS_FROM: f32 = 64.0;
/// Rounds of trying other ends, for each mode whose error is within this many times the other's. More gain nothing.
const POLISHING: usize = 2;
const IN_REACH: f32 = 1.5;
/// The share of an error in alpha that colour on another line is not expected to make up for.
const UNMATCHED: f32 = 0.3;

const JOINT: Precision = Precision { end_bits: 8, index_bits: 4, shares_bit: true };
/// For three channels and for the fourth: in mode 5, and in mode 4 both ways round.
const APART: [[Precision; 2]; 3] = [[apart(7, 2), apart(8, 2)], [apart(5, 2), apart(6, 3)], [apart(5, 3), apart(6, 2)]];

const fn apart(end_bits: u32, index_bits: u32) -> Precision {
    Precision { end_bits, index_bits, shares_bit: false }
}

/// The block for 4x4 texels of a colour sheet that is `shown` so, or else of data.
#[inline(always)]
pub fn encode<S: Simd>(simd: S, bytes: &[[u8; 4]; 16], shown: Option<Shown>) -> [u8; 16] {
    let block = visibility::weighed(simd, bytes, shown);
    let joint = block.fit(block.extremes(), JOINT);
    if joint.error < NEGLIGIBLE {
        return bits::mode_6(stored(joint, [0, 1, 2, 3]));
    }
    let mut best = Split::best(&block, 3);
    // Where the colours lie on no line, one of them may be better off alone than alpha is.
    if best.three.error > 0.5 * best.error && best.error.min(joint.error) > 4.0 * NEGLIGIBLE {
        for alone in 0..3 {
            let tried = Split::best(&block, alone);
            best = if tried.error < best.error { tried } else { best };
        }
    }

    let joint = if joint.error < IN_REACH * best.error { block.polished(joint, POLISHING) } else { joint };
    if best.error < IN_REACH * joint.error {
        let polished = Split::new(&block, best.alone, best.three, best.one, POLISHING);
        best = if polished.error < best.error { polished } else { best };
    }
    let own = if best.error < joint.error { best.packed() } else { bits::mode_6(stored(joint, [0, 1, 2, 3])) };
    let error = best.error.min(joint.error);
    let is_solid = bytes.iter().all(|texel| texel[3] >= 250);
    if error > PARTITIONS_FROM && is_solid { partitioned(simd, bytes, &block, error).unwrap_or(own) } else { own }
}

/// One channel on a line of its own, and the other three on another.
#[derive(Clone, Copy)]
struct Split<S: Simd> {
    alone: usize,
    one: Line<S>,
    three: Line<S>,
    error: f32,
}

impl<S: Simd> Split<S> {
    /// The other channels, with alpha last if it is among them.
    #[inline(always)]
    fn others(alone: usize) -> [usize; 3] {
        [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]][alone]
    }

    #[inline(always)]
    fn parts(block: &Channels<S, 4>, alone: usize) -> (Channels<S, 3>, Channels<S, 1>) {
        let ([a, b, c], zero) = (Self::others(alone), block.follows[3]);
        let Channels { values, mut weights, follows } = *block;
        // What the channels on the other line cannot make up of an error in alpha.
        for other in (0..3).filter(|&other| alone == 3 || other == alone) {
            weights[3] += weights[other] * follows[other] * follows[other] * UNMATCHED;
        }
        let three = Channels {
            values: [values[a], values[b], values[c]],
            weights: [weights[a], weights[b], weights[c]],
            follows: if alone == 3 { [zero; 3] } else { [follows[a], follows[b], zero] },
        };
        (three, Channels { values: [values[alone]], weights: [weights[alone]], follows: [zero] })
    }

    #[inline(always)]
    fn best(block: &Channels<S, 4>, alone: usize) -> Self {
        let (three, one) = Self::parts(block, alone);
        let (three_ends, one_ends) = (three.extremes(), one.extremes());
        let mut best = None::<Self>;
        for [for_three, for_one] in APART {
            let tried = Self::new(block, alone, three.fit(three_ends, for_three), one.fit(one_ends, for_one), 0);
            best = best.filter(|best| best.error <= tried.error).or(Some(tried));
        }
        best.expect("there are three")
    }

    /// The line that holds alpha is settled first, and the other then makes up for its misses.
    #[inline(always)]
    fn new(block: &Channels<S, 4>, alone: usize, mut three: Line<S>, mut one: Line<S>, rounds: usize) -> Self {
        let (mut of_three, mut of_one) = Self::parts(block, alone);
        if alone == 3 {
            one = of_one.polished(one, rounds);
            for c in 0..3 {
                of_three.values[c] -= block.follows[c] * (one.shown(0) - block.values[3]);
            }
            three = of_three.polished(of_three.fit(three.ends, three.precision), rounds);
        } else {
            three = of_three.polished(three, rounds);
            of_one.values[0] -= block.follows[alone] * (three.shown(2) - block.values[3]);
            one = of_one.polished(of_one.fit(one.ends, one.precision), rounds);
        }
        let mut misses = block.values;
        misses[alone] = one.shown(0) - misses[alone];
        for (at, c) in Self::others(alone).into_iter().enumerate() {
            misses[c] = three.shown(at) - misses[c];
        }
        Self { alone, one, three, error: block.error(misses) }
    }

    #[inline(always)]
    fn packed(self) -> [u8; 16] {
        let order = [[2, 0, 1, 3], [0, 2, 1, 3], [0, 1, 2, 3], [0, 1, 2, 3]][self.alone];
        bits::mode_4_or_5(stored(self.three, order), stored(self.one, [0, 1, 2, 3]), self.alone)
    }
}

/// `line` with its channels in `order`.
#[inline(always)]
fn stored<S: Simd>(line: Line<S>, order: [usize; 4]) -> Stored {
    let ends = line.ends.map(|end| Vec4::from_array(order.map(|channel| end[channel])));
    Stored { ends, indices: line.indices.to_array().map(|index| index as u8), index_bits: line.precision.index_bits }
}

/// The library's opaque block, if its error is below `limit`.
#[inline(always)]
fn partitioned<S: Simd>(simd: S, bytes: &[[u8; 4]; 16], block: &Channels<S, 4>, limit: f32) -> Option<[u8; 16]> {
    let (variant, mut packed, mut shown) =
        (CompressionVariant::BC7(BC7Settings::opaque_very_fast()), [0; 16], [[0; 4]; 16]);
    compress_rgba8(variant, bytes.as_flattened(), &mut packed, 4, 4, 16);
    decompress_blocks_as_rgba8(variant, 4, 4, &packed, shown.as_flattened_mut());
    let mut misses = block.values;
    for (c, miss) in misses.iter_mut().enumerate() {
        *miss = Lanes::load_array(simd, shown.map(|texel| f32::from(texel[c]))) - *miss;
    }
    (block.error(misses) < limit).then_some(packed)
}

#[cfg(test)]
mod tests {
    use emberkit_core::samples::Random;
    use emberkit_core::{Blocks, Size, Texture, Transfer};

    use super::*;

    fn packed(block: &[[u8; 4]; 16]) -> [u8; 16] {
        emberkit_core::widest_simd!(simd => encode(simd, block, None))
    }

    /// Through the library's decoder.
    fn round_trip(block: &[[u8; 4]; 16]) -> Vec<Vec4> {
        let levels = vec![packed(block).to_vec()];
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
            modes.insert(packed(&block)[0].trailing_zeros());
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
