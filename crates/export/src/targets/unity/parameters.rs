//! An effect's parameters as Unity's properties, ports and C# fields.

use emberkit_core::params::{Field, Kind, Parameters};

use crate::folder::floats;

pub fn camel(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The HLSL type that a material property or a graph's port gives a parameter.
fn port_type(field: &Field) -> String {
    if field.numbers.len() == 1 { "float".into() } else { format!("float{}", field.numbers.len()) }
}

/// Writes a line from a parameter, its name in Unity's style, and its range.
type Line<'a> = dyn Fn(&Field, &str, Option<[String; 2]>) -> String + 'a;

/// What the templates for one effect need, each with a line for every parameter.
pub struct Lines {
    pub properties: String,
    pub variables: String,
    pub from_variables: String,
    pub ports: String,
    pub port_list: String,
    pub from_ports: String,
    pub settings: String,
    pub uploads: String,
}

pub fn lines<P: Parameters>(params: &P) -> Lines {
    let each = |line: &Line, joint: &str| {
        let declared = params.fields().into_iter().zip(P::declarations());
        let lines = declared.map(|(field, declared)| {
            line(
                &field,
                &camel(field.name),
                declared.range.map(|range| [*range.start(), *range.end()].map(|end| end.to_string())),
            )
        });
        lines.collect::<Vec<_>>().join(joint)
    };
    let padded =
        |field: &Field, last: f64| floats(&field.numbers.iter().copied().chain([last; 4]).take(4).collect::<Vec<_>>());
    let property = |field: &Field, name: &str, range: Option<[String; 2]>| match (field.kind, range) {
        (Kind::Switch, _) => format!("[ToggleUI] _{name} (\"{name}\", Float) = {}", field.numbers[0]),
        (Kind::Choice(words), _) => {
            let entries: Vec<_> = words.iter().enumerate().map(|(at, word)| format!("{}, {at}", camel(word))).collect();
            format!("[Enum({})] _{name} (\"{name}\", Float) = {}", entries.join(", "), field.numbers[0])
        }
        (Kind::Color, _) => format!("_{name} (\"{name}\", Color) = ({})", padded(field, 1.0)),
        (Kind::Numbers(1), Some([low, high])) if high.len() < 6 => {
            format!("_{name} (\"{name}\", Range({low}, {high})) = {}", field.numbers[0])
        }
        (Kind::Numbers(1), _) => format!("_{name} (\"{name}\", Float) = {}", field.numbers[0]),
        _ => format!("_{name} (\"{name}\", Vector) = ({})", padded(field, 0.0)),
    };
    let assign = |prefix: &'static str| {
        move |field: &Field, name: &str, _| {
            format!(
                "p.{} = {}{prefix}{name};",
                field.name,
                if matches!(field.kind, Kind::Switch | Kind::Choice(_)) { "(uint)" } else { "" }
            )
        }
    };
    let setting = |field: &Field, name: &str, range: Option<[String; 2]>| match (field.kind, range) {
        (Kind::Color, _) => format!(
            "public ColorParameter {name} = new ColorParameter {{ value = new Color({}f) }};",
            floats(&field.numbers).replace(',', "f,")
        ),
        (Kind::Choice(words), _) => format!(
            "[Range(0, {}), Tooltip(\"{}\")] public IntParameter {name} = new IntParameter {{ value = {} }};",
            words.len() - 1,
            words.join(", "),
            field.numbers[0]
        ),
        (_, range) => format!(
            "[Range({}f)] public FloatParameter {name} = new FloatParameter {{ value = {}f }};",
            range.unwrap_or_default().join("f, "),
            field.numbers[0]
        ),
    };
    let upload = |field: &Field, name: &str, _| {
        format!(
            "sheet.properties.Set{}(\"_{name}\", settings.{name}.value);",
            if field.kind == Kind::Color { "Color" } else { "Float" }
        )
    };
    Lines {
        properties: each(&property, "\n        "),
        variables: each(&|field, name, _| format!("{} _{name};", port_type(field)), "\n"),
        from_variables: each(&assign("_"), "\n    "),
        ports: each(&|field, name, _| format!("{} {name}", port_type(field)), ", "),
        port_list: each(
            &|field, name, _| format!("//   {name} ({}), usually {}", port_type(field), floats(&field.numbers)),
            "\n",
        ),
        from_ports: each(&assign(""), "\n    "),
        settings: each(&setting, "\n        "),
        uploads: each(&upload, "\n            "),
    }
}
