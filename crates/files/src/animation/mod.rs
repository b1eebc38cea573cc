//! Writing animations: numbered frames, APNG, GIF or WebP.

#[cfg(feature = "webp")]
mod webp;

use std::io::{Seek, Write};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use emberkit_core::{Cancelled, Image, Progress, Size, SourceError, Transfer};
use rayon::prelude::*;

use crate::error::{FileError, Problem};
use crate::{Output, image};

/// How an animation is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// Numbered files in a folder.
    Frames,
    /// One PNG file: lossless and large.
    Apng,
    /// 256 colours a frame, and no partial transparency.
    Gif,
    /// Lossy and small.
    Webp,
}

impl Container {
    /// The container for `path`, by its extension. A path with none, or that ends in a slash, is a folder of frames.
    pub fn of(path: &Path) -> Result<Self, FileError> {
        match image::extension(path).as_str() {
            _ if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) => Ok(Self::Frames),
            "" => Ok(Self::Frames),
            "png" | "apng" => Ok(Self::Apng),
            "gif" => Ok(Self::Gif),
            "webp" if cfg!(feature = "webp") => Ok(Self::Webp),
            "webp" => Err(Problem::Unsupported("this build cannot write WebP; use .png or .gif".into()).at(path)),
            other => {
                let cure = "use .webp, .gif, .png, or a folder for frames";
                Err(Problem::Unsupported(format!("an animation cannot be written as .{other}; {cure}")).at(path))
            }
        }
    }

    /// The highest rate that viewers honour: browsers slow a GIF's delays down if they are under 20 ms, and any under 11.
    pub fn max_rate(self) -> f64 {
        match self {
            Self::Frames => f64::INFINITY,
            Self::Gif => 50.0,
            Self::Apng | Self::Webp => 90.0,
        }
    }
}

/// Frames that are drawn on demand, a few at a time and on all cores. The animation repeats for ever.
pub struct Animation<'a> {
    /// The size of every frame.
    pub size: Size,
    /// How many there are.
    pub count: usize,
    /// Frames per second.
    pub rate: f64,
    /// Draws one: sRGB bytes with straight alpha or, for EXR frames, floats.
    pub draw: &'a (dyn Fn(usize) -> Result<Image, SourceError> + Sync),
    /// Counts frames.
    pub progress: &'a dyn Progress,
}

impl Animation<'_> {
    /// Adds the animation to `output` as `name` or, for frames, as `name_0001.png` and so on.
    pub fn write(&self, output: &Output, name: &Path, container: Container) -> Result<(), SourceError> {
        let mut failure = None;
        let written = match container {
            Container::Frames => {
                return self.write_named(output, |index| frame_name(&name.display().to_string(), index, "png"));
            }
            Container::Apng => output.write_with(name, |file| self.write_apng(file, &mut failure)),
            Container::Gif => output.write_with(name, |file| self.write_gif(file, &mut failure)),
            Container::Webp => output.write_with(name, |file| self.write_webp(file, &mut failure)),
        };
        written.map_err(|error| failure.unwrap_or(error.into()))
    }

    /// Adds each frame to `output` under its own `name`.
    pub fn write_named(&self, output: &Output, name: impl Fn(usize) -> String + Sync) -> Result<(), SourceError> {
        output.check_free(name(0))?;
        let done = AtomicUsize::new(0);
        (0..self.count).par_bridge().try_for_each(|index| {
            image::write(output, name(index), &(self.draw)(index)?)?;
            self.progress.advance(done.fetch_add(1, Ordering::Relaxed) + 1, self.count);
            if self.progress.cancelled() { Err(Cancelled.into()) } else { Ok(()) }
        })
    }

    /// Draws and `prepare`s frames in parallel, and hands them to `consume` in order while the next are drawn. If one
    /// cannot be drawn, that is no fault of the file being written, so the reason goes to `failure`.
    fn stream<T: Send>(
        &self,
        prepare: impl Fn(usize, &[u8]) -> T + Sync,
        mut consume: impl FnMut(usize, T) -> Result<(), Problem>,
        failure: &mut Option<SourceError>,
    ) -> Result<(), Problem> {
        let batch = 2 * rayon::current_num_threads();
        let (sender, receiver) = std::sync::mpsc::sync_channel(1);
        let frame = |index| Ok(prepare(index, image::bytes(&(self.draw)(index)?)?));
        let frame = &frame;
        std::thread::scope(|scope| {
            scope.spawn(move || {
                (0..self.count).step_by(batch).try_for_each(|first| {
                    let indices = (first..self.count.min(first + batch)).into_par_iter();
                    sender.send(indices.map(frame).collect::<Vec<Result<T, SourceError>>>()).ok()
                })
            });
            receiver.into_iter().flatten().enumerate().try_for_each(|(index, frame)| {
                self.progress.advance(index + 1, self.count);
                let frame = if self.progress.cancelled() { Err(Cancelled.into()) } else { frame };
                let frame = frame.map_err(|error| Problem::write(failure.insert(error)))?;
                consume(index, frame)
            })
        })
    }

    /// When frame `index` starts, in ticks. Delays are differences of these, so that rounding does not add up.
    fn start(&self, index: usize, ticks_per_second: f64) -> u64 {
        (index as f64 * ticks_per_second / self.rate).round() as u64
    }

    fn delay(&self, index: usize, ticks_per_second: f64) -> u16 {
        (self.start(index + 1, ticks_per_second) - self.start(index, ticks_per_second)).min(u16::MAX.into()) as u16
    }

    fn write_apng(&self, file: impl Write, failure: &mut Option<SourceError>) -> Result<(), Problem> {
        let mut encoder = image::png_encoder(file, self.size, Transfer::Srgb);
        let mut writer =
            encoder.set_animated(self.count as u32, 0).and_then(|()| encoder.write_header()).map_err(Problem::write)?;
        let add = |index, frame: Vec<u8>| {
            writer.set_frame_delay(self.delay(index, 1000.0), 1000).map_err(Problem::write)?;
            writer.write_image_data(&frame).map_err(Problem::write)
        };
        self.stream(|_, frame| frame.to_vec(), add, failure)?;
        writer.finish().map_err(Problem::write)
    }

    fn write_gif(&self, file: impl Write, failure: &mut Option<SourceError>) -> Result<(), Problem> {
        let [width, height] = [self.size.width, self.size.height].map(|side| side as u16);
        let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(Problem::write)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(Problem::write)?;
        let quantize = |index, pixels: &[u8]| {
            let mut frame = gif::Frame::from_rgba_speed(width, height, &mut pixels.to_vec(), 10);
            (frame.delay, frame.dispose) = (self.delay(index, 100.0), gif::DisposalMethod::Background);
            frame.make_lzw_pre_encoded();
            frame
        };
        let add = |_, frame| encoder.write_lzw_pre_encoded_frame(&frame).map_err(Problem::write);
        self.stream(quantize, add, failure)?;
        encoder.into_inner().map(drop).map_err(Problem::write)
    }

    #[cfg(feature = "webp")]
    fn write_webp(&self, mut file: impl Write + Seek, failure: &mut Option<SourceError>) -> Result<(), Problem> {
        let encode = |_, frame: &[u8]| webp::still(self.size, frame);
        if self.count == 1 {
            return self.stream(encode, |_, still| file.write_all(&still?).map_err(Problem::write), failure);
        }
        let mut joiner = webp::Joiner::new(file, self.size)?;
        self.stream(encode, |index, still| joiner.add(&still?, self.delay(index, 1000.0)), failure)?;
        joiner.finish()
    }

    #[cfg(not(feature = "webp"))]
    fn write_webp(&self, _file: impl Write + Seek, _failure: &mut Option<SourceError>) -> Result<(), Problem> {
        Err(Problem::write("this build has no WebP encoder"))
    }
}

/// The name of frame `index`, such as `smoke_0001.png` for the first.
pub fn frame_name(stem: &str, index: usize, extension: &str) -> String {
    format!("{stem}_{:04}.{extension}", index + 1)
}
