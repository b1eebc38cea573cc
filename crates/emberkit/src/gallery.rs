//! The demo's scenes, and the pictures that are drawn from them.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use emberkit_core::effects::Preset;
use emberkit_core::haze;
use emberkit_core::shadows::Filter;
use emberkit_core::skinning::Method;
use emberkit_export::web::Hero;
use emberkit_files::guides::{GuideParams, Guides};
use emberkit_files::{Output, image};
use emberkit_scene::script::Script;
use emberkit_scene::{Depth, Gpu};

use crate::film::Film;
use crate::report::ANIMATION;
use crate::{progress, render};

/// What sets a picture apart from its scene file.
type Change = fn(&mut Script);

const LIMBS: &str = include_str!("../scenes/limbs.toml");

const FILES: [(&str, &str); 4] = [
    ("avenue.toml", include_str!("../scenes/avenue.toml")),
    ("music.toml", include_str!("../scenes/music.toml")),
    ("together.toml", include_str!("../scenes/together.toml")),
    ("title.svg", include_str!("../scenes/title.svg")),
];

/// Writes the scenes into `folder`, where the demo's flipbook is, and draws them. Returns the files.
pub fn draw(gpu: &Gpu, folder: &Path) -> Result<Vec<PathBuf>> {
    let output = Output::new(folder, [])?;
    // A build without centers of rotation shows dual quaternions in their place.
    let limbs = LIMBS.replace("\"centers\"", &format!("\"{}\"", Method::ALL[Method::ALL.len() - 1]));
    for (name, text) in FILES.into_iter().chain([("limbs.toml", limbs.as_str())]) {
        output.write(format!("scenes/{name}"), text.as_bytes())?;
    }
    let mut files = progress::commit(output)?;
    let pictures: [(&str, String, Change); 6] = [
        ("limbs", format!("limbs.{ANIMATION}"), |_| ()),
        ("avenue", "avenue.jpg".into(), |_| ()),
        ("avenue", "avenue_hard.jpg".into(), |script| script.shadows.base.shadows = Filter::Hard),
        ("music", format!("music.{ANIMATION}"), |_| ()),
        ("music", "music_plain.jpg".into(), |script| (script.effects, script.film.duration) = Default::default()),
        ("together", format!("together.{ANIMATION}"), |_| ()),
    ];
    for (scene, name, change) in pictures {
        let mut script = Script::read(&folder.join(format!("scenes/{scene}.toml")))?;
        change(&mut script);
        // The files' own rates are what a software driver can afford.
        script.film.fps = script.film.fps.map(|rate| rate * if gpu.is_software() { 1.0 } else { 2.0 });
        let (params, output) = (script.film.clone(), folder.join(name));
        Film {
            scene: &render::open(script, Depth::Bytes)?,
            params: &params,
            output: &output,
            name: scene,
            follows_backdrop: false,
        }
        .write(gpu)?;
        files.push(output);
    }
    files.extend(living_picture(folder)?);
    Ok(files)
}

fn living_picture(folder: &Path) -> Result<Vec<PathBuf>> {
    let (path, region) = (folder.join("avenue.jpg"), Preset::Desert.region());
    let title = Some(folder.join("scenes/title.svg"));
    let params = GuideParams { title, title_width: 0.5, region: Some(region), ..GuideParams::default() };
    let haze = haze::Params { horizon: region.y, ..haze::Params::desert() };
    let hero = Hero {
        path: &path,
        photo: image::read(&path, &image::Layer::Beauty)?,
        guides: &Guides::open(params, None)?,
        heading: None,
        font: None,
        haze,
    };
    let output = Output::new(&folder.join("living"), [])?;
    hero.folder().map_err(Error::from_boxed)?.write(&output)?;
    progress::commit(output)
}
