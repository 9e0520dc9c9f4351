//! The library, as another program uses it.

use minesight::{
    Bot, Frame, MemoryGame, Outcome, PlayOptions, Profiles, Screen, State, calibrate, read,
    read_any_skin,
};

use crate::user::sample;

/// The built-in game in colours that no profile knows.
struct Negative(MemoryGame);

impl Screen for Negative {
    fn capture(&mut self) -> minesight::Result<Frame> {
        let frame = self.0.capture()?;
        let bytes: Vec<u8> = frame.to_rgba().iter().map(|byte| 255 - byte).collect();
        Frame::from_rgba(frame.width(), frame.height(), &bytes)
    }
}

#[test]
fn an_unknown_skin_on_the_callers_screen_is_played_with_the_games_own_results() {
    let game = MemoryGame::new("9x9/10", 1).unwrap();
    let mut options = PlayOptions::default();
    (options.games, options.has_consent) = (2, true);
    let mut bot = Bot::new(Negative(game.clone()), game.clone()).unwrap();
    let reports = bot.play(&Profiles::builtin(), &options).unwrap();
    let state = |outcome| match outcome {
        Outcome::Won => State::Won,
        Outcome::Lost => State::Lost,
        _ => State::Playing,
    };
    assert_eq!(
        reports.iter().map(|report| state(report.outcome)).collect::<Vec<_>>(),
        game.results()
    );
    assert_eq!(reports.len(), 2);
}

#[test]
fn a_calibrated_profile_reads_what_learning_from_the_picture_does() {
    let frame = Frame::open(sample("pictures/xdemineur/playing.png")).unwrap();
    let profiles =
        Profiles::parse("own", &calibrate(std::slice::from_ref(&frame)).unwrap()).unwrap();
    let learned = read_any_skin(&frame, &Profiles::load("kmines").unwrap()).unwrap();
    let reading = read(&frame, &profiles).unwrap();
    assert_eq!((reading.profile(), reading.board().rows()), ("own", learned.board().rows()));
    assert!(calibrate(&[]).is_err());
}
