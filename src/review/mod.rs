//! Judges a finished game move by move, by what the player could know at each click.
//!
//! A [`PlayedGame`] is a plain list of [`Turn`]s, with a few facts about the whole. It comes from
//! a recording, from another program's [`video`], or from whoever has watched the game. [`review`]
//! gives each turn a [`Verdict`] in words, and sums the game up as a [`Review`], which can be
//! printed as JSON or made into a [`page()`]. [`fatal_click`] judges a lost board by itself.

mod inference;
mod judge;
mod lost_board;
mod page;
mod recorded;
#[cfg(test)]
mod tests;
mod video;

use itertools::Itertools;
use serde::Serialize;

use crate::board::{Board, Cell, Position, Setup, State};
use crate::error::Result;
use crate::game::Layout;
use crate::simulation::efficient_clicks;
use crate::solver::Action;
pub(crate) use inference::{clicks_between, possible_clicks};
use judge::Judge;
pub(crate) use judge::{Judgement, Verdict};
pub(crate) use lost_board::{FatalClick, fatal_click, shown_mines};
pub(crate) use page::{PAGE, page};
pub(crate) use recorded::{played, recorded_games};
pub(crate) use video::open_video;

/// One click, and the board as the player saw it just before, with its total where that was known.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Turn {
    pub before: Board,
    /// [`Action::Guess`] is judged as [`Action::Open`], whatever the player took it for.
    pub action: Action,
    pub cell: Position,
}

/// A change of the board for which no click is known. Nobody is blamed for it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct UnseenMove {
    pub before: Board,
    /// How many turns came before it.
    pub turns_before: usize,
}

/// A game as it was played. [`review`] judges it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayedGame {
    pub turns: Vec<Turn>,
    /// The board after the last turn.
    pub end: Board,
    pub result: State,
    /// The indices of all the mines, where they are known.
    pub mines: Option<Vec<usize>>,
    /// The game's own time.
    pub seconds: Option<f64>,
    /// All the clicks that were counted. Any beyond the turns did nothing, as by missing the board.
    pub clicks: usize,
    pub unseen_moves: Vec<UnseenMove>,
    pub player: Option<String>,
}

impl PlayedGame {
    /// A game that is known only by its boards. The mines are known if `end` shows them all.
    pub(crate) fn watched(turns: Vec<Turn>, end: Board, result: State) -> Self {
        let (mines, clicks) = (lost_board::shown_mines(&end, result), turns.len());
        let unseen_moves = Vec::new();
        Self { turns, end, result, mines, seconds: None, clicks, unseen_moves, player: None }
    }

    /// The board before each move, in order, with the index of its turn unless it was not seen.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (&Board, Option<usize>)> {
        let unseen = self.unseen_moves.iter().map(|one| (one.turns_before, &one.before, None));
        let turns = (0..).zip(&self.turns).map(|(index, turn)| (index, &turn.before, Some(index)));
        unseen.merge_by(turns, |a, b| a.0 <= b.0).map(|(_, board, turn)| (board, turn))
    }

    /// The first click that opened anything. If that was not seen and made an opening, any empty
    /// cell of the opening stands for it. `None` for a game that was joined halfway.
    fn first_click(&self) -> Option<usize> {
        let mut pairs = self.positions().chain([(&self.end, None)]).tuple_windows();
        let ((before, turn), (after, _)) = pairs.find(|(_, (after, _))| !after.is_unopened())?;
        let click = match turn {
            _ if !before.is_unopened() => return None,
            Some(turn) => self.turns[turn].cell,
            None => possible_clicks(before, after).first()?.cell,
        };
        before.size().index(click)
    }
}

/// A game's figures and verdicts. Its fields are the keys of `review --json`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Review {
    pub board_size: String,
    pub mines: Option<usize>,
    /// `won`, `lost` or `unfinished`.
    pub result: &'static str,
    pub player: Option<String>,
    pub seconds: Option<f64>,
    pub three_bv: Option<usize>,
    pub clicks: usize,
    pub wasted_clicks: usize,
    pub unseen_moves: usize,
    /// The 3BV over the clicks. Only a won game has cleared all of its 3BV.
    pub efficiency: Option<f64>,
    /// What the efficient style needs for the same layout, after the same first click.
    pub efficient_clicks: Option<usize>,
    pub forced_guesses: usize,
    pub needless_guesses: usize,
    /// The sum of -log10 of the safety of each guess that was survived.
    pub luck: f64,
    /// One for each turn.
    pub moves: Vec<Judgement>,
}

/// Judges each turn of `game`. Fails if one of its boards breaks the rules.
pub(crate) fn review(game: &PlayedGame) -> Result<Review> {
    let mut judge = Judge::new();
    let mut moves = Vec::new();
    for (index, turn) in game.turns.iter().enumerate() {
        let is_last_of_a_loss = game.result == State::Lost && index + 1 == game.turns.len();
        let mut judgement = judge
            .turn(turn, is_last_of_a_loss.then_some(&game.end))
            .map_err(|error| error.at(format_args!("move {}", index + 1)))?;
        if judgement.verdict == Verdict::Safe
            && turn.action == Action::Flag
            && is_undone(game, index)
        {
            judgement.verdict = Verdict::Wasted;
            judgement.text.push_str(" It was taken off again.");
        }
        moves.push(judgement);
    }
    let size = game.end.size();
    let dealt = game
        .mines
        .as_ref()
        .map(|mines| (Setup { size, mines: mines.len() }, Layout::new(size, mines)));
    let three_bv = dealt.as_ref().map(|(_, layout)| layout.three_bv(size));
    let (clicks, unseen_moves, first_click) =
        (game.clicks, game.unseen_moves.len(), game.first_click());
    // A game that was joined halfway lacks its earlier clicks.
    let is_whole = first_click.is_some() && unseen_moves == 0;
    let cleared = three_bv.filter(|_| game.result == State::Won && is_whole);
    let count = |verdict| moves.iter().filter(|made| made.verdict == verdict).count();
    let survived = moves.iter().filter(|made| !made.fatal && made.risk < 1.0);
    Ok(Review {
        board_size: size.to_string(),
        mines: game.mines.as_ref().map(Vec::len).or(game.end.mines()),
        result: match game.result {
            State::Won => "won",
            State::Lost => "lost",
            State::Playing => "unfinished",
        },
        player: game.player.clone(),
        seconds: game.seconds,
        three_bv,
        clicks,
        wasted_clicks: count(Verdict::Wasted) + clicks.saturating_sub(moves.len() + unseen_moves),
        unseen_moves,
        efficiency: cleared.map(|three_bv| three_bv as f64 / clicks as f64),
        efficient_clicks: dealt
            .zip(first_click)
            .and_then(|((setup, layout), first)| efficient_clicks(setup, &layout, first)),
        forced_guesses: count(Verdict::ForcedGuess),
        needless_guesses: count(Verdict::NeedlessGuess),
        luck: survived.fold(0.0, |luck, made| luck - (1.0 - made.risk).log10()),
        moves,
    })
}

/// Whether the flag that the turn at `index` places is gone before the game ends.
fn is_undone(game: &PlayedGame, index: usize) -> bool {
    let cell = game.turns[index].cell;
    let mut later = game.turns[index + 1..].iter();
    later.any(|turn| {
        turn.action == Action::Unmark
            && turn.cell == cell
            && turn.before.get(cell) == Some(Cell::Flag)
    })
}

impl Review {
    /// The chance of surviving the guesses that were survived.
    pub(crate) fn survival(&self) -> f64 {
        10_f64.powf(-self.luck)
    }
}
