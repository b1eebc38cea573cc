//! Brings the edits to a scene's file into a script that has been changed since it was read.

use emberkit_core::params::{Field, Kind};

use super::{Script, Section};

impl Script {
    /// Takes each value that differs between `before` and `after`, and keeps its own of the rest. A list that was edited
    /// is taken whole if entries have come or gone.
    pub fn take_edits(&mut self, before: &Self, after: &Self) {
        let Self { stage, film, shadows, guides, camera, sun, models, spots, sprites, emitters, effects } = self;
        section(stage, &before.stage, &after.stage);
        section(film, &before.film, &after.film);
        section(shadows, &before.shadows, &after.shadows);
        section(guides, &before.guides, &after.guides);
        table(camera, &before.camera, &after.camera);
        table(sun, &before.sun, &after.sun);
        list(models, &before.models, &after.models);
        list(spots, &before.spots, &after.spots);
        list(sprites, &before.sprites, &after.sprites);
        list(emitters, &before.emitters, &after.emitters);
        list(effects, &before.effects, &after.effects);
    }
}

fn section<S: Section + Clone>(own: &mut S, before: &S, after: &S) {
    let state = |section: &S| -> Vec<_> {
        let values = section.keys().into_iter().zip(section.present());
        let text = |field: Field| field.text.unwrap_or(if field.kind == Kind::Switch { "false" } else { "" }.into());
        values.map(|(key, field)| (text(field), section.followed(&key.name).cloned(), key.name)).collect()
    };
    let (states, mut merged) = ([&*own, before, after].map(state), after.clone());
    // An effect may have become one of another kind.
    let is_alike = states.iter().all(|state| state.iter().map(|key| &key.2).eq(states[0].iter().map(|key| &key.2)));
    if !is_alike && states[1] == states[2] {
        return;
    }
    let [mine, before, after] = states;
    for ((mine, before), after) in mine.into_iter().zip(before).zip(after) {
        if is_alike && before == after && mine != before {
            let (text, track, name) = mine;
            // These values were accepted once already.
            let _ = merged.give(&name, &text);
            let _ = track.map(|track| merged.follow(&name, track));
        }
    }
    *own = merged;
}

fn table<S: Section + Clone + Default + PartialEq>(own: &mut Option<S>, before: &Option<S>, after: &Option<S>) {
    match (own.as_mut(), after) {
        _ if before == after => {}
        (Some(own), Some(after)) => section(own, &before.clone().unwrap_or_default(), after),
        _ => own.clone_from(after),
    }
}

fn list<S: Section + Clone + PartialEq>(own: &mut Vec<S>, before: &[S], after: &[S]) {
    if own.len() == before.len() && before.len() == after.len() {
        own.iter_mut().zip(before).zip(after).for_each(|((own, before), after)| section(own, before, after));
    } else if before != after {
        *own = after.into();
    }
}
