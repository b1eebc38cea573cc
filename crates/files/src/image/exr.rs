//! OpenEXR, with layers as parts or as dotted channel names.

use std::fs::File;
use std::io::{BufReader, Seek, Write};
use std::path::Path;

use emberkit_core::{Image, Picture, Samples, Vec4};
use exr::compression::Compression;
use exr::meta::MetaData;
use exr::meta::attribute::AttributeValue;
use exr::meta::header::Header;
use exr::prelude::{self as openexr, FlatSamples, ReadChannels, ReadLayers, WritableImage};

use super::plain::finite;
use super::{Decoded, profile};
use crate::error::{Problem, checked_size, room_for};

/// Which layer of an EXR file to read. Other formats have only the one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The finished picture.
    Beauty,
    /// The one with this name, or with this as the last part of its name.
    Named(String),
    /// The first whose name contains one of these words, or else the only one.
    Like(Vec<String>),
}

/// The channels that share a name up to its last dot.
struct Group {
    name: String,
    part: usize,
    /// Each channel's last name in lower case, and its index in the part.
    channels: Vec<(String, usize)>,
}

fn groups(meta: &MetaData) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for (part, header) in meta.headers.iter().enumerate() {
        let part_name = header.own_attributes.layer_name.as_ref().map(ToString::to_string).unwrap_or_default();
        for (index, channel) in header.channels.list.iter().enumerate() {
            let full = channel.name.to_string();
            let (name, last) = full.rsplit_once('.').unwrap_or((&part_name, &full));
            let channel = (last.to_lowercase(), index);
            match groups.iter_mut().find(|group| group.name == name && group.part == part) {
                Some(group) => group.channels.push(channel),
                None => groups.push(Group { name: name.into(), part, channels: vec![channel] }),
            }
        }
    }
    groups
}

impl Group {
    /// The index of the channel for red, green, blue and alpha.
    fn layout(&self) -> [Option<usize>; 4] {
        let find =
            |names: &[&str]| names.iter().find_map(|name| self.channels.iter().find(|c| c.0 == *name)).map(|c| c.1);
        let alpha = find(&["a", "alpha"]);
        let sets = [["r", "g", "b"], ["red", "green", "blue"], ["x", "y", "z"], ["u", "v", "w"]];
        match sets.map(|set| set.map(|name| find(&[name]))).into_iter().find(|set| set[0].and(set[1]).is_some()) {
            Some([x, y, z]) => [x, y, z, alpha.or(find(&["w"]).filter(|&w| Some(w) != z))],
            None => {
                let grey = find(&["y"]).or(self.channels.iter().map(|c| c.1).find(|&index| Some(index) != alpha));
                [grey, grey, grey, alpha]
            }
        }
    }

    fn is(&self, name: &str) -> bool {
        let (own, name) = (self.name.to_lowercase(), name.to_lowercase());
        own == name || own.ends_with(&format!(".{name}"))
    }
}

fn choose<'a>(groups: &'a [Group], layer: &Layer) -> Result<&'a Group, Problem> {
    let named = |name: &str| groups.iter().find(|group| group.is(name));
    let only = groups.first().filter(|_| groups.len() == 1);
    let (found, wanted) = match layer {
        Layer::Beauty => {
            let unnamed = groups.iter().find(|group| group.name.is_empty() && group.channels.len() > 1);
            let usual = ["Composite.Combined", "Combined", "beauty", "rgba", "C", "color", "render"];
            (unnamed.or(usual.into_iter().find_map(named)).or(only), "the picture itself".into())
        }
        Layer::Named(name) => (named(name), format!("`{name}`")),
        Layer::Like(words) => {
            let like =
                |word: &String| groups.iter().find(|group| group.name.to_lowercase().contains(&word.to_lowercase()));
            let found = words.iter().find_map(|word| named(word).or_else(|| like(word)));
            (found.or(only), words.first().cloned().unwrap_or_default())
        }
    };
    let label =
        |group: &Group| if group.name.is_empty() { "one with no name".into() } else { format!("`{}`", group.name) };
    found.ok_or_else(|| Problem::NoLayer { wanted, layers: groups.iter().map(label).collect() })
}

pub fn read(path: &Path, layer: &Layer) -> Result<Decoded, Problem> {
    let mut file = BufReader::new(File::open(path)?);
    let meta = MetaData::read_from_buffered(&mut file, false).map_err(Problem::damaged)?;
    let mut stored = 0;
    for header in &meta.headers {
        if matches!(header.compression, Compression::HTJ2K32 | Compression::HTJ2K256) {
            return Err(Problem::ExrCodec("HTJ2K"));
        }
        if header.deep {
            return Err(Problem::Unsupported("is a deep EXR; flatten it, or render a flat one".into()));
        }
        stored += checked_size(header.layer_size.0.max(1), header.layer_size.1.max(1))?.area()
            * header.channels.bytes_per_pixel;
    }
    let groups = groups(&meta);
    let group = choose(&groups, layer)?;
    let display = meta.headers[group.part].shared_attributes.display_window;
    let size = checked_size(display.size.0, display.size.1)?;
    room_for(size, size_of::<Vec4>() + stored / size.area())?;

    file.rewind()?;
    // Frames are read in parallel already.
    let reader = openexr::read().no_deep_data().largest_resolution_level().all_channels().all_layers().all_attributes();
    let image = reader.non_parallel().from_buffered(file).map_err(Problem::damaged)?;
    let part = &image.layer_data[group.part];
    let layout = group.layout();
    // Renderers store only the window that has data; the frame is the display window.
    let mut picture = Picture::filled(size, if layout[3].is_some() { Vec4::ZERO } else { Vec4::W });
    let [left, top] = [
        (part.attributes.layer_position.0, display.position.0),
        (part.attributes.layer_position.1, display.position.1),
    ]
    .map(|(data, display)| i64::from(data) - i64::from(display));
    let visible = |offset: i64, data: usize, side: usize| {
        offset.clamp(0, side as i64)..(offset + data as i64).clamp(0, side as i64)
    };
    let columns = visible(left, part.size.0, size.width);
    let mut line = vec![0.0; (columns.end - columns.start) as usize];
    for y in visible(top, part.size.1, size.height).filter(|_| !columns.is_empty()) {
        let start = (y - top) as usize * part.size.0 + (columns.start - left) as usize;
        let row = &mut picture.row_mut(y as usize)[columns.start as usize..columns.end as usize];
        for (component, channel) in layout.iter().enumerate() {
            let Some(channel) = channel else { continue };
            copy_as_floats(&part.channel_data.list[*channel].sample_data, start, &mut line)?;
            row.iter_mut().zip(&line).for_each(|(pixel, value)| pixel[component] = *value);
        }
        row.iter_mut().for_each(|pixel| *pixel = finite(*pixel));
    }
    Ok(Decoded { profile: declared(&meta.headers[group.part]), ..Image::from(picture).into() })
}

/// The colour space, by its primaries or else by its name.
fn declared(header: &Header) -> Option<moxcms::ColorProfile> {
    let primaries = header
        .shared_attributes
        .chromaticities
        .map(|all| [all.red, all.green, all.blue, all.white].map(|at| (at.0, at.1)));
    let named = |key: &str| {
        let mut attributes = header.own_attributes.other.iter().chain(&header.shared_attributes.other);
        match attributes.find(|(name, _)| *name == key)? {
            (_, AttributeValue::Text(name)) => profile::of_name(&name.to_string()),
            _ => None,
        }
    };
    primaries.map(profile::of_primaries).or_else(|| ["colorInteropID", "oiio:ColorSpace"].into_iter().find_map(named))
}

fn copy_as_floats(samples: &FlatSamples, start: usize, out: &mut [f32]) -> Result<(), Problem> {
    use half::slice::HalfFloatSliceExt;
    let range = start..start + out.len();
    let copied = match samples {
        FlatSamples::F16(values) => values.get(range).map(|values| values.convert_to_f32_slice(out)),
        FlatSamples::F32(values) => values.get(range).map(|values| out.copy_from_slice(values)),
        FlatSamples::U32(values) => {
            values.get(range).map(|values| out.iter_mut().zip(values).for_each(|(o, v)| *o = *v as f32))
        }
    };
    copied.ok_or_else(|| Problem::damaged("a channel is subsampled"))
}

pub fn write(file: impl Write + Seek, image: &Image) -> Result<(), Problem> {
    let size = (image.size().width, image.size().height);
    // ZIP is what every importer reads, and lines in order give the same bytes on every run.
    let encoding = openexr::Encoding::SMALL_LOSSLESS;
    match &image.samples {
        Samples::Halves(raster) => {
            let channels =
                openexr::SpecificChannels::rgba(|at: openexr::Vec2<usize>| <(_, _, _, _)>::from(raster[(at.0, at.1)]));
            openexr::Image::from_encoded_channels(size, encoding, channels).write().to_buffered(file)
        }
        _ => {
            let channels = openexr::SpecificChannels::rgba(|at: openexr::Vec2<usize>| {
                <(_, _, _, _)>::from(image.texel(at.0, at.1))
            });
            openexr::Image::from_encoded_channels(size, encoding, channels).write().to_buffered(file)
        }
    }
    .map_err(Problem::write)
}
