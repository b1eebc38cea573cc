//! The size and colour with which a title in plain text fits the window, and stands out from its photo.

use emberkit_core::params::Rgb;
use emberkit_core::{Picture, Vec2, Vec3, color};

/// With a little to spare, over the 3 to 1 that WCAG asks of large text.
const CONTRAST: f32 = 3.3;
/// The share of the photo behind the title that may have less, in specks.
const SPECKS: f32 = 0.01;
/// How far from its middle the title may lie over the photo, as a share of that. Windows crop the photo in many ways.
const REACH: Vec2 = Vec2::new(0.5, 0.25);
/// What the page shows through a photo with alpha.
const PAGE: f32 = 0.006;
const DARK: Rgb = Rgb::new(0.07, 0.07, 0.07);
/// How many shadows on top of each other make white dark enough beside a letter, and how many make black light enough.
const HALOS: [usize; 2] = [6, 2];
/// The font's size, for each unit of width, at which one em of text would fill its box, with ragged lines.
const BLOCK: f32 = 0.56;

/// Values for CSS.
pub struct Lettering {
    /// The largest font size for each unit of the title's width at which its longest word fits, and at which all of it does.
    pub per_word: f32,
    pub per_block: f32,
    pub color: String,
    pub shadow: String,
}

/// No narrower than in a wide, bold font, since the reader's is not known.
fn ems(text: &str) -> f32 {
    let of_letter = |letter: char| match letter {
        'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | '\'' => 0.42,
        'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. => 1.12,
        _ if letter.is_uppercase() || !letter.is_ascii() => 0.88,
        _ => 0.73,
    };
    text.chars().map(of_letter).sum::<f32>().max(1.0)
}

fn luminance(light: Vec3) -> f32 {
    light.dot(Vec3::new(0.2126, 0.7152, 0.0722)).clamp(0.0, 1.0)
}

impl Lettering {
    /// For `text` around `center` of `photo`. With no `chosen` colour, it is white unless dark does better.
    pub fn new(text: &str, photo: &Picture, center: Vec2, chosen: Option<Rgb>) -> Self {
        let size = photo.size();
        let places = (0..size.area()).map(|at| (at % size.width, at / size.width));
        let near = places.filter(|&(x, y)| (size.uv(x, y) - center).abs().cmple(REACH).all());
        let behind = Vec::from_iter(near.map(|place| luminance(color::over(photo[place], PAGE))));
        let weak_share = |ink: Rgb| {
            let ink = luminance(ink.linear());
            let is_weak = |&&light: &&f32| light.max(ink) + 0.05 < CONTRAST * (light.min(ink) + 0.05);
            behind.iter().filter(is_weak).count() as f32 / behind.len().max(1) as f32
        };
        let is_white_weak = weak_share(Rgb::WHITE) > SPECKS.max(2.0 * weak_share(DARK));
        let ink = chosen.unwrap_or(if is_white_weak { DARK } else { Rgb::WHITE });
        let (rim, halo) = if luminance(ink.linear()) > 0.18 { ("0 0 0", HALOS[0]) } else { ("255 255 255", HALOS[1]) };
        let shadow = match weak_share(ink) > SPECKS {
            true => vec![format!("0 0 0.14em rgb({rim})"); halo].join(", "),
            false => format!("0 2px 18px rgb({rim} / 0.45)"),
        };
        // Lines break between any two Chinese or Japanese letters.
        let words = text.split(|letter: char| letter.is_whitespace() || ('\u{2e80}'..'\u{a000}').contains(&letter));
        let rounded = |share: f32| (share * 1e4).floor() / 1e4;
        let [red, green, blue, _] = color::quantize(ink.0.extend(1.0));
        Self {
            per_word: rounded(1.0 / words.map(ems).fold(1.0, f32::max)),
            per_block: rounded(BLOCK / ems(text).sqrt()),
            color: format!("#{red:02x}{green:02x}{blue:02x}"),
            shadow,
        }
    }
}
