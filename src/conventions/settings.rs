//! Which number a prompt or the field of a form asks for.

use itertools::{Itertools, iproduct};

use super::words::{begins_word_of, letters};
use super::{Conventions, List};

/// A caption has at most this many words, as in "Enter the number of rows". More are a sentence that
/// may lead up to any question.
const CAPTION_WORDS: usize = 5;

/// What a game asks to have typed before it deals a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Setting {
    Columns,
    Rows,
    Mines,
    /// Both sides of a square board.
    Side,
    /// One of the levels that a prompt offers.
    Level,
}

impl Conventions {
    /// What a prompt with these `lines` asks for. It has a button to cancel it, which a message has
    /// not, and speaks of one setting alone, which a form does not.
    pub(crate) fn setting_asked_by(&self, lines: &[&str]) -> Option<Setting> {
        let lists: [(Setting, List); 4] = [
            (Setting::Columns, |file| &file.prompts.columns),
            (Setting::Rows, |file| &file.prompts.rows),
            (Setting::Mines, |file| &file.prompts.mines),
            (Setting::Side, |file| &file.prompts.side),
        ];
        let has = |list: List| {
            iproduct!(self.all(list), lines)
                .any(|(phrase, line)| begins_word_of(line, &letters(phrase)))
        };
        let is_prompt =
            has(|file| &file.prompts.cancel) && self.message(lines.iter().copied()).is_none();
        // The levels that are on offer may come with their sizes and their mines.
        if is_prompt && self.easiest_level_in(lines).is_some() {
            return Some(Setting::Level);
        }
        let asked = lists.into_iter().filter(|&(_, list)| is_prompt && has(list));
        asked.map(|(setting, _)| setting).exactly_one().ok()
    }

    /// What to type for the easiest of the levels that `lines` offer: the 1 that numbers it, or else
    /// its name. One name alone is no offer, unless they also speak of a level.
    pub(crate) fn easiest_level_in(&self, lines: &[&str]) -> Option<String> {
        let words = lines.iter().flat_map(|line| line.split(|sign: char| !sign.is_alphanumeric()));
        let is_said = |phrase: &&String| words.clone().any(|word| letters(word) == letters(phrase));
        let names = self.all(|file| &file.buttons.level).filter(is_said).collect_vec();
        let is_numbered = words.clone().any(|word| word == "1");
        let speaks_of_level = self.all(|file| &file.prompts.level).any(|word| is_said(&word));
        let signs = names.len() + usize::from(speaks_of_level) + usize::from(is_numbered);
        let answer = if is_numbered { "1" } else { names.first().filter(|it| it.is_ascii())? };
        (signs > 1).then(|| answer.to_owned())
    }

    /// What belongs in the field that has this `caption`.
    pub(crate) fn setting_named_by(&self, caption: &str) -> Option<Setting> {
        let lists: [(Setting, List); 4] = [
            (Setting::Columns, |file| &file.captions.columns),
            (Setting::Rows, |file| &file.captions.rows),
            (Setting::Mines, |file| &file.captions.mines),
            (Setting::Side, |file| &file.captions.side),
        ];
        let words = caption.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
        let is_caption =
            words.clone().count() <= CAPTION_WORDS && self.message([caption].into_iter()).is_none();
        let has = |list| words.clone().any(|word| self.whole_phrase(word, list).is_some());
        lists.into_iter().find(|&(_, list)| is_caption && has(list)).map(|(setting, _)| setting)
    }
}
