//! The Windows build under Wine. `scripts/cross-check` makes it, and runs these.

use crate::clones::WINEMINE_KEY;
use crate::desktop::{Desktop, Running, Said, eventually};

fn windows() -> Desktop {
    let program = std::env::var("MINESIGHT_EXE").expect("scripts/cross-check names the program");
    let desktop = Desktop::new();
    // Wine's services then stay up, and do not start anew on the pipes of a later command.
    std::fs::create_dir(desktop.file(".wine")).unwrap();
    desktop.run("wineserver --persistent");
    desktop.run("wineboot --init");
    // The stand-in for a library that Wine 8 lacks lies beside it.
    for name in ["minesight.exe", "bcryptprimitives.dll"] {
        std::fs::copy(std::path::Path::new(&program).with_file_name(name), desktop.file(name))
            .unwrap();
    }
    desktop
}

fn exe(desktop: &Desktop, arguments: &str) -> Said {
    desktop.line(&format!("wine minesight.exe {arguments} --json")).output().unwrap().into()
}

#[test]
#[ignore = "scripts/cross-check runs it"]
fn winemine_is_launched_restored_and_won_with_each_kind_of_click() {
    let mut desktop = windows();
    let said = exe(&desktop, "play --profile winemine --launch --games 7");
    assert!(said.says("starting: winemine.exe").says("capturing with xcap").wins_of(7) > 0);
    eventually("the game to close", || (desktop.minesight("read").code == Some(1)).then_some(()));

    desktop.start_game("wine winemine");
    desktop.run("xdotool search --onlyvisible --name ^WineMine$ windowminimize --sync");
    for style in ["flag", "chord"] {
        let said = exe(&desktop, &format!("play --games 7 --style {style} --record {style}"));
        let wins = said.wins_of(7);
        println!("winemine, --style {style}: {wins} of 7");
        let journal = std::fs::read_to_string(desktop.file(style).join("recording.jsonl")).unwrap();
        assert!(wins > 0 && journal.contains(&format!(r#""action":"{style}""#)));
    }
    let record = desktop.run(&format!("wine reg query {WINEMINE_KEY} /v Time1"));
    assert!(!record.contains("0x3e7"), "{record}");
}

#[test]
#[ignore = "scripts/cross-check runs it"]
fn both_geometries_are_told_apart_and_doctor_finds_nothing_wrong() {
    let desktop = windows();
    for (skin, profile) in [("xp", "`winxp`"), ("98", "`win98`")] {
        let said = exe(&desktop, &format!("demo --skin {skin} --style chord"));
        assert_eq!(said.says(profile).says("confirms 1 win").wins_of(1), 1);
    }
    let report = exe(&desktop, "doctor").exits(0).lines[0].to_string();
    assert!(report.contains("Win32") && report.contains("won it"), "{report}");
}

#[test]
#[ignore = "scripts/cross-check runs it"]
fn esc_and_the_mouse_stop_it() {
    for gesture in
        ["keydown Escape sleep 0.2 keyup Escape", "mousemove 700 400 sleep 0.2 mousemove 900 450"]
    {
        let desktop = windows();
        let mut command = desktop.line("wine minesight.exe demo --delay 300 --json");
        let piped = std::process::Stdio::piped;
        let bot = Running::start(command.stdout(piped()).stderr(piped()));
        eventually("a click", || desktop.board()["board"].to_string().contains('1').then_some(()));
        let place = crate::desktop::middle_of(&desktop.board(), 29, 15);
        desktop.run(&format!("xdotool {}", gesture.replace("700 400", &place)));
        assert_eq!(bot.said().exits(130).lines[0]["result"], "stopped", "{gesture}");
    }
}
