//! Parameters in TOML files, as scenes and packs have them.

mod read;
mod schema;
mod write;

pub use toml::Spanned;
pub use toml::de::{DeString, DeTable, DeValue};
pub use toml_edit;

pub use self::read::{Mistake, Value, number, parse, path_from, refusal, table, text_of, unknown};
pub use self::schema::{described, schema_of};
pub use self::write::{number_from, value_from};
