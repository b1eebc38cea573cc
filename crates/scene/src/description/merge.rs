//! Brings the edits to a scene's file into a description that has been changed since it was read.

use emberkit_core::params::Track;

use super::{Description, Section};

impl Description {
    /// Takes each value that differs between `before` and `after`, and keeps its own of the rest. A list that was edited
    /// is taken whole if entries have come or gone.
    pub fn take_edits(&mut self, before: &Self, after: &Self) {
        let Self { stage, timing, shadows, guides, camera, sun, models, spots, lamps, sprites, emitters, effects } =
            self;
        section(stage, &before.stage, &after.stage);
        section(timing, &before.timing, &after.timing);
        section(shadows, &before.shadows, &after.shadows);
        section(guides, &before.guides, &after.guides);
        table(camera, &before.camera, &after.camera);
        table(sun, &before.sun, &after.sun);
        list(models, &before.models, &after.models);
        list(spots, &before.spots, &after.spots);
        list(lamps, &before.lamps, &after.lamps);
        list(sprites, &before.sprites, &after.sprites);
        list(emitters, &before.emitters, &after.emitters);
        list(effects, &before.effects, &after.effects);
    }
}

#[derive(PartialEq)]
struct Setting {
    name: String,
    text: String,
    track: Option<Track>,
}

fn settings(section: &impl Section) -> Vec<Setting> {
    let values = section.keys().into_iter().zip(section.present());
    values
        .map(|(key, field)| Setting {
            text: field.setting().into(),
            track: section.followed(&key.name).cloned(),
            name: key.name,
        })
        .collect()
}

fn section<S: Section + Clone + PartialEq>(own: &mut S, before: &S, after: &S) {
    if before == after {
        return;
    }
    let [mine, old, new] = [&*own, before, after].map(settings);
    own.clone_from(after);
    // An effect may have become one of another kind.
    let is_like_mine = |other: &[Setting]| other.iter().map(|key| &key.name).eq(mine.iter().map(|key| &key.name));
    if !is_like_mine(&old) || !is_like_mine(&new) {
        return;
    }
    for ((mine, old), new) in mine.into_iter().zip(old).zip(new) {
        if old == new && mine != old {
            // These values were accepted once already.
            let _ = own.give(&mine.name, &mine.text);
            let _ = mine.track.map(|track| own.follow(&mine.name, track));
        }
    }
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
