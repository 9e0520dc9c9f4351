//! The levels, and their names.

use super::Effort;

/// How hard the solver thinks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Rules on one number, and on the total. Guesses naively.
    Basic,
    /// Adds the rules on two numbers.
    Advanced,
    /// Exact probabilities, and one move of look-ahead from a few of the safest cells.
    Fast,
    /// Wider and deeper look-ahead, and perfect play in the endgame.
    #[default]
    Strong,
    /// The most wins that tens of milliseconds a game can buy.
    Best,
}

impl Level {
    /// As the command line and recordings name them.
    pub(crate) const NAMES: &[(&str, Self)] = &[
        ("basic", Self::Basic),
        ("advanced", Self::Advanced),
        ("fast", Self::Fast),
        ("strong", Self::Strong),
        ("best", Self::Best),
    ];

    /// `None` for the levels that count no layouts.
    pub(super) fn effort(self) -> Option<Effort> {
        match self {
            Self::Basic | Self::Advanced => None,
            Self::Fast => Some(Effort::FAST),
            Self::Strong => Some(Effort::STRONG),
            Self::Best => Some(Effort::BEST),
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, level)| level)
    }

    pub(crate) fn name(self) -> &'static str {
        Self::NAMES.iter().find(|&&(_, level)| level == self).map_or("", |(name, _)| name)
    }
}
