//! Turns what watching a game has taught into a profile.

use std::path::{Path, PathBuf};

use super::view::View;
use crate::board::{Cell, Setup};
use crate::bot::LocatedGame;
use crate::classifier::CounterCandidate;
use crate::conventions::WindowKind;
use crate::error::Result;
use crate::frame::{Frame, Grid};
use crate::learning::{BehaviourEvidence, Calibration, Draft};
use crate::profile::{Behaviour, Shelf, from_file};

const DESCRIPTION: &str = "Learned by `minesight assist`";

/// What watching has shown of a game's tiles, its window, its totals and its counter.
pub(crate) struct Learned {
    pub calibration: Calibration,
    counter: Option<CounterCandidate>,
}

impl Learned {
    pub(crate) fn write_into(&self, draft: &mut Draft) -> Result<()> {
        self.calibration.write_into(draft)?;
        self.counter.as_ref().map_or(Ok(()), |counter| draft.offer_counter(counter))
    }

    /// Writes the profile of a game that had none anew, since the tolerances of a skin depend on
    /// all of its tiles.
    fn rewrite(&self, shelf: &Shelf, path: &Path) -> Result<()> {
        let mut draft = Draft::new(shelf, path, DESCRIPTION);
        if let Some(parent) = &self.calibration.skin_of {
            draft = draft.looking_like(parent);
        }
        self.write_into(&mut draft)?;
        shelf.save(path, &draft.text())
    }

    /// Adds to the game's own profile. Returns the file if there was anything to add.
    fn extend(&self, shelf: &Shelf, named: Option<&Path>) -> Result<Option<PathBuf>> {
        let saved = self.calibration.save_for_user(shelf, named)?.map(|(path, _)| path);
        let Some((counter, name)) = self.counter.as_ref().zip(self.calibration.skin_of.as_ref())
        else {
            return Ok(saved);
        };
        let own = shelf.user_folder.as_ref().map(|folder| folder.join(format!("{name}.toml")));
        let Some(path) = saved.clone().or(own.filter(|own| named.is_none() && own.is_file()))
        else {
            return Ok(None);
        };
        let mut draft = Draft::of(shelf, from_file(&path)?)?;
        if draft.profile()?.counter.is_some() {
            return Ok(saved);
        }
        draft.offer_counter(counter)?;
        shelf.save(&path, &draft.text()).map(|()| Some(path))
    }
}

/// The evidence on one game that its tracker does not keep, and what has been saved of it.
pub(super) struct Notes {
    evidence: BehaviourEvidence,
    /// The first board that was believed and the most open one, each with its surroundings and its
    /// count of opened cells. A new profile must be able to find both.
    shots: Vec<(Frame, Grid, usize)>,
    pub has_seen_end: bool,
    /// The file that this game has been given.
    file: Option<PathBuf>,
    /// The tiles, and the counter's text, that there were when it was last saved.
    saved: (usize, Option<String>),
}

impl Notes {
    pub(super) fn new(game: &LocatedGame) -> Self {
        let known = game.own_profile().map(|profile| profile.behaviour.clone());
        Self {
            evidence: known.map_or_else(BehaviourEvidence::unknown, BehaviourEvidence::known),
            shots: Vec::new(),
            has_seen_end: false,
            file: None,
            saved: (0, None),
        }
    }

    pub(super) fn behaviour(&self) -> &Behaviour {
        self.evidence.behaviour()
    }

    pub(super) fn note_total(&mut self, setup: Setup) {
        self.evidence.note_total(setup);
    }

    /// Keeps the believed board in its `window`, if it shows more than those that are kept.
    pub(super) fn take_shot(&mut self, view: &View, window: &Frame) {
        let (grid, opened) = (view.tracker.grid(), view.tracker.believed().count(Cell::is_open));
        // A picture from before the grid was aligned has the same cells in the same place.
        self.shots.retain(|(_, old, _)| {
            old.size() == grid.size() && grid.bounds().grown(4).encloses(old.bounds())
        });
        if self.shots.get(1).is_some_and(|&(.., most)| most >= opened) {
            return;
        }
        let around = grid.bounds().grown((grid.pitch() as i32 * 5).max(100));
        let mut frame = window.cropped(around.intersection(window.area()).unwrap_or(around));
        frame.paste(view.tracker.believed_picture());
        self.shots.truncate(1);
        self.shots.push((frame, grid.clone(), opened));
    }

    /// `None` until the names of the tiles are beyond doubt.
    pub(super) fn learned(
        &self,
        view: &View,
        counter: Option<&CounterCandidate>,
    ) -> Option<Learned> {
        let (game, (_, grid, _)) = (&view.game, self.shots.last().filter(|_| view.is_game())?);
        let profile = game.profile().filter(|_| view.has_profile_tiles());
        let mut behaviour = game
            .own_profile()
            .map_or_else(|| self.behaviour().clone(), |profile| profile.behaviour.clone());
        behaviour.sizes.clone_from(&self.behaviour().sizes);
        if let Some(window) = game.window.as_ref().filter(|_| game.own_profile().is_none()) {
            behaviour.window_class = window.classes.iter().take(1).cloned().collect();
            behaviour.window_title = Some(game.title.clone()).filter(|title| !title.is_empty());
        }
        let calibration = Calibration {
            skin_of: profile.map(|profile| profile.name.clone()),
            is_own_game: profile.is_some() && game.own_profile().is_some(),
            is_sure: true,
            samples: view.tracker.new_samples(),
            shots: self.shots.iter().map(|(frame, ..)| frame.clone()).collect(),
            grid: grid.clone(),
            step_scale: profile.map_or(1.0, |profile| grid.pitch() / profile.skin.cell as f32),
            name_hint: match game.window_kind {
                WindowKind::Game => behaviour.window_class.first().cloned().unwrap_or_default(),
                _ => game.title.split(" - ").next().unwrap_or_default().to_owned(),
            },
            behaviour,
        };
        Some(Learned { calibration, counter: counter.cloned() })
    }

    /// Saves `learned` in the user's folder if it has news, and returns the file.
    pub(super) fn save_for_user(
        &mut self,
        learned: &Learned,
        shelf: &Shelf,
        named: Option<&Path>,
    ) -> Result<Option<PathBuf>> {
        let calibration = &learned.calibration;
        let state =
            (calibration.samples.len(), learned.counter.as_ref().map(|found| found.text.clone()));
        // A profile that works is changed only by names that a whole game has borne out.
        let is_due = calibration.skin_of.is_none() || self.has_seen_end;
        if !is_due || std::mem::replace(&mut self.saved, state) == self.saved {
            return Ok(None);
        }
        if calibration.is_own_game {
            return learned.extend(shelf, named);
        }
        if self.file.is_none() {
            self.file = calibration.save_for_user(shelf, named)?.map(|(path, _)| path);
        }
        self.file.iter().try_for_each(|path| learned.rewrite(shelf, path))?;
        Ok(self.file.clone())
    }
}
