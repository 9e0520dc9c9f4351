//! Reviews as one web page that needs no other file and no network.
//!
//! The page is fixed markup, a style sheet and a script, with the games as JSON. The script writes
//! all text with `textContent`, so nothing that a file holds can become markup.

use itertools::Itertools;
use serde::Serialize;

use super::{PlayedGame, Review};
use crate::board::{Board, Cell};
use crate::error::{Error, Result};
use crate::files::FileKind;

const MARKUP: &str = include_str!("page.html");

/// Only a page that minesight wrote may be replaced without `--force`.
pub(crate) const PAGE: FileKind = FileKind {
    name: "a page of `minesight review`",
    begins: |start| start.starts_with(b"<!doctype html><!-- minesight review -->"),
};

/// A cell's sign in the text form, and its risk in percent. `None` stands for [`Frame::usual`].
type Shown = (char, Option<u8>);

/// One position, as its differences from the one before. That keeps a long game's page small.
#[derive(Serialize)]
struct Frame {
    /// The commonest risk, which is that of the cells far from any number. It changes at each move.
    usual: u8,
    changes: Vec<(usize, Shown)>,
}

/// A game as the script takes it.
#[derive(Serialize)]
struct PageGame<'a> {
    #[serde(flatten)]
    review: &'a Review,
    width: usize,
    height: usize,
    /// One before each move, and the last board.
    frames: Vec<Frame>,
}

fn frames(game: &PlayedGame, review: &Review) -> Vec<Frame> {
    let no_risks = vec![0; game.end.size().area()];
    let before_moves =
        game.turns.iter().zip(&review.moves).map(|(turn, made)| (&turn.before, &*made.percents));
    let mut shown: Vec<Shown> = vec![(Cell::Covered.symbol(), None); no_risks.len()];
    let frame = |(board, percents): (&Board, &[u8])| {
        let mut counts = [0_usize; 100];
        for &percent in percents.iter().filter(|percent| (1..100).contains(*percent)) {
            counts[usize::from(percent)] += 1;
        }
        let usual = counts.iter().position_max().unwrap_or_default() as u8;
        let mut changes = Vec::new();
        for (index, (cell, &percent)) in board.cells().iter().zip(percents).enumerate() {
            let now = (
                cell.symbol(),
                Some(percent).filter(|&percent| percent != usual && !cell.is_open()),
            );
            if std::mem::replace(&mut shown[index], now) != now {
                changes.push((index, now));
            }
        }
        Frame { usual, changes }
    };
    before_moves.chain([(&game.end, no_risks.as_slice())]).map(frame).collect()
}

/// The page for `games`, which came from the file or folder `name`.
pub(crate) fn page(name: &str, games: &[(PlayedGame, Review)]) -> Result<String> {
    let games = games.iter().map(|(game, review)| PageGame {
        review,
        width: game.end.width(),
        height: game.end.height(),
        frames: frames(game, review),
    });
    let json = serde_json::to_string(&(name, games.collect_vec()))
        .map_err(|cause| Error::bad_input(cause.to_string()))?;
    // The data goes in last, so that no text in it is taken for a placeholder. Without a `<`, none
    // can end its element.
    Ok(MARKUP
        .replace("/* STYLE */", include_str!("page.css"))
        .replace("/* SCRIPT */", include_str!("page.js"))
        .replace("/* DATA */", &json.replace('<', "\\u003c")))
}
