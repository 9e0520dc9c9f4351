use crate::user::User;

#[test]
fn every_listed_profile_can_be_shown_saved_and_checked() {
    let user = User::new();
    let listed = user.run("profiles --json", 0).json();
    let names: Vec<&str> = listed["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(|p| p["name"].as_str().unwrap())
        .collect();
    assert!(
        ["winxp", "win98", "winemine", "pygame-minesweeper", "sgt-mines"]
            .iter()
            .all(|name| names.contains(name))
    );
    for name in names {
        user.write("copy.toml", user.run(&format!("profiles show {name}"), 0).out);
        assert!(user.run("profiles check copy.toml", 0).out.contains("no mistakes"));
    }
    user.run("profiles show nothing", 2).says("winxp");
}

#[test]
fn a_profile_named_on_the_command_line_is_the_only_one_tried() {
    let user = User::new();
    user.take("pictures/winemine/playing.png", "shot.png")
        .write("own.toml", "format = 1\nextends = \"winemine\"");
    assert_eq!(user.run("read shot.png --json --profile own.toml", 0).json()["profile"], "own");
    user.run("read shot.png --profile winxp", 1).says("only the profile `winxp`");
    user.run("read shot.png --no-builtin-profiles --no-learn", 1).says("no profile is in use");
    user.write("own.toml", "format = 1\n[skin]\ncell = \"big\"")
        .run("profiles check own.toml", 2)
        .says("own.toml: line 3");
}

#[test]
fn measured_patches_make_a_profile_that_reads_its_picture() {
    let user = User::new();
    user.take("pictures/xdemineur/playing.png", "shot.png")
        .take("pictures/xdemineur/playing.json", "shot.json");
    let head = "format = 1\n[skin]\ncell = 21\n";
    user.write("own.toml", head).run("replay shot.png --no-builtin-profiles --profile own.toml", 1);
    let patches = user.run("profiles measure own.toml shot.png", 0).out;
    user.write("own.toml", format!("{head}{patches}"))
        .run("replay shot.png --no-builtin-profiles --profile own.toml", 0);
}
