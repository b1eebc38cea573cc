//! The ways of looking at a flipbook, and the pictures that they give.

use anyhow::Result;
use emberkit::BakeInputs;
use emberkit_bake::flipbook::Baked;
use emberkit_core::color::{quantize, srgb_encoder};
use emberkit_core::flipbook::{Blend, Flipbook, Role};
use emberkit_core::{Picture, Transfer, Vec2, Vec3, Vec4, resample};

use super::inspect;
use super::lit::Studio;
use crate::view::canvas::Bytes;

/// A sheet is shown at no more than this.
const SHEET_SIDE: usize = 2048;

/// Where a flipbook comes from.
pub enum Origin {
    File(Box<Flipbook>),
    Bake(Box<Baked>, Box<BakeInputs>),
}

/// What one side shows. Sheets are counted as [`Flipbook::sheets`] gives them.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Source,
    Played(Blend),
    Error(Blend),
    Lit,
    Alpha,
    Pass(usize),
    Sheet(usize),
}

/// All that two pictures depend on.
#[derive(Clone, PartialEq)]
pub struct Request {
    pub position: f64,
    pub views: [View; 2],
    pub backdrop: f32,
    pub lamp: Vec2,
}

impl Origin {
    pub fn book(&self) -> &Flipbook {
        match self {
            Self::File(book) => book,
            Self::Bake(baked, _) => &baked.flipbook,
        }
    }

    pub fn baked(&self) -> Option<&Baked> {
        if let Self::Bake(baked, _) = self { Some(baked) } else { None }
    }

    /// The views that it has, with their names.
    pub fn views(&self) -> Vec<(View, String)> {
        let (book, has_source) = (self.book(), self.baked().is_some());
        let fixed = [
            (View::Played(Blend::Motion), "Motion vectors", true),
            (View::Played(Blend::CrossFade), "Cross-fade", true),
            (View::Source, "Source", has_source),
            (View::Error(Blend::Motion), "Error of motion vectors", has_source),
            (View::Error(Blend::CrossFade), "Error of the cross-fade", has_source),
            (View::Lit, "In a scene's light", book.is_lit() || book.pass(Role::Emission).is_some()),
            (View::Alpha, "Alpha", true),
            (View::Sheet(0), "Colour sheet", true),
            (View::Sheet(1), "Motion sheet", true),
        ];
        let passes = (2..).zip(book.passes.keys()).flat_map(|(at, name)| {
            [(View::Pass(at), format!("Pass {name}")), (View::Sheet(at), format!("Sheet of {name}"))]
        });
        fixed.into_iter().filter(|view| view.2).map(|view| (view.0, view.1.into())).chain(passes).collect()
    }

    /// `studio` is made when it is first needed.
    pub fn draw(&self, request: &Request, studio: &mut Option<Studio>) -> Result<Vec<Bytes>> {
        let (book, srgb, Request { views, backdrop, lamp, .. }) = (self.book(), srgb_encoder(), request);
        // The source exists only at its own frames, so a comparison with it steps from one to the next.
        let (position, wanted) = match self {
            Self::Bake(baked, inputs) if views.iter().any(|view| matches!(view, View::Source | View::Error(_))) => {
                let (position, cell) = baked.reference.frame_near(request.position, &inputs.sources())?;
                (position, Some(inspect::placed(book, position, &cell)))
            }
            _ => (request.position, None),
        };
        let shown = |picture: &Picture| picture.map(|pixel| srgb(book.over(pixel, *backdrop)));
        let as_stored = |at: usize, picture: Picture| match book.sheets().nth(at).map(|sheet| sheet.image.transfer) {
            _ if at == 0 => shown(&picture),
            Some(Transfer::Srgb) => picture.map(|pixel| srgb(pixel.with_w(1.0))),
            _ => picture.map(|pixel| quantize(pixel.with_w(1.0))),
        };
        let mut draw = |view: View| {
            let sheet = |at: usize| book.sheets().nth(at).unwrap_or(&book.color);
            Ok(match (view, &wanted) {
                (View::Error(blend), Some(wanted)) => inspect::error_picture(book, position, blend, wanted).map(srgb),
                (View::Source, Some(wanted)) => shown(wanted),
                (View::Played(blend), _) => shown(&book.picture(position, blend)),
                (View::Alpha, _) => {
                    book.picture(position, Blend::Motion).map(|pixel| quantize(Vec3::splat(pixel.w).extend(1.0)))
                }
                (View::Lit, _) => {
                    let studio = match studio {
                        Some(studio) => studio,
                        None => studio.insert(Studio::new(book)?),
                    };
                    shown(&studio.picture(book, position, *lamp)?)
                }
                (View::Pass(at), _) => {
                    let ((part, size), sheet) = (book.view(), sheet(at));
                    let (shader, offset) =
                        (book.shader_for(sheet, part, position, Blend::Motion), Vec4::splat(sheet.offset));
                    as_stored(at, Picture::from_fn(size, |x, y| (shader(size.uv(x, y)) - offset) / sheet.scale))
                }
                (View::Sheet(at), _) => {
                    let image = &sheet(at).image;
                    as_stored(at, resample::image(image, image.size().into(), image.size().within(SHEET_SIDE)))
                }
                _ => shown(&book.picture(position, Blend::Motion)),
            })
        };
        views[..if views[0] == views[1] { 1 } else { 2 }].iter().map(|&view| draw(view)).collect()
    }
}
