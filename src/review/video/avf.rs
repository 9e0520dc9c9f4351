//! AVF, the format of Minesweeper Arbiter. It has no specification, and some parts are checksums
//! of unknown length, so the parts after those are found by their marks.

use super::bytes::Bytes;
use super::{Button, Event, Gesture, Video, cut_off, damaged};
use crate::board::Position;
use crate::error::Result;

/// Two bytes before the summary, this says that question marks were on.
const QUESTION_MARKS_ON: u8 = 17;
const CHECKSUM_BYTES: usize = 16;

/// Where the summary begins, which is text such as `[2|START|END|B127T50.25]`.
fn summary_start(bytes: &[u8]) -> Option<usize> {
    let found = bytes
        .windows(5)
        .position(|window| matches!(window, [17 | 127, _, b'[', b'0'..=b'3', b'|']));
    found.map(|before| before + 2)
}

/// The first byte is the program's version, and the sixth the level. An EVF file can begin like the
/// version 0 that other programs write.
pub(super) fn is_avf(bytes: &[u8]) -> bool {
    matches!(bytes, [version, _, _, _, _, 3..=6, ..] if (30..100).contains(version) || summary_start(bytes).is_some())
}

fn read_board(file: &mut Bytes) -> Result<Video> {
    let [.., level] = file.array::<6>()?;
    let (width, height, total) = match level {
        3 => (8, 8, 10),
        4 => (16, 16, 40),
        5 => (30, 16, 99),
        _ => (usize::from(file.u8()?) + 1, usize::from(file.u8()?) + 1, file.u16()?),
    };
    let mut mines = Vec::new();
    for _ in 0..total {
        // Both count from 1. A 0 becomes 255, which is right for the largest board.
        let [row, column] = file.array()?.map(|number| usize::from(number.wrapping_sub(1)));
        mines.push(Position::new(column, row));
    }
    Ok(Video { width, height, mines, cell_side: 16, ..Video::default() })
}

/// The time at the end of the summary. Arbiter's clock starts at one second.
fn stated_ms(summary: &[u8]) -> Option<i64> {
    let seconds: f64 =
        String::from_utf8_lossy(summary).rsplit_once('T')?.1.replace(',', ".").parse().ok()?;
    (1.0..1e6).contains(&seconds).then(|| ((seconds - 1.0) * 1000.0).round() as i64)
}

fn gesture(code: u8) -> Result<Option<Gesture>> {
    Ok(Some(match code {
        1 => return Ok(None),
        3 => Gesture::Press(Button::Left),
        5 | 21 => Gesture::Release(Button::Left),
        9 => Gesture::Press(Button::Right),
        17 | 145 => Gesture::Release(Button::Right),
        33 => Gesture::Press(Button::Middle),
        65 | 193 => Gesture::Release(Button::Middle),
        11 => Gesture::ShiftPress,
        _ => return Err(damaged(format_args!("{code} is no mouse event"))),
    }))
}

pub(super) fn parse(bytes: &[u8]) -> Result<Video> {
    let mut file = Bytes(bytes);
    let mut video = read_board(&mut file)?;
    let before_summary = file.take(summary_start(file.0).unwrap_or(usize::MAX))?;
    video.question_marks = matches!(before_summary, [.., QUESTION_MARKS_ON, _]);
    let stated = stated_ms(file.until(b"]")?);

    // The first event is known by its second, which is 1.
    let first = file
        .0
        .windows(3)
        .position(|start| matches!(start, [code, _, 1] if code % 2 == 1 && gesture(*code).is_ok()));
    file.take(first.unwrap_or(usize::MAX))?;
    loop {
        let [code, x_high, second_low, x_low, hundredths, y_high, second_high, y_low] =
            file.array()?;
        let number = |high, low| i64::from(u16::from_be_bytes([high, low]));
        let second = number(second_high, second_low);
        if second == 0 {
            break;
        }
        let ms = (second - 1) * 1000 + i64::from(hundredths) * 10;
        let (x, y) = (number(x_high, x_low), number(y_high, y_low));
        video.events.extend(gesture(code)?.map(|gesture| Event { gesture, ms, x, y }));
    }
    // Some files state a time that their own events outlast.
    video.ms = stated.filter(|&ms| video.events.last().is_none_or(|last| last.ms <= ms));

    // The file ends in lines of text. The last names the program, and the one before it the player.
    file.until(b"cs=")?;
    file.take(CHECKSUM_BYTES)?;
    let trailer = String::from_utf8_lossy(file.0);
    let lines: Vec<&str> = trailer.split('\r').collect();
    let program = lines.iter().rposition(|line| line.to_lowercase().contains("sweeper"));
    let program = program.ok_or_else(|| cut_off("its last lines are missing"))?;
    lines[..program].last().copied().unwrap_or_default().clone_into(&mut video.player);
    Ok(video)
}
