//! Reads and writes the sheets that a manifest names.

use std::path::{Path, PathBuf};

use emberkit_core::flipbook::{Blending, Flipbook, Framing, Pass, Role, Sheet, Timeline};
use emberkit_core::{Alpha, Image, Transfer, color};
use rayon::prelude::*;

use super::{MANIFEST, Manifest, PassEntry};
use crate::Output;
use crate::error::{FileError, Problem, about};
use crate::image::{self, Layer, Wanted};

impl Manifest {
    /// The sheets' paths, for a manifest in `folder`: colour, motion, then the passes.
    pub fn sheets(&self, folder: &Path) -> Vec<PathBuf> {
        self.names().map(|name| folder.join(name)).collect()
    }

    /// The sheets' file names, in the same order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [&self.color, &self.motion].into_iter().chain(self.passes.values().map(|pass| &pass.file)).map(String::as_str)
    }

    /// Reads the sheets from `folder`.
    pub fn load(&self, folder: &Path) -> Result<Flipbook, FileError> {
        // Only the colour has no `transfer` of the manifest's.
        let read = |name: &String, transfer: Option<Transfer>, alpha| {
            let path = folder.join(name);
            let texture = ["dds", "ktx2"]
                .contains(&image::extension(&path).as_str())
                .then(|| image::read_texture(&path))
                .transpose()?;
            let image = match &texture {
                Some(texture) => about(&path, || image::first_level(texture))?.image,
                None => image::read_wanted(&path, &Wanted { layer: Layer::Beauty, is_data: transfer.is_some() })?.image,
            };
            if self.grid.cell_size(image.size()).area() == 0 {
                return Err(Problem::BadManifest(format!("is too small for a `grid` of {}", self.grid)).at(&path));
            }
            Ok(Sheet { texture, ..Image { transfer: transfer.unwrap_or(image.transfer), alpha, ..image }.into() })
        };
        let pass = |(name, entry): (&String, &PassEntry)| {
            let transfer = if entry.srgb { Transfer::Srgb } else { Transfer::Linear };
            let sheet = Sheet {
                scale: entry.scale,
                offset: entry.offset,
                ..read(&entry.file, Some(transfer), Alpha::Premultiplied)?
            };
            Ok((name.clone(), Pass { role: entry.role.unwrap_or(Role::of_name(name)), sheet }))
        };
        let (color, motion) = rayon::join(
            || read(&self.color, None, self.alpha),
            || read(&self.motion, Some(Transfer::Linear), Alpha::Premultiplied),
        );
        let color = Sheet { scale: self.color_scale.unwrap_or(1.0), ..color? };
        let fixed = || self.framing.map_or_else(Framing::default, |framing| Framing::fixed(framing.into())).boxes;
        Ok(Flipbook {
            grid: self.grid,
            timeline: Timeline {
                keys: self.frames,
                looping: self.looping,
                times: self.times.clone(),
                duration: self.duration,
            },
            framing: Framing { boxes: self.boxes.clone().unwrap_or_else(fixed), source: self.source_size },
            additive: self
                .blend
                .map_or_else(|| color::is_black(color.image.backdrop()), |blend| blend == Blending::Additive),
            color,
            lit: self.lit,
            gains: self.gains.clone(),
            motion: motion?,
            strength: self.strength,
            two_way: self.two_way,
            clamped: self.format >= 2 || self.times.is_some() || self.boxes.is_some() || self.gains.is_some(),
            passes: self.passes.iter().map(pass).collect::<Result<_, FileError>>()?,
        })
    }

    /// Adds the sheets of `book` and then the manifest to `output`. With `kept_color`, that file is the colour
    /// sheet, byte for byte and under its own name.
    pub fn write(&mut self, book: &Flipbook, kept_color: Option<&Path>, output: &Output) -> Result<(), FileError> {
        if let Some(path) = kept_color {
            self.color = path.file_name().unwrap_or_default().to_string_lossy().into();
            if !output.is_input(&self.color) {
                output.write(&self.color, &about(path, || Ok(std::fs::read(path)?))?)?;
            }
        }
        let sheets: Vec<_> = self.names().zip(book.sheets()).skip(usize::from(kept_color.is_some())).collect();
        sheets.into_par_iter().try_for_each(|(name, sheet)| image::write_sheet(output, name, sheet))?;
        output.write_with(MANIFEST, |file| serde_json::to_writer_pretty(file, self).map_err(Problem::write))
    }
}
