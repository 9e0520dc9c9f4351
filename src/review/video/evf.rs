//! EVF, the format of Metasweeper, in its versions 0 to 4.

use super::bytes::Bytes;
use super::{Button, Event, Gesture, Video, check_mode, damaged};
use crate::board::State;
use crate::error::Result;
use crate::files::newer_format;

const NEWEST: u8 = 4;
/// Bits of the summary byte.
const IS_WON: u8 = 0x80;
const IS_TRANSCODED: u8 = 0x08;
const RESERVED: u8 = 0x07;

/// EVF has no signature. It begins with a small version number and a byte of flags, and its size,
/// which is never 0, covers the fourth byte.
pub(super) fn is_evf(bytes: &[u8]) -> bool {
    matches!(bytes, [0..=8, summary, _, 1..=255, ..] if summary & RESERVED == 0)
        && !bytes[4..].starts_with(b"ftyp")
}

/// `None` for a move of the mouse.
fn gesture(code: u8) -> Result<Option<Gesture>> {
    Ok(match code {
        1..=7 => Gesture::numbered(code),
        8 => Some(Gesture::EarlierFlag),
        9 => Some(Gesture::PressBoth),
        10 => Some(Gesture::Toggle(Button::Left)),
        11 => Some(Gesture::Toggle(Button::Right)),
        12 => Some(Gesture::Toggle(Button::Middle)),
        _ => return Err(damaged(format_args!("{code} is no event"))),
    })
}

/// Reads the texts between the time and the board, and returns the player's name.
fn read_texts<'a>(file: &mut Bytes<'a>, version: u8, summary: u8) -> Result<&'a [u8]> {
    let (before, after) = match version {
        0 | 1 => (1, 5),
        2 | 3 => (1, 6),
        _ => {
            // The country and two timestamps.
            file.take(18)?;
            (if summary & IS_TRANSCODED == 0 { 1 } else { 3 }, 2)
        }
    };
    let texts: Vec<_> = (0..=before + after).map(|_| file.until(b"\0")).collect::<Result<_>>()?;
    if version >= 4 {
        // The device's UUID.
        file.counted()?;
    }
    Ok(texts[before])
}

/// Before version 4, each event has its own time and place.
fn read_absolute_events(file: &mut Bytes, video: &mut Video) -> Result<()> {
    loop {
        let code = match file.u8()? {
            0 => return file.take(32).map(drop),
            255 => return Ok(()),
            code => code,
        };
        let (ms, x, y) = (file.u24()?.into(), file.u16()?.into(), file.u16()?.into());
        video.events.extend(gesture(code)?.map(|gesture| Event { gesture, ms, x, y }));
    }
}

/// Since version 4, each event has its differences from the one before.
fn read_relative_events(file: &mut Bytes, video: &mut Video) -> Result<()> {
    for _name_of_a_metric in 0..file.u16()? {
        file.until(b"\0")?;
    }
    let (mut ms, mut x, mut y) = (0, 0, 0);
    loop {
        let code = file.u8()?;
        ms += match code {
            0 => return file.counted().map(drop),
            255 => i64::from(file.u16()?),
            _ => i64::from(file.u8()?),
        };
        match code {
            // The end of the game, and a pause.
            81..=99 | 255 => {}
            // A cell changes, or a metric is set to a number or a text.
            100..=199 => drop(file.take(2)?),
            200 => drop(file.take(10)?),
            201 => drop((file.take(2)?, file.until(b"\0")?)),
            _ => {
                x += i64::from(file.i16()?);
                y += i64::from(file.i16()?);
                video.events.extend(gesture(code)?.map(|gesture| Event { gesture, ms, x, y }));
            }
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Video> {
    let mut file = Bytes(bytes);
    let [version, summary] = file.array()?;
    if version > NEWEST {
        return Err(newer_format(version.into(), NEWEST.into()));
    }
    if version >= 3 {
        // The settings. Metasweeper has no question marks, whatever the bit for them says.
        file.u8()?;
    }
    let [height, width] = file.array()?.map(usize::from);
    let (total, cell_side) = (file.u16()?, file.u8()?.into());
    check_mode(file.u16()?)?;
    let _three_bv = file.u16()?;
    let ms = Some(if version >= 4 { file.u32()? } else { file.u24()? }.into());
    let player = String::from_utf8_lossy(read_texts(&mut file, version, summary)?).into_owned();
    let result = (summary & IS_WON != 0).then_some(State::Won);
    let mut video = Video { width, height, cell_side, player, ms, result, ..Video::default() };

    let size = video.size()?;
    let bits = file.take(size.area().div_ceil(8))?;
    let mines = (0..size.area()).filter(|cell| bits[cell / 8] & (0x80 >> (cell % 8)) != 0);
    video.mines = mines.map(|cell| size.position(cell)).collect();
    if video.mines.len() != usize::from(total) {
        return Err(damaged(format_args!(
            "it states {total} mines, and has {}",
            video.mines.len()
        )));
    }
    if version >= 4 {
        read_relative_events(&mut file, &mut video)?;
    } else {
        read_absolute_events(&mut file, &mut video)?;
    }
    Ok(video)
}
