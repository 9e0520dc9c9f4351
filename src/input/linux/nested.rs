//! The mouse of a nested display. Xephyr passes on the moves of a pointer that crosses its window,
//! which would stop the bot, and could carry a click to another cell.

use std::time::Duration;

use x11rb::protocol::xinput::{
    ConnectionExt as _, Device, DeviceType, HierarchyChange, HierarchyChangeData as Change,
    HierarchyChangeDataAttachSlave, HierarchyChangeDataDetachSlave,
};

use crate::desktop::x11::{Display, connect, lost};
use crate::error::Result;
use crate::frame::PointerPoint;
use crate::input::{Button, KeyStroke, Mouse};

/// Detaches the host's pointer at the bot's first move, and attaches it when it is the user's turn.
pub(in crate::input) struct NestedMouse {
    mouse: Box<dyn Mouse>,
    display: Display,
    host_pointers: Vec<HierarchyChangeDataAttachSlave>,
    is_detached: bool,
}

impl NestedMouse {
    pub(in crate::input) fn around(mouse: Box<dyn Mouse>) -> Result<Self> {
        let display = connect()?;
        let connection = &display.connection;
        connection.xinput_xi_query_version(2, 1).map_err(lost)?.reply().map_err(lost)?;
        let devices = connection.xinput_xi_query_device(Device::ALL).map_err(lost)?.reply();
        let host_pointers = (devices.map_err(lost)?.infos.iter())
            .filter(|one| one.type_ == DeviceType::SLAVE_POINTER && one.name.starts_with(b"Xephyr"))
            .map(|one| HierarchyChangeDataAttachSlave {
                deviceid: one.deviceid,
                master: one.attachment,
            })
            .collect();
        Ok(Self { mouse, display, host_pointers, is_detached: false })
    }

    fn set_detached(&mut self, is_detached: bool) -> Result<()> {
        if std::mem::replace(&mut self.is_detached, is_detached) == is_detached {
            return Ok(());
        }
        for &pointer in &self.host_pointers {
            let data = if is_detached {
                Change::DetachSlave(HierarchyChangeDataDetachSlave { deviceid: pointer.deviceid })
            } else {
                Change::AttachSlave(pointer)
            };
            // The length is in words of four bytes.
            let change = [HierarchyChange { len: 2, data }];
            let sent = self.display.connection.xinput_xi_change_hierarchy(&change);
            sent.map_err(lost)?.check().map_err(lost)?;
        }
        Ok(())
    }
}

impl Mouse for NestedMouse {
    fn move_to(&mut self, point: PointerPoint) -> Result<()> {
        self.set_detached(true)?;
        self.mouse.move_to(point)
    }

    fn click(&mut self, buttons: &[Button], hold: Duration) -> Result<()> {
        self.mouse.click(buttons, hold)
    }

    fn is_pressed(&mut self) -> Result<bool> {
        self.mouse.is_pressed()
    }

    fn position(&mut self) -> Result<Option<PointerPoint>> {
        self.mouse.position()
    }

    fn type_key(&mut self, stroke: &KeyStroke, hold: Duration) -> Result<()> {
        self.mouse.type_key(stroke, hold)
    }

    fn hand_over(&mut self) {
        // This fails only if the display has gone, which the next capture reports.
        let _ = self.set_detached(false);
    }
}
