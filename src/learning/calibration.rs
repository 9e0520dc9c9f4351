//! What playing or watching a game has shown, ready to be written into a profile.

use itertools::Itertools;

use super::draft::{Draft, FrameWithGrid};
use super::snapshot::Sample;
use crate::error::Result;
use crate::frame::{Frame, Grid};
use crate::profile::Behaviour;

/// The bot makes one from its tracker and its evidence on the game. A [`Draft`] turns it into the
/// text of a profile.
#[derive(Clone)]
pub(crate) struct Calibration {
    /// The profile that has read the game's tiles, if one did.
    pub skin_of: Option<String>,
    /// Whether that profile is the game's own, and not that of a game which looks like it.
    pub is_own_game: bool,
    /// Whether the names of the tiles are beyond doubt.
    pub is_sure: bool,
    /// The tiles that no profile could read.
    pub samples: Vec<Sample>,
    /// Sound boards with their surroundings, which a new profile must be able to find.
    pub shots: Vec<Frame>,
    pub grid: Grid,
    pub behaviour: Behaviour,
    /// The screen's pixels for each of those in which the behaviour gives a click's place.
    pub step_scale: f32,
    /// What to name a new profile after.
    pub name_hint: String,
}

impl Calibration {
    pub(crate) fn shots(&self) -> Vec<FrameWithGrid<'_>> {
        self.shots.iter().map(|frame| (frame, &self.grid)).collect_vec()
    }

    pub(crate) fn write_into(&self, draft: &mut Draft) -> Result<()> {
        draft.add_tiles(&self.samples, &self.shots())?;
        let skin_pixels = draft.profile()?.skin.cell as f32 / self.grid.pitch();
        draft.set_behaviour(&self.behaviour, self.step_scale * skin_pixels)
    }
}
