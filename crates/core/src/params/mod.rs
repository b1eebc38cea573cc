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
#[error("`--{name}` is {value}, but {expected}")]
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

    /// Parses `text` into the parameter called `name`, and checks its range. No text unsets an optional one.
    fn set(&mut self, name: &str, text: &str) -> Result<(), ParamError>;

    /// Fails on the first value outside its range.
    fn check(&self) -> Result<(), ParamError>;
}

#[doc(hidden)]
pub fn flag_name(field: &str) -> String {
    field.trim_start_matches("r#").replace('_', "-")
}

#[doc(hidden)]
pub fn check_range(field: &str, value: &impl Value, range: RangeInclusive<f64>) -> Result<(), ParamError> {
    match value.numbers().into_iter().find(|number| !range.contains(number)) {
        Some(number) => Err(ParamError {
            name: flag_name(field),
            value: number.to_string(),
            expected: format!("its range is {} to {}", range.start(), range.end()),
        }),
        None => Ok(()),
    }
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
/// let error = Lamp::default().set("level", "2").unwrap_err();
/// assert_eq!(error.to_string(), "`--level` is 2, but its range is 0 to 1");
/// ```
#[macro_export]
macro_rules! params {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[doc = $doc:literal])+ pub $field:ident: $type:ty = $default:expr $(, $range:expr)?;)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $doc])+ pub $field: $type,)*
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

            fn set(&mut self, name: &str, text: &str) -> Result<(), $crate::params::ParamError> {
                use $crate::params::{ParamError, Value, flag_name};
                let error = |expected| ParamError { name: name.into(), value: format!("`{text}`"), expected };
                $(if name == flag_name(stringify!($field)) {
                    self.$field = Value::parse(text).map_err(error)?;
                    return self.check();
                })*
                Err(error("there is no such parameter".into()))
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
