//! Writes where a game shows its count of mines: the `[counter]` table.

use toml_edit::Array;

use super::Draft;
use super::document::{set_if_absent, table};
use crate::classifier::CounterCandidate;
use crate::error::Result;
use crate::profile::Corner;

impl Draft<'_> {
    /// Adds a counter, unless the profile has one.
    pub(crate) fn offer_counter(&mut self, found: &CounterCandidate) -> Result<()> {
        if self.profile()?.counter.is_some() {
            return Ok(());
        }
        let corner = match found.counter.corner {
            Corner::TopLeft => "top-left",
            Corner::TopRight => "top-right",
            Corner::BottomLeft => "bottom-left",
            Corner::BottomRight => "bottom-right",
        };
        let area = found.counter.area.map(|cells| (f64::from(cells) * 100.0).round() / 100.0);
        let counter = table(&mut self.document, &["counter"]);
        set_if_absent(counter, "corner", corner, "");
        set_if_absent(counter, "area", Array::from_iter(area), "");
        set_if_absent(counter, "text", &found.text, "");
        Ok(())
    }
}
