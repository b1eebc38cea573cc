//! The types that a parameter can have.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec3, Vec4};

use crate::{MAX_SIDE, Size};

/// What sort of value a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// On or off.
    Switch,
    /// A whole number.
    Whole,
    /// This many numbers.
    Numbers(usize),
    /// An [`Rgb`].
    Color,
    /// One of these words.
    Choice(&'static [&'static str]),
    /// A path.
    File,
    /// Anything else.
    Text,
}

/// A type that a parameter can have.
pub trait Value: Sized {
    /// What sort of value it is.
    const KIND: Kind = Kind::Text;

    /// What a value looks like; `None` for a switch.
    fn placeholder() -> Option<String>;

    /// Reads a value, or says what it must be.
    fn parse(text: &str) -> Result<Self, String>;

    /// The value as a user would type it; `None` if it is off or unset.
    fn text(&self) -> Option<String>;

    /// What a range applies to and a shader reads. A choice is its place in the list; text and unset values have none.
    fn numbers(&self) -> Vec<f64> {
        Vec::new()
    }

    /// The same numbers as a shader takes them, and then zeros.
    fn floats(&self) -> Vec4 {
        let numbers = self.numbers();
        Vec4::from_array(std::array::from_fn(|at| numbers.get(at).map_or(0.0, |&number| number as f32)))
    }

    /// The value that has these [numbers](Self::numbers), if it is made of numbers alone.
    fn from_numbers(_numbers: &[f64]) -> Option<Self> {
        None
    }

    /// Whether each of its numbers lies in `range`.
    fn is_within(&self, range: &RangeInclusive<f64>) -> bool {
        self.numbers().iter().all(|number| range.contains(number))
    }
}

macro_rules! numeric_value {
    ($type:ty, $kind:expr, $placeholder:literal, $expected:literal) => {
        impl Value for $type {
            const KIND: Kind = $kind;
            fn placeholder() -> Option<String> {
                Some($placeholder.into())
            }
            fn parse(text: &str) -> Result<Self, String> {
                text.trim().parse().map_err(|_| $expected.into())
            }
            fn text(&self) -> Option<String> {
                Some(self.to_string())
            }
            fn numbers(&self) -> Vec<f64> {
                // By way of its digits: a cast would show the `f32` nearest 0.1 as 0.10000000149.
                self.to_string().parse().into_iter().collect()
            }

            fn floats(&self) -> Vec4 {
                Vec4::ZERO.with_x(*self as f32)
            }

            fn from_numbers(numbers: &[f64]) -> Option<Self> {
                let &[number] = numbers else { return None };
                (Self::KIND != Kind::Whole || number >= 0.0 && number.fract() == 0.0).then_some(number as $type)
            }

            fn is_within(&self, range: &RangeInclusive<f64>) -> bool {
                (*range.start() as $type..=*range.end() as $type).contains(self)
            }
        }
    };
}
numeric_value!(usize, Kind::Whole, "N", "it must be a whole number");
numeric_value!(f32, Kind::Numbers(1), "F", "it must be a number such as 0.5");
numeric_value!(f64, Kind::Numbers(1), "F", "it must be a number such as 0.5");

macro_rules! vector_value {
    ($type:ty, $count:literal, $placeholder:literal) => {
        impl Value for $type {
            const KIND: Kind = Kind::Numbers($count);
            fn placeholder() -> Option<String> {
                Some($placeholder.into())
            }
            fn parse(text: &str) -> Result<Self, String> {
                let numbers: Option<Vec<f32>> = text.split(',').map(|part| part.trim().parse().ok()).collect();
                let numbers = numbers.filter(|numbers| numbers.len() == $count);
                numbers
                    .map(|numbers| Self::from_slice(&numbers))
                    .ok_or_else(|| format!("it must be {} numbers", $count))
            }
            fn text(&self) -> Option<String> {
                Some(self.to_array().map(|number| number.to_string()).join(","))
            }
            fn numbers(&self) -> Vec<f64> {
                self.to_array().iter().flat_map(Value::numbers).collect()
            }

            fn floats(&self) -> Vec4 {
                Vec4::from_array(std::array::from_fn(|at| if at < $count { self[at] } else { 0.0 }))
            }

            fn from_numbers(numbers: &[f64]) -> Option<Self> {
                Some(Self::from_array(<[f64; $count]>::try_from(numbers).ok()?.map(|number| number as f32)))
            }

            fn is_within(&self, range: &RangeInclusive<f64>) -> bool {
                self.to_array().iter().all(|number| number.is_within(range))
            }
        }
    };
}
vector_value!(Vec2, 2, "X,Y");
vector_value!(Vec3, 3, "X,Y,Z");
vector_value!(Vec4, 4, "LEFT,TOP,RIGHT,BOTTOM");

/// A colour as a colour picker gives it: sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Rgb(pub Vec3);

impl Rgb {
    /// White.
    pub const WHITE: Self = Self(Vec3::ONE);

    /// From its three channels.
    pub const fn new(red: f32, green: f32, blue: f32) -> Self {
        Self(Vec3::new(red, green, blue))
    }

    /// In linear light.
    pub fn linear(self) -> Vec3 {
        self.0.map(crate::color::decode_srgb)
    }
}

impl Value for Rgb {
    const KIND: Kind = Kind::Color;
    fn placeholder() -> Option<String> {
        Some("R,G,B".into())
    }
    fn parse(text: &str) -> Result<Self, String> {
        let digits = Some(text.trim().trim_start_matches('#')).filter(|digits| digits.len() == 6);
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes);
        let code = code.map(|[_, red, green, blue]| Vec3::from([red, green, blue].map(f32::from)) / 255.0);
        let color = code.or_else(|| Vec3::parse(text).ok());
        color.map(Self).ok_or_else(|| "it must be three numbers from 0 to 1, or a code such as #ffcc1a".into())
    }
    fn text(&self) -> Option<String> {
        self.0.text()
    }
    fn numbers(&self) -> Vec<f64> {
        self.0.numbers()
    }

    fn floats(&self) -> Vec4 {
        self.0.floats()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        Vec3::from_numbers(numbers).map(Self)
    }

    fn is_within(&self, range: &RangeInclusive<f64>) -> bool {
        self.0.is_within(range)
    }
}

impl Value for Size {
    fn placeholder() -> Option<String> {
        Some("WxH".into())
    }
    fn parse(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let sides = text.split_once(['x', 'X', ',']).and_then(|(width, height)| side(width).zip(side(height)));
        let size = sides.map(|(width, height)| Self::new(width, height));
        size.ok_or_else(|| format!("it must be a width and a height from 1 to {MAX_SIDE}, such as 1280x720"))
    }
    fn text(&self) -> Option<String> {
        Some(format!("{}x{}", self.width, self.height))
    }
}

impl Value for bool {
    const KIND: Kind = Kind::Switch;
    fn placeholder() -> Option<String> {
        None
    }
    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|_| "it must be true or false".into())
    }
    fn text(&self) -> Option<String> {
        self.then(|| "true".into())
    }
    fn numbers(&self) -> Vec<f64> {
        vec![f64::from(*self)]
    }
}

impl Value for String {
    fn placeholder() -> Option<String> {
        Some("NAME".into())
    }
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
    fn text(&self) -> Option<String> {
        Some(self.clone())
    }
}

impl Value for std::path::PathBuf {
    const KIND: Kind = Kind::File;
    fn placeholder() -> Option<String> {
        Some("FILE".into())
    }
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
    fn text(&self) -> Option<String> {
        Some(self.display().to_string())
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = T::KIND;
    fn placeholder() -> Option<String> {
        T::placeholder()
    }
    fn parse(text: &str) -> Result<Self, String> {
        if text.is_empty() { Ok(None) } else { T::parse(text).map(Some) }
    }
    fn text(&self) -> Option<String> {
        self.as_ref()?.text()
    }
    fn numbers(&self) -> Vec<f64> {
        self.as_ref().map(T::numbers).unwrap_or_default()
    }

    fn floats(&self) -> Vec4 {
        self.as_ref().map(T::floats).unwrap_or_default()
    }

    fn from_numbers(numbers: &[f64]) -> Option<Self> {
        T::from_numbers(numbers).map(Some)
    }

    fn is_within(&self, range: &RangeInclusive<f64>) -> bool {
        self.as_ref().is_none_or(|value| value.is_within(range))
    }
}
