//! The evidence for a bake: the spot where linear skinning loses most, with each method.

use std::path::Path;

use emberkit_core::Size;
use emberkit_core::skinning::Method;
use emberkit_export::pages::{SkinningMethod, SkinningReport};
use emberkit_files::paths::name_of_file;
use emberkit_files::{Output, image, read_text};
use emberkit_scene::Gpu;
use emberkit_scene::rig::{FULL_HEAT, Look, Rig, Study};

use super::WorstSpot;
use crate::Error;

const SIZE: Size = Size::new(560, 560);

/// Fails if `page` is a file that is not an earlier report.
pub fn check_free(page: &Path) -> Result<(), Error> {
    match page.exists() && !read_text(page).is_ok_and(|text| text.contains(SkinningReport::MARK)) {
        true => Err(Error::unusable(page, "is not a report of emberkit's; move it, or give the output another name")),
        false => Ok(()),
    }
}

/// Adds the page for the model at `input` as `name`.
pub fn write(input: &Path, output: &Output, name: &Path) -> Result<Option<WorstSpot>, Error> {
    let gpu = Gpu::new()?;
    let found = Study::open(&gpu, input, SIZE).map_err(Error::Source)?.map(examine).transpose()?;
    let (spot, methods) = found.unzip();
    let page = SkinningReport {
        title: &name_of_file(input),
        verdict: &WorstSpot::verdict(spot.as_ref()),
        place: &spot.as_ref().map(|spot| format!("Linear skinning loses most at {spot}.")).unwrap_or_default(),
        full_heat: 100.0 * FULL_HEAT,
        methods: &methods.unwrap_or_default(),
    };
    output.write(name, page.to_string().as_bytes())?;
    Ok(spot)
}

fn examine(mut study: Study) -> Result<(WorstSpot, Vec<SkinningMethod>), Error> {
    let stance = study.rig.worst(study.model());
    let (kept, angles) = (study.rig.kept(study.model(), &stance), study.clearest_angles(&stance));
    let mut row = |is_close, has_heat| -> Result<Vec<Vec<u8>>, Error> {
        let pictures = study.draw(&stance, &Look { angles, zoom: 0.0, is_close, has_heat }).map_err(Error::Source)?;
        pictures.iter().map(|picture| Ok(image::encode("picture.jpg", picture)?)).collect()
    };
    let rows = row(true, false)?.into_iter().zip(row(true, true)?).zip(row(false, true)?);
    let methods = Method::ALL.iter().zip(&kept).zip(rows);
    let methods = methods.map(|((method, &kept), ((close, heat), whole))| SkinningMethod {
        name: method.to_string(),
        kept,
        close,
        heat,
        whole,
    });
    let spot = WorstSpot {
        joint: study.rig.joint_names(study.model()).swap_remove(stance.joint),
        clip: stance.clip.map(|clip| Rig::clips(study.model()).swap_remove(clip).0),
        seconds: stance.seconds,
        twist: stance.turn.x,
        bend: stance.turn.y.hypot(stance.turn.z),
        linear: kept[Method::Linear as usize],
        dual_quaternion: kept[Method::DualQuaternion as usize],
        centers: kept[Method::Centers as usize],
    };
    Ok((spot, methods.collect()))
}
