//! What the assistant's window knows, and how it puts that in words.

use itertools::Itertools;

use crate::board::{Cell, Position, State};
use crate::bot::{Advice, Request, Sight};
use crate::error::{Error, ErrorKind};

/// A button: what it asks for, its label and its key. The one that asks for nothing stops.
pub(super) const BUTTONS: [(Option<Request>, &str, &str); 5] = [
    (Some(Request::NewGame), "New game", "N"),
    (Some(Request::Step), "One step", "S"),
    (Some(Request::PlayCertain), "Certain", "C"),
    (Some(Request::PlayToEnd), "To the end", "E"),
    (None, "Stop", "Esc"),
];

#[derive(Default)]
pub(super) struct Knowledge {
    pub system: String,
    pub ways_to_stop: &'static str,
    /// It stays while the board is hidden, since some games hide it whenever they lose the focus.
    advice: Option<Box<Advice>>,
    /// Why the board is not seen now.
    trouble: Option<Error>,
    pub is_playing: bool,
    /// Whether the window lies where the game was last seen.
    pub is_over_game: bool,
    /// Why the last request was not carried out.
    pub failure: Option<Error>,
    /// The cell of the map, and the button, under the pointer.
    pub pointed_cell: Option<usize>,
    pub pointed_button: Option<usize>,
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

fn in_full(error: &Error) -> String {
    [error.to_string().as_str()].into_iter().chain(error.help()).map(sentence).join(" ")
}

fn risk_at(advice: &Advice, cell: Position) -> Option<f64> {
    advice.solution.probabilities[cell.row][cell.column]
}

fn summary(advice: &Advice) -> String {
    let flagged = |cells: &[Position]| {
        cells.iter().filter(|&&cell| advice.board.get(cell) == Some(Cell::Flag)).count()
    };
    let (safe, mines) = (&advice.solution.safe, &advice.solution.certain_mines);
    let counts = [
        (safe.len(), "safe cell"),
        (mines.len() - flagged(mines), "new mine"),
        (flagged(safe), "wrong flag"),
    ];
    let counts = counts.into_iter().filter(|&(count, _)| count > 0);
    match advice.solution.best {
        Some(best) if advice.board.is_unopened() => format!("New game: start at {best}"),
        Some(best) if safe.is_empty() => {
            let risk = risk_at(advice, best).unwrap_or_default() * 100.0;
            format!("Best guess: {best}, at a risk of {risk:.1}%")
        }
        _ => counts
            .map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
            .join(", "),
    }
}

impl Knowledge {
    pub(super) fn advice(&self) -> Option<&Advice> {
        self.advice.as_deref()
    }

    pub(super) fn take_in(&mut self, sight: Sight) {
        match sight {
            Sight::Board(now) => {
                // A failure is shown until the user plays on.
                let has_changed =
                    self.advice().is_some_and(|old| old.board.cells() != now.board.cells());
                self.failure.take_if(|_| has_changed);
                (self.advice, self.trouble) = (Some(now), None);
            }
            Sight::Nothing(error) => {
                self.advice.take_if(|_| error.kind() == ErrorKind::Contradiction);
                self.trouble = Some(error);
            }
        }
    }

    pub(super) fn is_enabled(&self, request: Option<Request>) -> bool {
        let Some(request) = request else { return self.is_playing };
        let advice = self.advice().filter(|_| !self.is_playing);
        let is_going = advice.is_some_and(|advice| advice.state == State::Playing);
        match request {
            // The game's dialog may be what hides its board.
            Request::NewGame => !self.is_playing,
            Request::Step | Request::PlayToEnd => is_going,
            Request::PlayCertain => {
                is_going
                    && advice.is_some_and(|now| {
                        now.board.is_unopened()
                            || !now.solution.safe.is_empty()
                            || now.solution.best.is_none()
                    })
            }
        }
    }

    pub(super) fn headline(&self) -> String {
        let of_board = self.advice().map(|advice| match advice.state {
            State::Won => "Won".into(),
            State::Lost => "Lost".into(),
            State::Playing => summary(advice),
        });
        match (of_board, self.trouble.as_ref().map(Error::kind)) {
            _ if self.is_playing => "Playing".into(),
            (Some(headline), None) => headline,
            (Some(headline), Some(_)) => format!("Last seen: {headline}"),
            (None, Some(ErrorKind::Contradiction)) => "The board makes no sense".into(),
            (None, _) => "Looking for a game".into(),
        }
    }

    /// The cell that the detail is about: the one pointed at, or else the next move.
    pub(super) fn subject(&self) -> Option<Position> {
        let advice = self.advice().filter(|advice| advice.reasons.is_some() && !self.is_playing)?;
        let size = advice.board.size();
        let pointed = self.pointed_cell.filter(|&cell| cell < size.area());
        let pointed = pointed.map(|cell| size.position(cell));
        pointed.filter(|&cell| risk_at(advice, cell).is_some()).or(advice.solution.best)
    }

    /// What is said of the subject, and the numbers that this cites.
    fn reason(&self) -> Option<(String, &[Position])> {
        let (advice, cell) = (self.advice()?, self.subject()?);
        let reasons = advice.reasons.as_ref()?;
        if let Some(proof) = reasons.explanations.iter().find(|proof| proof.cell == cell) {
            return Some((proof.to_string(), &proof.numbers));
        }
        if let Some(guess) = reasons.guess.as_ref().filter(|guess| guess.cell == cell) {
            return Some((guess.to_string(), &[]));
        }
        let about = if advice.solution.exact { "" } else { "about " };
        let risk = risk_at(advice, cell)? * 100.0;
        Some((format!("{cell} holds a mine in {about}{risk:.1}% of the layouts that fit."), &[]))
    }

    pub(super) fn cited(&self) -> &[Position] {
        self.reason().map_or(&[], |(_, numbers)| numbers)
    }

    pub(super) fn detail(&self) -> String {
        match (&self.trouble, &self.failure, self.reason()) {
            _ if self.is_playing => format!("To stop, {}.", self.ways_to_stop),
            (Some(_), ..) if self.is_over_game => {
                "This window lies over the game, and could not move itself. Please move it aside."
                    .into()
            }
            (.., Some((text, _))) if self.pointed_cell.is_some() => text,
            (Some(_), None, _) if self.advice.is_some() => {
                "The board is hidden now. A game may pause while another window has the focus."
                    .into()
            }
            (_, Some(error), _) | (Some(error), ..) => in_full(error),
            (.., Some((text, _))) => text,
            _ => "Hints appear here as you play. Nothing is clicked unless you ask.".into(),
        }
    }

    pub(super) fn footer(&self) -> String {
        let Some(advice) = self.advice() else { return self.system.clone() };
        let total = match advice.board.mines() {
            Some(mines) if advice.is_total_assumed => format!("/{mines} (assumed)"),
            Some(mines) => format!("/{mines}"),
            None => ", total unknown".into(),
        };
        let unread = (advice.unread > 0).then(|| format!(", {} unread", advice.unread));
        let (profile, size, unread) =
            (&advice.profile, advice.board.size(), unread.unwrap_or_default());
        format!("{profile} · {size}{total}{unread} · {}", self.system)
    }
}
