//! The review of a finished game, one move at a time, and how it is put in words.

use itertools::Itertools;

use super::map::Map;
use crate::board::{Board, Cell, State};
use crate::bot::ReviewedGame;
use crate::hints::Hint;
use crate::review::{Judgement, Verdict};
use crate::solver::{Action, percent};

/// Where the user wants to go in a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    First,
    Back,
    Next,
    /// To the guess or mistake before this move, and from the first of them round to the last.
    Mistake,
    End,
}

/// A review, and the place in it that is shown.
pub(super) struct Stepper {
    reviewed: Box<ReviewedGame>,
    /// The index of a move, seen or not. One past the last is the end of the game.
    at: usize,
    count: usize,
}

fn counted(count: usize, singular: &str, plural: &str) -> String {
    match count {
        0 => format!("no {singular}"),
        1 => format!("1 {singular}"),
        _ => format!("{count} {plural}"),
    }
}

fn is_risky(made: &Judgement) -> bool {
    !matches!(made.verdict, Verdict::Safe | Verdict::Wasted)
}

fn describe(made: &Judgement) -> String {
    let what = match (made.verdict, made.action) {
        (Verdict::Safe, Action::Flag) => "a flag",
        (Verdict::Safe, Action::Chord) => "a safe chord",
        (Verdict::Safe, _) => "a safe click",
        (Verdict::Wasted, _) => "a wasted click",
        (Verdict::ForcedGuess, _) => "a forced guess",
        (Verdict::NeedlessGuess, _) => "a needless guess",
        (Verdict::KnownMine, Action::Chord) => "a chord onto a known mine",
        (Verdict::KnownMine, _) => "a known mine",
    };
    format!("{what} at {}", made.cell)
}

impl Stepper {
    /// A lost game opens at its last click, and any other at its end.
    pub(super) fn new(reviewed: Box<ReviewedGame>) -> Self {
        let count = reviewed.game.positions().count();
        let at = count.saturating_sub(usize::from(reviewed.game.result == State::Lost));
        Self { reviewed, at, count }
    }

    pub(super) fn result(&self) -> State {
        self.reviewed.game.result
    }

    /// The board before each move, with the verdict unless the click was not seen.
    fn moves(&self) -> impl Iterator<Item = (&Board, Option<&Judgement>)> {
        let ReviewedGame { game, review } = &*self.reviewed;
        game.positions().map(|(board, turn)| (board, turn.map(|turn| &review.moves[turn])))
    }

    /// Where `step` leads, unless that is here.
    fn target(&self, step: Step) -> Option<usize> {
        let target = match step {
            Step::First => 0,
            Step::Back => self.at.saturating_sub(1),
            Step::Next => self.count.min(self.at + 1),
            Step::End => self.count,
            Step::Mistake => {
                let risky = self.moves().positions(|(_, made)| made.is_some_and(is_risky));
                risky.max_by_key(|&index| (index < self.at, index))?
            }
        };
        Some(target).filter(|&target| target != self.at)
    }

    pub(super) fn can_go(&self, step: Step) -> bool {
        self.target(step).is_some()
    }

    pub(super) fn go(&mut self, step: Step) {
        self.at = self.target(step).unwrap_or(self.at);
    }

    fn is_at_fatal_click(&self) -> bool {
        self.result() == State::Lost && self.at + 1 == self.count
    }

    pub(super) fn headline(&self) -> String {
        let Some((_, made)) = self.moves().nth(self.at) else {
            let result = if self.result() == State::Won { "Won" } else { "Lost" };
            return format!("{result} after {}", counted(self.count, "move", "moves"));
        };
        match (self.is_at_fatal_click(), made) {
            (true, Some(made)) if made.fatal => format!("Lost on {}", describe(made)),
            (true, None) => "Lost on a click that was not seen".into(),
            (false, None) => "A move that was not seen".into(),
            // Only the clicks that were seen have numbers, as in `minesight review`.
            (_, Some(made)) => {
                let number =
                    self.moves().take(self.at + 1).filter(|(_, made)| made.is_some()).count();
                format!("Move {number} of {}: {}", self.reviewed.review.moves.len(), describe(made))
            }
        }
    }

    pub(super) fn detail(&self) -> String {
        match self.moves().nth(self.at) {
            Some((_, Some(made))) => made.text.clone(),
            Some(_) => "The pictures of the game do not tell which cell was clicked here, so the \
                        move is not judged, and nobody is blamed."
                .into(),
            None => self.summary(),
        }
    }

    fn summary(&self) -> String {
        let review = &self.reviewed.review;
        let guesses = format!(
            "There {} {} and {}.",
            if review.forced_guesses <= 1 { "was" } else { "were" },
            counted(review.forced_guesses, "forced guess", "forced guesses"),
            counted(review.needless_guesses, "needless one", "needless ones"),
        );
        let luck = (review.luck > 0.0).then(|| {
            format!(
                "The chance of surviving those that went well was {}.",
                percent(review.survival())
            )
        });
        let clicks = review.efficient_clicks.map(|count| {
            format!(
                "The efficient style clears this board in {}.",
                counted(count, "click", "clicks")
            )
        });
        let unseen = (review.unseen_moves > 0).then(|| {
            format!("{} not seen.", counted(review.unseen_moves, "move was", "moves were"))
        });
        [Some(guesses), luck, clicks, unseen].into_iter().flatten().join(" ")
    }

    /// The game's figures, for one line.
    pub(super) fn figures(&self) -> String {
        let review = &self.reviewed.review;
        let figures = [
            review.seconds.map(|seconds| format!("{seconds:.1} s")),
            review.three_bv.map(|three_bv| format!("3BV {three_bv}")),
            Some(format!("luck {:.2}", review.luck)),
            Some(counted(review.needless_guesses, "needless guess", "needless guesses")),
        ];
        figures.into_iter().flatten().join("  ·  ")
    }

    pub(super) fn map(&self) -> Map<'_> {
        let (board, made) = self.moves().nth(self.at).unwrap_or((&self.reviewed.game.end, None));
        let hint = |(index, &cell): (usize, &Cell)| {
            Some(match made.filter(|_| cell.is_closed())?.percents[index] {
                0 if cell == Cell::Flag => Hint::WrongFlag,
                0 => Hint::Safe,
                100 => Hint::Mine,
                percent => Hint::Risk(f64::from(percent) / 100.0),
            })
        };
        Map {
            board,
            hints: board.cells().iter().enumerate().map(hint).collect(),
            cited: made.map_or(&[], |made| &made.numbers),
            subject: made.map(|made| made.cell),
            advised: made.and_then(|made| made.better),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;
    use crate::review::{PlayedGame, Turn, UnseenMove, review};

    /// An unseen first click, a forced guess, and then the `last` board.
    fn stepper(fatal: Option<Position>, last: &str) -> Stepper {
        let board = |rows: &str| format!("5x2/2\n{rows}").parse::<Board>().unwrap();
        let open = |rows, cell| Turn { before: board(rows), action: Action::Open, cell };
        let (first, second) = (".1###\n.1###", ".1###\n.11##");
        let turns =
            [open(first, Position::new(2, 1))].into_iter().chain(fatal.map(|at| open(second, at)));
        let mut game = PlayedGame::watched(turns.collect(), board(last), State::Lost);
        game.unseen_moves.push(UnseenMove { before: board("#####\n#####"), turns_before: 0 });
        game.unseen_moves
            .extend(fatal.is_none().then(|| UnseenMove { before: board(second), turns_before: 1 }));
        Stepper::new(Box::new(ReviewedGame { review: review(&game).unwrap(), game }))
    }

    #[test]
    fn a_loss_opens_at_its_last_click_and_is_stepped_through() {
        let mut stepper = stepper(Some(Position::new(2, 0)), ".1!#*\n.11##");
        assert_eq!(stepper.headline(), "Lost on a known mine at 2,0");
        let map = stepper.map();
        assert_eq!((map.hints[2], map.hints[3]), (Some(Hint::Mine), Some(Hint::Safe)));
        assert_eq!(map.advised.map(|safe| safe.column), Some(3));
        let steps = [Step::Mistake, Step::Back, Step::Back, Step::Mistake, Step::Next];
        let headlines = steps.map(|step| {
            stepper.go(step);
            stepper.headline()
        });
        let expected = [
            "Move 1 of 2: a forced guess at 2,1",
            "A move that was not seen",
            "A move that was not seen",
            "Lost on a known mine at 2,0",
            "Lost after 3 moves",
        ];
        assert_eq!(headlines, expected);
        assert!(!stepper.can_go(Step::Next) && stepper.detail().contains("1 move was not seen"));
        assert_eq!(stepper.figures(), "3BV 5  ·  luck 0.30  ·  no needless guess");
    }

    #[test]
    fn a_fatal_click_that_was_not_seen_blames_nobody() {
        let stepper = stepper(None, ".1*#*\n.11##");
        assert_eq!(stepper.headline(), "Lost on a click that was not seen");
        assert!(stepper.detail().contains("nobody is blamed") && stepper.map().subject.is_none());
    }
}
