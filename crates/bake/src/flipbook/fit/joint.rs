//! Fits keys and vectors together, by taking steps in each in turn.

use emberkit_core::Alpha;
use rayon::prelude::*;

use super::interval::Interval;
use super::texels::{Gradient, Scan, Texels, gradients};
use super::vectors::{Chain, Descent};
use crate::flipbook::BakeError;
use crate::flipbook::base::field::Field;
use crate::flipbook::base::linearize::Sampling;
use crate::flipbook::plan::effort::Effort;

/// Steps for which one curvature serves. It costs twice what the gradient does, and changes slowly.
const CURVATURE_LASTS: usize = 5;

/// Improves `keys`, which hold each layer, and the `fields` of consecutive `chains` of equal length.
pub fn fit(
    chains: &[Chain],
    fields: Vec<Vec<Field>>,
    keys: &mut [Vec<Texels>],
    effort: Effort,
) -> Result<Vec<Vec<Field>>, BakeError> {
    let mut descents: Vec<Descent> = chains.iter().zip(fields).map(|(chain, fields)| chain.begin(fields)).collect();
    let length = chains[0].intervals.len();
    for turn in 0..effort.steps {
        let is_last = turn + 1 == effort.steps;
        let scan = Scan { is_curved: turn % CURVATURE_LASTS == 0, interlaced: (!is_last).then_some(turn) };
        step_texels(chains, &descents, keys, scan);
        // The last word goes to the texels, which settle much faster.
        if is_last {
            break;
        }
        let keys = &*keys;
        chains.par_iter().zip(&mut descents).enumerate().with_max_len(1).try_for_each(|(at, (chain, descent))| {
            let texels =
                |interval: usize, layer: usize| [0, 1].map(|side| &keys[at * length + interval + side][layer].current);
            let models = chain.models(descent, texels, 0, Sampling { turn, most: [effort.vector_samples; 2] })?;
            chain.advance(descent, &models);
            Ok::<_, BakeError>(())
        })?;
    }
    Ok(descents.into_iter().map(|descent| descent.fields).collect())
}

fn step_texels(chains: &[Chain], descents: &[Descent], keys: &mut [Vec<Texels>], scan: Scan) {
    let intervals: Vec<(&Interval, &[Field])> = chains
        .iter()
        .zip(descents)
        .flat_map(|(chain, descent)| chain.intervals.iter().zip(descent.fields.windows(2)))
        .collect();
    for (layer, alpha) in chains[0].alphas.iter().enumerate() {
        let of_interval = |(&(interval, fields), pair): (&(&Interval, &[Field]), &[Vec<Texels>])| {
            let size = interval.targets[0].layers[layer].size();
            let (fields, keys) =
                ([0, 1].map(|side| fields[side].resized(size)), [0, 1].map(|side| &pair[side][layer].ahead));
            match alpha {
                Alpha::Straight => gradients(&interval.error::<true>(keys, layer, 0), &fields, interval.weight, scan),
                Alpha::Premultiplied => {
                    gradients(&interval.error::<false>(keys, layer, 0), &fields, interval.weight, scan)
                }
            }
        };
        let found: Vec<[Gradient; 2]> =
            intervals.par_iter().zip(keys.par_windows(2)).with_max_len(1).map(of_interval).collect();
        let mut by_key: Vec<Vec<Gradient>> = keys.iter().map(|_| Vec::new()).collect();
        for (at, [leaving, arriving]) in found.into_iter().enumerate() {
            by_key[at].push(leaving);
            by_key[at + 1].push(arriving);
        }
        keys.par_iter_mut().zip(by_key).with_max_len(1).for_each(|(key, gradients)| {
            key[layer].step(gradients.into_iter().reduce(Gradient::plus).expect("every key is in an interval"));
        });
    }
}
