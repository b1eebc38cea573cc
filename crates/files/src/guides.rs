//! What screen effects read besides the picture: maps, depth, normals and a title.

use std::path::PathBuf;

use emberkit_core::effects::{Effect, Preset};
use emberkit_core::haze::ground_maps;
use emberkit_core::{
    DepthScale, FrameSource, Image, Picture, Raster, Region, Samples, Size, SourceError, Vec2, Vec4, color, resample,
};

use crate::error::FileError;
use crate::input::{Input, InputParams, Widen};
use crate::svg::Svg;

emberkit_core::params! {
    /// Where the guides come from.
    pub struct GuideParams {
        /// Depth in red, where white is near, and the ripple's strength in green, at any size.
        pub maps: Option<PathBuf> = None;
        /// Depth alone: a map in which white is near, or a renderer's float depth pass.
        pub depth: Option<PathBuf> = None;
        /// In the depth map, white is far.
        pub invert_depth: bool = false;
        /// The ripple's strength alone: white ripples and black does not.
        pub strength: Option<PathBuf> = None;
        /// A renderer's normal pass, for lines from geometry.
        pub normals: Option<PathBuf> = None;
        /// Without maps: the part of the picture that ripples, from 0 to 1. Level ground is taken to begin at its top.
        pub region: Option<Vec4> = None, 0.0..=1.0;
        /// An SVG drawing to show through the ripple.
        pub title: Option<PathBuf> = None;
        /// The title's width, as a share of the picture's. It is narrowed if it would be taller than the picture.
        pub title_width: f32 = 0.6, 0.01..=1.0;
        /// Where the title's middle lies, from 0,0 at the top left to 1,1.
        pub title_center: Vec2 = Vec2::new(0.5, 0.4), 0.0..=1.0;
    }
}

impl GuideParams {
    /// Gives `preset` its usual region, and returns its chain for pictures of `size`.
    pub fn adopt(&mut self, preset: Preset, size: Size) -> Vec<Effect> {
        let mut chain = preset.effects(size);
        if let Effect::Haze(haze) = &mut chain[0] {
            let top = self.region.get_or_insert(preset.region()).y;
            // A painted mask may put water anywhere.
            haze.horizon = if self.maps.is_some() || self.strength.is_some() { 0.0 } else { top.min(0.95) };
        }
        chain
    }
}

/// Haze maps are saved at up to this side, which is all that a ripple can show.
pub const MAPS_SIDE: usize = 1024;

/// Haze maps as a PNG, within [`MAPS_SIDE`].
pub fn maps_png(maps: Picture) -> Result<Vec<u8>, FileError> {
    let size = maps.size();
    let maps = resample::image(&maps.into(), size.into(), size.within(MAPS_SIDE));
    crate::image::encode("maps.png", &Image::data(Samples::Bytes(maps.map(color::quantize))))
}

/// Opened guides.
#[derive(Default)]
pub struct Guides {
    /// What they were opened with.
    pub params: GuideParams,
    /// The title.
    pub title: Option<Svg>,
    maps: Option<Input>,
    depth: Option<Input>,
    strength: Option<Input>,
    normals: Option<Input>,
}

fn frame(input: Option<&Input>, index: usize) -> Result<Option<Image>, SourceError> {
    input.map(|input| input.frame(index % input.count())).transpose()
}

impl Guides {
    /// Opens the files that `params` name. Each has one frame, or one for each of `pictures`.
    pub fn open(params: GuideParams, pictures: Option<&Input>) -> Result<Self, FileError> {
        let open = |path: &Option<PathBuf>, words: &[&str]| {
            let open = |path: &PathBuf| match pictures {
                Some(pictures) => pictures.open_guide(path, words),
                None => Input::open_pictures(path, &InputParams::default(), Widen::Never)?.open_guide(path, words),
            };
            path.as_ref().map(open).transpose()
        };
        Ok(Self {
            title: params.title.as_deref().map(Svg::open).transpose()?,
            maps: open(&params.maps, &["maps"])?,
            depth: open(&params.depth, &["depth", "z"])?,
            strength: open(&params.strength, &["strength", "mask"])?,
            normals: open(&params.normals, &["normal", "n"])?,
            params,
        })
    }

    fn inputs(&self) -> impl Iterator<Item = &Input> {
        [&self.maps, &self.depth, &self.strength, &self.normals].into_iter().flatten()
    }

    /// Every file that they come from.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs()
            .flat_map(|input| &input.files)
            .chain(self.title.iter().flat_map(|title| title.pictures.iter().chain([&title.path])))
    }

    /// Whether they differ from frame to frame.
    pub fn change(&self) -> bool {
        self.inputs().any(|input| input.count() > 1)
    }

    /// Depth in red and strength in green, for frame `index`. A file for one of them overrides the packed maps.
    pub fn maps(&self, index: usize) -> Result<Option<Picture>, SourceError> {
        self.maps_over(self.depth(index)?.as_ref(), index)
    }

    /// The same, for a caller that has the frame's [`Self::depth`] already.
    pub fn maps_over(
        &self,
        depth: Option<&(Raster<f32>, DepthScale)>,
        index: usize,
    ) -> Result<Option<Picture>, SourceError> {
        let packed = frame(self.maps.as_ref(), index)?.map(|maps| maps.to_picture());
        let packed = packed.map(|maps| maps.map(|pixel| pixel.with_x(self.facing(pixel.x))));
        let depth = depth.map(|(depth, scale)| {
            let nearest = depth.pixels().iter().copied().fold(f32::MAX, f32::min);
            depth.map(|value| Vec4::splat(if *scale == DepthScale::DISTANCE { nearest / value } else { value }))
        });
        // Painted on a clear layer, the mask is in alpha.
        let strength = frame(self.strength.as_ref(), index)?
            .map(|mask| mask.to_picture().map(|pixel| Vec4::splat(pixel.y * pixel.w)));
        let layers = [packed.or_else(|| self.params.region.map(ground_maps)), depth, strength];
        let Some(size) = layers.iter().flatten().map(Picture::size).max_by_key(|size| size.area()) else {
            return Ok(None);
        };
        let fit = |layer: Picture| match layer.size() == size {
            true => layer,
            false => resample::picture(&layer, layer.size().into(), size, resample::Filter::Smooth),
        };
        let [base, depth, strength] = layers.map(|layer| layer.map(fit));
        Ok(Some(Picture::from_fn(size, |x, y| {
            let at = |own: &Option<Picture>| own.as_ref().or(base.as_ref()).map_or(Vec4::ONE, |layer| layer[(x, y)]);
            Vec4::new(at(&depth).x, at(&strength).y, 0.0, 1.0)
        })))
    }

    fn facing(&self, nearness: f32) -> f32 {
        if self.params.invert_depth { 1.0 - nearness } else { nearness }
    }

    /// The depth of frame `index`, and what its values mean.
    pub fn depth(&self, index: usize) -> Result<Option<(Raster<f32>, DepthScale)>, SourceError> {
        Ok(frame(self.depth.as_ref(), index)?.map(|image| match image.is_float() {
            // Renderers leave zero or infinity where they saw nothing.
            true => (
                image.to_picture().map(|pixel| if pixel.x == 0.0 { 1e30 } else { pixel.x.abs() }),
                DepthScale::DISTANCE,
            ),
            false => (image.to_picture().map(|pixel| self.facing(pixel.x)), DepthScale::NEARNESS),
        }))
    }

    /// The normals of frame `index`, from -1 to 1.
    pub fn normals(&self, index: usize) -> Result<Option<Picture>, SourceError> {
        Ok(frame(self.normals.as_ref(), index)?.map(|image| match image.is_float() {
            true => image.to_picture(),
            false => image.to_picture().map(|pixel| pixel * 2.0 - 1.0),
        }))
    }

    /// The title, drawn on the pixels of a picture of `size`, and where it lies.
    pub fn title(&self, size: Size) -> Result<Option<(Image, Region)>, FileError> {
        let (Some(title), frame) = (&self.title, size.as_vec2()) else { return Ok(None) };
        let scale = (frame * Vec2::new(self.params.title_width, 1.0) / title.extent()).min_element();
        let corner = frame * self.params.title_center - 0.5 * scale * title.extent();
        // A clear border, so that the outline is interpolated like the rest.
        let (origin, extent) = (
            corner.floor() - 1.0,
            (scale * title.extent() + 3.0).ceil().min(Vec2::splat(emberkit_core::MAX_SIDE as f32)),
        );
        let picture = title.draw(Size::new(extent.x as usize, extent.y as usize), scale, corner - origin)?;
        Ok(Some((picture, Region { origin, extent })))
    }
}
