//! `emberkit bench`.

use anyhow::{Result, ensure};
use emberkit_bake::flipbook::{Sources, bake};
use emberkit_core::Size;
use emberkit_core::flipbook::{self, Budget, Flipbook, Format, PassName};
use emberkit_core::params::Value as _;
use emberkit_core::samples::Explosion;
use emberkit_core::shadows::{Filter, Params};
use emberkit_gpu::Stage;
use emberkit_scene::Gpu;
use emberkit_scene::bench::{self, ShadowCase, ShadowTimes};
use serde_json::{Value, json};

use crate::progress::{self, Bar};
use crate::summary::Summary;

const BUDGET: Budget = Budget(1_000_000);

/// Time the GPU passes on this machine.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  emberkit bench\n  emberkit bench --size 2560x1440 --json")]
pub struct Bench {
    /// A frame size to time; may be repeated. By default 1080p and 4K, or 640x360 on a software driver.
    #[arg(long, value_name = "WxH", value_parser = Size::parse)]
    size: Vec<Size>,
}

impl Bench {
    pub fn run(self) -> Result<Summary> {
        let gpu = Gpu::new()?;
        let usual = if gpu.is_software() {
            vec![Size::new(640, 360)]
        } else {
            vec![Size::new(1920, 1080), Size::new(3840, 2160)]
        };
        let mut summary = Summary {
            facts: vec![("Adapter", format!("{} ({})", gpu.info.name, gpu.info.backend))],
            json: json!({ "adapter": gpu.info.name }),
        };
        let (mut runs, books) = (Vec::new(), flipbooks(gpu.is_software())?);
        for size in if self.size.is_empty() { usual } else { self.size } {
            for (stage, name) in [(Stage::Compute, "compute"), (Stage::Fragment, "fragment")] {
                summary.facts.push(("Frame", format!("{size}, in {name} shaders")));
                runs.push(json!({ "size": size, "stage": name, "effects": effects(&gpu, size, stage, &mut summary)? }));
                ensure!(!progress::is_cancelled(), "interrupted");
            }
            summary.facts.push((
                "Shadows",
                format!("{size}, four cascades of 1024 texels refiltered every frame, in compute shaders"),
            ));
            runs.push(json!({ "size": size, "stage": "compute", "shadows": shadows(&gpu, size, &mut summary)? }));
            summary
                .facts
                .push(("Sprites", format!("{size}, {} of them, each flipbook in {BUDGET} or less", bench::SPRITES)));
            runs.push(
                json!({ "size": size, "stage": "fragment", "sprites": sprites(&gpu, size, &books, &mut summary)? }),
            );
        }
        summary.json["runs"] = runs.into();
        summary.json["skinning"] = skinning(&gpu, &mut summary)?;
        Ok(summary)
    }
}

fn effects(gpu: &Gpu, size: Size, stage: Stage, summary: &mut Summary) -> Result<Value> {
    let times = bench::effects(gpu, size, stage, &Bar::new("Timing effects"))?;
    let chains = [("four, separate", times.separate), ("four, paired", times.paired), ("four, merged", times.merged)];
    let rows: Vec<_> = [("copy", times.copy)].into_iter().chain(times.alone).chain(chains).collect();
    summary.facts.extend(
        rows.iter().map(|(name, time)| ("", format!("{name:<18}{time:>9.4} ms{:>7.2} copies", time / times.copy))),
    );
    let gain = times.separate / times.merged;
    summary
        .facts
        .push(("", format!("merging haze, edges, the bloom composite and tone mapping is {gain:.2}x as fast")));
    summary.facts.push(("", format!("recording all four takes {:.3} ms of CPU time", times.recording)));
    Ok(rows
        .into_iter()
        .chain([("recording", times.recording)])
        .map(|(name, time)| (name.replace([' ', ','], "_").replace("__", "_") + "_ms", time))
        .collect())
}

fn shadows(gpu: &Gpu, size: Size, summary: &mut Summary) -> Result<Value> {
    const USUAL_KERNEL: usize = 13;
    let usual = Params::default().shadows;
    let kernels: &[usize] = if gpu.is_software() { &[5] } else { &[3, 5, 7, 9, 11, 17, 25] };
    let cases = Filter::ALL
        .iter()
        .map(|&filter| (filter, USUAL_KERNEL))
        .chain(kernels.iter().flat_map(|&kernel| [(Filter::Pcf, kernel), (usual, kernel)]));
    let cases = cases.map(|(filter, kernel)| ShadowCase { filter, kernel, is_held: false });
    let held = [Filter::Pcf, usual].map(|filter| ShadowCase { filter, kernel: USUAL_KERNEL, is_held: true });
    let mut times = bench::shadows(gpu, size, &Vec::from_iter(cases.chain(held)), &Bar::new("Timing shadows"))?;
    let kernel_of = |time: &ShadowTimes| (time.case.is_held, time.case.kernel);
    times.sort_by_key(kernel_of);
    let gain = |time: &ShadowTimes| {
        let pcf = times.iter().find(|pcf| pcf.case.filter == Filter::Pcf && kernel_of(pcf) == kernel_of(time));
        pcf.map_or(1.0, |pcf| pcf.total / time.total)
    };
    for time in &times {
        let ShadowTimes { case: ShadowCase { filter, kernel, is_held }, prefilter, total, recording, memory } = *time;
        let name = format!("{filter}, {kernel} {}", if is_held { "held" } else { "texels" });
        let costs = format!("prefilter {prefilter:.4} ms, CPU {recording:.3} ms, {} MiB", memory >> 20);
        summary.facts.push(("", format!("{name:<18}{total:>9.4} ms{:>7.2}x PCF, {costs}", gain(time))));
    }
    let widest_first = times.iter().rev().filter(|time| time.case.filter == usual && !time.case.is_held);
    let crossover = widest_first.take_while(|time| gain(time) > 1.0).last().map(|time| time.case.kernel);
    summary.facts.push((
        "",
        crossover.map_or("PCF is faster at every width that was timed".into(), |kernel| {
            format!("crossover: {usual} is faster than PCF from {kernel} texels up")
        }),
    ));
    let row = |&ShadowTimes { case, prefilter, total, recording, memory }| {
        json!({
            "filter": case.filter, "kernel": case.kernel, "held": case.is_held,
            "prefilter_ms": prefilter, "total_ms": total, "recording_ms": recording, "bytes": memory,
        })
    };
    Ok(json!({ "crossover": crossover, "filters": times.iter().map(row).collect::<Vec<_>>() }))
}

fn skinning(gpu: &Gpu, summary: &mut Summary) -> Result<Value> {
    let thousands = if gpu.is_software() { 20 } else { 500 };
    summary.facts.push(("Skinning", format!("{thousands},000 vertices with four joints each")));
    let row = |bench::SkinningTimes { method, plain, morphed, recording }| {
        let name = method.to_string();
        summary.facts.push((
            "",
            format!("{name:<18}{plain:>9.4} ms, {morphed:.4} ms with morph targets, CPU {recording:.3} ms"),
        ));
        json!({ "method": method, "plain_ms": plain, "morphed_ms": morphed, "recording_ms": recording })
    };
    Ok(bench::skinning(gpu, thousands, &Bar::new("Timing skinning"))?.into_iter().map(row).collect())
}

/// One explosion as a plain flipbook, for stock shaders, to a budget, and with six-way maps.
fn flipbooks(is_small: bool) -> Result<[Flipbook; 4]> {
    let (explosion, bar) = (Explosion::new(if is_small { 96 } else { 256 }, 36), Bar::new("Baking"));
    let (color, [positive, negative]) = (Sources::new(&explosion.color), &explosion.six_way);
    let six_way = Sources { passes: vec![(PassName::six_way(), negative)], ..Sources::new(positive) };
    let budgeted = flipbook::Params { budget: Some(BUDGET), ..Default::default() };
    // All of its memory goes to the colour, as BC7 with mips.
    let plain = flipbook::Params { size: Some(840), crop: true, format: Some(Format::Dds), ..Default::default() };
    let baked = |sources, params| bake(sources, params, &bar).map(|baked| baked.flipbook);
    let stock = flipbook::Params { stock: true, ..budgeted.clone() };
    Ok([baked(&color, &plain)?, baked(&color, &stock)?, baked(&color, &budgeted)?, baked(&six_way, &budgeted)?])
}

fn sprites(
    gpu: &Gpu,
    size: Size,
    [plain, stock, unlit, six_way]: &[Flipbook; 4],
    summary: &mut Summary,
) -> Result<Value> {
    let times = bench::sprites(gpu, size, plain, &[stock, unlit, six_way], &Bar::new("Timing sprites"))?;
    let rows = ["plain", "unlit, one box", "unlit", "six-way"].into_iter().zip(times.iter().copied());
    summary.facts.extend(
        rows.clone().map(|(name, time)| ("", format!("{name:<18}{time:>9.4} ms{:>7.2}x plain", time / times[0]))),
    );
    Ok(rows.map(|(name, time)| (name.replace(", ", "_").replace([' ', '-'], "_") + "_ms", time)).collect())
}
