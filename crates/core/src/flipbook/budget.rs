//! An amount of GPU memory.

use std::fmt;

use crate::params::Value;

const UNITS: [(&str, usize); 7] = [
    ("GiB", 1 << 30),
    ("GB", 1_000_000_000),
    ("MiB", 1 << 20),
    ("MB", 1_000_000),
    ("KiB", 1 << 10),
    ("KB", 1000),
    ("B", 1),
];

/// The bytes that all sheets of a flipbook may take on a GPU, with their mips.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Budget(pub usize);

impl fmt::Display for Budget {
    /// Exact, in the largest unit that allows it.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit, bytes) = UNITS.into_iter().find(|unit| self.0.max(1).is_multiple_of(unit.1)).unwrap_or(("B", 1));
        write!(f, "{}{unit}", self.0 / bytes)
    }
}

impl Value for Budget {
    fn placeholder() -> Option<String> {
        Some("SIZE".into())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
        let unit =
            UNITS.into_iter().find(|known| known.0.eq_ignore_ascii_case(if unit.is_empty() { "B" } else { unit }));
        let bytes = number.trim().parse::<f64>().ok().zip(unit).map(|(number, unit)| (number * unit.1 as f64).round());
        bytes
            .filter(|bytes| (1.0..1e15).contains(bytes))
            .map(|bytes| Self(bytes as usize))
            .ok_or_else(|| "it must be bytes, or a size such as 512KB, 4MB or 4MiB".into())
    }

    fn text(&self) -> Option<String> {
        Some(self.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_decimal_unless_they_say_otherwise() {
        for (text, bytes) in
            [("4MB", 4_000_000), ("4 mib", 4 << 20), ("1.5kb", 1500), ("12345", 12345), ("0.5GB", 500_000_000)]
        {
            assert_eq!(Budget::parse(text), Ok(Budget(bytes)));
            assert_eq!(Budget::parse(&Budget(bytes).to_string()), Ok(Budget(bytes)));
        }
        assert!(["", "MB", "0", "-1MB", "4M", "1,5MB", "inf", "4MB4"].iter().all(|text| Budget::parse(text).is_err()));
    }
}
