//! What the map shows, for a game in play and for a move in a review alike.

use crate::board::{Board, Position};
use crate::hints::Hint;

/// A board with all that is drawn on it.
pub(super) struct Map<'a> {
    pub board: &'a Board,
    /// One for each cell.
    pub hints: Vec<Option<Hint>>,
    /// The numbers that the text cites.
    pub cited: &'a [Position],
    /// The cell that the text is about.
    pub subject: Option<Position>,
    /// The most efficient click, or in a review the better one.
    pub advised: Option<Position>,
}
