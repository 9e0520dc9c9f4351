//! A grid on the screen that no profile knows.

use crate::bot::{Desk, Search};
use crate::calibration::{locate_boards, survey};
use crate::desktop::Window;
use crate::error::Result;
use crate::frame::Grid;
use crate::learning::Discovery;

pub(crate) struct Stranger {
    pub grid: Grid,
    pub window: Option<Window>,
    /// Whether it shows numbers that could hardly be anything but Minesweeper.
    pub obeys_rules: bool,
}

impl Stranger {
    /// Takes one look, and changes nothing. Grids in the `ignored` windows do not count.
    pub(crate) fn find(
        desk: &mut Desk,
        search: &Search,
        ignored: &[Window],
    ) -> Result<Option<Self>> {
        let screen = desk.screen.area();
        let frame = desk.screen.capture(screen)?;
        let known = locate_boards(&frame, search.region, search.profiles);
        let mut lattices = Vec::new();
        for lattice in survey(&frame, search.region) {
            let bounds = lattice.grid.bounds();
            let is_known = known.iter().any(|seen| {
                seen.grid
                    .bounds()
                    .intersection(bounds)
                    .is_some_and(|shared| shared.area() * 10 > bounds.area() * 9)
            });
            let window = desk.window_at(bounds.centre())?;
            if !is_known
                && window.is_none_or(|window| ignored.iter().all(|old| old.id != window.id))
            {
                lattices.push(lattice);
            }
        }
        let Some(found) = Discovery::likeliest(&frame, lattices) else { return Ok(None) };
        found.lattice.check_whole()?;
        let window = desk.window_at(found.lattice.grid.bounds().centre())?;
        Ok(Some(Self { obeys_rules: found.obeys_rules(), grid: found.lattice.grid, window }))
    }
}
