//! Each parameter is declared once, with [`params!`](crate::params!). Its flag, its help, its key in a scene file,
//! its manual entry, its uniform and its range check all follow from that declaration.

mod keyframes;
pub mod uniform;
mod value;

use std::ops::RangeInclusive;

pub use keyframes::{Adjustable, Animated, Ease, Track};
pub use value::{Kind, Rgb, Value};

/// One parameter, described for a user interface.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The name as a flag spells it, such as `motion-scale`.
    pub name: String,
    /// What it does, as one paragraph.
    pub doc: String,
    /// What sort of value it takes.
    pub kind: Kind,
    /// What a value looks like, such as `N` or `straight|premultiplied`. A switch has none.
    pub placeholder: Option<String>,
    /// The default, unless it is off or depends on the input.
    pub default: Option<String>,
    /// The numbers that it accepts.
    pub range: Option<RangeInclusive<f64>>,
}

impl Declaration {
    /// The name as a scene file spells it, such as `motion_scale`.
    pub fn key(&self) -> String {
        self.name.replace('-', "_")
    }
}

/// One parameter's present value.
#[derive(Clone, Debug)]
pub struct Field {
    /// The name as Rust, WGSL and scene files spell it, such as `motion_scale`.
    pub name: &'static str,
    /// What sort of value it is.
    pub kind: Kind,
    /// See [`Value::numbers`].
    pub numbers: Vec<f64>,
    /// See [`Value::text`].
    pub text: Option<String>,
}

impl Field {
    /// The text that sets a parameter to this value, even if it is off or unset.
    pub fn setting(&self) -> &str {
        self.text.as_deref().unwrap_or(if self.kind == Kind::Switch { "false" } else { "" })
    }
}

/// A value that a parameter cannot take.
#[derive(Clone, Debug, thiserror::Error)]
#[error("`.{}` is {value}, but {expected}", name.replace('-', "_"))]
pub struct ParamError {
    /// The parameter, as a flag spells it.
    pub name: String,
    /// The value that was given.
    pub value: String,
    /// What would be accepted.
    pub expected: String,
}

/// A struct made by [`params!`](crate::params!).
pub trait Parameters: Default {
    /// Every parameter, in the order of declaration.
    fn declarations() -> Vec<Declaration>;

    /// Every value, in the same order.
    fn fields(&self) -> Vec<Field>;

    /// Every value as a shader reads it, in the same order.
    fn members(&self) -> Vec<uniform::Member>;

    /// Parses `text` into the parameter that a flag calls `name`, and checks its range. No text unsets an optional one.
    /// A failure changes nothing.
    fn set(&mut self, name: &str, text: &str) -> Result<(), ParamError>;

    /// Like [`Self::set`], for a number, a vector or a colour that is at hand as `numbers`.
    fn set_numbers(&mut self, name: &str, numbers: &[f64]) -> Result<(), ParamError>;

    /// Fails on the first value outside its range.
    fn check(&self) -> Result<(), ParamError>;
}

#[doc(hidden)]
pub fn flag_name(field: &str) -> String {
    field.trim_start_matches("r#").replace('_', "-")
}

#[doc(hidden)]
pub fn is_called(field: &str, flag: &str) -> bool {
    field.trim_start_matches("r#").bytes().map(|letter| if letter == b'_' { b'-' } else { letter }).eq(flag.bytes())
}

#[doc(hidden)]
pub fn check_range(field: &str, value: &impl Value, range: RangeInclusive<f64>) -> Result<(), ParamError> {
    if value.is_within(&range) {
        return Ok(());
    }
    Err(ParamError {
        name: flag_name(field),
        value: value.text().unwrap_or_default(),
        expected: format!("its range is {} to {}", range.start(), range.end()),
    })
}

/// Declares a struct of parameters: each field has a doc comment, a type, a default and, after a comma, an
/// optional range.
///
/// ```
/// use emberkit_core::params::Parameters;
///
/// emberkit_core::params! {
///     /// A lamp.
///     pub struct Lamp {
///         /// Brightness, where 0 is off.
///         pub level: f64 = 0.5, 0.0..=1.0;
///     }
/// }
/// let mut lamp = Lamp::default();
/// let error = lamp.set("level", "2").unwrap_err();
/// assert_eq!((error.to_string().as_str(), lamp.level), ("`.level` is 2, but its range is 0 to 1", 0.5));
/// lamp.set_numbers("level", &[0.25])?;
/// assert_eq!(serde_json::from_str::<Lamp>(r#"{ "level": 0.25 }"#)?, lamp);
/// assert!(serde_json::from_str::<Lamp>(r#"{ "level": 2 }"#).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[macro_export]
macro_rules! params {
    (@set $own:ident, $flag:ident, $error:ident, $read:expr, $($field:ident: $type:ty $(, $range:expr)?;)*) => {{
        $(if $crate::params::is_called(stringify!($field), $flag) {
            let value: $type = $read.map_err($error)?;
            $($crate::params::check_range(stringify!($field), &value, *$range.start() as f64..=*$range.end() as f64)?;)?
            $own.$field = value;
            return Ok(());
        })*
        Err($error("there is no such parameter".into()))
    }};
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ pub $field:ident: $type:ty = $default:expr $(, $range:expr)?;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(remote = "Self", default, deny_unknown_fields)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let params = Self::deserialize(deserializer)?;
                $crate::params::Parameters::check(&params).map_err(serde::de::Error::custom)?;
                Ok(params)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::params::Parameters for $name {
            fn declarations() -> Vec<$crate::params::Declaration> {
                use $crate::params::{Declaration, Value, flag_name};
                let defaults = Self::default();
                vec![$(Declaration {
                    name: flag_name(stringify!($field)),
                    doc: concat!($($doc),+).trim().into(),
                    kind: <$type as Value>::KIND,
                    placeholder: <$type as Value>::placeholder(),
                    default: defaults.$field.text(),
                    range: None $(.or(Some(*$range.start() as f64..=*$range.end() as f64)))?,
                },)*]
            }

            fn fields(&self) -> Vec<$crate::params::Field> {
                use $crate::params::{Field, Value};
                vec![$(Field { name: stringify!($field), kind: <$type as Value>::KIND, numbers: self.$field.numbers(), text: self.$field.text() },)*]
            }

            fn members(&self) -> Vec<$crate::params::uniform::Member> {
                use $crate::params::{Value, uniform::Member};
                vec![$(Member { name: stringify!($field), kind: <$type as Value>::KIND, value: self.$field.floats() },)*]
            }

            fn set(&mut self, name: &str, text: &str) -> Result<(), $crate::params::ParamError> {
                let error = |expected| $crate::params::ParamError { name: name.into(), value: format!("`{text}`"), expected };
                $crate::params!(@set self, name, error, $crate::params::Value::parse(text), $($field: $type $(, $range)?;)*)
            }

            fn set_numbers(&mut self, name: &str, numbers: &[f64]) -> Result<(), $crate::params::ParamError> {
                let error = |expected| $crate::params::ParamError { name: name.into(), value: format!("{numbers:?}"), expected };
                $crate::params!(
                    @set self, name, error,
                    $crate::params::Value::from_numbers(numbers).ok_or_else(|| String::from("it takes another kind of value")),
                    $($field: $type $(, $range)?;)*
                )
            }

            fn check(&self) -> Result<(), $crate::params::ParamError> {
                $($($crate::params::check_range(
                    stringify!($field),
                    &self.$field,
                    *$range.start() as f64..=*$range.end() as f64,
                )?;)?)*
                Ok(())
            }
        }
    };
}

/// Declares an enum whose variants users choose by name, in flags and in files.
#[macro_export]
macro_rules! choice {
    (
        $(#[$meta:meta])*
        pub enum $name:ident { $($(#[doc = $doc:literal])+ $(#[cfg($only:meta)])? $variant:ident = $text:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[doc = $doc])+ $(#[cfg($only)])? #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every choice.
            pub const ALL: &[Self] = &[$($(#[cfg($only)])? Self::$variant,)+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(match self { $($(#[cfg($only)])? Self::$variant => $text,)+ })
            }
        }

        impl $crate::params::Value for $name {
            const KIND: $crate::params::Kind = $crate::params::Kind::Choice(&[$($(#[cfg($only)])? $text,)+]);
            fn numbers(&self) -> Vec<f64> {
                vec![f64::from(*self as u8)]
            }
            fn placeholder() -> Option<String> {
                Some(Self::ALL.iter().map(Self::to_string).collect::<Vec<_>>().join("|"))
            }
            fn parse(text: &str) -> Result<Self, String> {
                let choice = Self::ALL.iter().find(|choice| choice.to_string().eq_ignore_ascii_case(text));
                choice.copied().ok_or_else(|| format!("it must be one of {}", Self::placeholder().unwrap_or_default()))
            }
            fn text(&self) -> Option<String> {
                Some(self.to_string())
            }
        }
    };
}
