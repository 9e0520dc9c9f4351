use crate::user::User;

fn wins(arguments: &str) -> u64 {
    User::new().run(&format!("simulate --json {arguments}"), 0).json()["wins"].as_u64().unwrap()
}

#[test]
fn a_seed_gives_the_same_games_on_any_number_of_threads() {
    let on = |seed, threads| {
        wins(&format!("--board 9x9/20 --games 2000 --seed {seed} --threads {threads}"))
    };
    assert_eq!(on(7, 1), on(7, 3));
    assert_ne!(on(7, 1), on(8, 1));
}

#[test]
fn each_level_wins_more_than_the_one_below() {
    let [basic, advanced, fast] =
        ["basic", "advanced", "fast"].map(|level| wins(&format!("--games 2000 --level {level}")));
    assert!(basic < advanced && advanced < fast && fast > 700, "{basic} {advanced} {fast}");
}

#[test]
fn all_layouts_plays_each_once() {
    let score =
        User::new().run("simulate --json --board 3x3/1 --first 0,0 --all-layouts", 0).json();
    assert_eq!((&score["wins"], &score["games"]), (&8.into(), &8.into()));
}

#[test]
fn impossible_requests_name_their_cause() {
    let user = User::new();
    user.run("simulate --board 3x3/9", 2).says("no safe cell");
    user.run("simulate --board 300x3/9", 2).says("256x256");
    user.run("simulate --board 3x3/1 --rule modern", 2).says("modern rule");
    user.run("simulate --board 9x9/10 --first 9,0", 2).says("outside");
    user.run("simulate --all-layouts", 2).says("layouts");
}
