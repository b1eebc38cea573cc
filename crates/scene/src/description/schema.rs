//! The scene format as a JSON Schema, for editors that complete and check TOML.

use emberkit_core::effects::{Effect, Preset};
use emberkit_core::params::{Animated, Ease, Kind, Track};
use emberkit_files::settings::{described, schema_of};
use serde_json::{Map, Value, json};

use super::{Description, FORMAT, LISTS, Section, TABLES};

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
            let entry = match section.follow(&declared.name, trial) {
                Ok(()) => json!({ "anyOf": [schema_of(&declared), { "$ref": "#/definitions/keyframes" }] }),
                Err(_) => schema_of(&declared),
            };
            properties.insert(declared.key(), described(entry, &declared));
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
