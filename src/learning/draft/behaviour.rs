//! Writes how a game behaves: the `[game]` table.

use itertools::Itertools;
use toml_edit::{Array, InlineTable, Item, Table, Value};

use super::document::list;
use crate::profile::{Behaviour, RestartStep};

/// The keys that format 1 does not have.
const NEWER_KEYS: [&str; 8] = [
    "window_title",
    "no_guess",
    "marks",
    "new_game_steps",
    "overlays",
    "click_ms",
    "paint_ms",
    "ending_ms",
];

fn words(items: impl IntoIterator<Item = impl ToString>) -> Value {
    list(&items.into_iter().map(|item| item.to_string()).collect_vec(), 1).into()
}

fn lower(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

/// A step's kind and its value. `scale` turns a click's place into the skin's pixels.
fn step_parts(step: &RestartStep, scale: f32) -> (&'static str, Value) {
    match step {
        RestartStep::Key(stroke) => ("key", stroke.to_string().into()),
        RestartStep::Button(words) => ("button", words.into()),
        RestartStep::Click(place) => {
            let place = place.map(|pixels| (f32::from(pixels) * scale).round() as i64);
            ("click", Array::from_iter(place).into())
        }
    }
}

/// Each key with its value, or with `None` where that is not known.
fn values(behaviour: &Behaviour, scale: f32) -> Vec<(&'static str, Option<Value>)> {
    let some_words = |items: &[String]| (!items.is_empty()).then(|| words(items));
    let number = |milliseconds: u16| Some(i64::from(milliseconds).into());
    let step = |step| Value::from(InlineTable::from_iter([step_parts(step, scale)]));
    let steps: Array = behaviour.new_game_steps.iter().map(step).collect();
    vec![
        ("launch", some_words(&behaviour.launch)),
        ("window_class", some_words(&behaviour.window_class)),
        ("window_title", behaviour.window_title.as_ref().map(Value::from)),
        ("first_click", Some(lower(behaviour.first_click).into())),
        ("marks", behaviour.marks.map(Value::from)),
        ("chord", behaviour.chord.as_ref().map(|gestures| words(gestures.iter().map(lower)))),
        ("win_needs_flags", Some(behaviour.win_needs_flags.into())),
        ("hover", Some(behaviour.hover.into())),
        ("overlays", Some(behaviour.overlays.into())),
        ("click_ms", number(behaviour.click_ms)),
        ("paint_ms", number(behaviour.paint_ms)),
        ("ending_ms", number(behaviour.ending_ms)),
        ("new_game", behaviour.new_game.as_ref().map(|only| step_parts(only, scale).1)),
        ("new_game_steps", (!steps.is_empty()).then(|| steps.into())),
        ("dialog_keys", (!behaviour.dialog_keys.is_empty()).then(|| words(&behaviour.dialog_keys))),
        ("sizes", (!behaviour.sizes.is_empty()).then(|| words(&behaviour.sizes))),
    ]
}

/// Sets the keys in which `found` differs from `known`, which is what the profile says now. A key
/// keeps its comment. Returns whether the table needs format 2.
pub(super) fn write(game: &mut Table, found: &Behaviour, known: &Behaviour, scale: f32) -> bool {
    if !found.restart_steps().is_empty() && found.restart_steps() != known.restart_steps() {
        game.remove(if found.new_game.is_some() { "new_game_steps" } else { "new_game" });
    }
    let text = |value: &Option<Value>| value.as_ref().map(ToString::to_string);
    for ((key, new), (_, old)) in values(found, scale).into_iter().zip(values(known, 1.0)) {
        // A reader should see these answers even where they are the default.
        let is_worth_stating =
            ["first_click", "win_needs_flags"].contains(&key) && !game.contains_key(key);
        let Some(mut value) = new.clone().filter(|_| is_worth_stating || text(&new) != text(&old))
        else {
            continue;
        };
        if let Some(replaced) = game.get(key).and_then(Item::as_value) {
            *value.decor_mut() = replaced.decor().clone();
        }
        game[key] = Item::Value(value);
    }
    NEWER_KEYS.iter().any(|key| game.contains_key(key))
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::input::KeyStroke;
    use crate::learning::Draft;
    use crate::profile::{Shelf, Source, from_file};

    #[test]
    fn calibrating_again_replaces_the_old_behaviour_and_keeps_the_comments() {
        let shelf = Shelf::shipped();
        let old =
            "format = 1\nextends = 'classic'\n[game]\nnew_game = 'n'\nchord = ['left'] # Mine.\n";
        let mut draft =
            Draft::of(&shelf, Source::of_file(Path::new("own.toml"), old.into())).unwrap();
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/v2/look-alike.toml");
        let found = shelf.resolve(from_file(&sample).unwrap(), "linux").unwrap().behaviour;
        // The sample takes none of the keys of the game that it looks like.
        assert_eq!((&found.new_game, found.dialog_keys.len(), found.launch.len()), (&None, 0, 0));
        assert_eq!(found.new_game_steps[2], RestartStep::Key(KeyStroke::named("F2")));
        draft.set_behaviour(&found, 1.0).unwrap();
        assert_eq!(draft.profile().unwrap().behaviour, found);
        assert!(draft.text().contains("chord = [] # Mine.") && draft.text().contains("format = 2"));
    }
}
