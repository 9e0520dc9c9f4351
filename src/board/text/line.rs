//! Lines of typed or pasted text, and the signs on them.

use unicode_normalization::UnicodeNormalization;

use crate::board::Cell;
use crate::error::Error;

/// A normalised line, with its number in the file.
#[derive(Clone)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

/// Marks that take no room: direction marks, joiners, and those that turn a digit into an emoji.
fn is_invisible(sign: char) -> bool {
    matches!(sign,
        '\x1A' | '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{20E3}' | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}')
}

/// Spaces and quotes, which stand around cells and mean nothing.
pub(super) fn is_padding(sign: char) -> bool {
    sign.is_whitespace() || matches!(sign, '"' | '“' | '”' | '`')
}

/// What sets the fields of a table apart, besides the tab.
pub(super) fn is_delimiter(sign: char) -> bool {
    matches!(sign, ',' | ';' | '|')
}

/// People write these for empty cells and for covered ones alike.
pub(super) fn is_dash(sign: char) -> bool {
    matches!(sign, '-' | '·')
}

/// The cell that `sign` stands for. A dash is given as an empty cell.
pub(super) fn cell_of(sign: char) -> Option<Cell> {
    match sign {
        '⬜' => Some(Cell::Covered),
        '🚩' => Some(Cell::Flag),
        '💣' => Some(Cell::Mine),
        _ if is_dash(sign) => Some(Cell::Open(0)),
        _ => Cell::from_symbol(sign),
    }
}

impl Line {
    pub(super) fn new(number: usize, text: &str) -> Self {
        let visible = text.chars().filter(|&sign| !is_invisible(sign));
        let text = if text.is_ascii() { visible.collect() } else { visible.nfkc().collect() };
        Self { number, text }
    }

    /// The lines of `text`, without blank ones, code fences and the marks of a quotation.
    pub(super) fn all(text: &str) -> Vec<Self> {
        let text = text.replace("\r\n", "\n");
        let mut lines: Vec<Self> = (1..)
            .zip(text.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']))
            .map(|(number, text)| Self::new(number, text))
            .collect();
        if lines.iter().all(|line| line.text.trim().is_empty() || line.text.starts_with('>')) {
            for line in &mut lines {
                line.text = line.text.trim_start_matches(['>', ' ']).to_owned();
            }
        }
        // A line of tabs may be a spreadsheet's row of empty cells.
        let is_blank = |line: &Self| line.text.chars().all(|sign| is_padding(sign) && sign != '\t');
        lines.retain(|line| !is_blank(line) && !line.names_language());
        lines
    }

    /// Whether this opens a code fence, as three backticks and `text` do. In a chat, the first row
    /// may follow the backticks instead.
    fn names_language(&self) -> bool {
        self.text.trim().strip_prefix("```").is_some_and(|name| {
            name.chars().all(|sign| sign.is_ascii_alphabetic())
                && name.chars().filter(|&sign| cell_of(sign).is_none()).count() * 2 > name.len()
        })
    }

    /// The characters that are neither padding nor delimiters.
    pub(super) fn signs(&self) -> impl DoubleEndedIterator<Item = char> + Clone {
        self.text.chars().filter(|&sign| !is_padding(sign) && !is_delimiter(sign))
    }

    pub(super) fn has_only_cells(&self) -> bool {
        self.signs().all(|sign| cell_of(sign).is_some())
    }

    pub(super) fn error(&self, cause: impl Into<String>) -> Error {
        Error::bad_input(cause).at(format_args!("line {}", self.number))
    }

    /// The note that tells the user that this line was taken for `what`.
    pub(super) fn passed_over(&self, what: &str) -> String {
        const SHOWN: usize = 60;
        let text = self.text.trim();
        let start: String = text.chars().take(SHOWN).collect();
        let more = if start.len() < text.len() { "..." } else { "" };
        format!("line {} was passed over as {what}: {start}{more}", self.number)
    }
}
