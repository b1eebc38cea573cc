//! Changes a pack's file, and keeps its comments and its order.

use std::path::{Path, PathBuf};

use emberkit_files::settings::toml_edit::{Decor, DocumentMut, Item, Table, TableLike, Value};
use emberkit_files::{Output, read_text};

use super::Pack;
use crate::Error;

const START: &str = r#"# `emberkit build` bakes each effect for each platform, and exports it. `emberkit view` does that in a window.
# Any flag of `emberkit flipbook` is a key, with _ for -. An effect's keys win over its platform's.
format = 1
"#;

/// A pack's text, which is always that of a valid pack.
#[derive(Clone, Debug)]
pub struct PackFile {
    document: DocumentMut,
    pack: Pack,
    /// The file's text when it was last read or written, and the document's then.
    stored: Option<[String; 2]>,
}

impl PackFile {
    /// The pack at `path`, or a new and empty one if there is no such file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let stored = path.exists().then(|| read_text(path)).transpose()?;
        let text = stored.as_deref().unwrap_or(START);
        let pack = Pack::parse(text, path)?;
        let document: DocumentMut = text.parse().map_err(|error| Error::unusable(path, error))?;
        Ok(Self { stored: stored.map(|text| [text, document.to_string()]), document, pack })
    }

    /// What it says now.
    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// Its text.
    pub fn text(&self) -> String {
        self.document.to_string()
    }

    /// Whether it has ever been saved.
    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether someone else has written its file since it was read or saved.
    pub fn is_outdated(&self) -> bool {
        self.pack.path.exists()
            && read_text(&self.pack.path).ok().as_ref() != self.stored.as_ref().map(|stored| &stored[0])
    }

    /// Whether there is a value or a table at `keys`, such as `["platform", "pc", "budget"]`.
    pub fn has(&self, keys: &[&str]) -> bool {
        keys.iter().try_fold(self.document.as_item(), |item, key| item.get(key)).is_some()
    }

    /// Sets or removes what is at `keys`. A change that would spoil the pack is refused.
    pub fn set(&mut self, keys: &[&str], value: Option<Value>) -> Result<(), Error> {
        let (mut document, Some((key, tables))) = (self.document.clone(), keys.split_last()) else { return Ok(()) };
        if value.is_none() && !self.has(keys) {
            return Ok(());
        }
        let parent = tables.iter().enumerate().try_fold(document.as_item_mut(), |item, (depth, name)| {
            // Names of effects and platforms alternate with keys, and of those only `platform` leads to tables with a heading.
            let has_heading = item.is_table() && (depth == 0 || depth % 2 == 1 || *name == "platform");
            let mut table = Table::new();
            table.set_implicit(true);
            let fresh = if has_heading { table.into() } else { table.into_inline_table().into() };
            Some(item.as_table_like_mut()?.entry(name).or_insert(fresh))
        });
        let parent = parent
            .filter(|parent| parent.is_table_like())
            .ok_or_else(|| Error::usage(format!("`{}` is not a table", tables.join("."))))?;
        let comments = change(parent.as_table_like_mut().expect("it was checked"), key, value);
        match parent.as_table_mut().filter(|table| !tables.is_empty() && !table.is_dotted()) {
            _ if comments.is_empty() => {}
            Some(table) => {
                let before = table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or("\n").to_owned();
                table.decor_mut().set_prefix(before + &comments);
                table.set_implicit(false);
            }
            None => document.set_trailing(format!("{}{comments}", document.trailing().as_str().unwrap_or_default())),
        }
        (self.pack, self.document) = (Pack::parse(&document.to_string(), &self.pack.path)?, document);
        Ok(())
    }

    /// Writes it if it has changed, but never over what someone else has written.
    pub fn save(&mut self) -> Result<(), Error> {
        let text = self.text();
        if self.stored.as_ref().is_some_and(|stored| stored[1] == text) {
            return Ok(());
        }
        if self.is_outdated() {
            return Err(Error::unusable(
                &self.pack.path,
                "has newer edits from another program, so this change was not saved; mend any mistake in the file, and make the change again",
            ));
        }
        let uses_crlf = self.stored.as_ref().is_some_and(|stored| stored[0].contains("\r\n"));
        let spelled = if uses_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.clone() };
        // A link stays a link.
        let path: PathBuf = emberkit_files::paths::resolved(&self.pack.path);
        let (output, name) = Output::for_file(&path, [])?;
        output.write(name, spelled.as_bytes())?;
        output.commit()?;
        self.stored = Some([spelled, text]);
        Ok(())
    }
}

/// Returns the comments of a key that it removed, as whole lines.
fn change(table: &mut dyn TableLike, key: &str, value: Option<Value>) -> String {
    match (value, table.get_mut(key).and_then(Item::as_value_mut)) {
        (Some(mut value), Some(present)) => {
            *value.decor_mut() = present.decor().clone();
            *present = value;
        }
        (Some(value), None) => drop(table.insert(key, value.into())),
        (None, present) => {
            let after = present.map(|value| value.decor().clone());
            let around = [table.key(key).map(|key| key.leaf_decor().clone()), after];
            table.remove(key);
            let texts = around.iter().flatten().flat_map(|decor: &Decor| [decor.prefix(), decor.suffix()]).flatten();
            let lines = texts.filter_map(|text| text.as_str()).flat_map(str::lines).map(str::trim);
            return lines.filter(|line| line.starts_with('#')).map(|line| format!("{line}\n")).collect();
        }
    }
    String::new()
}
