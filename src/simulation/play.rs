//! One game without a screen. The solver sees only what a player sees.

use super::GameSettings;
use crate::board::{Cell, Setup, State};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Layout};
use crate::solver::{Action, ClickRules, Level, Player, Solution, Solver, Step, Style, plan};

/// The clicks that `style` takes to win, or `None` if it loses.
pub(super) fn clicks_to_win(
    settings: GameSettings,
    solver: &mut Solver,
    style: Style,
    layout: &Layout,
) -> Result<Option<usize>> {
    if style == Style::Open {
        with_left_clicks(settings, solver, layout, true)
    } else {
        with_planner(settings, solver, style, layout, |_| {})
    }
}

/// Whether logic alone clears `layout` after a first click on `first`.
pub(crate) fn needs_no_guess(setup: Setup, layout: &Layout, first: usize) -> bool {
    let settings = GameSettings::classic(setup, first);
    with_left_clicks(settings, &mut Solver::new(Level::Fast), layout, false)
        .is_ok_and(|clicks| clicks.is_some())
}

/// The clicks that the efficient style takes to clear `layout` after a first click on `first`,
/// which is counted. It sees only what a player sees, but it is lucky: where its guess would hit
/// a mine, it opens the least risky cell that holds none. `None` if `first` is a mine.
pub(crate) fn efficient_clicks(setup: Setup, layout: &Layout, first: usize) -> Option<usize> {
    let (settings, size) = (GameSettings::classic(setup, first), setup.size);
    let spare_a_loss = |solution: &mut Solution| {
        let best = solution.best.and_then(|best| size.index(best));
        if best.is_some_and(|best| layout.count(best).is_none()) {
            solution.best = lucky_guess(solution, layout).map(|cell| size.position(cell));
        }
    };
    let mut solver = Solver::new(Level::default());
    with_planner(settings, &mut solver, Style::Efficient, layout, spare_a_loss).ok()?
}

/// The least risky of the covered cells that hold no mine.
pub(super) fn lucky_guess(solution: &Solution, layout: &Layout) -> Option<usize> {
    let risks = solution.probabilities.iter().flatten().enumerate();
    let safe = risks.filter_map(|(cell, &risk)| layout.count(cell).and(Some((cell, risk?))));
    safe.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(cell, _)| cell)
}

/// Plays as a client of `solve --stream` would. `amend` may change each answer of the solver.
pub(super) fn with_planner(
    settings: GameSettings,
    solver: &mut Solver,
    style: Style,
    layout: &Layout,
    amend: impl Fn(&mut Solution),
) -> Result<Option<usize>> {
    let size = settings.setup.size;
    let mut game = Game::on(settings.setup, layout.clone());
    game.open(settings.first);
    let mut clicks = 1;
    while game.state() == State::Playing {
        let mut solution = solver.solve(game.seen(), settings.rule, false)?;
        amend(&mut solution);
        let clicks_before = clicks;
        for next in plan(game.seen(), &solution, style, ClickRules::default()) {
            let cell = size.index(next.cell).ok_or_else(solver_fault)?;
            // Like the bot, this leaves out a click whose work an opening has done meanwhile.
            let is_covered = |cell| game.seen().at(cell) == Cell::Covered;
            match next.action {
                Action::Open | Action::Guess if is_covered(cell) => game.open(cell),
                Action::Flag if is_covered(cell) => game.mark(cell, false),
                Action::Chord if size.neighbours(cell).any(is_covered) => game.chord(cell),
                _ => continue,
            }
            clicks += 1;
            if game.state() == State::Lost && next.action != Action::Guess {
                return Err(solver_fault());
            }
        }
        if clicks == clicks_before {
            return Err(solver_fault());
        }
    }
    Ok((game.state() == State::Won).then_some(clicks))
}

/// Makes the same clicks as [`with_planner`] does in the open style. It is several times as
/// quick, because the solver keeps what it has proven from one batch of clicks to the next.
pub(super) fn with_left_clicks(
    settings: GameSettings,
    solver: &mut Solver,
    layout: &Layout,
    may_guess: bool,
) -> Result<Option<usize>> {
    let Setup { size, mines } = settings.setup;
    let mut player = Player::new(solver, settings.setup);
    if layout.count(settings.first).is_none() {
        return Ok(None);
    }
    let (mut batch, mut opening) = (vec![settings.first], Vec::new());
    let (mut clicks, mut safe_cells_left) = (0, size.area() - mines);
    loop {
        for cell in batch.drain(..) {
            clicks += usize::from(!player.has_seen(cell));
            opening.push(cell);
            while let Some(cell) = opening.pop() {
                if !player.has_seen(cell) {
                    let number = layout.count(cell).ok_or_else(solver_fault)?;
                    player.see(cell, number);
                    safe_cells_left -= 1;
                    if number == 0 {
                        opening.extend(player.unseen_around(cell));
                    }
                }
            }
        }
        if safe_cells_left == 0 {
            return Ok(Some(clicks));
        }
        player.all_safe_cells(&mut batch).ok_or_else(solver_fault)?;
        if batch.is_empty() {
            if !may_guess {
                return Ok(None);
            }
            match player.guess().ok_or_else(solver_fault)? {
                Step::Guess(guess) if layout.count(guess.cell).is_none() => return Ok(None),
                Step::Guess(guess) => batch.push(guess.cell),
                Step::Safe(_) | Step::Finished => return Err(solver_fault()),
            }
        }
    }
}

fn solver_fault() -> Error {
    Error::new(ErrorKind::Contradiction, "the solver proved something false about a dealt game")
        .with_help("this is a bug: please report it with the command that you ran")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_way_to_play_left_clicks_makes_the_planners_clicks() {
        let settings = GameSettings::classic(Setup::INTERMEDIATE, 0);
        for level in [Level::Basic, Level::Advanced, Level::Fast] {
            let mut solver = Solver::new(level);
            for layout in settings.deals(1, 0..100) {
                assert_eq!(
                    with_left_clicks(settings, &mut solver, &layout, true).unwrap(),
                    with_planner(settings, &mut solver, Style::Open, &layout, |_| {}).unwrap()
                );
            }
        }
    }

    #[test]
    fn the_efficient_clicks_of_a_layout_are_known_even_where_the_solver_loses_it() {
        let (settings, mut lost) = (GameSettings::classic(Setup::EXPERT, 0), 0);
        for layout in settings.deals(1, 0..10) {
            let mut solver = Solver::new(Level::default());
            let played = clicks_to_win(settings, &mut solver, Style::Efficient, &layout).unwrap();
            let lucky = efficient_clicks(settings.setup, &layout, 0).unwrap();
            assert_eq!(played.unwrap_or(lucky), lucky);
            lost += usize::from(played.is_none());
        }
        assert!((1..10).contains(&lost));
    }
}
