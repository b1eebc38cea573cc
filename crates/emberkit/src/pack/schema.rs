//! The pack format as a JSON Schema.

use emberkit_export::targets;
use emberkit_files::settings::{described, schema_of};
use serde_json::{Value, json};

use super::{FORMAT, Kind};

fn object(properties: Value) -> Value {
    json!({ "type": "object", "additionalProperties": false, "properties": properties })
}

fn named(entry: Value) -> Value {
    json!({ "type": "object", "additionalProperties": entry })
}

fn text(description: &str) -> Value {
    json!({ "type": "string", "description": description })
}

fn keys(kind: Kind) -> Value {
    let mut keys: Value =
        kind.declarations().iter().map(|declared| (declared.key(), described(schema_of(declared), declared))).collect();
    keys["export"] = object(
        targets::ALL.iter().map(|target| target.layout()).map(|layout| (layout.name, text(layout.about))).collect(),
    );
    if kind == Kind::Flipbook {
        keys["velocity"] = text("A renderer's velocity pass: a sequence, a sheet, or the name of an EXR layer.");
        keys["pass"] = named(text("Another pass to pack in the same layout."));
        keys["six_way"] = json!({ "type": ["string", "array"], "items": { "type": "string" }, "description": "The other six-way light maps." });
        keys["six_way_order"] = text("What the maps' channels hold: unity, o3de, or a list.");
    }
    keys
}

/// The schema, for editors that complete and check TOML.
pub fn schema() -> Value {
    let mut platform = keys(Kind::Flipbook);
    platform.as_object_mut().map(|keys| keys.shift_remove("name"));
    let mut root = object(json!({
        "format": { "const": FORMAT },
        "output": text("The folder for the bakes. Default: baked."),
        "platform": named(object(platform)),
    }));
    for &kind in Kind::ALL {
        let mut keys = keys(kind);
        keys["input"] = text("Its frames, its model or its picture.");
        keys["platform"] = named(object(keys.clone()));
        root["properties"][kind.to_string()] = named(object(keys));
    }
    (root["$schema"], root["title"]) = ("http://json-schema.org/draft-07/schema#".into(), "An emberkit pack".into());
    root
}
