//! Learning the game on the screen, for `calibrate` and `play`.

use clap::Args;
use itertools::Itertools;

use super::arguments::PlaceArguments;
use super::launching::{Found, split_command};
use super::output::say;
use super::questions::Questions;
use super::stage::{PrivacyArguments, Stage};
use crate::board::Cell;
use crate::bot::{self, Lore, Search, Stranger};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Grid, Pixel};
use crate::input::KeyStroke;
use crate::learning::{Draft, other_skin};
use crate::profile::NewGame;

#[derive(Clone)]
enum Way {
    Key(KeyStroke),
    Click(Pixel),
}

fn parse_way(text: &str) -> std::result::Result<Way, String> {
    let Some((x, y)) = text.split_once(',') else {
        return KeyStroke::try_from(text.to_owned()).map(Way::Key);
    };
    let number = |part: &str| part.trim().parse::<i16>().map(i32::from);
    let place = number(x).and_then(|x| Ok(Pixel { x, y: number(y)? }));
    place.map(Way::Click).map_err(|_| "expected a key such as F2, or X,Y in pixels".into())
}

#[derive(Args)]
pub(super) struct NewGameArgument {
    /// How an unknown game starts anew: a key, or a place on the screen to click [default: try the
    /// usual keys, and a face above the grid]
    #[arg(long, value_name = "KEY|X,Y", value_parser = parse_way, allow_hyphen_values = true)]
    new_game: Option<Way>,
}

impl NewGameArgument {
    fn way(&self, stranger: &Stranger) -> Result<Option<NewGame>> {
        let bounds = stranger.grid.bounds();
        match self.new_game.clone() {
            Some(Way::Click(at))
                if stranger.window.as_ref().is_some_and(|game| !game.client.contains(at)) =>
            {
                Err(Error::bad_input(format!(
                    "--new-game {},{} is not in the game's window",
                    at.x, at.y
                )))
            }
            Some(Way::Click(at)) => Ok(Some(NewGame::Click(
                [at.x - bounds.centre().x, at.y - bounds.y].map(|by| by as i16),
            ))),
            Some(Way::Key(stroke)) => Ok(Some(NewGame::Key(stroke))),
            None => Ok(None),
        }
    }
}

/// How a lesson is to go.
pub(super) struct Terms<'a> {
    pub questions: &'a Questions,
    pub new_game: &'a NewGameArgument,
    /// Whether the user has said where the game is.
    pub is_named: bool,
    pub launch: Vec<String>,
}

fn ask_leave(grid: &Grid, questions: &Questions) -> Result<()> {
    let found = format!("found a {} that no profile knows", grid.describe());
    if questions.confirm(&format!("{found}. Click on it, to see if it is Minesweeper?")) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::NoBoard, format!("{found}, and it may not be Minesweeper"))
        .with_help(format!(
            "to let minesight click on it, add --yes or --region {}",
            grid.bounds()
        )))
}

fn sum_up(lore: &Lore) {
    let habits = &lore.habits;
    let has = |cell| lore.samples.iter().any(|sample| sample.cell == cell);
    let cycle = [(Cell::Flag, "flag"), (Cell::Question, "question mark")];
    let cycle = cycle.into_iter().filter(|&(cell, _)| has(cell)).map(|(_, name)| name).join(", ");
    let chord = habits
        .chord
        .as_ref()
        .map(|all| all.iter().map(|one| format!("{one:?}").to_lowercase()).join(", "));
    let way = habits.new_game.as_ref().map(|way| match way {
        NewGame::Key(stroke) => stroke.to_string(),
        NewGame::Click(_) => "a click".into(),
    });
    for (what, found) in [
        ("right click", Some(cycle)),
        ("chord", chord),
        (
            "a win needs flags",
            habits.win_needs_flags.map(|needs| if needs { "yes" } else { "no" }.into()),
        ),
        ("dialog keys", Some(habits.dialog_keys.iter().join(", "))),
        ("new game", way),
    ] {
        let found = found.map(|text| if text.is_empty() { "none".into() } else { text });
        say(format_args!("{what}: {}", found.as_deref().unwrap_or("not found out")));
    }
    if habits.new_game.is_none() {
        say("note: to play several games in a row, calibrate again with --new-game KEY or X,Y");
    }
}

/// Plays the game at `stranger` to learn it, and adds what that shows to `draft`.
pub(super) fn take_lesson(
    stage: &mut Stage,
    stranger: Stranger,
    terms: Terms,
    draft: &mut Draft,
) -> Result<Lore> {
    let way = terms.new_game.way(&stranger)?;
    if !terms.is_named && !stranger.obeys_rules {
        ask_leave(&stranger.grid, terms.questions)?;
    }
    say(format_args!(
        "learning the {} by playing it, which takes under a minute; to stop, {}",
        stranger.grid.describe(),
        stage.ways_to_stop()
    ));
    let mut lore = bot::learn(&mut stage.desk, stranger, way, &mut |progress| {
        say(format_args!("  {progress}"));
    })?;
    stage.desk.hand_over_mouse();
    lore.habits.launch = terms.launch;
    sum_up(&lore);
    draft.add_tiles(
        &lore.samples,
        &lore.shots.iter().map(|frame| (frame, &lore.grid)).collect_vec(),
    )?;
    draft.add_habits(&lore.habits, lore.grid.pitch())?;
    Ok(lore)
}

/// What `calibrate` takes for a game on the screen.
#[derive(Args)]
#[group(multiple = true, conflicts_with = "images", args = ["launch", "new_game", "headless", "nested"])]
pub(super) struct LiveArguments {
    /// Start the game with this command
    #[arg(long, value_name = "COMMAND")]
    launch: Option<String>,
    #[command(flatten)]
    privacy: PrivacyArguments,
    #[command(flatten)]
    new_game: NewGameArgument,
}

impl LiveArguments {
    pub(super) fn learn(
        &self,
        place: &PlaceArguments,
        questions: &Questions,
        draft: &mut Draft,
    ) -> Result<Lore> {
        let launch = self.launch.as_deref().map(split_command).transpose()?;
        if launch.as_ref().is_some_and(Vec::is_empty) {
            return Err(Error::bad_input("--launch needs a command"));
        }
        let mut stage = Stage::open(self.privacy.for_launch(launch.is_some())?, (0, 0))?;
        // A profile that is to be extended says where its cells begin.
        let old = draft.profile().ok().filter(|_| !draft.is_blank());
        let region = place.region_on(&*stage.desk.screen)?;
        let search = Search { profiles: old.as_slice(), region, process: None };
        let found = match &launch {
            Some(words) => stage.launch(words, &search, true),
            None => stage.find_game(&search),
        };
        let stranger = match (found?, &old) {
            (Found::Known(target), _) => {
                Stranger { grid: target.grid, window: target.window, obeys_rules: true }
            }
            (Found::Unknown(stranger), None) => stranger,
            (Found::Unknown(_), Some(old)) => return Err(other_skin(old)),
        };
        let is_named = launch.is_some() || place.region.is_some();
        let terms = Terms {
            questions,
            new_game: &self.new_game,
            is_named,
            launch: launch.unwrap_or_default(),
        };
        take_lesson(&mut stage, stranger, terms, draft)
    }
}
