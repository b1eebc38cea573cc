//! Extra passes, such as normals or emission.

use std::fmt;
use std::str::FromStr;

use super::Sheet;

crate::choice! {
    /// What a pass is for. It decides how the pass is filtered and stored, and what the kernel does with it.
    pub enum Role {
        /// Light that is added to the colour.
        Emission = "emission",
        /// Directions in the sprite's own frame, by which it is lit.
        Normal = "normal",
        /// The light from the left, the bottom and the front, and emission. The colour sheet then holds that from the
        /// right, the top and the back, and opacity. Both are premultiplied by that opacity.
        SixWay = "six-way",
        /// Any other colour, such as albedo.
        Color = "color",
        /// Anything else. Like normals, it is never converted.
        Data = "data",
    }
}

impl Role {
    /// The role that a pass's `name` suggests.
    pub fn of_name(name: &str) -> Self {
        let has = |words: &[&str]| words.iter().any(|word| name.to_lowercase().contains(word));
        match () {
            () if has(&["emissi", "emit", "glow"]) => Self::Emission,
            () if has(&["albedo", "diffuse", "color", "colour"]) => Self::Color,
            () if has(&["normal"]) => Self::Normal,
            () => Self::Data,
        }
    }

    /// Whether the pass holds light, to be filtered in linear light and stored as sRGB.
    pub fn is_color(self) -> bool {
        matches!(self, Self::Emission | Self::SixWay | Self::Color)
    }
}

/// One more sheet in the layout of the colour, moved by the same vectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// What it is for.
    pub role: Role,
    /// Its keys.
    pub sheet: Sheet,
}

/// The name of a pass, which is safe in a file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PassName {
    name: String,
    role: Role,
}

impl PassName {
    /// That of the second six-way map. No name that is typed suggests this role.
    pub fn six_way() -> Self {
        Self { name: "negative".into(), role: Role::SixWay }
    }

    /// The role that it suggests.
    pub fn role(&self) -> Role {
        self.role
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
            Ok(Self { name: name.into(), role: Role::of_name(name) })
        }
    }
}

impl fmt::Display for PassName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)
    }
}
