//! What release d4edbdc offered to programs must go on working. Add to this, and remove nothing.

use std::collections::HashSet;
use std::path::PathBuf;

use minesight::{
    Board, Cell, Error, ErrorKind, Frame, Level, Position, Profiles, Reading, Rect, Replayed, Rule,
    Solution, SolveOptions, State, read, replay, solve,
};

use crate::user::{User, sample};

#[test]
fn every_released_flag_is_still_there() {
    let all = include_str!("released_flags.txt").lines().map(|line| line.split_once(':').unwrap());
    let needs_desktop =
        |command| ["demo", "play", "assist", "game", "doctor", "calibrate"].contains(&command);
    for (command, flags) in all.filter(|entry| cfg!(feature = "desktop") || !needs_desktop(entry.0))
    {
        let help = User::new().run(&format!("{command} --help"), 0).out;
        let words: HashSet<&str> = help.split([' ', ',', '\n']).collect();
        let missing: Vec<_> =
            flags.split_whitespace().filter(|flag| !words.contains(flag)).collect();
        assert!(missing.is_empty(), "{command} lacks {missing:?}");
    }
}

#[test]
fn a_program_that_solves_compiles_and_gets_the_same_answers() -> minesight::Result<()> {
    let mut board: Board = Board::from_rows(&["###", "121"])?;
    board.set_mines(Some(2));
    assert_eq!(board, board.to_string().parse()?);
    assert_eq!(
        (board.width(), board.height(), board.mines(), board.rows().len()),
        (3, 2, Some(2), 2)
    );
    assert_eq!(board.get(Position { column: 0, row: 1 }), Some(Cell::Open(1)));
    let mut options = SolveOptions::default();
    for level in [Level::Advanced, Level::Fast, Level::Strong, Level::Best] {
        (options.level, options.rule, options.trust_flags) = (level, Rule::Modern, false);
        let Solution { safe, certain_mines, best, probabilities, .. } = solve(&board, &options)?;
        assert_eq!((safe, best), (vec![Position::new(1, 0)], Some(Position::from([1, 0]))));
        assert_eq!(
            (<[usize; 2]>::from(certain_mines[0]), probabilities[0][0]),
            ([0, 0], Some(1.0))
        );
    }
    (options.level, options.rule) = (Level::Basic, Rule::Classic);
    assert!(!solve(&board, &options)?.exact);
    let cells = [
        Cell::Covered,
        Cell::Flag,
        Cell::Question,
        Cell::Mine,
        Cell::MineHit,
        Cell::WrongFlag,
        Cell::Unreadable,
    ];
    let all: Board = "#F?*!X~".parse()?;
    assert!((0..).zip(cells).all(|(column, cell)| all.get(Position::new(column, 0)) == Some(cell)));
    Ok(())
}

#[test]
fn a_program_that_reads_compiles_and_gets_the_same_answers() -> minesight::Result<()> {
    let path = sample("pictures/winemine/playing.png");
    let frame: Frame = Frame::open(&path)?;
    assert_eq!(frame, Frame::decode(&std::fs::read(&path).unwrap())?);
    let profiles: Profiles = Profiles::load("winemine")?.and(Profiles::builtin());
    let reading: Reading = read(&frame, &profiles)?;
    reading.check()?;
    let Rect { x, y, width, height } = reading.grid();
    assert!(x + width <= frame.width() as i32 && y + height <= frame.height() as i32);
    assert_eq!(
        (reading.profile(), reading.state(), reading.board().width() as i32 * 16),
        ("winemine", State::Playing, width)
    );
    assert_eq!(reading.grid().to_string().parse::<Rect>()?, Rect::from([x, y, width, height]));
    assert_ne!(State::Won, State::Lost);
    let cases: Vec<Replayed> = replay(&path, &profiles)?;
    let (replayed, differences): (&PathBuf, &Vec<String>) = (&cases[0].path, &cases[0].differences);
    assert!(cases[0].passed() && differences.is_empty() && *replayed == path);

    let error: Error = read(&Frame::from_rgba(1, 1, &[0; 4])?, &profiles).unwrap_err();
    let _: &(dyn std::error::Error + Send + Sync) = &error;
    let others = [
        ErrorKind::Unreadable,
        ErrorKind::Contradiction,
        ErrorKind::Abandoned,
        ErrorKind::Differs,
        ErrorKind::BadInput,
        ErrorKind::Desktop,
        ErrorKind::Stopped,
    ];
    assert!(
        error.kind() == ErrorKind::NoBoard
            && !others.contains(&error.kind())
            && error.help().is_some()
    );
    shared_between_threads(&(frame, profiles, reading, cases, SolveOptions::default()));
    Ok(())
}

fn shared_between_threads<T: Clone + Send + Sync + std::fmt::Debug>(_: &T) {}
