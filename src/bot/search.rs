//! Finds the game on the screen, with the window list as a hint.

use std::cmp::Reverse;
use std::time::Duration;

use super::Desk;
use crate::board::{Board, Cell};
use crate::calibration::{self, LocatedBoard};
use crate::capture::Screen;
use crate::classifier::{Classifier, counter_area, read_total};
use crate::desktop::{Extent, Window};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Grid, Rect};
use crate::profile::Profile;

/// How long a raised window gets to paint itself.
const PAINT_PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(30);

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub profiles: &'a [Profile],
    /// Only a grid inside this counts.
    pub region: Option<Rect>,
    /// Only a game of this process counts, where the system tells whose a window is.
    pub process: Option<u32>,
}

/// A whole board on the screen.
#[derive(Clone)]
pub(crate) struct Target<'a> {
    pub profile: &'a Profile,
    pub grid: Grid,
    pub classifier: Classifier<'a>,
    pub window: Option<Window>,
    /// Where the other boards in view are.
    pub others: Vec<Rect>,
}

impl Target<'_> {
    /// The total by the game's counter, while the cells show `board`.
    pub(super) fn read_total(
        &self,
        screen: &mut dyn Screen,
        board: &Board,
    ) -> Result<Option<usize>> {
        let Some(counter) = &self.profile.counter else { return Ok(None) };
        let mut area = Some(counter_area(counter, &self.grid));
        if let Some(window) = &self.window {
            area = area.and_then(|area| area.intersection(window.client));
        }
        let Some(area) = area else { return Ok(None) };
        Ok(read_total(&screen.capture(area)?, counter, &self.grid, board))
    }
}

pub(super) fn game_owns(profile: &Profile, window: &Window) -> bool {
    profile.behaviour.window_class.iter().any(|class| window.classes.contains(class))
}

impl<'a> Search<'a> {
    /// Takes one look, and changes nothing.
    pub(crate) fn look(&self, desk: &mut Desk) -> Result<Target<'a>> {
        let screen = desk.screen.area();
        let frame = desk.screen.capture(screen)?;
        let (windows, extent) = (desk.windows.list()?, desk.windows.extent());
        let mut found = Vec::new();
        for sighting in calibration::locate_boards(&frame, self.region, self.profiles) {
            let in_view =
                sighting.board.indices(|cell| cell != Cell::Unreadable).next().unwrap_or_default();
            let top = desk.windows.top_at(sighting.grid.cell(in_view).centre())?;
            let window = windows.iter().find(|window| match extent {
                Extent::Unknown => {
                    let is_of_game = sighting.profiles.iter().any(|one| game_owns(one, window));
                    is_of_game && window.visible && window.owner.is_none()
                }
                _ => top.is_some_and(|(id, _)| id == window.id),
            });
            if window.is_none_or(|window| self.admits(window)) {
                found.push((sighting, window));
            }
        }
        let others = found.iter().skip(1).map(|(sighting, _)| sighting.grid.bounds()).collect();
        let (sighting, window) =
            found.into_iter().next().ok_or_else(|| calibration::no_board(self.profiles))?;
        let total = sighting.profile().behaviour.scrolls.then(|| sighting.total(&frame)).flatten();
        let sighting = sighting.whole(total)?;
        let profile = match window {
            Some(window) => profile_for(&sighting, window, extent, screen)?,
            None => sighting.profile(),
        };
        Ok(Target {
            profile,
            grid: sighting.grid,
            classifier: sighting.classifier,
            window: window.cloned(),
            others,
        })
    }

    /// Whether such a game is open, in view or not.
    pub(crate) fn finds_any(&self, desk: &mut Desk) -> Result<bool> {
        let is_known = |window| self.profiles.iter().any(|profile| game_owns(profile, window));
        Ok(desk.windows.list()?.iter().any(is_known) || self.look(desk).is_ok())
    }

    fn admits(&self, window: &Window) -> bool {
        // Our own window is the assistant's, which shows a copy of the board.
        window.process.is_none_or(|actual| {
            actual != std::process::id() && self.process.is_none_or(|wanted| wanted == actual)
        })
    }

    /// Like [`Search::look`], but restores and raises a game that is minimised or covered, and
    /// gives it the focus: some games swallow the first click without.
    pub(crate) fn bring_up(&self, desk: &mut Desk) -> Result<Target<'a>> {
        let first_look = self.look(desk);
        let window = match &first_look {
            Ok(target) => target.window.clone(),
            Err(error) if error.kind() == ErrorKind::NoBoard => {
                desk.windows.list()?.into_iter().find(|window| {
                    let in_region = self
                        .region
                        .is_none_or(|region| region.intersection(window.client).is_some());
                    let known = self.profiles.iter().any(|profile| game_owns(profile, window));
                    known && in_region && window.owner.is_none() && self.admits(window)
                })
            }
            Err(_) => None,
        };
        let Some(window) = window else { return first_look };
        // A window can have the focus and still lie under another.
        desk.windows.activate(window.id)?;
        desk.focus(window.id)?;
        let start = desk.now();
        loop {
            match self.look(desk) {
                Err(error)
                    if error.kind() == ErrorKind::NoBoard && desk.since(start) < PAINT_PATIENCE =>
                {
                    desk.pause(RETRY)?;
                }
                outcome => return outcome,
            }
        }
    }
}

/// Chooses among profiles with the same tiles by the window's class and client area, and checks
/// that the window holds no more of the board than is seen.
fn profile_for<'a>(
    sighting: &LocatedBoard<'a>,
    window: &Window,
    extent: Extent,
    screen: Rect,
) -> Result<&'a Profile> {
    let (bounds, pitch) = (sighting.grid.bounds(), sighting.grid.pitch() as i32);
    let board_in_client = |profile: &Profile| {
        let unscaled = |pixels: i32| pixels * profile.skin.cell / pitch;
        let (width, height) = (unscaled(window.client.width), unscaled(window.client.height));
        profile
            .geometry
            .board_in_client(width, height, profile.skin.cell)
            .filter(|_| extent == Extent::Client && game_owns(profile, window))
    };
    let fits = |profile: &Profile| board_in_client(profile) == Some(sighting.grid.size());
    let ranked = sighting.profiles.iter().copied();
    let profile =
        ranked.min_by_key(|&profile| Reverse((fits(profile), game_owns(profile, window))));
    let profile = profile.unwrap_or(sighting.profile());

    let surround = bounds.grown(pitch / 4).intersection(window.client);
    let cause = match board_in_client(profile) {
        Some(size) if size != sighting.grid.size() => format!("its window has room for {size}"),
        None if surround.is_some_and(|surround| !screen.encloses(surround)) => {
            "its window runs off the screen there".to_owned()
        }
        _ => return Ok(profile),
    };
    Err(Error::new(ErrorKind::NoBoard, format!("found a {}, but {cause}", sighting.describe()))
        .with_help("bring the whole board into view"))
}
