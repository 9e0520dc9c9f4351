//! Which number a prompt or the field of a form asks for.

use itertools::{Itertools, iproduct};

use super::words::{begins_word_of, has_word, letters};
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
    /// The player's, for a table of best times.
    Name,
}

/// Whether a word of `lines` begins with the number 1, as "(1)" and "1=easy" do. The address of a page,
/// which heads its prompts, may end in one.
fn has_first_number(lines: &[&str]) -> bool {
    lines.iter().flat_map(|line| line.split_whitespace()).any(|word| {
        let rest = word.trim_start_matches(|sign: char| !sign.is_alphanumeric()).strip_prefix('1');
        rest.is_some_and(|rest| !rest.starts_with(char::is_numeric))
    })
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
        let asked = lists.into_iter().filter(|&(_, list)| is_prompt && has(list));
        let number = asked.map(|(setting, _)| setting).exactly_one().ok();
        // The levels may be no more than examples of a number, unless they are numbered or called levels.
        let is_choice = self.levels_named_in(lines).len() > 1
            && (has_first_number(lines) || self.speaks_of_level(lines));
        let level = self.easiest_level_in(lines).filter(|_| is_prompt).map(|_| Setting::Level);
        if is_choice { level } else { number.or(level) }
    }

    /// Whether `line` asks for the player's name.
    pub(crate) fn asks_for_name(&self, line: &str) -> bool {
        self.all(|file| &file.prompts.name).any(|phrase| begins_word_of(line, &letters(phrase)))
    }

    fn speaks_of_level(&self, lines: &[&str]) -> bool {
        self.all(|file| &file.prompts.level).any(|word| has_word(lines, word))
    }

    /// The names of levels in `lines`, the easiest first.
    fn levels_named_in(&self, lines: &[&str]) -> Vec<&String> {
        self.all(|file| &file.buttons.level).filter(|name| has_word(lines, name)).collect()
    }

    /// What to type for the easiest of the levels that `lines` offer: the 1 that numbers it, or else
    /// its name. A single name is no offer, and nor is a 1 with no word of a level.
    pub(crate) fn easiest_level_in(&self, lines: &[&str]) -> Option<String> {
        let names = self.levels_named_in(lines);
        if has_first_number(lines) && (self.speaks_of_level(lines) || !names.is_empty()) {
            return Some("1".to_owned());
        }
        names.first().filter(|name| names.len() > 1 && name.is_ascii()).map(|&name| name.clone())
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
