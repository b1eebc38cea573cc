//! The demo's scenes, and the pictures that are drawn from them.

use std::path::Path;

use emberkit_core::Progress;
use emberkit_core::shadows::Filter;
use emberkit_core::skinning::Method;
use emberkit_files::Output;
use emberkit_files::guides::GuideParams;
use emberkit_scene::Gpu;
use emberkit_scene::description::Description;

use super::ANIMATION;
use crate::ownership::commit;
use crate::{Error, Export, Render, targets};

/// What sets a picture apart from its scene file.
type Change = fn(&mut Description);

const LIMBS: &str = include_str!("scenes/limbs.toml");

const FILES: [(&str, &str); 5] = [
    ("explosion.toml", include_str!("scenes/explosion.toml")),
    ("avenue.toml", include_str!("scenes/avenue.toml")),
    ("music.toml", include_str!("scenes/music.toml")),
    ("together.toml", include_str!("scenes/together.toml")),
    ("title.svg", include_str!("scenes/title.svg")),
];

/// Writes the scenes into `folder`, where the demo's flipbook is, and draws them.
pub fn draw(gpu: &Gpu, folder: &Path, progress: &dyn Progress) -> Result<(), Error> {
    let output = Output::new(folder, [])?;
    // A build without centers of rotation shows dual quaternions in their place.
    let limbs = LIMBS.replace("\"centers\"", &format!("\"{}\"", Method::ALL[Method::ALL.len() - 1]));
    for (name, text) in FILES.into_iter().chain([("limbs.toml", limbs.as_str())]) {
        output.write(format!("scenes/{name}"), text.as_bytes())?;
    }
    commit(output, progress)?;
    let pictures: [(&str, String, Change); 7] = [
        ("explosion", format!("explosion.{ANIMATION}"), |_| ()),
        ("limbs", format!("limbs.{ANIMATION}"), |_| ()),
        ("avenue", "avenue.jpg".into(), |_| ()),
        ("avenue", "avenue_hard.jpg".into(), |description| description.shadows.base.shadows = Filter::Hard),
        ("music", format!("music.{ANIMATION}"), |_| ()),
        ("music", "music_plain.jpg".into(), |description| {
            (description.effects, description.timing.duration) = Default::default()
        }),
        ("together", format!("together.{ANIMATION}"), |_| ()),
    ];
    for (scene, name, change) in pictures {
        let mut render = Render::open(&folder.join(format!("scenes/{scene}.toml")), &folder.join(name))?;
        change(&mut render.description);
        // The files' own rates are what a software driver can afford.
        let timing = &mut render.description.timing;
        timing.fps = timing.fps.map(|rate| rate * if gpu.is_software() { 1.0 } else { 2.0 });
        render.draw(render.scene()?, gpu, progress)?;
    }
    let guides =
        GuideParams { title: Some(folder.join("scenes/title.svg")), title_width: 0.5, ..GuideParams::default() };
    Export { guides, ..Export::new(&targets::Web, folder.join("avenue.jpg"), folder.join("living")) }
        .run(progress)
        .map(drop)
}
