//! RMV, the format of Viennasweeper, in its versions 1 and 2.

use super::bytes::Bytes;
use super::{Button, Event, Gesture, Video, check_mode, cut_off, damaged};
use crate::board::{Position, State};
use crate::error::Result;
use crate::files::newer_format;

const NEWEST: u16 = 2;
/// Version 1 counts pixels from the corner of the window, in which the board begins here.
const BOARD_CORNER: (i64, i64) = (12, 56);

/// A count, and then that many cells.
fn read_cells(section: &mut Bytes) -> Result<Vec<Position>> {
    (0..section.u16()?).map(|_| Ok(section.array()?.map(usize::from).into())).collect()
}

fn read_events(section: &mut Bytes, version: u16, video: &mut Video) -> Result<()> {
    let corner = if version == 1 { BOARD_CORNER } else { (0, 0) };
    let mut is_first = true;
    loop {
        match section.u8()? {
            0 if version == 1 => drop(section.take(4)?),
            code @ 1..=7 => {
                let (ms, _buttons) = (section.u24()?.into(), section.u8()?);
                let (x, y) =
                    (i64::from(section.i16()?) - corner.0, i64::from(section.i16()?) - corner.1);
                // The events begin with the clock, which is after the first click's press.
                let press = std::mem::take(&mut is_first).then_some(Gesture::Press(Button::Left));
                let gestures = press.into_iter().chain(Gesture::numbered(code));
                video.events.extend(gestures.map(|gesture| Event { gesture, ms, x, y }));
            }
            // A cell changes, or the mouse moves a little.
            9..=14 | 18..=28 => drop(section.take(2)?),
            code @ 15..=17 => {
                video.result = [Some(State::Lost), Some(State::Won), None][usize::from(code - 15)];
                video.ms = Some(section.u24()?.into());
                return Ok(());
            }
            code => return Err(damaged(format_args!("{code} is no event"))),
        }
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Video> {
    let mut file = Bytes(bytes);
    let (_signature, version) = (file.take(4)?, file.u16()?);
    match version {
        0 => return Err(damaged("there is no version 0")),
        1 => {}
        NEWEST => drop(file.take(2)?),
        _ => return Err(newer_format(version.into(), NEWEST.into())),
    }
    let stated_length = file.u32()? as usize;
    if bytes.len() < stated_length {
        return Err(cut_off(format_args!("it has {} of its {stated_length} bytes", bytes.len())));
    }
    // The header gives the length of each section. Version 1 begins with a summary, and version 2
    // has extensions instead, after the properties.
    let lengths: Vec<u16> = (0..6).map(|_| file.u16()).collect::<Result<_>>()?;
    let (events_length, _checksum_length) = (file.u32()?, file.u16()?);
    let sections =
        lengths.iter().map(|&length| file.take(length.into())).collect::<Result<Vec<_>>>()?;
    let known = &sections[if version == 1 { 2 } else { 1 }..];
    let [mut names, mut board, mut flags, properties] = [0, 1, 2, 3].map(|nth| Bytes(known[nth]));

    let mut video = Video { cell_side: 16, ..Video::default() };
    if names.u16()? > 0 {
        let length = names.u8()?;
        video.player = String::from_utf8_lossy(names.take(length.into())?).into_owned();
    }
    let _timestamp = board.u32()?;
    [video.width, video.height] = board.array()?.map(usize::from);
    video.mines = read_cells(&mut board)?;
    let property = |nth: usize| properties.0.get(nth).copied().unwrap_or_default();
    video.question_marks = property(0) != 0;
    check_mode(property(2).into())?;
    if version >= 2 {
        video.cell_side = property(6).into();
    }
    if !flags.0.is_empty() {
        for flag in read_cells(&mut flags)? {
            let [x, y] = [flag.column, flag.row].map(|cells| cells as i64 * video.cell_side);
            video.events.push(Event { gesture: Gesture::EarlierFlag, ms: 0, x, y });
        }
    }
    read_events(&mut Bytes(file.take(events_length as usize)?), version, &mut video)?;
    Ok(video)
}
