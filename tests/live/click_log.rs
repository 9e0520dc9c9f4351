//! Every button press on a display, as the X server saw it. The bot has no say in this record.

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{ConnectionExt as _, Device, EventMask, XIEventMask};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, Said};

pub(crate) struct ClickLog(RustConnection);

impl ClickLog {
    pub(crate) fn start(desktop: &Desktop) -> Self {
        let (connection, root) = desktop.connect();
        connection.xinput_xi_query_version(2, 1).unwrap().reply().unwrap();
        let mask = vec![
            XIEventMask::RAW_MOTION
                | XIEventMask::RAW_BUTTON_PRESS
                | XIEventMask::RAW_BUTTON_RELEASE,
        ];
        let selection = [EventMask { deviceid: Device::ALL_MASTER.into(), mask }];
        connection.xinput_xi_select_events(root, &selection).unwrap().check().unwrap();
        Self(connection)
    }

    /// Where the presses since the last call were. Injected moves carry absolute coordinates.
    pub(crate) fn presses(&self) -> Vec<(i64, i64)> {
        self.timed_presses().into_iter().map(|(place, _)| place).collect()
    }

    /// The same, each with the server's clock in milliseconds.
    pub(crate) fn timed_presses(&self) -> Vec<((i64, i64), u32)> {
        self.0.sync().unwrap();
        let (mut pointer, mut presses) = ((-1, -1), Vec::new());
        while let Some(event) = self.0.poll_for_event().unwrap() {
            match event {
                Event::XinputRawMotion(motion) => {
                    pointer = (
                        motion.axisvalues[0].integral.into(),
                        motion.axisvalues[1].integral.into(),
                    );
                }
                Event::XinputRawButtonPress(press) => presses.push((pointer, press.time)),
                _ => {}
            }
        }
        presses
    }

    /// The buttons of each click since the last call. Those that are down together are one click.
    pub(crate) fn clicks(&self) -> Vec<Vec<u32>> {
        self.0.sync().unwrap();
        let (mut clicks, mut down) = (Vec::<Vec<u32>>::new(), 0);
        while let Some(event) = self.0.poll_for_event().unwrap() {
            match event {
                Event::XinputRawButtonPress(press) => {
                    clicks.extend((down == 0).then(Vec::new));
                    clicks.last_mut().unwrap().push(press.detail);
                    down += 1;
                }
                Event::XinputRawButtonRelease(_) => down -= 1,
                _ => {}
            }
        }
        clicks
    }

    /// Every press was on the grid, or on a face above its middle, at most twice a game.
    #[track_caller]
    pub(crate) fn assert_none_strayed(&self, grid: [i64; 4], said: &Said) {
        let reported = said.lines.iter().map(|game| game["clicks"].as_u64().unwrap() as usize);
        self.assert_all_on_grid_or_buttons(grid, reported.sum(), 2 * said.lines.len(), 0);
    }

    /// Besides the face, the game has this many `buttons` that start a game or close a dialog.
    #[track_caller]
    pub(crate) fn assert_all_on_grid_or_buttons(
        &self,
        [left, top, width, height]: [i64; 4],
        least_on_grid: usize,
        most_elsewhere: usize,
        buttons: usize,
    ) {
        let (on_grid, elsewhere): (Vec<_>, Vec<_>) =
            self.presses().into_iter().partition(|(x, y)| {
                (left..left + width).contains(x) && (top..top + height).contains(y)
            });
        assert!(on_grid.len() >= least_on_grid);
        let is_on_face = |&(x, y): &(i64, i64)| {
            (x - left - width / 2).abs() <= 2 && (top - 45..top - 15).contains(&y)
        };
        let mut places: Vec<(i64, i64)> = Vec::new();
        for &(x, y) in elsewhere.iter().filter(|press| !is_on_face(press)) {
            if places.iter().all(|place| (place.0 - x).abs().max((place.1 - y).abs()) > 8) {
                places.push((x, y));
            }
        }
        assert!(places.len() <= buttons && elsewhere.len() <= most_elsewhere, "{elsewhere:?}");
    }
}
