//! Parameters in a JSON Schema, for editors that complete and check TOML.

use emberkit_core::params::{Declaration, Kind};
use serde_json::{Value, json};

/// What the `declared` parameter may be.
pub fn schema_of(declared: &Declaration) -> Value {
    let number = |kind: &str| match &declared.range {
        Some(range) => json!({ "type": kind, "minimum": range.start(), "maximum": range.end() }),
        None => json!({ "type": kind }),
    };
    let list =
        |count: usize| json!({ "type": "array", "items": number("number"), "minItems": count, "maxItems": count });
    match declared.kind {
        Kind::Switch => json!({ "type": "boolean" }),
        Kind::Whole => number("integer"),
        Kind::Numbers(1) => number("number"),
        Kind::Numbers(count) => json!({ "anyOf": [list(count), number("number")] }),
        Kind::Color => json!({ "anyOf": [list(3), { "type": "string", "pattern": "^#?[0-9a-fA-F]{6}$" }] }),
        Kind::Choice(words) if words.contains(&"off") => json!({ "anyOf": [{ "enum": words }, { "type": "boolean" }] }),
        Kind::Choice(words) => json!({ "enum": words }),
        Kind::File => json!({ "type": "string" }),
        Kind::Text if declared.name == "size" => json!({ "type": ["string", "array"] }),
        Kind::Text => json!({ "type": ["string", "integer"] }),
    }
}

/// `schema`, with the meaning and the default of the `declared` parameter.
pub fn described(mut schema: Value, declared: &Declaration) -> Value {
    let default = declared.default.as_ref().map(|default| format!(" Default: {default}.")).unwrap_or_default();
    schema["description"] = format!("{}{default}", declared.doc).into();
    schema
}
