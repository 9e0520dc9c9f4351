//! One cell as a player sees it, and its character in the text form.

/// One cell as a player sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Cell {
    /// `#`: not opened, not marked.
    Covered,
    /// `.` and `1` to `8`: opened, with this many mines around it.
    Open(u8),
    /// `F`: covered, with a flag.
    Flag,
    /// `?`: covered, with a question mark.
    Question,
    /// `*`: a mine shown after a loss.
    Mine,
    /// `!`: the mine that lost the game.
    MineHit,
    /// `X`: a flag shown to be wrong after a loss.
    WrongFlag,
    /// `~`: a cell that could not be read.
    Unreadable,
}

impl Cell {
    pub(crate) fn symbol(self) -> char {
        match self {
            Self::Covered => '#',
            Self::Open(0) => '.',
            Self::Open(count) => char::from(b'0' + count),
            Self::Flag => 'F',
            Self::Question => '?',
            Self::Mine => '*',
            Self::MineHit => '!',
            Self::WrongFlag => 'X',
            Self::Unreadable => '~',
        }
    }

    pub(crate) fn from_symbol(symbol: char) -> Option<Self> {
        Some(match symbol.to_ascii_uppercase() {
            '#' | 'H' => Self::Covered,
            '.' => Self::Open(0),
            digit @ '0'..='8' => Self::Open(digit as u8 - b'0'),
            'F' => Self::Flag,
            '?' => Self::Question,
            '*' | '@' => Self::Mine,
            '!' => Self::MineHit,
            'X' => Self::WrongFlag,
            '~' => Self::Unreadable,
            _ => return None,
        })
    }

    /// Covered, with or without a mark.
    pub(crate) fn is_closed(self) -> bool {
        matches!(self, Self::Covered | Self::Flag | Self::Question)
    }

    pub(crate) fn is_open(self) -> bool {
        matches!(self, Self::Open(_))
    }

    pub(crate) fn shows_loss(self) -> bool {
        matches!(self, Self::Mine | Self::MineHit | Self::WrongFlag)
    }
}
