//! Extra passes, such as normals or emission.

use std::fmt;
use std::str::FromStr;

/// The name of a pass, which is safe in a file name and says whether the pass is colour or data.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassName(String);

impl PassName {
    /// A name that contains one of these is a colour pass. Any other is data, and is never converted.
    const COLOR_WORDS: [&str; 7] = ["emissi", "emit", "albedo", "diffuse", "color", "colour", "glow"];

    /// Whether the pass holds light, to be filtered in linear light and stored as sRGB.
    pub fn is_color(&self) -> bool {
        Self::COLOR_WORDS.iter().any(|word| self.0.to_lowercase().contains(word))
    }
}

impl FromStr for PassName {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        if name.is_empty() || name.len() > 64 || !name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            Err(format!("`{name}` cannot name a pass; use up to 64 letters, digits, `_` and `-`"))
        } else if ["color", "motion"].contains(&name.to_lowercase().as_str()) {
            Err(format!("`{name}` already names a sheet; call the pass something else"))
        } else {
            Ok(Self(name.into()))
        }
    }
}

impl fmt::Display for PassName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
