//! Settings that follow from others, or contradict them, whatever the frames.

use emberkit_core::Alpha;
use emberkit_core::flipbook::{Blending, Compression, Format, Params};

use crate::flipbook::BakeError;

/// The format, unless it depends on the source's brightness.
pub fn format(params: &Params) -> Option<Format> {
    params.format.or(params.budget.map(|_| Format::Dds))
}

pub fn stated_alpha(params: &Params) -> Result<Option<Alpha>, BakeError> {
    let implied = match params.blend {
        Some(Blending::Alpha) => Alpha::Straight,
        Some(Blending::Premultiplied) => Alpha::Premultiplied,
        Some(Blending::Additive) | None => return Ok(params.alpha),
    };
    match params.alpha {
        Some(alpha) if alpha != implied => Err(BakeError::Conflict("`.blend` and `.alpha` disagree; give one of them")),
        _ => Ok(Some(implied)),
    }
}

pub fn compression(params: &Params) -> Result<Compression, BakeError> {
    match (params.compress, format(params).is_some_and(Format::is_texture)) {
        (None | Some(Compression::None), false) => Ok(Compression::None),
        (Some(_), false) => Err(BakeError::Conflict("`.compress` needs `.format = dds` or `.format = ktx2`")),
        (Some(Compression::All), _) if params.two_way => {
            Err(BakeError::Conflict("BC5 has two channels but `.two_way` needs four; use `.compress = color`"))
        }
        (None, true) if params.stock && params.budget.is_some() => Ok(Compression::All),
        (chosen, true) => Ok(chosen.unwrap_or(Compression::Color)),
    }
}

pub fn check_keep_color(params: &Params, keeps_all_frames: bool) -> Result<(), BakeError> {
    let reshapes =
        params.size.is_some() || params.overlap.is_some() || params.crop || params.padding > 0 || params.power_of_two;
    if reshapes || params.budget.is_some() || !keeps_all_frames {
        return Err(BakeError::Conflict(
            "`.keep_color` leaves the sheet as it is, so drop `.budget`, `.frames`, `.size`, `.crop`, `.padding`, `.power_of_two` and `.overlap`",
        ));
    }
    Ok(())
}

pub fn check_stock(params: &Params) -> Result<(), BakeError> {
    match () {
        () if !params.stock => Ok(()),
        () if params.two_way => {
            Err(BakeError::Conflict("stock shaders read one set of vectors; drop `.two_way` or `.stock`"))
        }
        () if params.grid.is_some_and(|grid| grid.columns != grid.rows) => {
            Err(BakeError::Conflict("stock shaders need a square `.grid`; change it, or drop `.stock`"))
        }
        () => Ok(()),
    }
}
