//! Decides whether a game is won or lost, from its last sound board, the clicks that followed, and
//! whatever shows now. The bot and the assistant collect the signs, and both ask [`verdict`].

use crate::board::{Board, Cell, Rule, State};
use crate::conventions::Message;
use crate::solver::{Action, Level, Move, Solver};

/// One click may open a region of this share of the board and so win. A larger one is so rare that
/// a game which ends there has been lost.
const LARGEST_LAST_OPENING: f32 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Won,
    Lost,
    /// The game has ended, and nothing tells how.
    Unclear,
}

/// What the cells that were clicked last show now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ClickedCells {
    #[default]
    Hidden,
    /// All of them show a number, or are empty.
    Safe,
    /// One of them shows a mine.
    Mine,
}

/// Everything on the screen that suggests that a game has ended.
#[derive(Clone, Copy, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent signs")]
pub(crate) struct EndSigns {
    pub message: Option<Message>,
    pub clicked: ClickedCells,
    /// Other cells show their mines, as many games do after a loss and some after a win.
    pub shows_mines: bool,
    pub has_flagged_the_rest: bool,
    /// Every proven mine has changed, and some covered cells have not. Those are safe, then.
    pub leaves_safe_cells: bool,
    /// The numbers prove that every safe cell is open.
    pub is_cleared: bool,
    /// The game itself has covered its board, cleared it, or stopped taking clicks.
    pub is_interrupted: bool,
    /// The game has stopped taking clicks, and not because a guess has hit a mine.
    pub takes_no_clicks: bool,
    /// Only a few cells are left that are neither opened nor proven mines. Many games lay two mines
    /// on one cell and count both, so their win comes a few safe cells early.
    pub is_nearly_cleared: bool,
    /// The last clicks have opened nearly all that is in view, as one click can on a board with few
    /// mines.
    pub looks_cleared: bool,
    /// The last click was the first right click in this game, which may open its cell too.
    pub follows_untested_flag: bool,
    /// The last clicks were safe unless the assumed total is wrong, which it seldom is.
    pub risks_only_total: bool,
    /// The board has been hidden for seconds, and nothing that the bot may do has uncovered it.
    pub has_stayed: bool,
}

/// What the last clicks could have done, by the rules alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PossibleResults {
    pub could_lose: bool,
    pub could_win: bool,
}

/// `None` if the game is not known to have ended.
pub(crate) fn verdict(
    signs: EndSigns,
    PossibleResults { could_lose, could_win }: PossibleResults,
) -> Option<Verdict> {
    let says_won = signs.message == Some(Message::Won);
    let is_safe = signs.clicked == ClickedCells::Safe;
    let has_ended =
        signs.message.is_some() || signs.takes_no_clicks || (signs.shows_mines && is_safe);
    let could_win = could_win
        || (signs.looks_cleared && (says_won || is_safe))
        || (signs.is_nearly_cleared && (says_won || (has_ended && !could_lose)));
    // A message alone may be a late one about the game before, so it must fit the clicks. One that
    // does outweighs the shapes in the cells, which may be its own letters. One that stays has ended
    // this game, which may have opened more than was seen, or have counted wrongly.
    if says_won && (could_win || !could_lose || signs.clicked != ClickedCells::Mine) {
        let is_borne_out = could_win || signs.is_cleared || signs.has_flagged_the_rest;
        return (is_borne_out || signs.has_stayed).then_some(Verdict::Won);
    }
    // Many games show their mines after a win too, and letters over the cells are easily misread.
    let is_safe_win = is_safe && could_win && !could_lose;
    let says_lost = signs.message == Some(Message::Lost)
        && (could_lose
            || (signs.shows_mines && !is_safe_win)
            || signs.follows_untested_flag
            || (signs.has_stayed && !could_win));
    // A game that shows its mines when it is won has had the time to do so before that flag.
    let is_flag_fatal = signs.follows_untested_flag && signs.shows_mines;
    // Where safe clicks can have won and the game has flagged its mines, an odd cell is no hit.
    let is_plain_win = signs.has_flagged_the_rest && could_win && !could_lose;
    if (signs.clicked == ClickedCells::Mine && !is_plain_win) || says_lost || is_flag_fatal {
        return Some(Verdict::Lost);
    }
    if signs.is_cleared || (signs.has_flagged_the_rest && (could_win || !could_lose)) {
        return Some(Verdict::Won);
    }
    let shows_ending = signs.shows_mines || signs.message.is_some();
    // Some games show their mines and say "Game over" after a win too, so that tells only of a guess.
    let is_usual_for_loss =
        signs.shows_mines || signs.message.is_some_and(|said| said != Message::Neutral);
    let suggests_loss = signs.leaves_safe_cells || (is_usual_for_loss && !signs.risks_only_total);
    match (could_lose, could_win) {
        _ if !shows_ending && !signs.is_interrupted && !signs.takes_no_clicks => None,
        // Clicks that seemed safe have lost if a number was misread, and the game knows that better.
        (false, true) if signs.message == Some(Message::Lost) && !is_safe => Some(Verdict::Unclear),
        (false, true) => Some(Verdict::Won),
        (true, true) if is_safe => Some(Verdict::Won),
        (true, true) if suggests_loss => Some(Verdict::Lost),
        (true, true) => Some(Verdict::Unclear),
        (true, false) if shows_ending || !is_safe => Some(Verdict::Lost),
        // Confetti may hide the last cells of an early win, and the game shows its mines then too.
        // Nor have clicks lost whose cells are seen to be safe.
        (false, false) if signs.shows_mines && (signs.is_nearly_cleared || is_safe) => {
            Some(Verdict::Unclear)
        }
        (_, false) => signs.shows_mines.then_some(Verdict::Lost),
    }
}

/// Whether `text` speaks of mines. A line with a number is a counter, which any board may have.
pub(crate) fn names_mines(text: &str) -> bool {
    (text.contains("mine") || text.contains("bomb")) && !text.contains(char::is_numeric)
}

/// How far the game on `board` has come, if nothing hides it and `planned` are the solver's moves.
pub(crate) fn state_of(board: &Board, planned: &[Move]) -> State {
    match planned {
        _ if board.is_lost() => State::Lost,
        [] => State::Won,
        _ => State::Playing,
    }
}

/// Whether `sent` can have opened every safe cell that was left on `board`. The board's total is
/// used if it has one. With nothing sent, this asks whether the board is won as it stands.
pub(crate) fn could_win(
    board: &Board,
    proven_mines: &[usize],
    sent: &[Move],
    makes_openings: bool,
) -> bool {
    let size = board.size();
    let is_left = |cell: &usize| board.at(*cell).is_closed() && !proven_mines.contains(cell);
    let mut reached: Vec<usize> = Vec::new();
    for made in sent {
        let cell = made.index(board);
        match made.action {
            Action::Chord => reached.extend(size.neighbours(cell).filter(is_left)),
            Action::Open | Action::Guess => reached.push(cell),
            Action::Flag | Action::Unmark => {}
        }
    }
    let mut at_best = board.clone();
    for cell in board.indices(Cell::is_closed) {
        at_best.set(cell, if reached.contains(&cell) { Cell::Covered } else { Cell::Flag });
    }
    let clicked = reached.len();
    // A cell with no proven mine beside it may be empty, and would then open its neighbours.
    let mut next = 0;
    while let Some(&cell) = reached.get(next).filter(|_| makes_openings) {
        next += 1;
        if size.neighbours(cell).all(|other| !proven_mines.contains(&other)) {
            for other in size.neighbours(cell).filter(is_left) {
                if at_best.at(other) == Cell::Flag {
                    at_best.set(other, Cell::Covered);
                    reached.push(other);
                }
            }
        }
    }
    let mines = at_best.count(|cell| cell == Cell::Flag);
    if reached.len() == clicked && board.mines().is_none() {
        at_best.set_mines(Some(mines));
    }
    let is_total_met = |total: usize| (mines..=mines + reached.len() - clicked).contains(&total);
    (reached.len() - clicked) as f32 <= LARGEST_LAST_OPENING * size.area() as f32
        && at_best.mines().is_none_or(is_total_met)
        && (mines * 2 <= size.area() || board.mines().is_some())
        && Solver::new(Level::Basic).solve(&at_best, Rule::default(), true).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Position;

    const SAFE_LAST: PossibleResults = PossibleResults { could_lose: false, could_win: true };
    const SAFE_EARLY: PossibleResults = PossibleResults { could_lose: false, could_win: false };
    const GUESS_EARLY: PossibleResults = PossibleResults { could_lose: true, could_win: false };
    const GUESS_LAST: PossibleResults = PossibleResults { could_lose: true, could_win: true };

    fn verdicts(signs: EndSigns) -> [Option<Verdict>; 4] {
        [SAFE_LAST, SAFE_EARLY, GUESS_EARLY, GUESS_LAST]
            .map(|possible_results| verdict(signs, possible_results))
    }

    #[test]
    fn nothing_is_decided_without_a_sign() {
        assert_eq!(verdicts(EndSigns::default()), [None; 4]);
    }

    #[test]
    fn an_overlay_alone_decides_only_where_the_rules_leave_one_result() {
        use Verdict::{Lost, Unclear, Won};
        let signs = EndSigns { is_interrupted: true, ..EndSigns::default() };
        assert_eq!(verdicts(signs), [Some(Won), None, Some(Lost), Some(Unclear)]);
        let signs = EndSigns { clicked: ClickedCells::Safe, ..signs };
        assert_eq!(verdicts(signs), [Some(Won), None, None, Some(Won)]);
    }

    #[test]
    fn an_offer_of_another_game_decides_no_more_than_an_overlay_does() {
        use Verdict::{Lost, Unclear, Won};
        let signs = EndSigns { message: Some(Message::Neutral), ..EndSigns::default() };
        assert_eq!(verdicts(signs), [Some(Won), None, Some(Lost), Some(Unclear)]);
    }

    #[test]
    fn a_guess_after_which_safe_cells_stay_covered_has_not_won() {
        let signs = EndSigns { leaves_safe_cells: true, ..EndSigns::default() };
        assert_eq!(verdicts(signs), [None; 4]);
        let signs = EndSigns { is_interrupted: true, ..signs };
        assert_eq!(verdict(signs, GUESS_LAST), Some(Verdict::Lost));
    }

    #[test]
    fn game_over_and_mines_are_no_loss_after_clicks_that_win_unless_the_total_is_wrong() {
        let over =
            EndSigns { message: Some(Message::Over), shows_mines: true, ..EndSigns::default() };
        let results = [false, true]
            .map(|risks_only_total| verdict(EndSigns { risks_only_total, ..over }, GUESS_LAST));
        assert_eq!(results, [Verdict::Lost, Verdict::Unclear].map(Some));
    }

    #[test]
    fn a_message_that_the_clicks_cannot_have_caused_is_not_believed() {
        let saying = |message| verdicts(EndSigns { message: Some(message), ..EndSigns::default() });
        let (unclear, lost) = (Some(Verdict::Unclear), Some(Verdict::Lost));
        assert_eq!(saying(Message::Lost), [unclear, None, lost, lost]);
        assert_eq!(saying(Message::Won), [Some(Verdict::Won), None, None, Some(Verdict::Won)]);
    }

    #[test]
    fn words_of_a_loss_beside_the_mines_do_not_outweigh_last_clicks_that_are_seen_to_be_safe() {
        let signs =
            EndSigns { message: Some(Message::Lost), shows_mines: true, ..EndSigns::default() };
        let results = [ClickedCells::Safe, ClickedCells::Hidden]
            .map(|clicked| verdict(EndSigns { clicked, ..signs }, SAFE_LAST));
        assert_eq!(results, [Verdict::Won, Verdict::Lost].map(Some));
    }

    #[test]
    fn a_loss_after_safe_clicks_is_believed_once_its_message_has_stayed() {
        let signs =
            EndSigns { message: Some(Message::Lost), has_stayed: true, ..EndSigns::default() };
        assert_eq!(verdicts(signs)[..2], [Verdict::Unclear, Verdict::Lost].map(Some));
    }

    #[test]
    fn a_win_is_believed_whatever_the_clicks_if_its_message_stays_and_no_guess_shows_a_mine() {
        let signs =
            EndSigns { message: Some(Message::Won), has_stayed: true, ..EndSigns::default() };
        assert_eq!(verdicts(signs), [Some(Verdict::Won); 4]);
        let hit = EndSigns { clicked: ClickedCells::Mine, ..signs };
        assert_eq!(verdicts(hit)[1..3], [Some(Verdict::Won), Some(Verdict::Lost)]);
    }

    #[test]
    fn the_flags_of_a_win_outweigh_a_safe_cell_that_looks_like_a_mine() {
        use Verdict::{Lost, Won};
        let signs = EndSigns {
            clicked: ClickedCells::Mine,
            has_flagged_the_rest: true,
            ..EndSigns::default()
        };
        assert_eq!(verdicts(signs), [Won, Lost, Lost, Lost].map(Some));
    }

    #[test]
    fn a_game_that_stops_early_is_won_only_with_few_cells_left_and_no_guess() {
        let frozen = EndSigns { takes_no_clicks: true, ..EndSigns::default() };
        assert_eq!(verdict(frozen, SAFE_EARLY), None);
        let nearly = EndSigns { is_nearly_cleared: true, ..frozen };
        assert_eq!(verdicts(nearly)[1..3], [Some(Verdict::Won), Some(Verdict::Lost)]);
    }

    #[test]
    fn mines_after_safe_clicks_near_the_end_are_a_loss_only_if_a_click_shows_one() {
        let signs = EndSigns { shows_mines: true, is_nearly_cleared: true, ..EndSigns::default() };
        let results = [ClickedCells::Safe, ClickedCells::Hidden, ClickedCells::Mine]
            .map(|clicked| verdict(EndSigns { clicked, ..signs }, SAFE_EARLY));
        assert_eq!(results, [Verdict::Won, Verdict::Unclear, Verdict::Lost].map(Some));
        let early = EndSigns { is_nearly_cleared: false, clicked: ClickedCells::Safe, ..signs };
        assert_eq!(verdict(early, SAFE_EARLY), Some(Verdict::Unclear));
    }

    #[test]
    fn a_click_could_not_win_by_an_opening_in_a_game_that_makes_none() {
        let mut board: Board = "#1....\n11....\n....##\n....##".parse().unwrap();
        let sent = [Move::new(Action::Open, Position::new(5, 3))];
        board.set_mines(Some(1));
        assert_eq!([true, false].map(|opens| could_win(&board, &[0], &sent, opens)), [true, false]);
    }

    #[test]
    fn a_click_could_win_only_if_all_other_closed_cells_can_be_mines() {
        let wins = |board: &str, mines: &[usize], column| {
            let sent = [Move { action: Action::Guess, cell: Position::new(column, 0) }];
            could_win(&board.parse().unwrap(), mines, &sent, true)
        };
        assert!(wins("##\n11\n..", &[], 0));
        assert!(wins("#1#1..", &[2], 0));
        // The two cells on the right cannot both be mines.
        assert!(!wins("#1#1.1#\n.111.1#", &[2], 0));
        assert!(!wins("#####\n#####\n#####\n#####", &[], 0));
    }
}
