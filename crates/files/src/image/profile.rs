//! Brings colour from the space that its file declares into sRGB, which is what engines take a texture to be.

use emberkit_core::{Image, Samples};
use glam::{DMat3, Mat4};
use moxcms::{
    Chromaticity, CicpProfile, CmsError, ColorPrimaries, ColorProfile, DataColorSpace, Layout, MatrixCoefficients,
    ToneReprCurve, TransformExecutor, TransformOptions,
};

use crate::error::Problem;

/// Exporters write sRGB's gamma as 1/2.2 in several roundings, and mean sRGB.
const SRGB_GAMMAS: std::ops::RangeInclusive<f32> = 0.44..=0.46;
/// A matrix this close to the identity only differs by how the primaries were rounded.
const SAME_PRIMARIES: f32 = 2e-3;

/// A profile that cannot be parsed is ignored, as browsers do.
pub fn of_icc(bytes: &[u8]) -> Option<ColorProfile> {
    ColorProfile::new_from_slice(bytes).ok()
}

/// sRGB's curve with other primaries: the x and y of red, green, blue and white.
pub fn of_primaries([red, green, blue, white]: [(f32, f32); 4]) -> ColorProfile {
    let [red, green, blue, white] = [red, green, blue, white].map(|(x, y)| Chromaticity::new(x, y));
    let mut profile = ColorProfile::new_srgb();
    profile.update_rgb_colorimetry(white.to_xyyb(), ColorPrimaries { red, green, blue });
    profile
}

/// The linear space that a Color Interop Forum ID or an OpenColorIO name stands for.
pub fn of_name(name: &str) -> Option<ColorProfile> {
    let name = name.to_lowercase().replace([' ', '-', '.', '_'], "");
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match () {
        () if has(&["linap1", "acescg"]) => Some(ColorProfile::new_aces_cg_linear()),
        () if has(&["linap0", "aces2065"]) => Some(ColorProfile::new_aces_aces_2065_1_linear()),
        () if has(&["linrec2020", "linearrec2020"]) => Some(ColorProfile::new_bt2020()),
        () if has(&["linp3d65", "linearp3d65"]) => Some(ColorProfile::new_display_p3()),
        () => None,
    }
}

/// What a PNG's chunks declare, in the order of precedence that its specification gives.
pub fn of_png(info: &png::Info) -> Option<ColorProfile> {
    let coded = info.coding_independent_code_points.and_then(|codes| {
        Some(ColorProfile::new_from_cicp(CicpProfile {
            color_primaries: codes.color_primaries.try_into().ok()?,
            transfer_characteristics: codes.transfer_function.try_into().ok()?,
            matrix_coefficients: MatrixCoefficients::Identity,
            full_range: true,
        }))
    });
    let declared = coded.filter(|profile| profile.red_trc.is_some()).or_else(|| of_icc(info.icc_profile.as_ref()?));
    let gamma =
        info.gama_chunk.map(png::ScaledFloat::into_value).filter(|gamma| *gamma > 0.0 && !SRGB_GAMMAS.contains(gamma));
    if declared.is_some() || info.srgb.is_some() || gamma.is_none() && info.chrm_chunk.is_none() {
        return declared;
    }
    let primaries = info
        .chrm_chunk
        .map(|all| [all.red, all.green, all.blue, all.white].map(|(x, y)| (x.into_value(), y.into_value())));
    let mut profile = primaries.map_or_else(ColorProfile::new_srgb, of_primaries);
    if let Some(gamma) = gamma {
        let curve = Some(ToneReprCurve::Parametric(vec![1.0 / gamma]));
        (profile.cicp, profile.red_trc, profile.green_trc, profile.blue_trc) =
            (None, curve.clone(), curve.clone(), curve);
    }
    Some(profile)
}

/// Converts `image` from `profile`. Floats are linear light whatever the profile's curve, and may stay out of range.
pub fn to_srgb(image: &mut Image, profile: &ColorProfile) -> Result<(), Problem> {
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let layout = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgba,
        DataColorSpace::Gray if !image.is_float() => Layout::GrayAlpha,
        // The decoder has turned CMYK into RGB already.
        _ => return Ok(()),
    };
    let of_bytes = || profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options);
    let converted = match &mut image.samples {
        Samples::Floats(picture) => {
            let rows = DMat3::from_cols_array_2d(&profile.transform_matrix(&srgb).v);
            let matrix = Mat4::from_mat3(rows.transpose().as_mat3());
            if matrix.is_finite() && matrix.determinant() != 0.0 && !matrix.abs_diff_eq(Mat4::IDENTITY, SAME_PRIMARIES)
            {
                picture.pixels_mut().iter_mut().for_each(|pixel| *pixel = matrix * *pixel);
            }
            Ok(())
        }
        // Most profiles are sRGB by another name, and those pixels must stay exactly as they are.
        _ if of_bytes().is_ok_and(|transform| changes_nothing(&*transform, layout)) => Ok(()),
        Samples::Bytes(raster) => of_bytes().and_then(|transform| convert(&*transform, layout, raster.pixels_mut())),
        Samples::Words(raster) => profile
            .create_transform_16bit(layout, &srgb, Layout::Rgba, options)
            .and_then(|transform| convert(&*transform, layout, raster.pixels_mut())),
        Samples::Halves(_) => Ok(()),
    };
    converted.map_err(|error| {
        Problem::Unsupported(format!("has a colour profile that cannot be applied ({error}); save it as sRGB"))
    })
}

fn changes_nothing(transform: &dyn TransformExecutor<u8>, layout: Layout) -> bool {
    let greys = (0..=255).step_by(5).map(|grey| [grey, grey, grey, 255]);
    let colors =
        [[220, 60, 60, 255], [60, 220, 60, 255], [60, 60, 220, 255]].into_iter().filter(|_| layout == Layout::Rgba);
    let probes: Vec<[u8; 4]> = greys.chain(colors).collect();
    let mut results = probes.clone();
    convert(transform, layout, &mut results).is_ok()
        && probes.as_flattened().iter().zip(results.as_flattened()).all(|(probe, result)| probe.abs_diff(*result) <= 1)
}

fn convert<T: Copy + Default>(
    transform: &dyn TransformExecutor<T>,
    layout: Layout,
    pixels: &mut [[T; 4]],
) -> Result<(), CmsError> {
    pixels.chunks_mut(4096).try_for_each(|pixels| {
        let stored: Vec<T> = match layout {
            Layout::GrayAlpha => pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
            _ => pixels.as_flattened().to_vec(),
        };
        transform.transform(&stored, pixels.as_flattened_mut())
    })
}
