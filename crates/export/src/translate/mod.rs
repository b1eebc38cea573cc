//! Kernels in other shading languages. naga translates them; what follows makes the result fit to read and to include.

mod tidy;

use std::collections::BTreeSet;
use std::sync::LazyLock;

use emberkit_core::{Kernel, color};
use naga::back::{glsl, hlsl};
use regex::{Captures, Regex};

use self::tidy::{tidied, with_private_names};

/// A shading language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// GLSL ES 3.00. The host's functions are declared, and may be defined anywhere.
    Glsl,
    /// Godot's dialect of it. The host's functions must come first.
    Godot,
    /// HLSL. The host's functions must come first. They, and whatever calls them, take the host's own struct, such as
    /// `HazeHost`, before their other arguments: Shader Graph and Unreal hand a node its textures as values.
    Hlsl,
}

/// A constant, struct or function.
#[derive(Clone, Debug)]
struct Item {
    name: String,
    text: String,
    is_function: bool,
}

/// A translated kernel.
#[derive(Clone, Debug)]
pub struct Translated {
    kernel: Kernel,
    language: Language,
    items: Vec<Item>,
}

pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

const VALID: &str = "the kernels are valid, and a test translates each";

static WORD: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Za-z_][A-Za-z0-9_]*"));

fn name_of(signature: &str) -> &str {
    WORD.find_iter(signature.split(['(', '{', '=']).next().unwrap_or_default()).last().map_or("", |word| word.as_str())
}

fn kernel_called(name: &str) -> Kernel {
    emberkit_core::kernels().into_iter().find(|kernel| kernel.name == name).expect("a kernel's name")
}

/// The kernel called `name`, after the colour functions if it calls any.
pub fn whole_kernel(name: &str) -> Kernel {
    let kernel = kernel_called(name);
    if name != "color" && pattern(r"\bcolor_\w+\(").is_match(&kernel.wgsl) {
        Kernel { wgsl: color::kernel().wgsl + "\n" + &kernel.wgsl, ..kernel }
    } else {
        kernel
    }
}

impl Translated {
    /// Translates the kernel called `name`, with the colour functions.
    ///
    /// # Panics
    /// If there is no such kernel.
    pub fn new(name: &str, language: Language) -> Self {
        let kernel = kernel_called(name);
        let stubs = kernel
            .needs
            .iter()
            .map(|needed| format!("{needed} {{ return {}(); }}\n", needed.rsplit(' ').next().unwrap_or_default()));
        // naga only translates a module that has an entry point.
        let colors = if name == "color" { String::new() } else { color::kernel().wgsl };
        let wgsl: String =
            [colors, kernel.wgsl.clone(), "@fragment fn main() {}\n".into()].into_iter().chain(stubs).collect();
        let module = naga::front::wgsl::parse_str(&wgsl).expect(VALID);
        let text = written(&module, language);
        // naga adds an underscore to a name that ends in a digit.
        let text =
            pattern(r"([a-z][0-9])_\(").replace_all(&text, "$1(").replace("mat3x3", "mat3").replace("mat4x4", "mat4");
        let mut translated = Self { kernel, language, items: items(&text, &module) };
        translated.keep_used_by(|item| item.name != "main" && !item.name.starts_with("ZeroValue"));
        match language {
            Language::Hlsl => translated.pass_host(),
            Language::Godot => {
                let functions = translated.items.iter_mut().filter(|item| item.is_function);
                functions.for_each(|item| item.text = with_private_names(&item.text));
            }
            Language::Glsl => {}
        }
        translated
    }

    fn is_hosts(&self, item: &Item) -> bool {
        self.kernel.needs.iter().any(|needed| name_of(needed) == item.name)
    }

    /// Drops what the wanted items do not need.
    fn keep_used_by(&mut self, is_wanted: impl Fn(&Item) -> bool) {
        let mut used = BTreeSet::new();
        for item in self.items.iter().rev() {
            if is_wanted(item) || used.contains(&item.name) {
                let text = if self.is_hosts(item) { &item.name } else { &item.text };
                used.extend(WORD.find_iter(text).map(|word| word.as_str().to_owned()));
            }
        }
        self.items.retain(|item| used.contains(&item.name));
    }

    fn pass_host(&mut self) {
        let host = format!("{}{}Host", self.kernel.name[..1].to_uppercase(), &self.kernel.name[1..]);
        let mut taking: Vec<String> = self.kernel.needs.iter().map(|needed| name_of(needed).into()).collect();
        for item in self.items.iter_mut().filter(|item| item.is_function) {
            let passed = pattern(r"([a-z_]+)\(").replace_all(&item.text, |call: &Captures| {
                format!("{}{}", &call[0], if taking.contains(&call[1].into()) { "host, " } else { "" })
            });
            if passed != item.text && !taking.contains(&item.name) {
                item.text = passed.replacen('(', &format!("({host} host, "), 1);
                taking.push(item.name.clone());
            }
        }
    }

    /// Only `functions` and what they need.
    pub fn only(mut self, functions: &[&str]) -> Self {
        self.keep_used_by(|item| functions.contains(&item.name.as_str()));
        self
    }

    /// The comment that stands over `name` in the WGSL.
    fn comment(&self, name: &str) -> String {
        let wgsl = color::kernel().wgsl + &self.kernel.wgsl;
        let found = pattern(&format!(r"((?://.*\n)+)(?:fn|struct) {name}[ (]"))
            .captures(&wgsl)
            .map(|found| found[1].to_owned());
        found.unwrap_or_default()
    }

    fn printed(&self, is_wanted: impl Fn(&Item) -> bool) -> String {
        let print = |item: &Item| match (self.is_hosts(item), self.language) {
            (false, _) => format!(
                "{}{}\n{}",
                self.comment(&item.name),
                item.text,
                if item.text.contains('{') { "\n" } else { "" }
            ),
            (true, Language::Glsl) => format!("{};\n\n", item.text.split('{').next().unwrap_or_default().trim()),
            (true, _) => String::new(),
        };
        self.items.iter().filter(|item| is_wanted(item)).map(print).collect()
    }

    /// Its constants and structs.
    pub fn types(&self) -> String {
        self.printed(|item| !item.is_function)
    }

    /// Its functions.
    pub fn functions(&self) -> String {
        self.printed(|item| item.is_function)
    }

    /// A file that can be included beside other kernels'.
    pub fn file(&self) -> String {
        let is_color = |item: &Item| item.name.starts_with("color_");
        let (colors, own) = (self.printed(is_color), self.printed(|item| !is_color(item)));
        let colors = if colors.is_empty() {
            colors
        } else {
            format!("#ifndef EMBERKIT_COLOR\n#define EMBERKIT_COLOR\n\n{colors}#endif\n\n")
        };
        format!("// Translated by emberkit from its {} kernel.\n\n{colors}{}\n", self.kernel.name, own.trim_end())
    }

    /// With no comments, and as little space as it needs.
    pub fn minified(&self) -> String {
        let text = pattern("//.*").replace_all(&self.printed(|_| true), "").into_owned();
        let text =
            pattern(r"(?ms)^\w+ \w+\([^;]*?\{.*?^\}").replace_all(&text, |body: &regex::Captures| lettered(&body[0]));
        let text = pattern(r"\b(\d+\.)0\b|\b0(\.\d)").replace_all(&text, "$1$2");
        let text = pattern(r"[ \n]+").replace_all(&text, " ").into_owned();
        // Not around a minus, where two in a row would become another operator.
        pattern(r" ?([(){},;=*/+<>?:]) ?").replace_all(text.trim(), "$1").into()
    }
}

/// A GLSL function with a letter in the place of each of its parameters and variables.
fn lettered(function: &str) -> String {
    let declared = pattern(r"\w (\w+)(?: =|[,)])");
    let declared = Vec::from_iter(declared.captures_iter(function).map(|found| found.extract::<1>().1[0]));
    let letter = |word: &regex::Captures| match declared.iter().position(|name| *name == &word[0]) {
        Some(at) => char::from(b'a' + (at % 26) as u8).to_string().repeat(at / 26 + 1),
        None => word[0].to_string(),
    };
    pattern(r"\.?\w+").replace_all(function, letter).into()
}

fn written(module: &naga::Module, language: Language) -> String {
    let mut validator =
        naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
    let (info, mut text) = (validator.validate(module).expect(VALID), String::new());
    if language == Language::Hlsl {
        let options = hlsl::Options { force_loop_bounding: false, restrict_indexing: false, ..Default::default() };
        hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, &info, None).expect(VALID);
        // A struct's methods, which is all that Unreal's Custom node can hold, cannot see a function's constants.
        let text = pattern(r"static const \S+ (\S+) = (.*);").replace_all(&text, "#define $1 $2");
        return pattern(r" *int _(end_)?pad.*\n").replace_all(&text, "").into();
    }
    let options =
        glsl::Options { version: glsl::Version::Embedded { version: 300, is_webgl: true }, ..Default::default() };
    let pipeline = glsl::PipelineOptions {
        shader_stage: naga::ShaderStage::Fragment,
        entry_point: "main".into(),
        multiview: None,
    };
    glsl::Writer::new(&mut text, module, &info, &options, &pipeline, Default::default())
        .and_then(|mut writer| writer.write())
        .expect(VALID);
    text
}

/// naga starts each item at the start of a line, and ends one that has a body with a brace there.
fn items(text: &str, module: &naga::Module) -> Vec<Item> {
    let found = pattern(r"(?m)^(?:#define (\S+) .*|const .*|(?:struct|\S+ \S+\()(?s:.*?)^\};?)");
    let item = |found: Captures| {
        let is_function = found[0].ends_with('}');
        let text = if is_function { tidied(&found[0], module) } else { found[0].into() };
        Item { name: found.get(1).map_or(name_of(&text), |name| name.as_str()).into(), text, is_function }
    };
    found.captures_iter(text).map(item).collect()
}
