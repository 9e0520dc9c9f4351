//! A Wayland desktop whose portal shares neither the screen nor the mouse, and at most takes a
//! screenshot. The compositor is Weston, and the portal is a mock. `gnome` has the real one.

use std::collections::HashMap;
use std::path::PathBuf;

use zbus::zvariant::{OwnedObjectPath, OwnedValue, Value};

use crate::desktop::{Desktop, eventually};
use crate::wayland::{enter, wayland_home};

const PORTAL_PATH: &str = "/org/freedesktop/portal/desktop";

fn weston() -> Desktop {
    let mut desktop = wayland_home();
    desktop.write("report", "#!/bin/sh\nenv > variables && mv variables ready\n");
    std::fs::set_permissions(
        desktop.file("report"),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    desktop
        .write("weston.ini", format!("[autolaunch]\npath={}\n", desktop.file("report").display()));
    desktop.start(&format!(
        "weston --backend=headless-backend.so --use-pixman --xwayland --width 1400 --height 900 --config {}",
        desktop.file("weston.ini").display()
    ));
    enter(&mut desktop, &["WAYLAND_DISPLAY", "DISPLAY"]);
    desktop
}

/// Starts a bus that the test itself may join, names it in `variable`, and returns its address.
pub(crate) fn start_bus(desktop: &mut Desktop, variable: &'static str) -> String {
    let address = format!("unix:path={}", desktop.file("bus").display());
    desktop.write(
        "bus.conf",
        format!(
            "<busconfig><listen>{address}</listen><policy context=\"default\"><allow user=\"*\"/>\
             <allow own=\"*\"/><allow send_destination=\"*\"/><allow receive_sender=\"*\"/>\
             </policy></busconfig>"
        ),
    );
    desktop.start("dbus-daemon --nofork --config-file bus.conf");
    eventually("the bus", || desktop.file("bus").exists().then_some(()));
    desktop.variables.push((variable, address.clone()));
    address
}

/// Gives its picture once, and refuses from then on.
struct Portal(Option<PathBuf>);

#[zbus::interface(name = "org.freedesktop.portal.Screenshot")]
impl Portal {
    async fn screenshot(
        &mut self,
        parent_window: &str,
        options: HashMap<String, OwnedValue>,
        #[zbus(header)] header: zbus::message::Header<'_>,
        #[zbus(connection)] bus: &zbus::Connection,
    ) -> OwnedObjectPath {
        assert_eq!(parent_window, "");
        let caller = header.sender().unwrap();
        let token: &str = options["handle_token"].downcast_ref().unwrap();
        let request = format!("{PORTAL_PATH}/request/{}/{token}", caller[1..].replace('.', "_"));
        let uri =
            self.0.take().map(|path| ("uri", Value::from(format!("file://{}", path.display()))));
        let answer = (u32::from(uri.is_none()), uri.into_iter().collect::<HashMap<_, _>>());
        // xcap starts to listen on another thread, and a real portal takes its time.
        std::thread::sleep(std::time::Duration::from_secs(2));
        let interface = "org.freedesktop.portal.Request";
        bus.emit_signal(Some(caller.as_str()), &*request, interface, "Response", &answer)
            .await
            .unwrap();
        request.try_into().unwrap()
    }
}

#[test]
fn read_goes_through_the_portal_and_names_one_that_is_absent_or_refuses() {
    let mut desktop = weston();
    let address = start_bus(&mut desktop, "DBUS_SESSION_BUS_ADDRESS");
    let said = desktop.minesight("read").exits(3).says("has no ScreenCast portal");
    said.says("screenshot portal is absent, or has refused");

    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/v1/picture.png");
    let mut screen = image::RgbImage::new(1400, 900);
    image::imageops::overlay(&mut screen, &image::open(sample).unwrap().to_rgb8(), 300, 200);
    screen.save(desktop.file("screen.png")).unwrap();
    let expected = desktop.minesight("read screen.png").exits(0).lines;
    let _portal = zbus::blocking::connection::Builder::address(&*address)
        .and_then(|bus| bus.serve_at(PORTAL_PATH, Portal(Some(desktop.file("screen.png")))))
        .and_then(|bus| bus.name("org.freedesktop.portal.Desktop")?.build())
        .unwrap();
    assert_eq!(desktop.minesight("read").exits(0).lines, expected);
    desktop.minesight("read").exits(3).says("allow screenshots");
}

#[test]
fn without_the_portal_play_points_to_nested_which_wins() {
    let mut desktop = weston();
    start_bus(&mut desktop, "DBUS_SESSION_BUS_ADDRESS");
    for command in ["play", "assist", "calibrate --out new.toml"] {
        desktop
            .minesight(command)
            .exits(3)
            .says("has no RemoteDesktop portal")
            .says("add --nested");
    }
    assert_eq!(desktop.minesight("demo --board 9x9/10").says("in a nested display").wins_of(1), 1);
    let said = desktop.minesight("play --nested --launch 'sgt-mines 16x16n40' --mines 40");
    assert_eq!(said.wins_of(1), 1);
    let report = desktop.minesight("doctor").exits(3).lines[0].to_string();
    assert!(report.contains("Wayland (portal)") && report.contains("add --nested"), "{report}");
}
