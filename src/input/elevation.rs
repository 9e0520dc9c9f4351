//! Windows drops the input that a plain program sends to an administrator's, and reports no error.

use crate::error::{Error, Result};

/// Remembers the last process that input may go to, since asking the system takes a while.
#[derive(Default)]
pub(super) struct ElevationCheck {
    allowed: Option<u32>,
}

impl ElevationCheck {
    /// Fails if input to `process` would be dropped. `is_elevated` gives `None` where Windows does
    /// not tell, and the input is then sent.
    pub(super) fn allow(
        &mut self,
        process: u32,
        is_elevated: impl Fn(u32) -> Option<bool>,
    ) -> Result<()> {
        if self.allowed != Some(process)
            && is_elevated(process) == Some(true)
            && is_elevated(std::process::id()) == Some(false)
        {
            return Err(Error::desktop(
                "the game runs as administrator, so Windows keeps all clicks from it",
            )
            .with_help("start the game in the usual way, or this terminal as administrator too"));
        }
        self.allowed = Some(process);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_bot_is_kept_from_an_elevated_game() {
        let game = std::process::id() + 1;
        let allow = |bot: Option<bool>, of_game: Option<bool>| {
            ElevationCheck::default()
                .allow(game, |process| if process == game { of_game } else { bot })
        };
        assert!(allow(Some(false), Some(true)).unwrap_err().to_string().contains("administrator"));
        for (bot, of_game) in [(true, Some(true)), (false, Some(false)), (false, None)] {
            assert!(allow(Some(bot), of_game).is_ok());
        }
    }
}
