//! A game in a real browser, at several zooms.

use crate::desktop::{Desktop, eventually};

/// The command that starts Chromium with no use of the network, ready for a page to be added.
pub(crate) fn chromium() -> String {
    let program = ["chromium", "chromium-browser"]
        .into_iter()
        .find(|name| Desktop::none().command(name).arg("--version").output().is_ok());
    let program = program.expect("Chromium; scripts/test installs it");
    // Chromium refuses to start as root with its sandbox on.
    let sandbox = if rustix::process::geteuid().is_root() { "--no-sandbox" } else { "" };
    format!(
        "{program} {sandbox} --disable-gpu --no-first-run --disable-background-networking --disable-component-update \
         --disable-sync --disable-quic --password-store=basic --window-size=1000,950"
    )
}

#[test]
fn a_page_in_chromium_is_played_at_each_zoom() {
    let mut desktop = Desktop::new();
    desktop.write("game.html", include_str!("browser.html"));
    desktop.write("tiles.png", include_bytes!("tiles.png"));
    desktop.start_game(&format!(
        "{} --app=file://{}",
        chromium(),
        desktop.file("game.html").display()
    ));
    let (mut wins, mut games) = (0, 0);
    // Zoom goes by 100, 110, 125, 150, 175 and 200%.
    for (steps, width) in [(0, 256), (2, 320), (3, 512)] {
        for _ in 0..steps {
            desktop.run("xdotool key ctrl+equal sleep 0.2");
        }
        eventually("the zoom", || {
            (desktop.board()["grid"][2].as_i64().unwrap().abs_diff(width) <= 1).then_some(())
        });
        let won = desktop.minesight("play --games 6 --mines 40 --style flag").wins_of(6);
        assert!(won > 0);
        (wins, games) = (wins + won, games + 6);
        let title = format!("won {wins} lost {}", games - wins);
        eventually(&title, || {
            desktop.run("xdotool getactivewindow getwindowname").contains(&title).then_some(())
        });
    }
}
