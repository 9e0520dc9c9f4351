//! What the list of windows on macOS means: which gets a click, which has the focus, and which is a
//! dialog. No system is called here, so it is tested anywhere.

use super::{Window, WindowId};
use crate::frame::{Monitor, Pixel};

const NORMAL_LAYER: i64 = 0;
const MODAL_LAYER: i64 = 8;
const MENU_LAYER: i64 = 101;
/// A toolbar is at most a third as high as the window that it belongs to.
const TOOLBAR_SHARE: i32 = 3;

/// Windows from front to back, each with its layer.
pub(super) struct WindowStack<'a> {
    pub layered: Vec<(Window, i64)>,
    pub monitors: &'a [Monitor],
}

impl WindowStack<'_> {
    /// The Dock, the notifications and many utilities keep clear windows over a whole monitor.
    fn takes_clicks(&self, (window, layer): &(Window, i64)) -> bool {
        let fills = |monitor: &Monitor| window.client.encloses(monitor.pixels);
        *layer == NORMAL_LAYER
            || (matches!(*layer, NORMAL_LAYER..=MODAL_LAYER | MENU_LAYER)
                && !self.monitors.iter().any(fills))
    }

    /// A browser in full screen has its toolbar in a window of its own, in front of the page.
    fn is_toolbar(&self, (window, layer): &(Window, i64)) -> bool {
        let (bar, mut all) = (window.client, self.layered.iter());
        *layer == NORMAL_LAYER
            && all.any(|(page, _)| {
                page.process == window.process
                    && (page.client.x, page.client.width) == (bar.x, bar.width)
                    && page.client.height >= bar.height * TOOLBAR_SHARE
                    && self.monitors.iter().any(|monitor| monitor.pixels.width == bar.width)
            })
    }

    fn proper(&self) -> impl Iterator<Item = &(Window, i64)> {
        self.layered.iter().filter(|one| self.takes_clicks(one) && !self.is_toolbar(one))
    }

    /// A dialog is a modal panel, or lies within a window of the same application.
    pub(super) fn with_owners(&self) -> Vec<Window> {
        let proper: Vec<_> = self.proper().collect();
        let owned = proper.iter().enumerate().map(|(depth, (window, layer))| {
            let owner = proper[depth + 1..].iter().rev().find(|(behind, _)| {
                window.visible
                    && behind.process == window.process
                    && (*layer == MODAL_LAYER || behind.client.encloses(window.client))
            });
            Window { owner: owner.map(|(owner, _)| owner.id), ..window.clone() }
        });
        owned.collect()
    }

    /// `hit` is the window that the system says a click on `pixel` would go to, if it could be asked.
    pub(super) fn top_at(&self, pixel: Pixel, hit: Option<WindowId>) -> Option<&Window> {
        let mut there = self.layered.iter().filter(|(window, _)| window.client.contains(pixel));
        let named = there.clone().find(|(window, _)| Some(window.id) == hit);
        named.or_else(|| there.find(|one| self.takes_clicks(one))).map(|(window, _)| window)
    }

    pub(super) fn focused(&self) -> Option<&Window> {
        let front = self.proper().find(|(_, layer)| matches!(*layer, NORMAL_LAYER | MODAL_LAYER));
        front.map(|(window, _)| window)
    }

    /// Whether the application of `window` must be opened again to bring it up. Since macOS 14 a
    /// request to activate it may be declined without a word, and none restores a minimised window.
    pub(super) fn needs_opening(&self, window: &Window) -> bool {
        !window.visible || self.focused().is_none_or(|front| front.process != window.process)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{PointerArea, Rect};

    const SCREEN: Rect = Rect { x: 0, y: 0, width: 1440, height: 900 };
    const MONITORS: [Monitor; 1] =
        [Monitor { pixels: SCREEN, points: PointerArea(SCREEN), scale: 1.0 }];
    const GAME: [i32; 4] = [100, 100, 500, 400];

    /// Each window is a process, a layer and an area. Its id is its depth.
    fn stack(windows: &[(u32, i64, [i32; 4])]) -> WindowStack<'static> {
        let layered = (0..).zip(windows).map(|(depth, &(process, layer, area))| {
            let (id, client, process) = (WindowId(depth), area.into(), Some(process));
            (Window { id, client, classes: Vec::new(), process, owner: None, visible: true }, layer)
        });
        WindowStack { layered: layered.collect(), monitors: &MONITORS }
    }

    #[test]
    fn a_click_passes_through_a_utilitys_window_unless_the_system_says_otherwise() {
        let top = |stack: &WindowStack, hit: Option<u64>| {
            stack.top_at(Pixel { x: 200, y: 200 }, hit.map(WindowId)).map(|window| window.id.0)
        };
        let dimmed = stack(&[(1, 3, [0, 0, 1440, 900]), (2, 0, GAME)]);
        assert_eq!(
            [None, Some(1), Some(0), Some(9)].map(|hit| top(&dimmed, hit)),
            [1, 1, 0, 1].map(Some)
        );
        let ruler = stack(&[(1, 3, [0, 150, 900, 99]), (2, 0, GAME)]);
        assert_eq!([None, Some(1)].map(|hit| top(&ruler, hit)), [Some(0), Some(1)]);
    }

    #[test]
    fn the_toolbar_of_a_full_screen_browser_is_no_dialog_and_leaves_the_page_its_focus() {
        let browser = stack(&[(1, 0, [0, 0, 1440, 80]), (1, 0, [0, 0, 1440, 900])]);
        assert_eq!(browser.focused().unwrap().id, WindowId(1));
        assert!(browser.with_owners().iter().all(|window| window.owner.is_none()));
        let asking = stack(&[(1, 0, [100, 120, 500, 90]), (1, 0, GAME)]);
        assert_eq!(asking.focused().unwrap().id, WindowId(0));
        assert_eq!(asking.with_owners()[0].owner, Some(WindowId(1)));
    }

    #[test]
    fn a_game_that_stays_behind_the_terminal_is_opened_again() {
        let behind = stack(&[(1, 0, [0, 0, 800, 600]), (2, 0, GAME)]);
        let [terminal, game] = [0, 1].map(|depth| &behind.layered[depth].0);
        assert!(behind.needs_opening(game) && !behind.needs_opening(terminal));
        assert!(behind.needs_opening(&Window { visible: false, ..terminal.clone() }));
    }
}
