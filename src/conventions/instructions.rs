//! Lines that tell the player how to start a game, such as "Press R to restart".

use super::words::{letters, plain, read_letters, without_first_letter};
use super::{ButtonKind, Conventions, List};
use crate::input::KeyStroke;

impl Conventions {
    /// Whether `line` says something like "Click to play again".
    pub(crate) fn asks_for_click(&self, line: &str) -> bool {
        let text = read_letters(line);
        let is_said = |word: &String| text.contains(&without_first_letter(&letters(word)));
        self.all(|file| &file.instructions.click).any(is_said) && self.offers_another_game(line)
    }

    /// What may be left of `text` once a word of `list` has been taken from its start.
    fn after_word<'t>(&self, text: &'t str, list: List) -> Vec<&'t str> {
        self.all(list).filter_map(|word| text.strip_prefix(&plain(word))).collect()
    }

    /// The key that a line such as "Press R to restart" names.
    pub(crate) fn key_for_new_game(&self, line: &str) -> Option<KeyStroke> {
        let after_filler =
            |text| self.after_word(text, |file| &file.instructions.key).into_iter().chain([text]);
        // What follows must be the purpose itself, not another key and its purpose.
        let is_purpose = |words: &str| {
            let kind = self.button(words).map(|found| found.0);
            matches!(kind, Some(ButtonKind::NewGame | ButtonKind::Start))
                || self.offers_another_game(words.split("or").next().unwrap_or(words))
                || words.starts_with("reset")
        };
        let names = || self.0.iter().flat_map(|file| &file.instructions.keys);
        let line = plain(line);
        let after_press = (line.char_indices())
            .flat_map(|(at, _)| self.after_word(&line[at..], |file| &file.instructions.press));
        after_press.flat_map(after_filler).find_map(|rest| {
            let mut named = names().filter(|(name, _)| {
                let rests = rest.strip_prefix(&plain(name)).into_iter().flat_map(after_filler);
                rests
                    .flat_map(|rest| self.after_word(rest, |file| &file.instructions.to))
                    .any(is_purpose)
            });
            named.next().map(|(_, key)| key.clone())
        })
    }
}
