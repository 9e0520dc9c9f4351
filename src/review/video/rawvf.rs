//! RAWVF, the text format: lines of `Name: value`, the board, and a line for each event.

use super::{Button, Event, Gesture, Video, cut_off, damaged, other_rules};
use crate::board::{Position, State};
use crate::error::{Error, Result};
use crate::files::decode_text;

/// Options that change the rules when they are on.
const CHEATS: [&str; 5] = ["autoflag", "lawnmower", "elmartechnique", "nonomouse", "superflag"];

/// Whether the event `name` tells of the game, of a cell or of scrolling, and not of the mouse.
fn is_no_click(name: &str) -> bool {
    const NAMES: &str =
        "start won boom lost nonstandard closed flag pressed pressedqm questionmark blast sx sy";
    NAMES.split(' ').any(|known| known == name) || name.starts_with("number")
}

/// The lines that are not blank, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim);
    (1..).zip(lines).filter(|(_, line)| !line.is_empty() && !line.starts_with("```"))
}

fn option(line: &str) -> Option<(String, &str)> {
    line.split_once(':').map(|(name, value)| (name.trim().to_lowercase(), value.trim()))
}

pub(super) fn is_rawvf(bytes: &[u8]) -> bool {
    let is_known = |(name, _): (String, &str)| ["rawvf_version", "width"].contains(&name.as_str());
    decode_text(bytes)
        .is_ok_and(|text| lines(&text).take(100).filter_map(|(_, line)| option(line)).any(is_known))
}

fn milliseconds(seconds: &str) -> Option<i64> {
    let seconds: f64 = seconds.replace(',', ".").parse().ok()?;
    (seconds.abs() < 1e9).then(|| (seconds * 1000.0).round() as i64)
}

/// Reads a RAWVF file line by line into a [`Video`].
#[derive(Default)]
struct Parser {
    video: Video,
    total: Option<usize>,
    /// How many rows of the board have been read, once it has begun.
    rows: Option<usize>,
    /// The time in the header, and that of the latest event.
    stated_ms: Option<i64>,
    latest_ms: Option<i64>,
}

impl Parser {
    fn read_line(&mut self, line: &str) -> Result<()> {
        match self.rows {
            None => option(line).map_or(Ok(()), |(name, value)| self.read_option(&name, value)),
            Some(row) if row < self.video.height => self.read_row(row, line),
            Some(_) => self.read_event(line),
        }
    }

    fn read_option(&mut self, name: &str, value: &str) -> Result<()> {
        let number =
            || value.parse::<u32>().map_err(|_| damaged(format_args!("the {name} is no number")));
        let is_on = value.eq_ignore_ascii_case("on");
        match name {
            "width" => self.video.width = number()? as usize,
            "height" => self.video.height = number()? as usize,
            "mines" => self.total = Some(number()? as usize),
            "squaresize" => self.video.cell_side = number()?.into(),
            "player" => value.clone_into(&mut self.video.player),
            "marks" => self.video.question_marks = is_on,
            "superclick" => self.video.left_click_chords = is_on,
            "time" => self.stated_ms = milliseconds(value),
            "status" if value.eq_ignore_ascii_case("won") => self.video.result = Some(State::Won),
            "lives" if number()? > 1 => return Err(other_rules("several lives")),
            "board" => self.rows = self.video.size().map(|_| Some(0))?,
            _ if is_on && CHEATS.contains(&name) => {
                return Err(other_rules(format_args!("the option {name}")));
            }
            _ => {}
        }
        Ok(())
    }

    fn read_row(&mut self, row: usize, line: &str) -> Result<()> {
        let width = self.video.width;
        if line.len() != width || !line.bytes().all(|sign| matches!(sign, b'*' | b'0'..=b'8')) {
            return Err(damaged(format_args!(
                "a row of the board must be {width} signs of 0 and *"
            )));
        }
        self.video
            .mines
            .extend(line.match_indices('*').map(|(column, _)| Position::new(column, row)));
        self.rows = Some(row + 1);
        Ok(())
    }

    /// Reads a line such as `3.07 lr 7 5 (99 67)`. The cell, counted from 1, may be left out.
    fn read_event(&mut self, line: &str) -> Result<()> {
        let mut words = line.split_whitespace();
        let first = words.next().unwrap_or_default();
        // The end of the game has a time in some files, and none in others.
        match line.split_whitespace().last() {
            Some("won") => self.video.result = Some(State::Won),
            Some("boom" | "lost") => self.video.result = Some(State::Lost),
            _ => {}
        }
        let Some(ms) = milliseconds(first) else {
            let is_known = line.contains(':') || is_no_click(first);
            return if is_known { Ok(()) } else { Err(damaged("this is no event")) };
        };
        if self.latest_ms.replace(ms).is_some_and(|before| ms < before) {
            return Err(damaged("the time runs backwards"));
        }
        let name = words.next().unwrap_or_default();
        let gesture = match name {
            "lc" => Some(Gesture::Press(Button::Left)),
            "lr" => Some(Gesture::Release(Button::Left)),
            "rc" => Some(Gesture::Press(Button::Right)),
            "rr" => Some(Gesture::Release(Button::Right)),
            "mc" => Some(Gesture::Press(Button::Middle)),
            "mr" => Some(Gesture::Release(Button::Middle)),
            "sc" => Some(Gesture::ShiftPress),
            "mv" => None,
            "mt" => {
                self.video.events.push(Event {
                    gesture: Gesture::SwitchQuestionMarks,
                    ms,
                    x: 0,
                    y: 0,
                });
                return Ok(());
            }
            _ if is_no_click(name) => return Ok(()),
            _ => return Err(damaged("this is no event")),
        };
        let (x, y) =
            pixel_of(line).ok_or_else(|| damaged("the event has no place, as in (99 67)"))?;
        self.video.events.extend(gesture.map(|gesture| Event { gesture, ms, x, y }));
        Ok(())
    }

    fn finish(self) -> Result<Video> {
        let found = self.video.mines.len();
        if self.rows != Some(self.video.height) {
            return Err(cut_off("it ends before its board does"));
        }
        if let Some(total) = self.total.filter(|&total| total != found) {
            return Err(damaged(format_args!("it states {total} mines, and has {found}")));
        }
        // Some programs count the first second twice, as the classic game's clock does.
        if self.stated_ms.is_some_and(|stated| stated > self.latest_ms.unwrap_or_default() + 1010) {
            return Err(cut_off("its events end before the time that it states"));
        }
        Ok(self.video)
    }
}

fn pixel_of(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once('(')?.1.split_once(')')?.0.trim().split_once(' ')?;
    Some((x.parse().ok()?, y.trim().parse().ok()?))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Video> {
    let text = decode_text(bytes)?;
    let mut parser = Parser::default();
    parser.video.cell_side = 16;
    let mut lines = lines(&text).peekable();
    while let Some((number, line)) = lines.next() {
        parser.read_line(line).map_err(|error: Error| {
            let is_cut = lines.peek().is_none() && !text.ends_with(['\n', '\r']);
            let error = if is_cut { cut_off("it ends within a line") } else { error };
            error.at(format_args!("line {number}"))
        })?;
    }
    parser.finish()
}
