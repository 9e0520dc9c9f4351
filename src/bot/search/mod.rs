//! Finds the game on the screen, with the window list as a hint.

mod raising;

use std::cmp::Reverse;

use itertools::Itertools;

use super::located_game::SkinMatch;
use super::{Certainty, Devices, LocatedGame};
use crate::board::Cell;
use crate::calibration::{self, DetectedGrid, LocatedBoard, detect_grids, detect_unusual_grids};
use crate::classifier::{TextLine, text_around};
use crate::conventions::{Conventions, WindowKind, letters};
use crate::desktop::{Extent, Window, WindowId};
use crate::error::{Error, ErrorKind, Result};
use crate::frame::{Frame, Grid, Rect};
use crate::learning::UnknownBoard;
use crate::profile::Profile;
use crate::tracking::surroundings::labels_in;

/// A table has no digits in the skin of a game, so this many show that a board is one.
const TELLING_DIGITS: usize = 3;
/// A heading or a counter belongs to a grid within this many pixels.
const HEADING_REACH: i32 = 400;

/// What to look for, and where.
#[derive(Clone)]
pub(crate) struct Search<'a> {
    pub profiles: &'a [Profile],
    /// Whether the user has named the profile, and so said that it is this game's own.
    pub is_profile_named: bool,
    /// Whether a grid that no profile knows counts too.
    pub any_skin: bool,
    /// Whether a small or a stretched one does, where a title or a heading names the game.
    pub any_size: bool,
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
            any_size: true,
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
        let known_certainty =
            sure.first().copied().filter(is_whole).map(|(game, _)| game.certainty);
        let unknown = if self.any_skin && known_certainty != Some(Certainty::Certain) {
            self.best_unknown(devices, &frame, &known_places)
        } else {
            Ok(None)
        };
        if let Ok(Some(unknown)) = &unknown {
            let bounds = unknown.grid.bounds();
            let in_place =
                matches.iter().filter(|one| one.0.grid.bounds().intersection(bounds).is_some());
            let certainty =
                in_place.map(|(game, _)| game.certainty).fold(unknown.certainty, Ord::max);
            if Some(certainty) > known_certainty {
                return Ok(LocatedGame { certainty, ..unknown.clone() });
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
            certainty: if self.conventions.is_title_of_game(&title) {
                Certainty::Named
            } else {
                Certainty::Unproven
            },
            window_kind: self.conventions.window_kind(classes),
            skin: None,
            looks_fresh: false,
            others: Vec::new(),
            older_windows: devices.windows.list()?.iter().map(|window| window.id).collect(),
            left_dialogs: Vec::new(),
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
        found.sort_by_key(|(game, _)| Reverse(game.certainty));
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
        let has_window = |profile: &Profile| {
            game.window.as_ref().is_some_and(|window| is_window_of(profile, window, &game.title))
        };
        let fits = |profile: &Profile| {
            has_window(profile) && board_in_window(profile, &game, extent) == Some(game.grid.size())
        };
        // Many programs are simply called by the game's name, and have borrowed its best known tiles.
        let may_be_namesake = |profile: &Profile| {
            let mut classes = game.window.iter().flat_map(|window| &window.classes);
            profile.is_shipped
                && extent != Extent::Unknown
                && !(board.border_fits || profile.geometry.border.is_empty() || fits(profile))
                && classes.any(|class| self.conventions.name_of_game(class).is_some())
        };
        let owns = |profile: &Profile| has_window(profile) && !may_be_namesake(profile);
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
            || game.certainty == Certainty::Named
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
            certainty: if is_certain { Certainty::Certain } else { Certainty::Unproven },
            ..game
        }
    }

    /// The small and the stretched grids in the windows that name the game.
    fn unusual_grids(&self, devices: &mut Devices, frame: &Frame) -> Result<Vec<DetectedGrid>> {
        let mut grids = Vec::new();
        let windows = devices.windows.list()?.into_iter().filter(|window| window.visible);
        for (depth, window) in windows.enumerate() {
            let region = window.client.intersection(self.region.unwrap_or(frame.area()));
            let has_title = self.conventions.is_title_of_game(&devices.windows.title(window.id)?);
            // Each search takes its time, so only the topmost window gets one without such a title.
            if region.is_some() && (has_title || depth == 0) {
                let mut found = detect_unusual_grids(frame, region);
                found.retain(|one| DetectedGrid::is_unusual(&one.grid));
                for unusual in found {
                    let top = devices.window_at(unusual.grid.bounds().centre())?;
                    let is_game = top.is_some_and(|top| top.id == window.id)
                        && (has_title || self.has_heading(frame, &unusual.grid, &window));
                    grids.extend(is_game.then_some(unusual));
                }
            }
        }
        Ok(grids)
    }

    /// Whether words near `grid` name the game or its mines. Those in its cells do not count, since
    /// a table may be about anything.
    fn has_heading(&self, frame: &Frame, grid: &Grid, window: &Window) -> bool {
        let near = grid.bounds().grown(HEADING_REACH).intersection(window.client);
        let near = near.and_then(|near| near.intersection(frame.area()));
        near.into_iter().flat_map(|near| labels_in(frame, near, None)).any(|label| {
            !grid.bounds().encloses(label.bounds) && self.conventions.speaks_of_game(&label.text)
        })
    }

    /// The likeliest of `grids` that is none of those in `known_places`.
    fn likeliest(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        grids: Vec<DetectedGrid>,
        known_places: &[Rect],
    ) -> Result<Option<UnknownBoard>> {
        let mut candidates = Vec::new();
        for detected in grids {
            let bounds = detected.grid.bounds();
            let mut shared = known_places.iter().filter_map(|known| known.intersection(bounds));
            let window = devices.window_at(bounds.centre())?;
            let is_wanted =
                |window: &Window| self.admits(window) && !self.ignored.contains(&window.id);
            if !shared.any(|shared| shared.area() * 10 > bounds.area() * 9)
                && window.as_ref().is_none_or(is_wanted)
            {
                candidates.push((self.locate(devices, detected.grid.clone(), window)?, detected));
            }
        }
        let is_background = |(game, detected): &(LocatedGame, DetectedGrid)| {
            let page = game.window.as_ref().filter(|_| game.window_kind == WindowKind::Browser);
            let mut on_page = candidates.iter().filter(|other| other.0.window.as_ref() == page);
            page.is_some_and(|page| {
                on_page.any(|it| detected.may_be_background_of(&it.1, page.client))
            })
        };
        let ranked =
            candidates.iter().sorted_by_key(|it| (Reverse(it.0.certainty), is_background(it)));
        Ok(UnknownBoard::likeliest(frame, ranked.map(|it| it.1.clone()).collect()))
    }

    /// The board in front of `grid`, if that is the graph paper of a page.
    fn on_graph_paper(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        grid: &Grid,
        known_places: &[Rect],
    ) -> Result<Option<UnknownBoard>> {
        let is_paper_of = |page: Window| {
            self.conventions.window_kind(&page.classes) == WindowKind::Browser
                && calibration::spans_page(grid, page.client)
        };
        if !devices.window_at(grid.bounds().centre())?.is_some_and(is_paper_of) {
            return Ok(None);
        }
        let grids = detect_grids(&calibration::without_graph_paper(frame, grid), None);
        let found = self.likeliest(devices, frame, grids, known_places)?;
        Ok(found.filter(|board| board.snapshot.looks_fresh() || board.obeys_rules()))
    }

    /// The game on the likeliest grid that is none of those in `known_places`. Unusual grids are looked
    /// for only if there is no other, or only a background.
    fn best_unknown(
        &self,
        devices: &mut Devices,
        frame: &Frame,
        known_places: &[Rect],
    ) -> Result<Option<LocatedGame<'a>>> {
        let grids = detect_grids(frame, self.region);
        let has_grids = !grids.is_empty();
        let mut found = self.likeliest(devices, frame, grids, known_places)?;
        if let Some(paper) = found.as_ref().filter(|it| !it.obeys_rules() && !it.is_uniform()) {
            found =
                self.on_graph_paper(devices, frame, &paper.detected.grid, known_places)?.or(found);
        }
        if self.any_size && (!has_grids || found.as_ref().is_some_and(UnknownBoard::is_background))
        {
            let grids = self.unusual_grids(devices, frame)?;
            let unusual = self.likeliest(devices, frame, grids, known_places)?;
            let is_board = |it: &UnknownBoard| it.snapshot.looks_fresh() || it.obeys_rules();
            found = unusual.filter(|it| !has_grids || is_board(it)).or(found);
        }
        let Some(found) = found else { return Ok(None) };
        found.detected.check_whole()?;
        let window = devices.window_at(found.detected.grid.bounds().centre())?;
        let mut game = self.locate(devices, found.detected.grid.clone(), window)?;
        game.looks_fresh = found.snapshot.looks_fresh();
        if found.obeys_rules() {
            game.certainty = Certainty::Certain;
        } else if game.certainty == Certainty::Unproven
            // Other windows may get any usual key, which would do harm in a document about mines.
            && game.window_kind == WindowKind::Browser
            && game.window.as_ref().is_some_and(|it| self.has_heading(frame, &game.grid, it))
        {
            game.certainty = Certainty::Named;
        }
        tracing::debug!(
            "no profile knows the {}; the evidence of a game: {:?}",
            game.grid.describe(),
            game.certainty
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
