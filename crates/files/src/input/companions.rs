//! What was rendered alongside an input: velocity, extra passes, and the guides of screen effects.

use std::path::Path;

use emberkit_core::FrameSource;
use emberkit_core::flipbook::PassName;

use super::locate::{locate, locate_pictures, split_layer};
use super::{Input, InputParams, Widen, is_pattern};
use crate::error::{FileError, Problem};
use crate::image::{self, Layer, Wanted};

impl Input {
    /// Opens a renderer's velocity pass for these frames. `input` may also be just the name of one of their layers.
    pub fn open_velocity(&self, input: &Path) -> Result<Self, FileError> {
        self.open_companion(input, &["velocity", "vector", "motion", "forward", "speed"], true)
    }

    /// Opens an extra pass for these frames. `input` may also be just the name of one of their layers.
    pub fn open_pass(&self, name: &PassName, input: &Path) -> Result<Self, FileError> {
        self.open_companion(input, &[&name.to_string()], !name.role().is_color())
    }

    /// Opens data such as depth for these pictures: one for each, or one for all. Of EXR layers it takes the first whose name
    /// has one of `words`, and `input` may also be just a layer's name.
    pub fn open_guide(&self, input: &Path, words: &[&str]) -> Result<Self, FileError> {
        let (path, wanted) = self.companion_path(input, words, true);
        let open = |widen, range| {
            let params = InputParams { range, ..InputParams::default() };
            let guide = Self::new(path, locate_pictures(path, &wanted, None, widen)?, wanted.clone(), &params, None)?;
            match guide.count() {
                found if found == 1 || found == self.count() => Ok(guide),
                found => Err(Problem::OtherCount { found, expected: self.count() }.at(path)),
            }
        };
        let is_still = self.count() == 1;
        match open(if is_still { Widen::Never } else { Widen::Always }, self.range) {
            Err(_) if !is_still && path.is_file() => open(Widen::Never, None),
            guide => guide,
        }
    }

    fn companion_path<'a>(&'a self, input: &'a Path, words: &[&str], is_data: bool) -> (&'a Path, Wanted) {
        let (path, layer) = match split_layer(input) {
            (_, None) if !input.exists() && !is_pattern(input) && image::extension(&self.files[0]) == "exr" => {
                (self.path.as_path(), input.to_str())
            }
            parts => parts,
        };
        let like = Layer::Like(words.iter().map(ToString::to_string).collect());
        (path, Wanted { layer: layer.map_or(like, |name| Layer::Named(name.into())), is_data })
    }

    pub(super) fn open_companion(&self, input: &Path, words: &[&str], is_data: bool) -> Result<Self, FileError> {
        let (path, wanted) = self.companion_path(input, words, is_data);
        let (params, found) =
            (InputParams { range: self.range, ..InputParams::default() }, locate(path, &wanted, None, self.grid())?);
        let mut companion = Self::new(path, found, wanted, &params, self.arrangement)?;
        // Its fourth channel may be data, so no frame of it is blank.
        companion.convention = None;
        if companion.arrangement.is_some() {
            companion.order.truncate(self.count_with_repeats());
        }
        if let Some(repeats) = self.repeats.as_ref().filter(|repeats| repeats.among == companion.count()) {
            companion.order = repeats.kept.iter().map(|&kept| companion.order[kept]).collect();
        }
        Ok(companion)
    }
}
