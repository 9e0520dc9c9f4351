//! Reads short lines in Latin or Cyrillic letters, such as counters and the words on buttons.
//!
//! [`lines`] finds where text may be, in any colour. Each find is scaled to one height and read by
//! a small network that was trained with CTC, and the surest of those that overlap is kept.

mod decoding;
mod lines;

use std::sync::LazyLock;

use itertools::Itertools;

use super::network::{Network, Planes};
use crate::conventions::{Conventions, Message};
use crate::frame::{Colour, Frame, Rect, Rgb, apart};
use lines::Candidate;

/// The network sees lines this many samples high, widened by this much, with a margin at each end.
const HEIGHT: usize = 16;
const STRETCH: f32 = 1.25;
const MARGIN: usize = 4;
/// A reading that is less sure than this is of a picture, or of a scrap of some letters.
const LEAST_CERTAINTY: f32 = 0.6;
/// From here on, other finds within a line are not worth reading.
const SURE: f32 = 0.93;
/// The finds that are read in one call. This bounds the time that a page of text takes.
const MAX_READ: usize = 400;

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("text.weights")));

/// A line of text in a frame. A wide gap ends it, so two buttons side by side are two lines.
#[derive(Clone, Debug)]
pub(crate) struct TextLine {
    pub bounds: Rect,
    /// In lower case, and not always with the right spaces. `⚑`, `✹` and `⏱` stand for any icon of
    /// a flag, a mine or a clock. A Cyrillic letter that looks like a Latin one is given as that.
    pub text: String,
    /// The geometric mean of the probabilities of its signs.
    pub certainty: f32,
    /// The probability of each sign of `text`.
    pub chances: Vec<f32>,
}

/// `text` with a 0 for each o and a 1 for each l in a word that has digits and no other letter.
fn with_digits(text: &str) -> String {
    let words = text.split_inclusive(|sign: char| !sign.is_ascii_alphanumeric());
    let mend = |word: &str| {
        let is_number = word.contains(|sign: char| sign.is_ascii_digit())
            && !word.contains(|sign: char| sign.is_ascii_alphabetic() && !"ol".contains(sign));
        if is_number { word.replace('o', "0").replace('l', "1") } else { word.to_owned() }
    };
    words.map(mend).collect()
}

/// What `lines` say of a game's result.
pub(crate) fn message_in(lines: &[TextLine]) -> Option<Message> {
    let conventions = Conventions::default();
    // A picture gets no second look, so a short phrase may lose a letter here, as it may not in play.
    let is_said = |phrase: &str| lines.iter().any(|line| line.has_any(&[phrase]));
    let message = conventions.message(lines.iter().map(|line| line.text.as_str()));
    message.or_else(|| conventions.message_by(&[], is_said))
}

/// The pixels of `line`, without the uprights that run on above or below it. Those are the sides of
/// boxes, and would be read as a 1 or an l.
fn without_box_sides(frame: &Frame, line: Rect, ground: Rgb) -> Frame {
    let contrast = |colour: Colour| apart(colour.channels().map(f32::from), ground);
    let mut pixels = frame.cropped(line);
    let peak = pixels.pixels().iter().copied().map(contrast).fold(0.0, f32::max);
    let beyond = (line.height / 4).max(3);
    for x in line.x..line.right() {
        let is_ink = |y| frame.get(x, y).is_some_and(|colour| contrast(colour) > peak / 3.0);
        let mut reaches =
            [line.y - beyond..line.bottom(), line.y..line.bottom() + beyond].into_iter();
        if reaches.any(|mut rows| rows.all(is_ink)) {
            pixels.fill(Rect { x, width: 1, ..line }, Colour::of(ground.map(|level| level as u8)));
        }
    }
    pixels
}

impl TextLine {
    fn read(frame: &Frame, Candidate { bounds, ground }: &Candidate) -> Self {
        let width =
            (bounds.width as f32 / bounds.height as f32 * HEIGHT as f32 * STRETCH).ceil() as usize;
        let frame = without_box_sides(frame, *bounds, *ground);
        let ink = frame.resample(bounds.spans(), width, HEIGHT).into_iter();
        let ink = ink.map(|colour| apart(colour, *ground)).collect_vec();
        let peak = ink.iter().copied().fold(1.0, f32::max);
        let padded = ink.chunks(width).flat_map(|row| {
            [0.0; MARGIN]
                .into_iter()
                .chain(row.iter().map(|level| level / peak))
                .chain([0.0; MARGIN + 2])
        });
        let input =
            Planes { rows: HEIGHT, columns: width + 2 * MARGIN + 2, values: padded.collect() };
        let signs = decoding::signs(&NETWORK.classify(input)).into_iter();
        let mut signs = signs.skip_while(|sign| sign.0 == ' ').collect_vec();
        signs.pop_if(|sign| sign.0 == ' ');
        let logs = signs.iter().filter(|sign| sign.0 != ' ').map(|sign| sign.1.ln()).collect_vec();

        Self {
            bounds: *bounds,
            text: with_digits(&signs.iter().map(|sign| sign.0).collect::<String>()),
            certainty: (logs.iter().sum::<f32>() / logs.len().max(1) as f32).exp(),
            chances: signs.iter().map(|sign| sign.1).collect(),
        }
    }

    /// A whole line must win against a scrap of itself, and against itself with a border attached.
    fn merit(&self) -> f32 {
        self.text.chars().filter(|&sign| sign != ' ').count() as f32 * self.certainty.powi(6)
    }

    /// Whether most of `other` lies in it.
    fn covers(&self, other: Rect) -> bool {
        self.bounds.intersection(other).is_some_and(|shared| shared.area() * 2 > other.area())
    }

    /// Whether both have read the same ink: most of one of them, or a letter at their ends.
    fn shares_ink_with(&self, other: &Self) -> bool {
        let height = self.bounds.height.min(other.bounds.height);
        let holds_letter = |shared: Rect| shared.height * 2 > height && shared.width * 3 > height;
        self.covers(other.bounds)
            || other.covers(self.bounds)
            || self.bounds.intersection(other.bounds).is_some_and(holds_letter)
    }

    pub(crate) fn speaks_of_mines(&self) -> bool {
        self.has_any(&["mine", "bomb", "flag", "✹", "⚑"])
    }

    /// Whether it is `number` in three digits with a leading zero, as the counter of a game shows it.
    pub(crate) fn is_display_of(&self, number: usize) -> bool {
        self.text == format!("0{number:02}")
    }

    /// Whether it has one of `words`, whatever its spaces are. In a square font some letters are
    /// read as digits, and a long word may lose one.
    fn has_any(&self, words: &[&str]) -> bool {
        let joined =
            self.text.replace(' ', "").replace('0', "o").replace('4', "y").replace('5', "s");
        words.iter().any(|word| {
            let mut shortened = (1..word.len() - 1).filter(|_| word.len() >= 6 && word.is_ascii());
            joined.contains(word)
                || shortened.any(|at| joined.contains(&[&word[..at], &word[at + 1..]].concat()))
        })
    }
}

/// Joins the words of one line again, where each was read more surely alone.
fn joined(words: Vec<TextLine>) -> Vec<TextLine> {
    let mut lines: Vec<TextLine> = Vec::new();
    for word in words.into_iter().sorted_by_key(|word| word.bounds.x) {
        let is_continued = |line: &&mut TextLine| {
            let (a, b) = (line.bounds, word.bounds);
            let slack = a.height.min(b.height) / 3;
            (a.y - b.y).abs() <= slack
                && (a.bottom() - b.bottom()).abs() <= slack
                && b.x - a.right() <= a.height * 3 / 4
        };
        if let Some(line) = lines.iter_mut().find(is_continued) {
            line.bounds = line.bounds.union(word.bounds);
            line.text = format!("{} {}", line.text, word.text);
            line.chances.extend([1.0].into_iter().chain(word.chances));
            line.certainty = line.certainty.min(word.certainty);
        } else {
            lines.push(word);
        }
    }
    lines
}

/// The lines of text, 7 to 90 pixels high, that lie within `area`, from the top.
pub(crate) fn read_lines(frame: &Frame, area: Rect) -> Vec<TextLine> {
    let Some(area) = area.intersection(frame.area()) else { return Vec::new() };
    let mut read: Vec<TextLine> = Vec::new();
    let mut budget = 0..MAX_READ;
    for candidate in lines::candidates(&frame.cropped(area)) {
        let is_read = |line: &TextLine| {
            line.certainty >= SURE
                && line.text.len() > 1
                && line.covers(candidate.bounds)
                && line.bounds.height < 2 * candidate.bounds.height
        };
        if !read.iter().any(is_read) && budget.next().is_some() {
            read.push(TextLine::read(frame, &candidate));
        }
    }
    read.retain(|line| line.certainty >= LEAST_CERTAINTY && !line.text.is_empty());
    let mut kept: Vec<TextLine> = Vec::new();
    for line in read.into_iter().sorted_by(|a, b| b.merit().total_cmp(&a.merit())) {
        if !kept.iter().any(|other| other.shares_ink_with(&line)) {
            kept.push(line);
        }
    }
    let mut kept = joined(kept);
    kept.sort_by_key(|line| (line.bounds.y, line.bounds.x));
    for line in &kept {
        tracing::debug!(line.certainty, "the text at {} reads {:?}", line.bounds, line.text);
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_side_of_a_button_read_with_a_letter_of_its_label_is_no_word_of_its_own() {
        let line =
            |bounds| TextLine { bounds, text: String::new(), certainty: 1.0, chances: vec![] };
        let label = line(Rect::new(60, 24, 66, 17));
        for side in [Rect::new(48, 20, 19, 26), Rect::new(113, 20, 22, 26)] {
            assert!(label.shares_ink_with(&line(side)));
        }
        for neighbour in [Rect::new(124, 24, 40, 17), Rect::new(60, 39, 66, 17)] {
            assert!(!label.shares_ink_with(&line(neighbour)));
        }
    }

    #[test]
    fn the_side_of_a_field_between_a_colon_and_a_number_is_no_digit() {
        let mut frame = Frame::filled(Rect::new(0, 0, 220, 40), Colour(0x00DD_DDDD));
        crate::testing::write_in(
            &mut frame,
            Rect::new(10, 8, 84, 24),
            "Mines left:",
            Colour::BLACK,
        );
        frame.fill(Rect::new(94, 11, 1, 20), Colour(0x0060_6060));
        crate::testing::write_in(&mut frame, Rect::new(98, 8, 20, 24), "30", Colour::BLACK);
        let line = Candidate { bounds: Rect::new(16, 14, 102, 12), ground: [221.0; 3] };
        assert_eq!(TextLine::read(&frame, &line).text.replace(' ', ""), "minesleft:30");
    }

    #[test]
    fn an_o_or_an_l_among_digits_is_a_digit_and_one_among_letters_is_not() {
        assert_eq!(with_digits("mines: l5/2o time: 00:0o"), "mines: 15/20 time: 00:00");
        assert_eq!(with_digits("b0om 1 of 3 o"), "b0om 1 of 3 o");
    }
}
