//! The bits of a block in modes 4, 5 and 6.

use emberkit_core::Vec4;

/// A line, ready to be stored.
#[derive(Clone, Copy)]
pub struct Stored {
    pub ends: [Vec4; 2],
    pub indices: [u8; 16],
    pub index_bits: u32,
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

    fn push_ends(&mut self, line: &Stored, channels: usize, bits: u32) {
        (0..channels)
            .for_each(|channel| line.ends.iter().for_each(|end| self.push(end[channel] as u8 >> (8 - bits), bits)));
    }

    fn push_indices(&mut self, line: &Stored) {
        (0..16).for_each(|at| self.push(line.indices[at], line.index_bits - u32::from(at == 0)));
    }
}

/// The first index is stored without its top bit, so the line is turned round if that is set.
fn anchored(line: Stored) -> Stored {
    let last = (1 << line.index_bits) - 1;
    match line.indices[0] > last / 2 {
        true => Stored { ends: [line.ends[1], line.ends[0]], indices: line.indices.map(|index| last - index), ..line },
        false => line,
    }
}

pub fn mode_6(line: Stored) -> [u8; 16] {
    let (line, mut bits) = (anchored(line), Bits::of_mode(6));
    bits.push_ends(&line, 4, 7);
    line.ends.iter().for_each(|end| bits.push(end.x as u8 & 1, 1));
    bits.push_indices(&line);
    bits.value.to_le_bytes()
}

/// `alpha` holds the channel `alone`, and alpha itself takes the place of that one in `color`.
pub fn mode_4_or_5(color: Stored, alpha: Stored, alone: usize) -> [u8; 16] {
    let [color, alpha] = [color, alpha].map(anchored);
    let (is_5, is_swapped) = (color.index_bits == alpha.index_bits, color.index_bits > alpha.index_bits);
    let (mut bits, color_bits) = if is_5 { (Bits::of_mode(5), 7) } else { (Bits::of_mode(4), 5) };
    bits.push((alone as u8 + 1) % 4, 2);
    bits.push(is_swapped.into(), u32::from(!is_5));
    bits.push_ends(&color, 3, color_bits);
    bits.push_ends(&alpha, 1, color_bits + 1);
    if is_swapped { [alpha, color] } else { [color, alpha] }.iter().for_each(|line| bits.push_indices(line));
    bits.value.to_le_bytes()
}
