//! A glTF document on its way out: JSON, and the bytes of each buffer view. Views keep their numbers, so
//! extensions that refer to them stay valid.

use std::borrow::Cow;
use std::io::Write;

use serde_json::{Value, json};

use super::{Gltf, bad, list_of, number};
use crate::error::Problem;

pub const VERTICES: u32 = 34962;
pub const INDICES: u32 = 34963;

/// The widest number that any extension stores.
const ALIGNMENT: usize = 8;

pub struct Document<'a> {
    pub json: Value,
    pub views: Vec<Cow<'a, [u8]>>,
}

impl<'a> Document<'a> {
    /// `gltf` with nothing outside it, and without meshopt compression.
    pub fn of(gltf: &'a Gltf) -> Result<Self, Problem> {
        let views = (0..list_of(&gltf.json["bufferViews"]).len()).map(|index| gltf.view(index).map(Cow::Borrowed));
        let views = views.collect::<Result<_, _>>()?;
        let mut document = Self { json: gltf.json.clone(), views };
        for extension in ["EXT_meshopt_compression", "KHR_meshopt_compression"] {
            document.forget(extension);
            ["bufferViews", "buffers"]
                .iter()
                .for_each(|list| document.each(list).for_each(|entry| remove_extension(entry, extension)));
        }
        for (index, image) in list_of(&gltf.json["images"]).iter().enumerate() {
            if let Some(uri) = image["uri"].as_str() {
                let cause =
                    || bad(format!("image {index}, {uri:.200}, is not a PNG, JPEG, WebP, AVIF, KTX2 or DDS picture"));
                let (bytes, mime) = shippable(gltf.image_at(index, uri)?).ok_or_else(cause)?;
                let view = document.add_view(bytes.into(), json!({}));
                let entry = &mut document.json["images"][index];
                remove(entry, "uri");
                (entry["bufferView"], entry["mimeType"]) = (view.into(), mime.into());
            } else if let Some(view) = number(&image["bufferView"]).and_then(|view| document.views.get_mut(view))
                && let Some((bytes, _)) = shippable(view.to_vec())
            {
                *view = bytes.into();
            }
        }
        Ok(document)
    }

    /// The entries of a list at the top of the document.
    pub fn each(&mut self, list: &str) -> impl Iterator<Item = &mut Value> {
        self.json.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten().filter(|entry| entry.is_object())
    }

    /// Appends to a list at the top of the document, and returns the entry's index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        match &mut self.json[list] {
            Value::Array(entries) => entries.push(entry),
            absent => *absent = json!([entry]),
        }
        list_of(&self.json[list]).len() - 1
    }

    pub fn add_view(&mut self, bytes: Cow<'a, [u8]>, entry: Value) -> usize {
        self.views.push(bytes);
        self.push("bufferViews", entry)
    }

    /// Adds a vertex attribute of `width` numbers an element, and returns its accessor.
    pub fn add_floats(&mut self, values: Cow<'a, [f32]>, width: usize) -> usize {
        let count = values.len() / width;
        let bytes = match values {
            Cow::Borrowed(values) => Cow::Borrowed(bytemuck::cast_slice(values)),
            Cow::Owned(values) => Cow::Owned(bytemuck::cast_slice(&values).to_vec()),
        };
        let view = self.add_view(bytes, json!({ "target": VERTICES }));
        let kind = if width == 1 { "SCALAR".into() } else { format!("VEC{width}") };
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }))
    }

    /// Gives an accessor the bounds of `positions`, which glTF demands.
    pub fn set_bounds(&mut self, accessor: usize, positions: &[glam::Vec3]) {
        let (low, high) =
            positions.iter().fold((glam::Vec3::MAX, glam::Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
        let entry = &mut self.json["accessors"][accessor];
        (entry["min"], entry["max"]) = (json!(low.to_array()), json!(high.to_array()));
    }

    /// Takes `extension` off the lists of those that are used.
    pub fn forget(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            if let Some(names) = self.json.get_mut(list).and_then(Value::as_array_mut) {
                names.retain(|name| name != extension);
                if names.is_empty() {
                    remove(&mut self.json, list);
                }
            }
        }
    }

    pub fn write_glb(mut self, file: &mut impl Write) -> Result<(), Problem> {
        let lengths: Vec<usize> = self.views.iter().map(|view| view.len()).collect();
        let mut end = 0;
        for (view, length) in self.each("bufferViews").zip(lengths) {
            (view["buffer"], view["byteOffset"], view["byteLength"]) = (0.into(), end.into(), length.into());
            end = (end + length).next_multiple_of(ALIGNMENT);
        }
        let mut buffer = self.each("buffers").next().map_or(json!({}), Value::take);
        remove(&mut buffer, "uri");
        buffer["byteLength"] = end.into();
        self.json["buffers"] = json!([buffer]);
        let mut text = self.json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let total = u32::try_from(28 + text.len() + end)
            .map_err(|_| Problem::Unsupported("a .glb cannot hold over 4 GB; split the model".into()))?;
        let [version, total, text_length, data_length] =
            [2, total, text.len() as u32, end as u32].map(u32::to_le_bytes);
        let front: [&[u8]; 8] = [b"glTF", &version, &total, &text_length, b"JSON", &text, &data_length, b"BIN\0"];
        let data = self
            .views
            .iter()
            .flat_map(|view| [view, &[0; ALIGNMENT][..view.len().next_multiple_of(ALIGNMENT) - view.len()]]);
        front.into_iter().chain(data).try_for_each(|bytes| file.write_all(bytes)).map_err(Problem::write)
    }
}

/// A texture without its metadata, and its MIME type; or `None` if `file` is no picture.
fn shippable(file: Vec<u8>) -> Option<(Vec<u8>, &'static str)> {
    match image::guess_format(&file) {
        Ok(format @ (image::ImageFormat::Avif | image::ImageFormat::Dds)) => Some((file, format.to_mime_type())),
        Ok(format) => Some((crate::image::stripped(file)?, format.to_mime_type())),
        Err(_) => ktx2::Reader::new(&file).is_ok().then_some((file, "image/ktx2")),
    }
}

pub fn remove(object: &mut Value, key: &str) -> Option<Value> {
    object.as_object_mut()?.shift_remove(key)
}

/// Removes `key` from the object called `holder`, and the holder too if that leaves it empty.
pub fn remove_within(entry: &mut Value, holder: &str, key: &str) {
    if entry.get_mut(holder).and_then(|holder| remove(holder, key)).is_some() && entry[holder] == json!({}) {
        remove(entry, holder);
    }
}

pub fn remove_extension(entry: &mut Value, extension: &str) {
    remove_within(entry, "extensions", extension);
}
