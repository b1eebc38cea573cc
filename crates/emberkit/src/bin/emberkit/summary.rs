//! What a command prints when it is done.

use std::fmt;
use std::io::Write;

use emberkit::{Fact, Report, as_flags};
use serde_json::{Value, json};

/// The same facts for people and for scripts. With no `facts` everyone gets the JSON, and a bare string is printed as it is.
pub struct Summary {
    pub facts: Vec<Fact>,
    pub json: Value,
}

impl<R: Report> From<R> for Summary {
    fn from(report: R) -> Self {
        // By way of text, which keeps single-precision numbers short. A path that is not Unicode has no JSON.
        let mut json: Value =
            serde_json::to_string(&report).and_then(|text| serde_json::from_str(&text)).unwrap_or(json!({}));
        for note in json.get_mut("notes").and_then(Value::as_array_mut).into_iter().flatten() {
            *note = as_flags(note.as_str().unwrap_or_default()).into();
        }
        Self { facts: report.facts(), json }
    }
}

impl Summary {
    pub fn print(&self, as_json: bool) {
        let text = match &self.json {
            Value::String(script) => script.clone(),
            json if as_json || self.facts.is_empty() => format!("{json:#}"),
            _ => self.to_string(),
        };
        // The work is done by now, so a closed pipe is no failure.
        let _ = writeln!(std::io::stdout(), "{text}");
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&as_flags(
            &self.facts.iter().map(|(label, text)| format!("{label:9} {text}")).collect::<Vec<_>>().join("\n"),
        ))
    }
}
