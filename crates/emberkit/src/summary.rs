//! What a command tells its user when it is done.

use std::fmt;
use std::path::PathBuf;

use emberkit_bake::flipbook::{Baked, Sources};
use emberkit_core::flipbook::{Flipbook, Sheet};
use emberkit_core::{Alpha, Blocks, Samples, Transfer};
use emberkit_files::flipbook::Manifest;
use emberkit_files::input::AlphaGuess;
use serde_json::{Value, json};

/// Sheets beyond this side are worth a word about their cost.
const LARGE_SIDE: usize = 4096;

/// The same facts for people and for scripts. With no `facts` everyone gets the JSON, and a bare string is printed as it is.
pub struct Summary {
    pub facts: Vec<(&'static str, String)>,
    pub json: Value,
}

impl Summary {
    pub fn of_bake(baked: &Baked, manifest: &Manifest, sources: &Sources, guess: Option<AlphaGuess>) -> Self {
        let (book, source) = (&baked.flipbook, sources.color);
        let (keys, grid, cell) = (book.frames, book.grid, book.cell_size());
        let ending = if book.looping { "looping" } else { "one-shot" };
        let seconds = book.duration.unwrap_or_default();
        let mut facts = vec![
            ("Source", format!("{} frames of {}", source.count(), source.size())),
            ("Flipbook", format!("{keys} keys of {cell} in a grid of {grid}, {ending}, {seconds:.2} s")),
            ("Strength", format!("{}{}", book.strength, if book.two_way { ", two-way" } else { "" })),
            ("Colour", format!("{}; {}", import_settings(&manifest.color, &book.color), blending(baked))),
            ("Motion", import_settings(&manifest.motion, &book.motion) + motion_compression(&book.motion)),
        ];
        facts.extend(
            book.passes.iter().map(|(name, sheet)| ("Pass", import_settings(&manifest.passes[name].file, sheet))),
        );
        facts.extend(book.framing.map(|framing| {
            let ([u, v], [width, height]) = (framing.pivot, framing.extent);
            (
                "Pivot",
                format!(
                    "{u:.4}, {v:.4} from a cell's top left; a cell is {width:.4} x {height:.4} of the source frame"
                ),
            )
        }));
        facts.push(("Memory", memory(book)));
        facts.push(("Accuracy", accuracy(baked)));
        facts.extend(velocity(baked, sources).map(|text| ("Velocity", text)));
        facts.extend(notes(baked, guess).map(|note| ("Note", note.into())));
        let json = json!({
            "source": { "frames": source.count(), "size": source.size() },
            "flipbook": manifest,
            "texture_bytes": texture_bytes(book),
            "accuracy": baked.accuracy,
            "velocity": baked.velocity,
            "notes": notes(baked, guess).collect::<Vec<_>>(),
        });
        Self { facts, json }
    }

    pub fn with_files(mut self, files: &[PathBuf]) -> Self {
        let paths: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
        let listed = match paths.as_slice() {
            [first, .., last] if paths.len() > 8 => format!("{} files, {first} to {last}", paths.len()),
            few => few.join(", "),
        };
        self.facts.push(("Wrote", listed));
        self.json["files"] = paths.into();
        self
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.facts.iter().map(|(label, text)| format!("{label:9} {text}")).collect::<Vec<_>>().join("\n"))
    }
}

fn import_settings(file: &str, sheet: &Sheet) -> String {
    let srgb = if sheet.image.transfer == Transfer::Srgb { "on" } else { "off" };
    let range = match (sheet.scale, sheet.offset) {
        (1.0, 0.0) => String::new(),
        (scale, 0.0) => format!(", scaled into 8 bits: multiply RGB by {scale}"),
        (scale, offset) => format!(", scaled into 8 bits: multiply RGB by {scale} and add {offset}"),
    };
    format!("{file}, {}: sRGB {srgb}{range}", sheet.image.size())
}

fn blending(baked: &Baked) -> &'static str {
    match baked.flipbook.color.image.alpha {
        Alpha::Premultiplied => "premultiplied alpha",
        Alpha::Straight if baked.opaque => "straight alpha, opaque (blend additively if it is on black)",
        Alpha::Straight => "straight alpha",
    }
}

fn motion_compression(motion: &Sheet) -> &'static str {
    match &motion.texture {
        Some(texture) if texture.blocks == Blocks::Bc5 => ", BC5 as it is (do not compress it again), bilinear",
        _ => ", uncompressed, bilinear",
    }
}

fn texture_bytes(book: &Flipbook) -> usize {
    let bytes = |sheet: &Sheet| match (&sheet.texture, &sheet.image.samples) {
        (Some(texture), _) => texture.levels.iter().map(Vec::len).sum(),
        (None, Samples::Bytes(texels)) => size_of_val(texels.pixels()),
        (None, Samples::Words(texels)) => size_of_val(texels.pixels()),
        (None, Samples::Halves(texels)) => size_of_val(texels.pixels()),
        (None, Samples::Floats(texels)) => size_of_val(texels.pixels()),
    };
    [&book.color, &book.motion].into_iter().chain(book.passes.values()).map(bytes).sum()
}

fn memory(book: &Flipbook) -> String {
    let (mebibytes, size) = (texture_bytes(book) as f64 / f64::from(1 << 20), book.color.image.size());
    let mut text = format!(
        "{mebibytes:.1} MiB on the GPU, {}",
        if book.motion.texture.is_some() { "with mips" } else { "uncompressed" }
    );
    if size.longer() > LARGE_SIDE {
        let width = size.width * LARGE_SIDE / size.longer();
        let smaller = mebibytes * (width as f64 / size.width as f64).powi(2);
        text += &format!("; that is a large sheet, and `--size {width}` would take {smaller:.1} MiB");
    }
    text
}

fn accuracy(baked: &Baked) -> String {
    let Some(accuracy) = baked.accuracy else {
        return "not measured, because no source frame lies between two keys".into();
    };
    let (ours, plain, frames) = (accuracy.motion_db, accuracy.cross_fade_db, accuracy.frames);
    let share = 100.0 * 10_f64.powf((plain - ours) / 10.0);
    format!(
        "{ours:.1} dB between keys, against {plain:.1} dB for a cross-fade: {share:.1}% of its squared error, on {frames} frames"
    )
}

fn velocity(baked: &Baked, sources: &Sources) -> Option<String> {
    let (finding, frames) = (baked.velocity?, sources.velocity?.count());
    let percent = finding.agreement * 100.0;
    Some(match finding.encoding {
        Some(encoding) => format!("{encoding}; it explains {percent:.0}% of the motion"),
        None if frames != sources.color.count() => {
            format!("ignored: its {frames} frames do not match the effect's {}", sources.color.count())
        }
        None => format!("ignored: it does not match the frames, and explains only {percent:.0}% of their motion"),
    })
}

fn notes(baked: &Baked, guess: Option<AlphaGuess>) -> impl Iterator<Item = &'static str> {
    let alpha = match (baked.glows, baked.flipbook.color.image.alpha) {
        (true, Alpha::Premultiplied) => Some(
            "the source glows where it is transparent, so the sheet is premultiplied; if that colour is only padding, add `--input-alpha straight`",
        ),
        (true, Alpha::Straight) => {
            Some("the source glows where it is transparent; alpha was raised there to keep the glow")
        }
        (false, _) => guess.map(|guess| match guess {
            AlphaGuess::Premultiplied => {
                "the source looks premultiplied, and was read so; `--input-alpha` overrides that"
            }
            AlphaGuess::Padding => {
                "colour where alpha is 0 was taken for padding; if it is a flame, add `--input-alpha premultiplied`"
            }
        }),
    };
    alpha
        .into_iter()
        .chain(baked.repeats_first_frame.then_some("the last frame repeats the first, so the loop leaves it out"))
}
