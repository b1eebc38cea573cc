//! The web page for a bake.

use emberkit_bake::flipbook::{Baked, Comparison, Sources, compare};
use emberkit_core::Progress;
use emberkit_core::flipbook::{Flipbook, Sheet};
use emberkit_export::pages::{self, Contender};
use emberkit_files::Output;

use crate::report::memory;
use crate::{BakeReport, Error, Report, as_flags};

/// Adds the page as `page`.
pub fn write(
    output: &Output,
    page: &str,
    baked: &Baked,
    sources: &Sources,
    report: &BakeReport,
    progress: &dyn Progress,
) -> Result<(), Error> {
    progress.begin("Making the report");
    let Comparison { source, plain, scores, .. } =
        compare(baked, sources, progress).map_err(|cause| Error::of_bake(&output.path(page), cause))?;
    let (book, amount) = (&baked.flipbook, memory(report.texture_bytes));
    let contender = |at: usize, book, amount: &str| {
        let book: &Flipbook = book;
        let score = scores.as_ref().map(|scores| &scores[at]);
        let accuracy = score.map(|score| format!(", {:.1} dB", score.0.motion_db)).unwrap_or_default();
        let about = format!("{} keys of {}, {amount}{accuracy}", book.timeline.keys, book.cell_size());
        Contender { book, about, errors: score.map_or(&[], |score| &score.1) }
    };
    let is_whole =
        (source.cell_size().as_vec2() + 1.0).cmpge(source.framing.bounds().extent * report.source.size.as_vec2()).all();
    let about = format!(
        "{} frames of {}{}",
        report.source.frames,
        report.source.size,
        if is_whole { "" } else { ", shrunk for this page" }
    );
    let contenders = [
        Contender { book: &source, about, errors: &[] },
        contender(0, book, &amount),
        contender(1, &plain, "the same memory"),
    ];
    let row = |(file, sheet): (&str, &Sheet)| {
        [file.into(), sheet.image.size().to_string(), memory(sheet.gpu_bytes(!std::ptr::eq(sheet, &book.motion)))]
    };
    let sheets = &Vec::from_iter(report.flipbook.names().zip(book.sheets()).map(row));
    let facts = &Vec::from_iter(report.facts().into_iter().map(|(label, text)| (label, as_flags(&text))));
    Ok(output
        .write(page, pages::Report { title: &report.flipbook.title(), contenders, sheets, facts }.html()?.as_bytes())?)
}
