//! Which channel of which map holds what.

use std::fmt;
use std::str::FromStr;

/// In the order of the two maps that are baked.
const PARTS: [&str; 8] = ["right", "top", "back", "opacity", "left", "bottom", "front", "emission"];
pub const OPACITY: usize = 3;
const EMISSION: usize = 7;

const UNITY: &str = "right,top,back,opacity/left,bottom,front,emission";
const O3DE: &str = "-,-,-,opacity/right,left,top/bottom,back,front";

/// What each channel of some six-way maps holds: `unity`, `o3de`, or a list such as `right,left,top,opacity/bottom,back,front`.
#[derive(Clone, Debug, PartialEq)]
pub struct SixWayOrder {
    /// The map and the channel of each part.
    pub(super) places: [Option<(usize, usize)>; 8],
    pub(super) maps: usize,
}

impl SixWayOrder {
    /// Unity's for two maps, and O3DE's for more.
    pub fn usual(maps: usize) -> Self {
        if maps > 2 { O3DE } else { UNITY }.parse().expect("both are valid")
    }
}

impl FromStr for SixWayOrder {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().to_lowercase();
        let text = [("unity", UNITY), ("o3de", O3DE)]
            .into_iter()
            .find(|known| known.0 == text)
            .map_or(&*text, |known| known.1);
        let (mut places, form) = ([None; 8], format!("give unity, o3de, or each map's channels as in {UNITY}"));
        for (map, channels) in text.split('/').enumerate() {
            for (channel, word) in channels.split(',').map(str::trim).enumerate().filter(|named| named.1 != "-") {
                let part = PARTS.iter().position(|part| *part == word);
                let part =
                    part.ok_or_else(|| format!("a map holds no `{word}`; {form}, with - for one that is unused"))?;
                if channel > 3 || places[part].replace((map, channel)).is_some() {
                    return Err(format!("`{word}` comes twice, or after a map's fourth channel; {form}"));
                }
            }
        }
        match places[..EMISSION].iter().position(Option::is_none) {
            Some(missing) => Err(format!("no channel holds `{}`; {form}", PARTS[missing])),
            None => Ok(Self { places, maps: text.split('/').count() }),
        }
    }
}

impl fmt::Display for SixWayOrder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let part = |place| self.places.iter().position(|found| *found == Some(place)).map_or("-", |part| PARTS[part]);
        let maps = (0..self.maps).map(|map| [0, 1, 2, 3].map(|channel| part((map, channel))).join(","));
        f.write_str(&maps.collect::<Vec<_>>().join("/"))
    }
}
