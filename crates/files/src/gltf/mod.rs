//! glTF 2.0, as .glb or .gltf, with Draco and meshopt compression.
//!
//! The document is edited as plain JSON, so whatever emberkit does not know survives.

mod accessor;
mod appearance;
mod carrier;
mod document;
mod draco;
mod model;
mod posed;
mod primitive;

use std::path::{Path, PathBuf};

use draco_gltf::{ExternalFilePolicy, FileResourceResolver, GltfError, Import, ResourceLimits, ResourceResolver};
use emberkit_core::model::{Appearance, Model, Placed};
use emberkit_core::skinning::Carrier;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::document::Document;
use crate::Output;
use crate::error::{FileError, Problem, about};
use crate::paths::{folder_of, is_outside, resolved};

/// The most that any one buffer or accessor may unpack to. A .glb cannot hold twice this.
const MAX_BYTES: usize = 2 << 30;

/// An opened glTF file.
pub struct Gltf {
    path: PathBuf,
    json: Value,
    import: Import,
    /// The file and those that it refers to.
    pub files: Vec<PathBuf>,
}

impl Gltf {
    /// Reads a file and its buffers, and unpacks compressed geometry.
    pub fn open(path: &Path) -> Result<Self, FileError> {
        about(path, || {
            let mut gltf = Self::parse(path, &std::fs::read(path)?)?;
            let files = std::mem::take(&mut gltf.files);
            if gltf.import.draco_primitives().next().is_some() {
                let mut unpacked = Vec::new();
                draco::unpacked(&gltf)?.write_glb(&mut unpacked)?;
                gltf = Self::parse(path, &unpacked)?;
            }
            Ok(Self { files, ..gltf })
        })
    }

    fn parse(path: &Path, bytes: &[u8]) -> Result<Self, Problem> {
        // Editors on Windows save JSON with a byte order mark, or as UTF-16.
        let text = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding.decode(bytes).0);
        let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
        let json: Value =
            serde_json::from_slice(draco_gltf::parse_gltf_container(bytes).map_err(bad)?.json).map_err(bad)?;
        // A buffer's bytes are shipped whatever they are, so a model must not be able to name just any file as one.
        if let Some(file) = linked(path, &json["buffers"]).find(|file| file.exists() && !is_own_buffer(file, path)) {
            return Err(Problem::ForeignBuffer(file.display().to_string()));
        }
        let files = linked(path, &json["buffers"]).chain(linked(path, &json["images"])).chain([path.into()]).collect();
        let limits = ResourceLimits {
            max_resource_bytes: Some(MAX_BYTES),
            max_total_buffer_bytes: Some(2 * MAX_BYTES - 1),
            ..Default::default()
        };
        let profile = draco_gltf::ValidationProfile::Gltf20;
        let import = draco_gltf::parse_with_options(
            bytes,
            None,
            Some(&resolver(path)),
            &limits,
            &Default::default(),
            profile,
            &Default::default(),
        );
        Ok(Self { path: path.into(), json, import: import.map_err(bad)?, files })
    }

    /// The nodes, meshes, skins and animations, checked so that nothing in them is out of range.
    pub fn model(&self) -> Result<Model, FileError> {
        about(&self.path, || model::read(self))
    }

    /// The materials, textures, cameras and lights that go with `model`, which must be this file's.
    pub fn appearance(&self, model: &Model) -> Result<Appearance, FileError> {
        about(&self.path, || appearance::read(self, model))
    }

    fn view(&self, index: usize) -> Result<&[u8], Problem> {
        let view = &self.json["bufferViews"][index];
        let buffer = number(&view["buffer"]).and_then(|buffer| self.import.resources.buffers.get(buffer));
        let bytes = buffer.and_then(|buffer| {
            buffer.get(number(&view["byteOffset"]).unwrap_or(0)..)?.get(..number(&view["byteLength"])?)
        });
        bytes.ok_or_else(|| bad(format!("buffer view {index} lies outside its buffer")))
    }

    fn image_at(&self, index: usize, uri: &str) -> Result<Vec<u8>, Problem> {
        draco_gltf::resolve_resource_uri(uri, Some(&resolver(&self.path)), Some(MAX_BYTES))
            .map_err(|error| bad(format!("image {index}: {error}")))
    }

    /// Adds this file to `output` as a .glb, with the centers of `model` in place of any that it had. `copies` says
    /// which mesh each of the model's added meshes is a copy of. Returns the attributes that carry the centers.
    pub fn write_with_centers(
        &self,
        model: &Model,
        copies: &[usize],
        carrier: Carrier,
        output: &Output,
        name: &Path,
    ) -> Result<Vec<String>, FileError> {
        let (document, attributes) = about(&self.path, || {
            let mut document = Document::of(self)?;
            carrier::store(&mut document, model, copies, carrier).map(|attributes| (document, attributes))
        })?;
        output.write_with(name, |file| document.write_glb(file)).map(|()| attributes)
    }

    /// Adds `placed` to `output` as a still .glb in world space, with this file's materials.
    pub fn write_posed(&self, placed: &[Placed], output: &Output, name: &Path) -> Result<(), FileError> {
        let document = about(&self.path, || posed::document(self, placed))?;
        output.write_with(name, |file| document.write_glb(file))
    }
}

/// The files that the entries of `list` name, in the model at `path`.
fn linked(path: &Path, list: &Value) -> impl Iterator<Item = PathBuf> {
    let uris = list_of(list).iter().filter_map(|entry| entry["uri"].as_str()).filter(|uri| !uri.starts_with("data:"));
    uris.map(|uri| folder_of(path).join(&*percent_decode_str(uri).decode_utf8_lossy()))
}

/// The extensions are those of the glTF specification.
fn is_own_buffer(file: &Path, model: &Path) -> bool {
    ["bin", "glbin", "glbuf"].contains(&crate::extension(&resolved(file)).as_str()) && !is_outside(file, model)
}

/// Reads the files that a model refers to, and names the one that fails.
struct Resolver(FileResourceResolver);

impl ResourceResolver for Resolver {
    fn resolve(&self, uri: &str) -> Result<Vec<u8>, GltfError> {
        let named = |error| std::io::Error::other(format!("it needs {uri}: {error}")).into();
        self.0.resolve_with_limit(uri, Some(MAX_BYTES)).map_err(named)
    }
}

/// Projects often keep textures in a folder beside the models', so a path may lead upwards.
fn resolver(path: &Path) -> Resolver {
    Resolver(FileResourceResolver::new(folder_of(path), ExternalFilePolicy::Allow))
}

fn bad(cause: impl ToString) -> Problem {
    // The library prefixes each cause with the layers that it passed through.
    Problem::BadModel(cause.to_string().replace("container error: ", "").replace("IO error: ", ""))
}

/// A list that is absent is empty.
fn list_of(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn number(value: &Value) -> Option<usize> {
    value.as_u64().map(|number| number as usize)
}
