//! Finds the game on the screen, with the window list as a hint.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Devices, Waiting};
use crate::board::{Board, Cell};
use crate::calibration::{self, LocatedBoard, survey};
use crate::capture::Screen;
use crate::classifier::{Classifier, TextLine, counter_area, read_total, text_around};
use crate::conventions::{Conventions, WindowKind, letters};
use crate::desktop::{Extent, Window, WindowId};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::learning::Discovery;
use crate::profile::Profile;

/// How long a raised window gets to paint itself.
const PAINT_PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_millis(30);
/// A table has no digits in the skin of a game, so this many show that a board is one.
const TELLING_DIGITS: usize = 3;

/// What to look for, and where.
#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub profiles: &'a [Profile],
    /// Whether the user has named the profile, and so said that it is this game's own.
    pub is_profile_named: bool,
    /// Whether a grid that no profile knows counts too.
    pub any_skin: bool,
    /// Only a grid inside this counts.
    pub region: Option<Rect>,
    /// The cells as the user has stated them. No other grid is looked for then.
    pub stated: Option<Grid>,
    /// Only a game of this process counts, where the system tells whose a window is.
    pub process: Option<u32>,
    /// A grid that no profile knows does not count in these windows.
    pub ignored: Vec<WindowId>,
    pub conventions: Conventions,
}

/// How sure it is that a grid is a game of Minesweeper, before any click.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// It may as well be an empty table.
    None,
    /// Its window's title names the game.
    Title,
    /// Its program is known, or it has a game's border, counter or numbers.
    Certain,
}

/// A profile whose tiles a board has.
#[derive(Clone)]
pub(crate) struct SkinMatch<'a> {
    pub profile: &'a Profile,
    pub classifier: Classifier<'a>,
    /// Whether the game is the profile's own. If it only looks like it, the profile's keys and
    /// habits do not apply.
    pub is_own_game: bool,
}

/// A whole board on the screen, and the window that it is in.
#[derive(Clone)]
pub(crate) struct LocatedGame<'a> {
    pub grid: Grid,
    /// `None` for a skin that no profile knows.
    pub skin: Option<SkinMatch<'a>>,
    pub window: Option<Window>,
    pub window_kind: WindowKind,
    pub title: String,
    pub evidence: Evidence,
    /// Whether all its cells look covered.
    pub looks_fresh: bool,
    /// Where the other boards in view are.
    pub others: Vec<Rect>,
}

impl<'a> LocatedGame<'a> {
    pub(crate) fn profile(&self) -> Option<&'a Profile> {
        self.skin.as_ref().map(|skin| skin.profile)
    }

    /// The name that `read` would give for the profile.
    pub(crate) fn profile_name(&self) -> &'a str {
        self.profile().map_or("learned", |profile| &profile.name)
    }

    pub(crate) fn describe(&self) -> String {
        match self.profile() {
            Some(profile) => {
                format!("{} with the tiles of `{}`", self.grid.describe(), profile.name)
            }
            None => format!("{} that no profile knows", self.grid.describe()),
        }
    }

    /// The profile that says how this game behaves.
    pub(crate) fn own_profile(&self) -> Option<&'a Profile> {
        self.skin.as_ref().filter(|skin| skin.is_own_game).map(|skin| skin.profile)
    }

    pub(super) fn classifier(&self) -> Option<Classifier<'a>> {
        self.skin.as_ref().map(|skin| skin.classifier.clone())
    }

    pub(super) fn window_id(&self) -> Option<WindowId> {
        self.window.as_ref().map(|window| window.id)
    }

    /// The game's window, unless it shows other things too, as a browser's does.
    pub(super) fn own_window(&self) -> Option<&Window> {
        self.window.as_ref().filter(|_| self.window_kind == WindowKind::Game)
    }

    /// The total by the counter that the profile describes, while the cells show `board`.
    pub(super) fn read_total(
        &self,
        screen: &mut dyn Screen,
        board: &Board,
    ) -> Result<Option<usize>> {
        let Some(counter) = self.profile().and_then(|profile| profile.counter.as_ref()) else {
            return Ok(None);
        };
        let mut area = Some(counter_area(counter, &self.grid));
        if let Some(window) = &self.window {
            area = area.and_then(|area| area.intersection(window.client));
        }
        let Some(area) = area else { return Ok(None) };
        Ok(read_total(&screen.capture(area)?, counter, &self.grid, board))
    }
}

/// A board that a profile has found, and the game that it is taken for.
type Match<'a> = (LocatedGame<'a>, LocatedBoard<'a>);

/// Whether a shipped skin fits the board of another program, but not to the pixel or not whole.
fn only_resembles(game: &LocatedGame, board: &LocatedBoard) -> bool {
    game.window.is_some()
        && game.own_profile().is_none()
        && board.profile().is_shipped
        && (board.classifier.exact_scale.is_none()
            || board.hidden_side.is_some()
            || !board.is_all_read())
}

fn has_class_of(profile: &Profile, window: &Window) -> bool {
    profile.behaviour.window_class.iter().any(|class| window.classes.contains(class))
}

/// Whether `window` is that of the profile's own game. Many games add their state to the title.
fn is_window_of(profile: &Profile, window: &Window, title: &str) -> bool {
    let has_title = |wanted: &String| {
        let (wanted, title) = (letters(wanted), letters(title));
        title.starts_with(&wanted) || (!title.is_empty() && wanted.starts_with(&title))
    };
    has_class_of(profile, window) && profile.behaviour.window_title.as_ref().is_none_or(has_title)
}

impl<'a> Search<'a> {
    /// A search of the whole screen for a game in one of these skins.
    pub(crate) fn among(profiles: &'a [Profile]) -> Self {
        Self {
            profiles,
            is_profile_named: false,
            any_skin: false,
            region: None,
            stated: None,
            process: None,
            ignored: Vec::new(),
            conventions: Conventions::default(),
        }
    }

    /// Takes one look, and changes nothing. Of several boards it takes the one that is most surely
    /// a game, and then the largest.
    pub(crate) fn look(&self, devices: &mut Devices) -> Result<LocatedGame<'a>> {
        let screen = devices.screen.area();
        let frame = devices.screen.capture(screen)?;
        if let Some(grid) = &self.stated {
            return self.on_stated_grid(devices, &frame, grid);
        }
        let boards = calibration::locate_boards(&frame, self.region, self.profiles);
        let mut matches = self.match_windows(devices, &frame, boards)?;
        // The detector cuts the cells of another game better than a skin that only resembles them.
        let is_sure = |(game, board): &&Match| !(self.any_skin && only_resembles(game, board));
        let sure: Vec<&Match> = matches.iter().filter(is_sure).collect();
        let known_places: Vec<Rect> = sure.iter().map(|(game, _)| game.grid.bounds()).collect();
        let is_whole = |(_, board): &&Match| board.hidden_side.is_none();
        let known_evidence = sure.first().copied().filter(is_whole).map(|(game, _)| game.evidence);
        let unknown = if self.any_skin && known_evidence != Some(Evidence::Certain) {
            self.best_unknown(devices, &frame, &known_places)
        } else {
            Ok(None)
        };
        if let Ok(Some(unknown)) = &unknown {
            let bounds = unknown.grid.bounds();
            let in_place =
                matches.iter().filter(|one| one.0.grid.bounds().intersection(bounds).is_some());
            let evidence = in_place.map(|(game, _)| game.evidence).fold(unknown.evidence, Ord::max);
            if Some(evidence) > known_evidence {
                return Ok(LocatedGame { evidence, ..unknown.clone() });
            }
        }
        let others = matches.iter().skip(1).map(|(game, _)| game.grid.bounds()).collect();
        let Some((game, board)) = matches.drain(..).next() else {
            unknown?;
            let error = calibration::no_board(self.profiles);
            return Err(if self.profiles.is_empty() {
                error.with_help("the whole board must be in view, with at least 5x5 cells")
            } else {
                error
            });
        };
        let total = board.profile().behaviour.scrolls.then(|| board.total(&frame)).flatten();
        board.whole(total)?;
        check_window_holds_no_more(&game, devices.windows.extent(), frame.area())?;
        Ok(LocatedGame { others, ..game })
    }

    fn on_stated_grid(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        grid: &Grid,
    ) -> Result<LocatedGame<'a>> {
        let window = devices.window_at(grid.bounds().centre())?;
        let game = self.locate(devices, grid.clone(), window)?;
        match calibration::locate_on(frame, grid, self.profiles) {
            Some(board) => Ok(LocatedGame {
                grid: board.grid.clone(),
                ..self.with_skin(game, &board, frame, Extent::Unknown)
            }),
            None if self.any_skin => Ok(game),
            None => Err(calibration::no_board(self.profiles)),
        }
    }

    fn locate(
        &self,
        devices: &mut Devices,
        grid: Grid,
        window: Option<Window>,
    ) -> Result<LocatedGame<'a>> {
        let title =
            window.as_ref().map_or(Ok(String::new()), |one| devices.windows.title(one.id))?;
        let classes = window.as_ref().map_or(&[][..], |window| &window.classes);
        Ok(LocatedGame {
            evidence: if self.conventions.is_title_of_game(&title) {
                Evidence::Title
            } else {
                Evidence::None
            },
            window_kind: self.conventions.window_kind(classes),
            skin: None,
            looks_fresh: false,
            others: Vec::new(),
            grid,
            window,
            title,
        })
    }

    /// Each of `boards` with its window, the one that is most surely a game first.
    fn match_windows(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        boards: Vec<LocatedBoard<'a>>,
    ) -> Result<Vec<Match<'a>>> {
        let (windows, extent) = (devices.windows.list()?, devices.windows.extent());
        let mut found = Vec::new();
        for board in boards {
            let in_view =
                board.board.indices(|cell| cell != Cell::Unreadable).next().unwrap_or_default();
            let top = devices.windows.top_at(board.grid.cell(in_view).centre())?;
            let window = windows.iter().find(|window| match extent {
                Extent::Unknown => {
                    let is_of_game = board.profiles.iter().any(|one| has_class_of(one, window));
                    is_of_game && window.visible && window.owner.is_none()
                }
                _ => top.is_some_and(|(id, _)| id == window.id),
            });
            if window.is_none_or(|window| self.admits(window)) {
                let game = self.locate(devices, board.grid.clone(), window.cloned())?;
                found.push((self.with_skin(game, &board, frame, extent), board));
            }
        }
        found.sort_by_key(|(game, _)| Reverse(game.evidence));
        Ok(found)
    }

    /// Chooses among the profiles with the board's tiles, by the window's class, title and size.
    fn with_skin(
        &self,
        game: LocatedGame<'a>,
        board: &LocatedBoard<'a>,
        frame: &Frame,
        extent: Extent,
    ) -> LocatedGame<'a> {
        let owns = |profile: &Profile| {
            game.window.as_ref().is_some_and(|window| is_window_of(profile, window, &game.title))
        };
        let fits = |profile: &Profile| {
            owns(profile) && board_in_window(profile, &game, extent) == Some(game.grid.size())
        };
        let ranked = board.profiles.iter().copied();
        let profile = ranked
            .min_by_key(|&profile| Reverse((fits(profile), owns(profile))))
            .unwrap_or(board.profile());
        // A user who says how a game starts, and names no window, means any game with these tiles.
        let is_for_any_window = !profile.is_shipped
            && profile.behaviour.window_class.is_empty()
            && !profile.behaviour.restart_steps().is_empty();
        let is_recognised = self.is_profile_named || owns(profile);
        let is_certain = is_recognised
            || game.evidence == Evidence::Title
            || board.border_fits
            || board.board.count(|cell| matches!(cell, Cell::Open(1..))) >= TELLING_DIGITS
            || board.total(frame).is_some()
            || text_around(frame, &game.grid).iter().any(TextLine::speaks_of_mines);
        let is_own_game =
            is_recognised || is_for_any_window || (game.window.is_none() && board.border_fits);
        tracing::debug!(
            "the {} has the tiles of `{}`; it is that profile's own game: {is_own_game}",
            game.grid.describe(),
            profile.name
        );
        LocatedGame {
            skin: Some(SkinMatch { profile, classifier: board.classifier.clone(), is_own_game }),
            looks_fresh: board.board.is_unopened(),
            evidence: if is_certain { Evidence::Certain } else { Evidence::None },
            ..game
        }
    }

    /// The likeliest grid that is none of those in `known_places`.
    fn best_unknown(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        known_places: &[Rect],
    ) -> Result<Option<LocatedGame<'a>>> {
        let mut candidates = Vec::new();
        for lattice in survey(frame, self.region) {
            let bounds = lattice.grid.bounds();
            let mut shared = known_places.iter().filter_map(|known| known.intersection(bounds));
            let window = devices.window_at(bounds.centre())?;
            let is_wanted =
                |window: &Window| self.admits(window) && !self.ignored.contains(&window.id);
            if !shared.any(|shared| shared.area() * 10 > bounds.area() * 9)
                && window.as_ref().is_none_or(is_wanted)
            {
                candidates.push((self.locate(devices, lattice.grid.clone(), window)?, lattice));
            }
        }
        candidates.sort_by_key(|(game, _)| Reverse(game.evidence));
        let (games, lattices): (Vec<_>, Vec<_>) = candidates.into_iter().unzip();
        let Some(found) = Discovery::likeliest(frame, lattices) else { return Ok(None) };
        found.lattice.check_whole()?;
        let window = devices.window_at(found.lattice.grid.bounds().centre())?;
        let mut game = match games.into_iter().find(|game| game.grid == found.lattice.grid) {
            Some(game) => game,
            None => self.locate(devices, found.lattice.grid.clone(), window)?,
        };
        game.looks_fresh = found.is_uniform();
        if found.obeys_rules() {
            game.evidence = Evidence::Certain;
        }
        tracing::debug!(
            "no profile knows the {}; the evidence of a game: {:?}",
            game.grid.describe(),
            game.evidence
        );
        Ok(Some(game))
    }

    /// Whether such a game is open, in view or not.
    pub(crate) fn finds_any(&self, devices: &mut Devices) -> Result<bool> {
        let is_known = |window| self.profiles.iter().any(|profile| has_class_of(profile, window));
        Ok(devices.windows.list()?.iter().any(is_known) || self.look(devices).is_ok())
    }

    fn admits(&self, window: &Window) -> bool {
        // Our own window is the assistant's, which shows a copy of the board.
        window.process.is_none_or(|actual| {
            actual != std::process::id() && self.process.is_none_or(|wanted| wanted == actual)
        })
    }

    /// Whether `window` is surely that of the profile's game, although no board is seen in it. Every
    /// page of a browser has the same class, and so has every Store app on Windows.
    fn may_raise(&self, window: &Window, title: &str, profile: &Profile) -> bool {
        let shares_class = window.is_store_frame()
            || self.conventions.window_kind(&window.classes) == WindowKind::Browser;
        is_window_of(profile, window, title)
            && (!shares_class || profile.behaviour.window_title.is_some())
    }

    /// The window of a known game, which may be minimised or covered.
    fn known_window(&self, devices: &mut Devices) -> Result<Option<Window>> {
        for window in devices.windows.list()? {
            let title = devices.windows.title(window.id)?;
            if self.profiles.iter().any(|profile| self.may_raise(&window, &title, profile))
                && self.region.is_none_or(|region| region.intersection(window.client).is_some())
                && window.owner.is_none()
                && self.admits(&window)
            {
                return Ok(Some(window));
            }
        }
        Ok(None)
    }

    /// Like [`Search::look`], but restores and raises a game that is minimised or covered, and
    /// gives it the focus: some games swallow the first click without.
    pub(crate) fn bring_up(&self, devices: &mut Devices) -> Result<LocatedGame<'a>> {
        let first_look = self.look(devices);
        let known = self.known_window(devices)?;
        let window = match &first_look {
            Ok(game) if game.evidence > Evidence::None && game.window.is_some() => {
                game.window.clone()
            }
            // Where windows have no known place, only a known skin is tied to its window.
            Ok(game) if game.evidence > Evidence::None && game.skin.is_some() => None,
            Ok(game) => known.clone().or_else(|| game.window.clone()),
            Err(error) if error.kind() == ErrorKind::NoBoard => known.clone(),
            Err(_) => None,
        };
        let Some(window) = window else { return first_look };
        // A game may flash in other colours for a moment, as some do when they are won.
        let has_profile = known.is_some_and(|known| known.id == window.id);
        let is_settled = |outcome: &Result<LocatedGame>| match outcome {
            Ok(game) => game.skin.is_some() || !has_profile,
            Err(error) => error.kind() != ErrorKind::NoBoard,
        };
        let is_in_front = devices.windows.focused()? == Some(window.id)
            && devices.windows.list()?.first().is_some_and(|top| top.id == window.id);
        if is_in_front
            && is_settled(&first_look)
            && first_look.as_ref().is_ok_and(|game| game.window_id() == Some(window.id))
        {
            return first_look;
        }
        // A window can have the focus and still lie under another.
        devices.windows.activate(window.id)?;
        devices.focus(window.id)?;
        let (mut outcome, mut searched) = (first_look, None);
        devices.poll_until(PAINT_PATIENCE, RETRY, |devices| {
            let screen = Some(devices.screen.capture(devices.screen.area())?);
            if screen != searched {
                (outcome, searched) = (self.look(devices), screen);
            }
            Ok(is_settled(&outcome).then_some(()))
        })?;
        outcome
    }
}

/// The board that the game's window has room for, if the profile gives its margins.
fn board_in_window(
    profile: &Profile,
    game: &LocatedGame,
    extent: Extent,
) -> Option<crate::board::Size> {
    let window = game
        .window
        .as_ref()
        .filter(|window| extent == Extent::Client && has_class_of(profile, window))?;
    let unscaled = |pixels: i32| pixels * profile.skin.cell / game.grid.pitch() as i32;
    let (width, height) = (unscaled(window.client.width), unscaled(window.client.height));
    profile
        .geometry
        .board_in_client(width, height, profile.skin.cell)
        .filter(|_| game.window_kind == WindowKind::Game)
}

/// Fails if the game's window has more of the board than is seen.
fn check_window_holds_no_more(game: &LocatedGame, extent: Extent, screen: Rect) -> Result<()> {
    let Some((window, profile)) = game.window.as_ref().zip(game.profile()) else { return Ok(()) };
    let surround =
        game.grid.bounds().grown(game.grid.pitch() as i32 / 4).intersection(window.client);
    let cause = match board_in_window(profile, game, extent) {
        Some(size) if size != game.grid.size() => format!("its window has room for {size}"),
        None if surround.is_some_and(|surround| !screen.encloses(surround)) => {
            "its window runs off the screen there".to_owned()
        }
        _ => return Ok(()),
    };
    Err(Error::new(ErrorKind::NoBoard, format!("found a {}, but {cause}", game.grid.describe()))
        .with_help("bring the whole board into view"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_whose_class_other_programs_share_is_raised_only_by_its_title() {
        let mut profile = crate::profile::Profiles::load("winxp").unwrap().all()[0].clone();
        let mut may_raise = |class: &str, known_title: Option<&str>, title| {
            let (id, client, classes) = (WindowId(1), Rect::default(), vec![class.to_owned()]);
            let window = Window { id, client, classes, process: None, owner: None, visible: false };
            profile.behaviour.window_class.clone_from(&window.classes);
            profile.behaviour.window_title = known_title.map(str::to_owned);
            Search::among(&[]).may_raise(&window, title, &profile)
        };
        assert!(may_raise("xdemineur", None, "Demineur"));
        for class in ["ApplicationFrameWindow", "Chrome_WidgetWin_1"] {
            assert!(!may_raise(class, None, "Calculator"));
            assert!(!may_raise(class, Some("Mines"), "Calculator"));
            assert!(may_raise(class, Some("Mines"), "Mines"));
        }
    }
}
