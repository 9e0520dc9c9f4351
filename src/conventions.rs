//! What is known of clones in general: the words on their buttons, their usual keys, and the
//! programs that host them. The facts are in `data/conventions.toml`, and a user can add to them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use itertools::{Itertools, iproduct};
use regex_lite::Regex;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use crate::error::{Error, Result};
use crate::files::{line_at, newer_format, read_toml};
use crate::input::KeyStroke;

const FORMAT: i64 = 1;
/// The text reader may get one letter in this many wrong. With fewer, "save game" would pass for
/// "new game".
const LETTERS_PER_SLIP: usize = 7;
/// An icon beside a label is read as up to this many letters.
const ICON_LETTERS: usize = 2;

/// What follows the name of a level on its button, as in "Easy 9x9, 10 mines".
static LEVEL_DETAILS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\d+ *x *\d.*|\d+ *(mines|bombs).*").expect("the pattern is valid")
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
    /// The game has ended, and the words do not say how.
    Over,
}

/// What a window belongs to. A browser or a terminal shows other things than the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WindowKind {
    Game,
    Browser,
    Terminal,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Buttons {
    new_game: Vec<String>,
    start: Vec<String>,
    level: Vec<String>,
    yes: Vec<String>,
    dismiss: Vec<String>,
    menu: Vec<String>,
    forbidden: Vec<String>,
    filler: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Messages {
    won: Vec<String>,
    lost: Vec<String>,
    over: Vec<String>,
    another_game: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Instructions {
    press: Vec<String>,
    key: Vec<String>,
    to: Vec<String>,
    keys: BTreeMap<String, KeyStroke>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    own_window: Vec<KeyStroke>,
    host: Vec<KeyStroke>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WindowNames {
    browsers: Vec<String>,
    terminals: Vec<String>,
    titles: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    format: Option<i64>,
    buttons: Buttons,
    messages: Messages,
    instructions: Instructions,
    keys: Keys,
    windows: WindowNames,
}

/// The shipped conventions, followed by the user's. The bot asks them what a label, a message or
/// a window means.
#[derive(Clone, Debug)]
pub(crate) struct Conventions(Vec<Arc<File>>);

impl Default for Conventions {
    fn default() -> Self {
        static SHIPPED: LazyLock<Arc<File>> = LazyLock::new(|| {
            let text = include_str!("../data/conventions.toml");
            Arc::new(toml::from_str(text).expect("the shipped conventions are sound"))
        });
        Self(vec![SHIPPED.clone()])
    }
}

/// The letters and digits of `text` as the text reader gives them: in lower case, without accents,
/// and with a Latin letter for each Cyrillic one that looks like it.
fn plain(text: &str) -> String {
    let as_read = |sign: char| {
        let mut pairs = "авекмнорстухі".chars().zip("abekmhopctyxi".chars());
        pairs.find(|pair| pair.0 == sign).map_or(sign, |pair| pair.1)
    };
    let signs = text.nfkd().filter(|sign| sign.is_alphanumeric());
    signs.flat_map(char::to_lowercase).map(as_read).collect()
}

/// [`plain`] without the digits, which is how words are compared.
pub(crate) fn letters(text: &str) -> String {
    plain(text).replace(char::is_numeric, "")
}

/// Like [`letters`], for what the text reader gave. It takes an O for a 0, an l for a 1 and a З for
/// a 3, and in a square font also a Y for a 4 and an S for a 5.
fn read_letters(text: &str) -> String {
    let pairs = [('0', "o"), ('1', "l"), ('3', "з"), ('4', "y"), ('5', "s")].into_iter();
    letters(&pairs.fold(text.to_owned(), |text, (digit, letter)| text.replace(digit, letter)))
}

/// Whether `phrase` is in `text`, but for a slip of the reader. Both are plain letters.
fn contains(text: &str, phrase: &str) -> bool {
    let (text, length) = (text.chars().collect::<Vec<_>>(), phrase.chars().count());
    let slips = length / LETTERS_PER_SLIP;
    let is_phrase = |part: &[char]| strsim::levenshtein(&String::from_iter(part), phrase) <= slips;
    length > 0 && (length - slips..=length + slips).any(|n| text.windows(n).any(is_phrase))
}

/// Whether `phrase` has so few letters that many other words contain it, as "script" does "rip".
pub(crate) fn is_short(phrase: &str) -> bool {
    (1..=3).contains(&phrase.chars().count())
}

/// Whether `label` is `phrase`, but for a slip of the reader or an icon beside a long phrase.
fn is_label_of(label: &str, phrase: &str) -> bool {
    let (found, wanted) = (label.chars().count(), phrase.chars().count());
    let room = if wanted >= 5 { ICON_LETTERS } else { 0 };
    found <= wanted + room && contains(label, phrase)
}

/// Whether `label` is `phrase` cut short. A narrow button puts an ellipsis in place of the rest, and
/// the reader loses a last letter that touches the button's edge.
fn is_start_of(label: &str, phrase: &str, has_ellipsis: bool) -> bool {
    let rest = phrase.strip_prefix(label).filter(|_| label.chars().count() >= 4);
    rest.is_some_and(|rest| has_ellipsis || rest.chars().count() == 1)
}

/// The cells of the board whose size `label` begins with, if a board of that size can be found.
fn cells_named_by(label: &str) -> Option<usize> {
    let sides = SIZE.captures(label)?.extract::<2>().1.map(str::parse::<u8>);
    let [Ok(width @ 5..), Ok(height @ 5..)] = sides else { return None };
    Some(usize::from(width) * usize::from(height))
}

impl Conventions {
    /// With the user's file at `path`, if there is one.
    pub(crate) fn with_file(mut self, path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(self);
        }
        let text = read_toml(path)?;
        let file: File = toml::from_str(&text).map_err(|error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            Error::bad_input(error.message().trim()).at(format!("{}: line {line}", path.display()))
        })?;
        if let Some(newer) = file.format.filter(|&format| format > FORMAT) {
            return Err(newer_format(newer, FORMAT).at(path.display()));
        }
        self.0.push(Arc::new(file));
        Ok(self)
    }

    fn all<'a, T: 'a>(&'a self, list: fn(&File) -> &Vec<T>) -> impl Iterator<Item = &'a T> {
        self.0.iter().flat_map(move |file| list(file))
    }

    fn mentions(&self, text: &str, list: fn(&File) -> &Vec<String>) -> bool {
        let text = read_letters(text);
        self.all(list).any(|phrase| contains(&text, &letters(phrase)))
    }

    /// What is left of `label` without some of the filler words at its ends, the longest first.
    fn cores(&self, label: &str) -> Vec<String> {
        let words: Vec<&str> = label.split_whitespace().collect();
        let is_filler = |word: &&&str| {
            self.all(|file| &file.buttons.filler)
                .any(|filler| letters(filler) == read_letters(word))
        };
        let (before, after) = (
            words.iter().take_while(is_filler).count(),
            words.iter().rev().take_while(is_filler).count(),
        );
        // Filler words alone are a heading, such as "The Game".
        if before == words.len() {
            return Vec::new();
        }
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
        self.button_of_phrase(label).or_else(|| {
            let cores = self.cores(label);
            cores.iter().find_map(|core| self.button_of_phrase(core)).filter(may_have_filler)
        })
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
        type List = fn(&File) -> &Vec<String>;
        let lists: [(ButtonKind, List); 7] = [
            (ButtonKind::Forbidden, |file| &file.buttons.forbidden),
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
        let phrases = lists.into_iter().flat_map(|(kind, list)| {
            self.all(list).enumerate().map(move |(rank, phrase)| (kind, rank, phrase.as_str()))
        });
        phrases
            .filter(|&(kind, _, phrase)| {
                is_label_of(&label, &letters(phrase))
                    || (kind == ButtonKind::Level && is_label_of(&bare, &letters(phrase)))
                    || (matches!(kind, ButtonKind::NewGame | ButtonKind::Level)
                        && is_start_of(&label, &letters(phrase), has_ellipsis))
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
        let lines: Vec<String> = lines.map(read_letters).collect();
        let text = lines.concat();
        self.message_by(|phrase| {
            if is_short(phrase) {
                lines.iter().any(|line| line == phrase)
            } else {
                contains(&text, phrase)
            }
        })
    }

    /// The same, where `is_said` tells whether a phrase is there. It gets the phrase's plain letters.
    pub(crate) fn message_by(&self, is_said: impl Fn(&str) -> bool) -> Option<Message> {
        let says = |list: fn(&File) -> &Vec<String>| {
            self.all(list).any(|phrase| is_said(&letters(phrase)))
        };
        let won = says(|file| &file.messages.won);
        match (won, says(|file| &file.messages.lost)) {
            (true, false) => Some(Message::Won),
            (false, true) => Some(Message::Lost),
            _ => (won || says(|file| &file.messages.over)).then_some(Message::Over),
        }
    }

    pub(crate) fn offers_another_game(&self, line: &str) -> bool {
        self.mentions(line, |file| &file.messages.another_game)
    }

    /// Whether `line` speaks of what no button may be pressed for, such as quitting or saving.
    pub(crate) fn speaks_of_forbidden(&self, line: &str) -> bool {
        let (text, phrases) = (read_letters(line), self.all(|file| &file.buttons.forbidden));
        phrases.map(|phrase| letters(phrase)).any(|it| !is_short(&it) && contains(&text, &it))
    }

    /// What may be left of `text` once a word of `list` has been taken from its start.
    fn after_word<'t>(&self, text: &'t str, list: fn(&File) -> &Vec<String>) -> Vec<&'t str> {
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

    pub(crate) fn is_title_of_game(&self, title: &str) -> bool {
        let title = letters(title);
        self.all(|file| &file.windows.titles).any(|word| title.contains(&letters(word)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kind(label: &str) -> Option<ButtonKind> {
        Conventions::default().button(label).map(|found| found.0)
    }

    #[test]
    fn a_label_counts_only_as_a_whole_and_despite_a_slip() {
        for label in ["New Game", "new gane", "c restart", "p1ay again?", "3ah0b0"] {
            assert_eq!(kind(label), Some(ButtonKind::NewGame), "{label}");
        }
        for label in ["save game", "Quit", "no", "reset scores", "view game"] {
            assert_eq!(kind(label), Some(ButtonKind::Forbidden), "{label}");
        }
        for label in ["easy 9x9 10 mines", "beginner 8 x 8", "smalgame"] {
            assert_eq!(kind(label), Some(ButtonKind::Level), "{label}");
        }
        for label in ["new tab", "click new game to begin", "book", "news", "player", ""] {
            assert_eq!(kind(label), None, "{label}");
        }
    }

    #[test]
    fn a_label_may_be_cut_short_by_its_last_letter_or_by_an_ellipsis() {
        let [new_game, level] = [ButtonKind::NewGame, ButtonKind::Level].map(Some);
        assert_eq!(["rese", "new g...", "smal"].map(kind), [new_game, new_game, level]);
        assert_eq!(["res", "new g", "re...", "minefield"].map(kind), [None; 4]);
    }

    #[test]
    fn filler_words_may_stand_around_a_phrase_that_leads_to_a_game_and_other_words_may_not() {
        assert_eq!(kind("create new game!"), Some(ButtonKind::NewGame));
        assert_eq!(kind("menu jogo"), Some(ButtonKind::Menu));
        for label in ["start sweeping!", "let's play", "click to start"] {
            assert_eq!(kind(label), Some(ButtonKind::Start), "{label}");
        }
        for label in [
            "play online",
            "play now",
            "play minesweeper",
            "start tutorial",
            "new record",
            "the game",
            "close game",
        ] {
            assert_eq!(kind(label), None, "{label}");
        }
        assert!(Conventions::default().is_labelled("start sweeping!", "start"));
    }

    #[test]
    fn a_size_is_a_level_unless_its_board_is_too_small_and_no_other_size_has_its_label() {
        let conventions = Conventions::default();
        let rank = |label| conventions.button_or_size(label).map(|found| found.1);
        let ranks = ["4x4", "medium", "9 x 9", "16x16 40 mines"].map(rank);
        assert!(ranks[0].is_none() && ranks.is_sorted_by(|a, b| a < b), "{ranks:?}");
        let labels = ["9x9", "8x8", "x"].map(|label| conventions.is_labelled(label, "9 x 9"));
        assert_eq!(labels, [true, false, false]);
    }

    #[test]
    fn a_medium_level_comes_after_every_easy_one() {
        let rank = |label| match Conventions::default().button(label) {
            Some((ButtonKind::Level, rank, _)) => rank,
            other => panic!("{label} is {other:?}"),
        };
        assert!(rank("easy").max(rank("debutant")) < rank("medium").min(rank("moyen")));
    }

    #[test]
    fn game_over_alone_does_not_say_who_won() {
        let said = |lines: &[&str]| Conventions::default().message(lines.iter().copied());
        assert_eq!(said(&["game over", "you win!"]), Some(Message::Won));
        assert_eq!(said(&["B00M", "play again"]), Some(Message::Lost));
        assert_eq!(said(&["game over"]), Some(Message::Over));
        assert_eq!(said(&["wins 3", "losses 2", "mines left 10"]), None);
        assert!(!is_short(&letters("💥")));
        assert_eq!([said(&["R.I.P.", "ok"]), said(&["javascript"])], [Some(Message::Lost), None]);
    }

    #[test]
    fn an_instruction_names_the_key_for_a_new_game_and_no_other() {
        let key = |line| Conventions::default().key_for_new_game(line).map(|key| key.to_string());
        assert_eq!(key("press r to restart").as_deref(), Some("r"));
        assert_eq!(key("you lost press space bar to play again").as_deref(), Some("Space"));
        assert_eq!(key("press enter to quit or r to restart"), None);
        assert_eq!(key("press q to quit"), None);
        assert_eq!(key("press any key to start").as_deref(), Some("Space"));
        assert_eq!(key("pressione enterpara continuar").as_deref(), Some("Return"));
        assert_eq!(key("appuyez sur la touche r pour rejouer").as_deref(), Some("r"));
        assert_eq!(key("presiona enter para salir"), None);
    }

    #[test]
    fn a_users_file_adds_a_language_and_a_mistake_in_it_names_its_line() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("conventions.toml");
        std::fs::write(&path, "[buttons]\nnew_game = ['Jauna spēle']\n").unwrap();
        let extended = Conventions::default().with_file(&path).unwrap();
        assert_eq!(extended.button("jauna spele").map(|found| found.0), Some(ButtonKind::NewGame));
        assert_eq!(kind("jauna spele"), None);
        std::fs::write(&path, "[buttons]\nnewgame = []\n").unwrap();
        let error = Conventions::default().with_file(&path).unwrap_err().to_string();
        assert!(error.contains("line 2") && error.contains("newgame"), "{error}");
    }
}
