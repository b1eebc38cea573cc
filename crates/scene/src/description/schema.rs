//! The scene format as a JSON Schema, for editors that complete and check TOML.

use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Animated, Declaration, Ease, Kind, Track};
use serde_json::{Map, Value, json};

use super::{Description, FORMAT, LISTS, Section, TABLES};

fn value(declared: &Declaration) -> Value {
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

fn object(sections: &mut [&mut dyn Section]) -> Value {
    let mut properties = Map::new();
    for section in sections {
        for declared in section.keys() {
            let least = declared.range.as_ref().map_or(0.0, |range| *range.start()).to_string();
            let count = match declared.kind {
                Kind::Numbers(count) => count,
                Kind::Color => 3,
                _ => 1,
            };
            let trial = Track { keys: vec![(0.0, vec![least; count].join(","))], ease: Ease::Linear, repeat: false };
            let mut entry = match section.follow(&declared.name, trial) {
                Ok(()) => json!({ "anyOf": [value(&declared), { "$ref": "#/definitions/keyframes" }] }),
                Err(_) => value(&declared),
            };
            let default = declared.default.as_ref().map(|default| format!(" Default: {default}.")).unwrap_or_default();
            entry["description"] = format!("{}{default}", declared.doc).into();
            properties.insert(declared.key(), entry);
        }
    }
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

/// The schema, from the parameters' declarations.
pub fn schema() -> Value {
    let mut description = Description::default();
    let mut root = object(&mut description.top());
    for name in TABLES.into_iter().chain(LISTS) {
        let entry = object(description.open(name).as_mut_slice());
        root["properties"][name] =
            if LISTS.contains(&name) { json!({ "type": "array", "items": entry }) } else { entry };
    }
    let effects = Effect::all().map(|effect| {
        let name = effect.name();
        let mut entry = object(&mut [&mut Animated::from(effect)]);
        (entry["properties"]["type"], entry["required"]) = (json!({ "const": name }), json!(["type"]));
        let presets: Vec<_> = Preset::ALL.iter().filter(|preset| preset.technique() == name).collect();
        if !presets.is_empty() {
            entry["properties"]["preset"] = json!({ "enum": presets, "description": "The values to start from." });
        }
        entry
    });
    root["properties"]["effect"] = json!({ "type": "array", "items": { "oneOf": effects } });
    root["properties"]["format"] = json!({ "const": FORMAT });
    let key = json!({ "type": "array", "items": [{ "type": "number" }, {}], "minItems": 2, "maxItems": 2 });
    root["definitions"]["keyframes"] = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["keys"],
        "properties": {
            "keys": { "type": "array", "minItems": 1, "items": key, "description": "Pairs of seconds and a value, in rising order." },
            "ease": { "enum": Ease::ALL },
            "repeat": { "type": "boolean", "description": "Start again after the last key." },
        },
    });
    (root["$schema"], root["title"]) = ("http://json-schema.org/draft-07/schema#".into(), "An emberkit scene".into());
    root
}
