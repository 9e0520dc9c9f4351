//! What is known of clones in general: the words on their buttons, their usual keys, and the
//! programs that host them. The facts are in `data/conventions.toml`, and a user can add to them.

mod file;
mod instructions;
mod settings;
#[cfg(test)]
mod tests;
mod words;

use std::cmp::Reverse;
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use regex_lite::Regex;

pub(crate) use settings::Setting;
pub(crate) use words::letters;

use crate::input::KeyStroke;
use file::{File, List};
use words::{
    begins_word_of, contains, has_name, has_word, is_cut_from, is_label_of, is_short,
    lines_contain, read_letters,
};

/// A line of more words than this is no row of buttons.
const LONGEST_ROW: usize = 8;
/// The same for a row of levels.
const MOST_LEVELS: usize = 5;

/// What follows the name of a level on its button, as in "Easy 9x9, 10 mines".
static LEVEL_DETAILS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\d+ *x *\d.*|\d+ *(mines|bombs).*").expect("the pattern is valid")
});

/// The shortcut that follows an entry of a menu or a button's label, as in "New game Ctrl+N".
static SHORTCUT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r" \(?((alt|ctrl|strg|cmd|shift)\W*\w{1,2}|f\d{1,2})\)?$")
        .expect("the pattern is valid")
});

/// The size that names a level, as in "9 x 9" or "16x16, 40 mines".
static SIZE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(\d+) *x *(\d+)\b").expect("the pattern is valid"));

/// What pressing a button would do, to judge by its label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ButtonKind {
    Forbidden,
    NewGame,
    Yes,
    Start,
    Dismiss,
    Level,
    Menu,
}

/// What a game says of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Message {
    Won,
    Lost,
    /// The game has ended, in words that a loss brings far more often than a win.
    Over,
    /// The game has ended, and the words do not say how.
    Neutral,
}

/// What a window belongs to. A browser or a terminal shows other things than the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowKind {
    Game,
    Browser,
    Terminal,
}

/// The shipped conventions, followed by the user's. The bot asks them what a label, a message or
/// a window means.
#[derive(Clone, Debug)]
pub(crate) struct Conventions(Vec<Arc<File>>);

/// The cells of the board whose size `label` begins with, if a board of that size can be found.
fn cells_named_by(label: &str) -> Option<usize> {
    let sides = SIZE.captures(label)?.extract::<2>().1.map(str::parse::<u8>);
    let [Ok(width @ 5..), Ok(height @ 5..)] = sides else { return None };
    Some(usize::from(width) * usize::from(height))
}

impl Conventions {
    fn all<'a, T: 'a>(&'a self, list: fn(&File) -> &Vec<T>) -> impl Iterator<Item = &'a T> {
        self.0.iter().flat_map(move |file| list(file))
    }

    /// What is left of `label` without some of the filler words at its ends, the longest first.
    fn cores(&self, label: &str) -> Vec<String> {
        // The reader may give a space for an apostrophe.
        let label = label.replace(" s ", "s ");
        let words: Vec<&str> = label.split_whitespace().collect();
        let is_filler = |word: &&&str| {
            self.all(|file| &file.buttons.filler)
                .any(|filler| is_label_of(&read_letters(word), &letters(filler)))
        };
        let (before, after) = (
            words.iter().take_while(is_filler).count(),
            words.iter().rev().take_while(is_filler).count(),
        );
        // Filler words alone are a heading, such as "The Game", unless the first is the phrase.
        let before = if before == words.len() { 0 } else { before };
        let ranges = iproduct!(0..=before, 0..=after).map(|(start, end)| start..words.len() - end);
        let ranges = ranges.filter(|range| (1..words.len()).contains(&range.len()));
        ranges
            .sorted_by_key(|range| Reverse(range.len()))
            .map(|range| words[range].join(" "))
            .collect()
    }

    /// What a button with this label does, the phrase that says so, and that phrase's rank.
    pub(crate) fn button(&self, label: &str) -> Option<(ButtonKind, usize, &str)> {
        let may_have_filler = |(kind, ..): &(ButtonKind, usize, &str)| {
            use ButtonKind::{Level, Menu, NewGame, Start};
            matches!(kind, NewGame | Start | Level | Menu)
        };
        let label = &*SHORTCUT.replace(label, "");
        let by_core = || self.cores(label).iter().find_map(|core| self.button_of_phrase(core));
        self.button_of_phrase(label)
            .or_else(|| by_core().filter(may_have_filler))
            .or_else(|| self.button_for_game_at_level(label))
    }

    /// A label such as "Play easy" or "New game (small)" can only mean a new game. It goes by the phrase
    /// of its level, and ranks after those that name no level.
    fn button_for_game_at_level(&self, label: &str) -> Option<(ButtonKind, usize, &str)> {
        use ButtonKind::{Level, NewGame, Start};
        label.match_indices(' ').take(2).find_map(|(at, _)| {
            let (start, rest) = label.split_at(at);
            self.button_of_phrase(start).filter(|found| matches!(found.0, NewGame | Start))?;
            let (_, rank, level) = self.button_of_phrase(rest).filter(|found| found.0 == Level)?;
            Some((NewGame, self.all(|file| &file.buttons.new_game).count() + rank, level))
        })
    }

    /// Whether `line` is the label of no button, but the labels of several.
    pub(crate) fn may_be_row_of_buttons(&self, line: &str) -> bool {
        let is_parted_at = |(at, _)| {
            let (first, rest) = line.split_at(at);
            let rest = rest.trim_start();
            self.button(first).is_some()
                && (self.button(rest).is_some() || self.may_be_row_of_buttons(rest))
        };
        line.split(' ').count() <= LONGEST_ROW
            && self.button(line).is_none()
            && line.match_indices(' ').any(is_parted_at)
    }

    /// How many labels `line` has, if it begins with two levels. Its spaces may have been lost.
    pub(crate) fn levels_in_row(&self, line: &str) -> Option<usize> {
        let after_level = |text: &str| {
            let levels = self
                .all(|file| &file.buttons.level)
                .chain(self.all(|it| &it.buttons.harder_level))
                .map(|level| letters(level));
            let rests = levels.filter_map(|level| text.strip_prefix(&level).map(str::to_owned));
            rests.filter(|rest| rest != text).min_by_key(String::len)
        };
        let rest = after_level(&after_level(&read_letters(line))?)?;
        let count = line.split(' ').count().max(2 + usize::from(!rest.is_empty()));
        (count <= MOST_LEVELS).then_some(count)
    }

    /// Like [`Conventions::button`], where a size counts as a level. Sizes rank after the names of
    /// levels, the smallest first.
    pub(crate) fn button_or_size<'a>(
        &'a self,
        label: &'a str,
    ) -> Option<(ButtonKind, usize, &'a str)> {
        let names = || self.all(|file| &file.buttons.level).count();
        self.button(label)
            .or_else(|| Some((ButtonKind::Level, names() + cells_named_by(label)?, label)))
    }

    /// Like [`Conventions::button`], for a label that is one phrase and no more.
    fn button_of_phrase(&self, label: &str) -> Option<(ButtonKind, usize, &str)> {
        let lists: [(ButtonKind, List); 8] = [
            (ButtonKind::Forbidden, |file| &file.buttons.forbidden),
            (ButtonKind::Forbidden, |file| &file.buttons.submit),
            (ButtonKind::NewGame, |file| &file.buttons.new_game),
            (ButtonKind::Yes, |file| &file.buttons.yes),
            (ButtonKind::Start, |file| &file.buttons.start),
            (ButtonKind::Dismiss, |file| &file.buttons.dismiss),
            (ButtonKind::Level, |file| &file.buttons.level),
            (ButtonKind::Menu, |file| &file.buttons.menu),
        ];
        // Most of the text in a game's window is the digits on its board.
        if !label.contains(|sign: char| sign.is_alphabetic()) {
            return None;
        }
        let bare = letters(&LEVEL_DETAILS.replace_all(label, ""));
        let (has_ellipsis, label) = (label.ends_with('.'), read_letters(label));
        if self.all(|file| &file.buttons.harder_level).any(|level| letters(level) == bare) {
            return None;
        }
        let phrases = lists.into_iter().flat_map(|(kind, list)| {
            self.all(list).enumerate().map(move |(rank, phrase)| (kind, rank, phrase.as_str()))
        });
        phrases
            .filter(|&(kind, _, phrase)| {
                is_label_of(&label, &letters(phrase))
                    || (kind == ButtonKind::Level && is_label_of(&bare, &letters(phrase)))
                    || (matches!(kind, ButtonKind::NewGame | ButtonKind::Level)
                        && is_cut_from(&label, &letters(phrase), has_ellipsis))
            })
            .min_by_key(|(.., phrase)| strsim::levenshtein(&label, &letters(phrase)))
    }

    /// Whether `label` is that of the button which a profile calls `words`.
    pub(crate) fn is_labelled(&self, label: &str, words: &str) -> bool {
        if let Some(cells) = cells_named_by(words) {
            return cells_named_by(label) == Some(cells);
        }
        is_label_of(&read_letters(label), &read_letters(words))
            || self.button(label).is_some_and(|(.., phrase)| phrase == words)
    }

    /// What `lines` say of a game's result. Words of both a win and a loss tell only that it is over.
    pub(crate) fn message<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Option<Message> {
        let lines = lines.collect_vec();
        let plain = lines.iter().map(|line| read_letters(line)).collect_vec();
        self.message_by(&lines, |phrase| lines_contain(&plain, phrase))
    }

    /// The same, where `is_in_text` tells whether a phrase is there that need not be a whole line. It
    /// gets the phrase's plain letters.
    pub(crate) fn message_by(
        &self,
        lines: &[&str],
        is_in_text: impl Fn(&str) -> bool,
    ) -> Option<Message> {
        // A line with a number is a tally, as "Won: 2" is.
        let is_tally =
            |line: &str| line.trim_end().ends_with(char::is_numeric) && line.contains([' ', ':']);
        let is_line =
            |phrase: &str| lines.iter().any(|line| !is_tally(line) && read_letters(line) == phrase);
        let says_alone = |list: List| self.all(list).any(|phrase| is_line(&letters(phrase)));
        let says = |list: List| {
            let mut phrases = self.all(list).map(|phrase| letters(phrase));
            phrases.any(
                |phrase| if is_short(&phrase) { is_line(&phrase) } else { is_in_text(&phrase) },
            )
        };
        let won = says(|file| &file.messages.won) || says_alone(|file| &file.messages.won_alone);
        let lost = says(|file| &file.messages.lost) || says_alone(|file| &file.messages.lost_alone);
        let is_neutral = || says(|file| &file.messages.neutral) || says(|file| &file.prompts.name);
        match (won, lost) {
            (true, false) => Some(Message::Won),
            (false, true) => Some(Message::Lost),
            (false, false) if says(|file| &file.messages.over) => Some(Message::Over),
            _ => (won || is_neutral()).then_some(Message::Neutral),
        }
    }

    fn has_phrase(&self, line: &str, list: List) -> bool {
        let text = read_letters(line);
        self.all(list).any(|phrase| contains(&text, &letters(phrase)))
    }

    /// Whether `line` says that a program has hung or crashed.
    pub(crate) fn reports_failure(&self, line: &str) -> bool {
        self.has_phrase(line, |file| &file.messages.failure)
    }

    /// Whether a whole word of `line` is one for lives.
    pub(crate) fn speaks_of_lives(&self, line: &str) -> bool {
        self.all(|file| &file.messages.lives).any(|word| has_word(&[line], word))
    }

    pub(crate) fn offers_another_game(&self, line: &str) -> bool {
        self.has_phrase(line, |file| &file.messages.another_game)
    }

    /// Whether `line` speaks of what no button may be pressed for, such as quitting or saving.
    pub(crate) fn speaks_of_forbidden(&self, line: &str) -> bool {
        let text = read_letters(line);
        let phrases =
            self.all(|file| &file.buttons.forbidden).chain(self.all(|it| &it.buttons.submit));
        phrases.map(|phrase| letters(phrase)).any(|it| !is_short(&it) && contains(&text, &it))
    }

    /// Whether `text` asks only about such a thing, as "Quit?" does and "Play again or quit?" does not.
    /// What is asked is the clause before the last question mark, or else the last clause.
    pub(crate) fn asks_for_forbidden(&self, text: &str) -> bool {
        let asked = text.rsplit_once('?').map_or(text, |(asked, _)| asked);
        let clause = asked.rsplit(['.', '!', ',', '?']).find(|it| !it.trim().is_empty());
        clause.is_some_and(|it| self.speaks_of_forbidden(it) && !self.offers_another_game(it))
    }

    /// The keys that often start a new game and do no harm in such a window.
    pub(crate) fn usual_keys(&self, window: WindowKind) -> Vec<KeyStroke> {
        match window {
            WindowKind::Game => self.all(|file| &file.keys.own_window).cloned().collect(),
            _ => self.all(|file| &file.keys.host).cloned().collect(),
        }
    }

    pub(crate) fn window_kind(&self, classes: &[String]) -> WindowKind {
        let classes = classes.join(" ").to_lowercase();
        let is_named = |name: &String| classes.contains(&name.to_lowercase());
        if self.all(|file| &file.windows.browsers).any(is_named) {
            WindowKind::Browser
        } else if self.all(|file| &file.windows.terminals).any(is_named) {
            WindowKind::Terminal
        } else {
            WindowKind::Game
        }
    }

    /// Whether a word of `line` names the game or its mines.
    pub(crate) fn speaks_of_game(&self, line: &str) -> bool {
        self.has_name_of_game(line)
            || self.all(|it| &it.windows.titles).any(|word| begins_word_of(line, &letters(word)))
    }

    /// Whether `line` has the game's name in any language. A word for mines is not enough.
    pub(crate) fn has_name_of_game(&self, line: &str) -> bool {
        self.all(|file| &file.buttons.game).any(|name| has_name(line, &letters(name)))
    }

    /// The phrase of `list` that is all of `label`.
    fn whole_phrase(&self, label: &str, list: List) -> Option<&str> {
        let mut phrases = self.all(list).map(String::as_str);
        phrases.find(|phrase| is_label_of(&read_letters(label), &letters(phrase)))
    }

    /// The name of the game, if that is all of `label`.
    pub(crate) fn name_of_game(&self, label: &str) -> Option<&str> {
        self.whole_phrase(label, |file| &file.buttons.game)
    }

    /// The word for cancelling, if that is all of `label`.
    pub(crate) fn cancel_button(&self, label: &str) -> Option<&str> {
        self.whole_phrase(label, |file| &file.prompts.cancel)
    }

    /// The word for sending a form, if that is all of `label`.
    pub(crate) fn submit_button(&self, label: &str) -> Option<&str> {
        self.whole_phrase(label, |file| &file.buttons.submit)
    }

    pub(crate) fn is_forbidden_in_menu(&self, words: &str) -> bool {
        self.whole_phrase(words, |file| &file.buttons.forbidden_in_menu).is_some()
    }

    pub(crate) fn is_title_of_game(&self, title: &str) -> bool {
        let has_word_for_mines = |word: &String| letters(title).contains(&letters(word));
        self.has_name_of_game(title) || self.all(|it| &it.windows.titles).any(has_word_for_mines)
    }
}
