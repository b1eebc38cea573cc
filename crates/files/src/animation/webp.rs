//! Animated WebP. libwebp's own animation encoder runs on one core, so each frame is encoded as a still, and the stills are
//! joined as RFC 9649 says. No frame builds on another, which would drop the small changes that slow motion is made of.

use std::io::{Seek, Write};

use emberkit_core::Size;

use crate::error::Problem;

const MAX_SIDE: usize = 16383;
/// `RIFF`, the length, and `WEBP`.
const FILE_HEADER: usize = 12;
/// The whole `VP8X` chunk, which a still has only if it has alpha.
const FEATURES: usize = 18;

/// A file that holds one picture.
pub fn still(size: Size, pixels: &[u8]) -> Result<Vec<u8>, Problem> {
    if size.longer() > MAX_SIDE {
        return Err(Problem::Unsupported(format!("WebP holds at most {MAX_SIDE} px a side; use .png")));
    }
    let mut config = webp::WebPConfig::new().map_err(|()| Problem::write("libwebp has another version"))?;
    // The usual method takes twice as long for 3% fewer bytes, and so does trying filters on alpha.
    (config.quality, config.method, config.alpha_filtering) = (92.0, 2, 0);
    let encoded = webp::Encoder::from_rgba(pixels, size.width as u32, size.height as u32).encode_advanced(&config);
    encoded.map(|bytes| bytes.to_vec()).map_err(|error| Problem::write(format!("{error:?}")))
}

/// Joins stills into an animation that repeats for ever.
pub struct Joiner<W> {
    file: W,
    size: Size,
    has_alpha: bool,
}

fn three_bytes(number: usize) -> [u8; 3] {
    std::array::from_fn(|at| number.to_le_bytes()[at])
}

impl<W: Write + Seek> Joiner<W> {
    pub fn new(file: W, size: Size) -> Result<Self, Problem> {
        let mut joiner = Self { file, size, has_alpha: false };
        joiner.write_header(0).map(|()| joiner)
    }

    fn extent(&self) -> Vec<u8> {
        [self.size.width - 1, self.size.height - 1].map(three_bytes).concat()
    }

    fn put(&mut self, parts: &[&[u8]]) -> Result<(), Problem> {
        parts.iter().try_for_each(|part| self.file.write_all(part)).map_err(Problem::write)
    }

    fn write_header(&mut self, length: u32) -> Result<(), Problem> {
        const ANIMATED: u8 = 0x02;
        const ALPHA: u8 = 0x10;
        let features = [ANIMATED | if self.has_alpha { ALPHA } else { 0 }, 0, 0, 0];
        self.put(&[b"RIFF", &length.to_le_bytes(), b"WEBPVP8X\x0a\0\0\0", &features, &self.extent()])?;
        // A clear background, and no limit on repeats.
        self.put(&[b"ANIM\x06\0\0\0", &[0; 6]])
    }

    pub fn add(&mut self, still: &[u8], milliseconds: u16) -> Result<(), Problem> {
        const REPLACES: [u8; 1] = [0x02];
        let has_alpha = still[FILE_HEADER..].starts_with(b"VP8X");
        self.has_alpha |= has_alpha;
        let chunks = &still[FILE_HEADER + if has_alpha { FEATURES } else { 0 }..];
        let frame = [&[0; 6], self.extent().as_slice(), &three_bytes(milliseconds.into()), &REPLACES].concat();
        self.put(&[b"ANMF", &((frame.len() + chunks.len()) as u32).to_le_bytes(), &frame, chunks])
    }

    pub fn finish(mut self) -> Result<(), Problem> {
        let length = u32::try_from(self.file.stream_position().map_err(Problem::write)? - 8)
            .map_err(|_| Problem::Unsupported("WebP holds at most 4 GB; write a folder of frames".into()))?;
        self.file.rewind().map_err(Problem::write)?;
        self.write_header(length)
    }
}
