use std::collections::BTreeMap;
pub use std::fs;
pub use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub use emberkit_core::flipbook::{Blend, Flipbook};
pub use emberkit_core::samples::{Random, Smoke, disc, paint};
pub use emberkit_core::{Alpha, Image, Picture, Raster, Samples, Size, Vec2, Vec4, color};
use emberkit_files::flipbook::Manifest;
pub use image::{DynamicImage, RgbaImage};
pub use serde_json::{Value, json};

pub const EMBERKIT: &str = env!("CARGO_BIN_EXE_emberkit");
pub const CELL: Size = Size::new(64, 64);

pub static SMOKE: LazyLock<Smoke> = LazyLock::new(|| Smoke::new(64, 13));

/// A temporary folder in which commands run.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With the smoke's frames in `in/`.
    pub fn with_smoke() -> Self {
        let scratch = Self::new();
        scratch.save_all("in/smoke_#.png", SMOKE.color.iter().map(rgba));
        scratch
    }

    /// The path of `name`, whose folder is made.
    pub fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn save(&self, name: &str, picture: impl Into<DynamicImage>) {
        picture.into().save(self.path(name)).unwrap();
    }

    /// Saves numbered frames; `#` stands for the number, from 1.
    pub fn save_all(&self, pattern: &str, frames: impl IntoIterator<Item = impl Into<DynamicImage>>) {
        (1..).zip(frames).for_each(|(number, frame)| self.save(&pattern.replace('#', &number.to_string()), frame));
    }

    pub fn open(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// `arguments` are split at spaces, and `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(EMBERKIT);
        command.current_dir(self.0.path()).args(arguments.split(' ').map(|argument| argument.replace('~', " ")));
        command
    }

    /// The summary of a command that must succeed.
    pub fn text(&self, arguments: &str) -> String {
        let output = self.command(arguments).output().unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --json"))).unwrap()
    }

    /// Bakes into `out/`, whatever is there, and reads the result.
    pub fn bake(&self, arguments: &str) -> Flipbook {
        self.run(&format!("flipbook {arguments} -o out --force"));
        Manifest::read(&self.path("out/flipbook.json")).unwrap().load(&self.path("out")).unwrap()
    }

    /// Checks that a command exits with `code`, says each of `words`, and changes no file.
    pub fn refuses(&self, arguments: &str, code: i32, words: &[&str]) {
        let before = self.snapshot();
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(code) && words.iter().all(|word| message.contains(word)),
            "{arguments}: {message}"
        );
        assert!(before == self.snapshot(), "{arguments} changed files");
    }

    /// Every file with its bytes, and every folder.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let (mut found, mut folders) = (BTreeMap::new(), vec![self.0.path().to_owned()]);
        while let Some(folder) = folders.pop() {
            for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                folders.extend(path.is_dir().then(|| path.clone()));
                found.insert(path.clone(), fs::read(path).unwrap_or_default());
            }
        }
        found
    }
}

pub fn rgba(image: &Image) -> RgbaImage {
    let Samples::Bytes(bytes) = &image.samples else { panic!("expected 8 bits") };
    RgbaImage::from_raw(image.size().width as u32, image.size().height as u32, bytes.pixels().concat()).unwrap()
}

pub fn discs(count: usize) -> impl Iterator<Item = Image> {
    (0..count).map(|frame| disc(CELL, Vec2::new(20.0 + 2.0 * frame as f32, 30.0), 10.0))
}

pub fn sheet_of(frames: &[Image], columns: u32, rows: u32) -> RgbaImage {
    let (width, height) = rgba(&frames[0]).dimensions();
    let mut sheet = RgbaImage::new(width * columns, height * rows);
    for (at, frame) in (0..).zip(frames) {
        image::imageops::replace(
            &mut sheet,
            &rgba(frame),
            (at % columns * width).into(),
            (at / columns * height).into(),
        );
    }
    sheet
}

/// PSNR of `book` at `position` against `wanted`.
pub fn likeness(book: &Flipbook, position: f64, wanted: &Picture) -> f64 {
    let shown = book.picture(position, Blend::Motion);
    assert_eq!(shown.size(), wanted.size());
    let errors = shown.pixels().iter().zip(wanted.pixels()).map(|(a, b)| f64::from(color::squared_error(*a, *b)));
    color::psnr(errors.sum::<f64>() / wanted.size().area() as f64)
}

/// A layer's name, its channels' names, and its pixels.
pub type ExrLayer<'a> = (&'a str, &'a str, &'a Picture);

/// Writes layers as dotted channels of one part, whose data window starts at `corner` of the 64 px frame.
pub fn save_exr(path: &Path, layers: &[ExrLayer], corner: (i32, i32)) {
    use exr::prelude::*;
    let channel = |&(layer, names, picture): &ExrLayer, at: usize| {
        let name = format!("{layer}.{}", &names[at..=at]);
        AnyChannel::new(
            name.trim_start_matches('.'),
            FlatSamples::F32(picture.pixels().iter().map(|pixel| pixel[at]).collect()),
        )
    };
    let channels = layers.iter().flat_map(|layer| (0..layer.1.len()).map(move |at| channel(layer, at)));
    let size = (layers[0].2.size().width, layers[0].2.size().height);
    let attributes = LayerAttributes::default().with_position(Vec2(corner.0, corner.1));
    let layer = Layer::new(size, attributes, Encoding::FAST_LOSSLESS, AnyChannels::sort(channels.collect()));
    Image::new(ImageAttributes::with_size((64, 64)), layer).write().to_file(path).unwrap();
}

/// The mean and the largest difference between two pictures' bytes.
#[cfg(feature = "gpu")]
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> (f64, u8) {
    assert_eq!(a.dimensions(), b.dimensions());
    let differences = || a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b));
    (differences().map(f64::from).sum::<f64>() / a.len() as f64, differences().max().unwrap())
}

/// An opaque picture with gradients and hard edges.
#[cfg(feature = "gpu")]
pub fn photo(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        [(255 * x / width) as u8, (255 * y / height) as u8, if (x / 12 + y / 16) % 2 == 0 { 40 } else { 200 }, 255]
            .into()
    })
}

/// A textured puff that moves right as `t` goes from 0 to 1, in sRGB bytes of this `color` with straight alpha.
pub fn puff(t: f32, side: u32, color: [f32; 3], radius: f32) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let at = (Vec2::new(x as f32, y as f32) + 0.5) / side as f32 - Vec2::new(0.3 + 0.4 * t, 0.5);
        let inside = (1.3 - at.length() / radius).clamp(0.0, 1.0);
        let shade = (0.8 + 0.2 * (40.0 * at.x).sin() * (33.0 * at.y).cos()) * f32::from(inside > 0.0);
        let [r, g, b] = color.map(|value| value * shade);
        [r, g, b, 255.0 * inside * inside * (3.0 - 2.0 * inside)].map(|value| value.round() as u8).into()
    })
}

/// So many frames of a grey puff.
pub fn puffs(count: usize) -> impl Iterator<Item = RgbaImage> {
    (0..count).map(move |frame| puff(frame as f32 / (count - 1) as f32, 64, [200.0; 3], 0.2))
}

pub fn light(picture: &RgbaImage) -> Picture {
    let size = Size::new(picture.width() as usize, picture.height() as usize);
    Image::srgb(Raster::new(size, picture.pixels().map(|pixel| pixel.0).collect())).to_picture()
}

/// The middle of what `book` shows at `position`, in pixels.
pub fn middle(book: &Flipbook, position: f64) -> Vec2 {
    let picture = book.picture(position, Blend::Motion);
    let size = picture.size();
    let sum = (0..size.area())
        .map(|at| Vec2::new((at % size.width) as f32, (at / size.width) as f32).extend(1.0) * picture.pixels()[at].w)
        .reduce(|a, b| a + b)
        .unwrap();
    sum.truncate() / sum.z
}

impl Scratch {
    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn append(&self, name: &str, text: &str) {
        self.write(name, self.read(name) + text);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.path().join(name).exists()
    }
}

/// Whether a command writes folders, which may belong to another asset.
pub fn takes_force(arguments: &str) -> bool {
    ["flipbook ", "play ", "fx ", "render ", "export "].iter().any(|command| arguments.starts_with(command))
}
