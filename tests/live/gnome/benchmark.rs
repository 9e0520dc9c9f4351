//! An expert win beside the same clicks sent blind through the portal, for `scripts/test-gnome bench`.
#![expect(clippy::default_trait_access, reason = "each call has its own type of no options")]

use std::time::Duration;

use ashpd::desktop::remote_desktop::{DeviceType, KeyState, RemoteDesktop, SelectDevicesOptions};
use ashpd::desktop::screencast::{Screencast, SelectSourcesOptions};
use ashpd::enumflags2::BitFlags;
use futures_lite::future::block_on;

use super::bus_log::{BusLog, Sent};
use super::dialog::Dialog;
use super::session::Gnome;
use crate::benchmarks::median;
use crate::desktop::{Running, eventually};

/// Sends `events` with no pause. It takes no pictures, so the desktop makes none.
async fn send_blind(
    gnome: &Gnome,
    events: &[Sent],
    until_done: impl FnOnce(),
) -> ashpd::Result<()> {
    let portal = RemoteDesktop::with_connection(gnome.bus.inner().clone()).await?;
    let screens = Screencast::with_connection(gnome.bus.inner().clone()).await?;
    let session = portal.create_session(Default::default()).await?;
    let devices = SelectDevicesOptions::default().set_devices(BitFlags::from(DeviceType::Pointer));
    portal.select_devices(&session, devices).await?;
    screens.select_sources(&session, SelectSourcesOptions::default().set_multiple(true)).await?;
    let shared = std::thread::scope(|scope| {
        scope.spawn(|| Dialog::wait_for(gnome).share(0..1));
        block_on(portal.start(&session, None, Default::default()))
    });
    let node = shared?.response()?.streams()[0].pipe_wire_node_id();
    for (nth, &event) in events.iter().enumerate() {
        match event {
            Sent::MoveTo(x, y) => {
                portal
                    .notify_pointer_motion_absolute(&session, node, x, y, Default::default())
                    .await?;
            }
            Sent::Button(code, is_down) => {
                let state = if is_down { KeyState::Pressed } else { KeyState::Released };
                portal.notify_pointer_button(&session, code, state, Default::default()).await?;
            }
            Sent::Other => panic!("a win at scale 1 takes only moves and clicks"),
        }
        // The game must take the new pointer on before the first click, which starts the clock.
        if nth == 0 {
            std::thread::sleep(Duration::from_secs(1));
        }
    }
    until_done();
    session.close().await
}

#[test]
#[ignore = "a benchmark"]
fn sgt_mines_beside_the_same_clicks_sent_blind() {
    let gnome = Gnome::new();
    gnome.let_read_see();
    let (log, mut ratios) = (BusLog::start(&gnome), Vec::new());
    for seed in 1..=5 {
        let start_game = || {
            let game =
                Running::start(&mut gnome.desktop.line(&format!("sgt-mines 30x16n99#{seed}")));
            eventually("the game", || {
                (!gnome.desktop.board()["board"].to_string().contains('1')).then_some(())
            });
            game
        };
        let game = start_game();
        let said = gnome.minesight("play --mines 99");
        assert_eq!(said.wins_of(1), 1);
        let clicks = said.lines[0]["clicks"].as_u64().unwrap() as usize;
        log.wait_for_clicks(clicks);
        let (events, sighted) = log.take();
        drop(game);
        let _game = start_game();
        let is_won = || (gnome.desktop.board()["state"] == "won").then_some(());
        block_on(send_blind(&gnome, &events, || eventually("the blind win", is_won))).unwrap();
        let (_, blind) = log.take();
        println!("seed {seed}: {clicks} clicks, {sighted:.2} s sighted, {blind:.2} s blind");
        ratios.push(sighted / blind);
    }
    println!("sgt-mines on GNOME: median ratio {:.2}", median(ratios));
}
