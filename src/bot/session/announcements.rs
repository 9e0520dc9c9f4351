//! What a game says of its results, and what it means when it says nothing.

use super::GameSession;
use crate::bot::abandoned;
use crate::conventions::Message;
use crate::error::Result;
use crate::tracking::ending::Verdict;

/// Which results a game has been seen to put into words that the bot knows.
#[derive(Default)]
pub(in crate::bot) struct Announcements {
    /// The last thing that was said since the present game began.
    last: Option<Message>,
    of_wins: bool,
    of_losses: bool,
}

impl Announcements {
    pub(in crate::bot) fn note(&mut self, said: Option<Message>) {
        self.last = said.or(self.last);
    }

    /// Called when a game begins, with the result of the one before it.
    pub(in crate::bot) fn end_game(&mut self, was_won: bool) {
        match (self.last.take(), was_won) {
            (Some(Message::Won), true) => self.of_wins = true,
            (Some(Message::Lost | Message::Over), false) => self.of_losses = true,
            _ => {}
        }
    }

    /// The result of a game that has ended without a word, if just one result goes unannounced.
    pub(in crate::bot) fn silent_result(&self) -> Option<Verdict> {
        match (self.last, self.of_wins, self.of_losses) {
            (None, true, false) => Some(Verdict::Lost),
            (None, false, true) => Some(Verdict::Won),
            _ => None,
        }
    }
}

impl GameSession<'_, '_> {
    /// What an unfamiliar game has said of its result. Fails if it is said to have hung or crashed.
    pub(in crate::bot) fn read_message(&mut self) -> Result<Option<Message>> {
        if !self.is_unfamiliar() {
            return Ok(None);
        }
        let lines = self.new_lines()?;
        if lines.iter().any(|line| self.options.conventions.reports_failure(line)) {
            return Err(abandoned(
                "a message on the screen says that the game has hung or crashed",
            ));
        }
        let said = self.options.conventions.message(lines.iter().map(String::as_str));
        self.announcements.note(said);
        Ok(said)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn silence_means_the_result_that_the_game_has_not_announced() {
        let after = |games: &[(Option<Message>, bool)]| {
            let mut announcements = Announcements::default();
            for &(said, was_won) in games {
                announcements.note(said);
                announcements.end_game(was_won);
            }
            announcements.silent_result()
        };
        let (win, loss) = ((Some(Message::Won), true), (Some(Message::Over), false));
        assert_eq!([after(&[win]), after(&[loss])], [Some(Verdict::Lost), Some(Verdict::Won)]);
        assert_eq!([after(&[win, loss]), after(&[(Some(Message::Over), true)])], [None; 2]);
    }
}
