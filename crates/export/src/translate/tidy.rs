//! Undoes what naga's lowering does to a function's looks.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{WORD, name_of, pattern};

/// One translated function of `module`.
pub fn tidied(function: &str, module: &naga::Module) -> String {
    with_for_loops(&with_names(&without_temporaries(function), module))
}

fn uses(text: &str, name: &str) -> usize {
    WORD.find_iter(text).filter(|word| word.as_str() == name).count()
}

fn renamed(text: &str, name: &str, replacement: &str) -> String {
    WORD.replace_all(text, |word: &Captures| (if word[0] == *name { replacement } else { &word[0] }).to_owned()).into()
}

/// naga names every load and call. Where only the next line uses such a name, the value can stand there instead.
fn without_temporaries(function: &str) -> String {
    static TEMPORARY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ *(?:const )?\S+ (_e[0-9]+) = (.*);$"));
    let mut lines: Vec<String> = Vec::new();
    for line in function.lines().rev().filter(|line| !line.is_empty()) {
        match (TEMPORARY.captures(line), lines.last_mut()) {
            (Some(found), Some(next)) if uses(function, &found[1]) == 2 && uses(next, &found[1]) == 1 => {
                *next = renamed(next, &found[1], &found[2])
            }
            _ => lines.push(line.into()),
        }
    }
    lines.reverse();
    lines.join("\n")
}

/// A call's result is numbered even where the WGSL names it. The underscore keeps it clear of reserved words.
fn with_names(function: &str, module: &naga::Module) -> String {
    let own = module.functions.iter().filter(|(_, own)| own.name.as_deref() == Some(name_of(function)));
    own.flat_map(|(_, own)| &own.named_expressions).fold(function.into(), |text: String, (handle, name)| {
        let name = format!("{name}_");
        if uses(&text, &name) == 0 { renamed(&text, &format!("_e{}", handle.index()), &name) } else { text }
    })
}

/// Godot reads any variable that has a uniform's name as that uniform, so each local name ends in an underscore or a digit.
pub fn with_private_names(function: &str) -> String {
    static DECLARED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\b(?:float|u?int|bool|[biu]?vec\d|mat\d|[A-Z]\w+) (\w*[a-z])[ ,)]"));
    DECLARED.captures_iter(function).fold(function.into(), |text: String, found| {
        let private = pattern(&format!(r"([^.\w]){}\b", &found[1]));
        private.replace_all(&text, "${0}_").into()
    })
}

fn with_for_loops(function: &str) -> String {
    static LOOP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"bool loop_init\S* = true;\s*while\(true\) \{\s*if \(!\S+\) \{\s*(.*);\s*\}\s*loop_init\S* = false;\s*if \((.*)\) \{\s*\} else \{\s*break;\s*\}",
        )
    });
    LOOP.replace_all(function, "for (; $2; $1) {").into()
}
