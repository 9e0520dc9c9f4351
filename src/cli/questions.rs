//! Questions to the user.

use std::io::{IsTerminal, stdin};

use clap::Args;

use super::output::say;

#[derive(Args, Default)]
pub(super) struct Questions {
    /// Answer every question with yes, and leave those open that take another answer
    #[arg(long)]
    pub yes: bool,
}

impl Questions {
    /// Whether somebody is there to answer.
    pub(super) fn can_ask(&self) -> bool {
        !self.yes && stdin().is_terminal()
    }

    /// `None` if nobody is there to answer.
    pub(super) fn ask(&self, question: &str) -> Option<String> {
        if !self.can_ask() {
            return None;
        }
        question.lines().for_each(say);
        Some(stdin().lines().next()?.ok()?.trim().to_owned())
    }

    pub(super) fn confirm(&self, question: &str) -> bool {
        let is_yes = |answer: String| matches!(answer.to_lowercase().as_str(), "y" | "yes");
        self.yes || self.ask(&format!("{question} [y/N]")).is_some_and(is_yes)
    }
}
