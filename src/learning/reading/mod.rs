//! Reads a picture by whatever it takes: a profile that fits, that profile with the tiles that it
//! lacks, the skin learned from the picture alone, or all of that again on a corrected picture.

use std::cell::LazyCell;

use itertools::Itertools;

use super::appearance::AppearanceCache;
use super::excluded_digits::unlikely_digits;
use super::naming::label_tiles;
use super::snapshot::Snapshot;
use super::terminal::printed_board;
use super::unknown_board::{EDGE_CELLS, UnknownBoard};
use crate::board::{Board, Cell, Setup};
use crate::calibration::{
    DetectedGrid, Effort, LocatedBoard, Reading, detect_grids, detect_unusual_grids, locate_on,
    locate_with, no_board, without_colour,
};
use crate::classifier::{TextLine, message_in, text_around, total_in};
use crate::conventions::{ButtonKind, Conventions, Message};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect, Straightened};
use crate::profile::{Profile, Profiles, Tile};
use crate::solver;

/// A profile that leaves one cell in this many unread may be that of a like skin.
const POOR_FIT: usize = 12;
/// A profile that finds less than one cell in this many of a board has matched a scrap by chance.
const SCRAP: usize = 4;
/// The frame of a cursor changes no more cells than this. With more, the skin is another.
const CURSOR_CELLS: usize = 4;
/// A board that shows once a dither is blurred is another than the one found before if its cells are
/// this many times as large. With like cells it is the same board, whose hidden cells the blur has guessed.
const LARGER_THAN_DITHER: f32 = 1.5;

/// How much is wrong with a reading. Breaking the rules counts as if no cell were read.
fn faults(reading: &Reading) -> usize {
    if reading.breaks_rules() {
        reading.board().size().area()
    } else {
        reading.hidden_cells().len()
    }
}

/// Whether a slower search may do better. Blank cells with no total may be a scrap of the real board.
fn is_poor(reading: &Reading) -> bool {
    faults(reading) > 0 || (reading.board().is_unopened() && reading.board().mines().is_none())
}

/// Whether a sound reading `by_profile`, which lacks only a few cells, has a cell open that is closed
/// in `learned`, or the reverse. The profile has more to go by than the one picture, except beside
/// the cells that it cannot read, since whatever changed those may have changed their neighbours.
fn refutes(by_profile: &Reading, learned: &Reading) -> bool {
    let (known, board) = (by_profile.board(), learned.board());
    let is_clear = |&cell: &usize| {
        known.size().neighbours(cell).all(|other| known.at(other) != Cell::Unreadable)
    };
    let mut pairs =
        (0..known.size().area()).filter(is_clear).map(|cell| (known.at(cell), board.at(cell)));
    known.size() == board.size()
        // Plain tiles of many skins look alike, so only its numbers show that the profile fits.
        && known.count(|cell| matches!(cell, Cell::Open(1..))) >= faults(by_profile).max(1)
        && faults(by_profile) * POOR_FIT < known.size().area()
        && pairs.any(|(a, b)| (a.is_open() && b.is_closed()) || (a.is_closed() && b.is_open()))
}

/// Gives the strange marks on `board` the names that fit what its game has `said` of its result. That
/// text may be a button or a rule of the game, so it must not outweigh what the cells plainly show.
fn name_marks_by_result(board: &mut Board, found: &UnknownBoard, said: Option<Message>) {
    let looks = &found.snapshot.looks;
    let in_doubt = found.labelling.closed_in_doubt(0).filter(|&it| !looks[it].resembles_pointer());
    let mut in_doubt = in_doubt.collect_vec();
    if found.may_be_printed() {
        in_doubt.extend(found.strange_marks());
    }
    let mut closed = board.indices(|cell| !cell.is_open()).tuple_windows();
    let is_one_ground = closed.all(|(a, b)| looks[a].has_ground_of(&looks[b]));
    drop(closed);
    let mines: Vec<usize> = match said {
        Some(Message::Lost | Message::Over) if !board.is_lost() => {
            // A single odd cell may be anything that lies over the board.
            if let [only] = in_doubt[..]
                && !(said == Some(Message::Lost) && looks[only].resembles_mine())
            {
                in_doubt.clear();
            }
            let flags = board.indices(|cell| cell == Cell::Flag);
            flags.chain(in_doubt).filter(|&cell| !looks[cell].resembles_flag()).collect()
        }
        // A won game may show its mines in several drawings. A hit would have a ground of its own.
        Some(Message::Won) if is_one_ground && !board.cells().contains(&Cell::Covered) => {
            board.indices(Cell::shows_loss).chain(in_doubt).collect()
        }
        _ => return,
    };
    for cell in mines {
        board.set(cell, Cell::Mine);
    }
}

/// Whether the `text` around a `board` of blank cells names the game, has a counter with its total, or
/// speaks of mines beside a button for a level or a new game.
fn speaks_for_fresh_board(text: &[TextLine], board: &Board) -> bool {
    let has_counter =
        |total: usize| text.iter().any(|line| line.speaks_of_mines() || line.is_display_of(total));
    let (words, lines) = (Conventions::default(), || text.iter().map(|line| line.text.as_str()));
    let starts_game =
        |line| matches!(words.button(line), Some((ButtonKind::Level | ButtonKind::NewGame, ..)));
    // A faint or a widely spaced title is read in pieces.
    let goes_on = |(a, b): &(&TextLine, &TextLine)| {
        (0..2 * a.bounds.height).contains(&(b.bounds.x - a.bounds.right()))
            && (a.bounds.centre().y - b.bounds.centre().y).abs() < a.bounds.height / 2
    };
    let mut pairs = text.iter().cartesian_product(text).filter(goes_on);
    lines().any(|line| words.has_name_of_game(line))
        || pairs.any(|(a, b)| words.has_name_of_game(&format!("{} {}", a.text, b.text)))
        || (lines().any(starts_game) && text.iter().any(TextLine::speaks_of_mines))
        || total_in(text, board).is_some_and(has_counter)
}

fn learned(frame: &Frame, found: &UnknownBoard) -> Result<Reading> {
    let grid = &found.detected.grid;
    let text = LazyCell::new(|| text_around(frame, grid));
    let is_named = found.obeys_rules() || found.may_be_early_game();
    let says_lost = || message_in(&text) == Some(Message::Lost);
    let by_shapes = if is_named { None } else { found.named_by_shapes(says_lost) };
    let (found, has_numbers) = by_shapes.as_ref().map_or((found, is_named), |named| (named, true));
    let mut board = if has_numbers { found.board() } else { Board::covered(grid.size(), None) };
    // A few numbers could be those of any table, and so could blank cells. They need a further sign.
    let is_game = if has_numbers {
        let names_game = |line: &TextLine| Conventions::default().speaks_of_game(&line.text);
        (found.obeys_rules() && !DetectedGrid::is_small(grid.size()))
            || found.shows_mark()
            || text.iter().any(names_game)
    } else {
        found.snapshot.looks_fresh() && speaks_for_fresh_board(&text, &board)
    };
    if !is_game {
        return Err(found.refusal());
    }
    found.detected.check_whole()?;
    name_marks_by_result(&mut board, found, message_in(&text));
    Ok(reading_of(frame, found, board, &text))
}

/// The reading of `found` as `board`, with what the `text` around it says. A strange mark may be a flag,
/// which the counter has counted.
fn reading_of(frame: &Frame, found: &UnknownBoard, board: Board, text: &[TextLine]) -> Reading {
    // A single 0 may be the ring of the focus.
    let shows_zero = |cell: usize| {
        found.snapshot.looks[cell].sure_digit() == Some(0) && found.snapshot.count_like(cell) > 1
    };
    let reading = Reading::learned(found.detected.grid.clone(), board, shows_zero);
    let mut for_total = reading.board().clone();
    let is_odd_question = |&cell: &usize| !found.snapshot.looks[cell].resembles_question();
    let questions = reading.board().indices(|cell| cell == Cell::Question).filter(is_odd_question);
    let strange =
        found.strange_marks().into_iter().filter(|&it| reading.board().at(it).is_closed());
    for cell in questions.chain(strange) {
        for_total.set(cell, Cell::Unreadable);
    }
    reading.with_surroundings(frame, text, total_in(text, &for_total))
}

/// `board` with the tiles that its profile lacks filled in. An odd look of a digit that it has is
/// left unread, since something may hide a part of the cell, unless the rules allow no other digit there.
fn with_new_tiles<'a>(frame: &Frame, mut located: LocatedBoard<'a>) -> LocatedBoard<'a> {
    let (skin, board) = (&located.profile().skin, &mut located.board);
    let snapshot =
        Snapshot::new(&mut AppearanceCache::default(), frame, &located.grid).labelled(board);
    let unread: Vec<usize> = board.indices(|cell| cell == Cell::Unreadable).collect();
    let looks: Vec<_> = unread.iter().map(|&cell| &*snapshot.looks[cell]).collect();
    let unlikely = unlikely_digits(skin, &[], &looks);
    let named = label_tiles(&[&snapshot], &|digit| unlikely.contains(&digit)).with_guessed_marks(0);
    let is_proven = |cell: usize| {
        let is_possible = |&digit: &u8| {
            let mut trial = named.clone();
            for &other in &unread {
                trial.set(other, Cell::Covered);
            }
            trial.set(cell, Cell::Open(digit));
            solver::judge(&trial).is_ok()
        };
        let digit =
            snapshot.looks[cell].sure_digit().filter(|&it| named.at(cell) == Cell::Open(it));
        unread.len() <= CURSOR_CELLS && digit.is_some_and(|it| (0..=8).filter(is_possible).eq([it]))
    };
    for &cell in unread.iter().filter(|&&it| !skin.knows(Tile::Of(named.at(it))) || is_proven(it)) {
        board.set(cell, named.at(cell));
    }
    located
}

/// The reading by a profile, which may fail, and the one by learning, which is made only if that
/// can be better.
fn better_of(
    frame: &Frame,
    located: Vec<LocatedBoard>,
    learn: impl FnOnce() -> Option<Result<Reading>>,
) -> Option<Result<Reading>> {
    let mut located = located.into_iter();
    let Some(mut first) = located.next() else { return learn() };
    let unread = first.board.count(|cell| cell == Cell::Unreadable);
    if !first.is_all_read() {
        first = with_new_tiles(frame, first);
    }
    let (size, doubted_side) = (first.grid.size(), first.hidden_side);
    let has_colour = first.has_its_colours(frame);
    if !has_colour && first.readable() * 2 > size.area() {
        return Some(Err(without_colour()));
    }
    // Where a game's own tiles and border are there to the pixel, a few odd cells are hidden ones.
    let is_exact = first.border_fits && first.classifier.exact_scale.is_some();
    let is_like_skin = !is_exact && unread * POOR_FIT > size.area();
    let tolerated = if is_exact { size.area() / POOR_FIT } else { 0 };
    // Covered cells of many skins look alike, and such a match may be a scrap of a game in play.
    let usual_total = first.profile().behaviour.usual_mines(size);
    let may_be_scrap = first.board.is_unopened()
        && !is_exact
        && (usual_total.is_none() || usual_total != first.total(frame));
    let bounds = first.grid.bounds();
    let by_profile = Reading::of(frame, first, located);
    if has_colour
        && !may_be_scrap
        && by_profile.as_ref().is_ok_and(|reading| faults(reading) <= tolerated)
    {
        return Some(by_profile);
    }
    tracing::debug!("the profile leaves doubt, so the skin is learned from the picture too");
    let is_better = |learned: &Reading| {
        let (board, learned_size) = (learned.board(), learned.board().size());
        let is_in_place = learned.grid.bounds().intersection(bounds).is_some();
        match &by_profile {
            Ok(_) if may_be_scrap && is_in_place && !board.is_unopened() => true,
            Ok(reading) if has_colour && refutes(reading, learned) => false,
            // A like skin may have been matched on a part of the board, or on some of the page too.
            Ok(reading) if has_colour => {
                faults(learned) < faults(reading)
                    && learned.grid.bounds().area() * 4 >= bounds.area() * 3
            }
            Ok(_) => true,
            // A profile that finds its board cut off knows better, unless it is that of another skin,
            // the whole is larger, or the numbers along that side or the counter show that nothing lies
            // beyond it.
            Err(_) if learned_size == size => doubted_side.is_some_and(|side| {
                let along =
                    side.cells_of(size).filter(|&cell| matches!(board.at(cell), Cell::Open(_)));
                let is_standard = board
                    .mines()
                    .is_some_and(|mines| Setup::LEVELS.contains(&Setup { size, mines }));
                faults(learned) == 0 && (is_like_skin || is_standard || along.count() >= EDGE_CELLS)
            }),
            Err(_) if faults(learned) == 0 => learned_size.area() > size.area(),
            Err(_) => learned_size.area() > size.area() * SCRAP,
        }
    };
    // Without their colours, a flag and a question mark on a flag may pass for each other.
    let is_mark_in_doubt = |learned: &Reading| {
        let pairs =
            by_profile.iter().flat_map(|one| one.board().cells()).zip(learned.board().cells());
        learned.board().size() == size
            && pairs.into_iter().any(|pair| pair == (&Cell::Question, &Cell::Flag))
            && frame.cropped(learned.grid.bounds()).is_grey()
    };
    Some(match learn() {
        Some(Ok(learned)) if is_mark_in_doubt(&learned) => Err(without_colour()),
        Some(Ok(learned)) if is_better(&learned) => Ok(learned),
        _ if has_colour => by_profile,
        _ => by_profile.and_then(|_| Err(without_colour())),
    })
}

/// What speaks against a learned reading. Where no opening shows, a letter on the empty cells may have
/// been taken for the covered one.
fn doubts(reading: &Reading) -> usize {
    let board = reading.board();
    faults(reading) + usize::from(!board.is_unopened() && !board.cells().contains(&Cell::Open(0)))
}

/// The board that the detector finds, unless one that is printed in letters makes more sense. On a board
/// of letters the detector may take a line of the frame for cells, so there the letters win a tie.
fn by_learning(frame: &Frame, region: Option<Rect>) -> Option<Result<Reading>> {
    let likeliest = |grids| UnknownBoard::likeliest(frame, grids);
    let unusual =
        || likeliest(detect_unusual_grids(frame, region)).filter(UnknownBoard::obeys_rules);
    let found = likeliest(detect_grids(frame, region)).or_else(unusual);
    let of_tiles = found.as_ref().map(|found| learned(frame, found));
    let to_beat = of_tiles.iter().flatten().next().map(|tiles| {
        doubts(tiles) + usize::from(found.as_ref().is_some_and(UnknownBoard::may_be_printed))
    });
    let of_letters = (to_beat != Some(0)).then(|| printed_board(frame, region)).flatten();
    let is_better = |letters: &Result<Reading>| {
        to_beat.is_none_or(|most| letters.as_ref().is_ok_and(|it| doubts(it) < most))
    };
    of_letters.map(|found| learned(frame, &found)).filter(is_better).or(of_tiles)
}

fn read_as_it_is(
    frame: &Frame,
    region: Option<Rect>,
    profiles: &[Profile],
    any_skin: bool,
) -> Result<Reading> {
    let by_learning = LazyCell::new(|| any_skin.then(|| by_learning(frame, region))?);
    let learn = || by_learning.clone();
    let mut located = locate_with(Effort::Glance, frame, region, profiles);
    if located.is_empty() && !matches!(&*by_learning, Some(Ok(reading)) if !is_poor(reading)) {
        located = locate_with(Effort::Thorough, frame, region, profiles);
    }
    located.retain(|board| board.has_signs_of_game(frame));
    if let Some(reading) = located.first().and_then(|first| in_display_p3(frame, first)) {
        return Ok(reading);
    }
    better_of(frame, located, learn).unwrap_or_else(|| Err(no_board(profiles)))
}

/// A sound reading of `located`, if it has unread cells only because its colours are Display P3's.
fn in_display_p3(frame: &Frame, located: &LocatedBoard) -> Option<Reading> {
    let (grid, profile) = (&located.grid, located.profile());
    let around = grid.bounds().grown(grid.pitch() as i32 * 6).intersection(frame.area());
    let converted =
        frame.cropped(around.filter(|_| !located.is_all_read())?).display_p3_as_srgb()?;
    let board = located.classifier.read_board(&converted, grid);
    let reading =
        Reading::of(&converted, LocatedBoard { board, ..located.clone() }, std::iter::empty()).ok();
    reading
        .filter(|reading| faults(reading) == 0)
        .inspect(|_| tracing::debug!("`{}` fits in Display P3", profile.name))
}

/// Like [`crate::read`], but learns from the picture what the profiles do not say. A whole skin is
/// learned only if `any_skin`.
pub(crate) fn read_or_learn(
    frame: &Frame,
    region: Option<Rect>,
    profiles: &Profiles,
    any_skin: bool,
) -> Result<Reading> {
    let (profiles, plain) =
        (profiles.all(), read_as_it_is(frame, region, profiles.all(), any_skin));
    let merit = |reading: &Reading| {
        let read_cells = reading.board().size().area() - faults(reading);
        (read_cells > 0 && !reading.board().is_unopened(), read_cells)
    };
    let is_better =
        |reading: &Reading| plain.as_ref().map_or(true, |plain| merit(reading) > merit(plain));
    let straightened = || {
        let is_tried = plain.as_ref().map_or(true, is_poor);
        let view = is_tried.then(|| Straightened::new(frame, region.unwrap_or(frame.area())))??;
        crate::debug::picture("straightened", || view.frame.clone());
        let reading =
            read_as_it_is(&view.frame, None, profiles, any_skin).ok().filter(is_better)?;
        Some(reading.seen_in(view))
    };
    // A blur would only make a guess of a cell that something hides, so it is for finding a board.
    // The pattern of the dither may itself pass for one, with faults.
    let smoothed = || {
        let may_have_missed = |error: &Error| error.kind() == ErrorKind::NoBoard;
        let is_tried = plain.as_ref().map_or_else(may_have_missed, |it| faults(it) > 0);
        let smooth = is_tried.then(|| frame.without_dither())??;
        crate::debug::picture("smoothed", || smooth.clone());
        let is_other_board = |reading: &Reading| {
            plain.as_ref().map_or(true, |plain| {
                merit(reading).0
                    && faults(reading) == 0
                    && reading.grid.pitch() > LARGER_THAN_DITHER * plain.grid.pitch()
            })
        };
        read_as_it_is(&smooth, region, profiles, any_skin).ok().filter(is_other_board)
    };
    straightened().or_else(smoothed).map_or(plain, Ok)
}

/// Reads the cells that the user has stated, as a whole board.
pub(crate) fn read_stated(
    frame: &Frame,
    grid: &Grid,
    profiles: &Profiles,
    any_skin: bool,
) -> Result<Reading> {
    let learn = || {
        let found =
            any_skin.then(|| UnknownBoard::new(frame, DetectedGrid::given(grid.clone())))?;
        // The user vouches for the board, so it need not have enough numbers to prove itself.
        Some(if found.is_uniform() || found.labelling.breaks_rules {
            learned(frame, &found)
        } else {
            Ok(reading_of(frame, &found, found.board(), &text_around(frame, grid)))
        })
    };
    let located = locate_on(frame, grid, profiles.all());
    better_of(frame, Vec::from_iter(located), learn)
        .unwrap_or_else(|| Err(no_board(profiles.all())))
}

#[cfg(test)]
mod tests;
