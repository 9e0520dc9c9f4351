use crate::user::User;

fn wins(arguments: &str) -> u64 {
    User::new().run(&format!("simulate --json {arguments}"), 0).json()["wins"].as_u64().unwrap()
}

#[test]
fn a_seed_gives_the_same_games_on_any_number_of_threads() {
    let on = |seed, threads| {
        wins(&format!("--board 16x16/45 --games 1000 --seed {seed} --threads {threads}"))
    };
    assert_eq!(on(7, 1), on(7, 3));
    assert_ne!(on(7, 1), on(8, 1));
}

#[test]
fn a_seed_gives_the_same_results_on_every_platform() {
    // These change with any change to the guesses, and `GUESSING` must then be raised.
    assert_eq!(wins("--seed 1 --games 5000 --level fast"), 2041);
    assert_eq!(wins("--seed 1 --games 3000 --level strong"), 1198);
    assert_eq!(wins("--seed 1 --games 400 --level best"), 154);
}

#[test]
fn each_level_wins_more_than_the_one_below() {
    let [basic, advanced, fast] =
        ["basic", "advanced", "fast"].map(|level| wins(&format!("--games 2000 --level {level}")));
    assert!(basic < advanced && advanced < fast && fast > 760, "{basic} {advanced} {fast}");
}

#[test]
fn best_wins_every_layout_that_can_be_won_on_a_small_board() {
    // The published optimum of this board. It needs the first click beside a corner.
    let score =
        User::new().run("simulate --json --board 4x4/4 --all-layouts --level best", 0).json();
    assert_eq!((&score["wins"], &score["games"]), (&961.into(), &1365.into()));
    assert_eq!(wins("--board 4x4/4 --all-layouts --level best --first 0,0"), 949);
}

#[test]
fn a_comparison_counts_the_games_that_each_level_won_alone() {
    let games = "--board 16x16/50 --games 500";
    let both = User::new()
        .run(&format!("simulate --json {games} --level fast --against advanced"), 0)
        .json();
    let (ours, rival) = (both["wins"].as_u64().unwrap(), &both["against"]);
    let theirs = rival["wins"].as_u64().unwrap();
    assert_eq!(
        [ours, theirs],
        ["fast", "advanced"].map(|level| wins(&format!("{games} --level {level}")))
    );
    assert!((1..theirs).contains(&rival["won_by_both"].as_u64().unwrap()));
    let [low, lead, high] = [&rival["lead_ci95"][0], &rival["lead"], &rival["lead_ci95"][1]]
        .map(|figure| figure.as_f64().unwrap());
    assert!(0.0 < low && low < lead && lead < high);
    assert!((lead * 500.0 - (ours - theirs) as f64).abs() < 1e-9);
}

#[test]
fn ranges_that_ran_apart_add_up_to_the_whole() {
    let user = User::new();
    let run = |range: &str| {
        user.run(&format!("simulate --json --board 9x9/18 --level fast --against basic {range}"), 0)
    };
    user.write("a.json", format!("{:#}", run("--games 130").json()))
        .write("b.json", run("--from 130 --games 170").out);
    let (sum, whole) =
        (user.run("simulate --json --sum b.json a.json", 0).json(), run("--games 300").json());
    for key in ["/games", "/wins", "/ci95", "/ranges", "/against/wins", "/against/lead_ci95"] {
        assert_eq!(sum.pointer(key).unwrap(), whole.pointer(key).unwrap(), "{key}");
    }
    user.run("simulate --sum a.json a.json", 2)
        .says("a.json: result 1: game 0 would be counted twice");
    user.write("c.json", run("--from 130 --games 1 --seed 5").out);
    user.run("simulate --sum a.json c.json", 2).says("seed differ");
    user.write("d.json", "{}")
        .run("simulate --sum d.json", 2)
        .says("no result of `simulate --json`");
    user.write("e.json", "").run("simulate --sum e.json", 2).says("no result to add up");
}

#[test]
fn tuning_writes_files_of_the_shipped_shape() {
    let user = User::new();
    let shipped = include_str!("../../src/solver/guess/weights.txt");
    let numbers = |text: &str| text.lines().skip(1).flat_map(str::split_whitespace).count();
    user.run("tune weights weights.txt --rounds 2 --games 100", 0);
    assert_eq!(
        numbers(&std::fs::read_to_string(user.file("weights.txt")).unwrap()),
        numbers(shipped)
    );
    user.run("tune clicks clicks.txt --games 40", 0);
    assert_eq!(
        numbers(&std::fs::read_to_string(user.file("clicks.txt")).unwrap()),
        numbers(include_str!("../../src/solver/efficient/weights.txt"))
    );
    user.run("tune book book.txt --board 5x4/3", 0);
    let book = std::fs::read_to_string(user.file("book.txt")).unwrap();
    assert!(book.lines().any(|line| line.starts_with("5x4/3 0,0=1 -> ")), "{book}");
}

#[test]
fn impossible_requests_name_their_cause() {
    let user = User::new();
    user.run("simulate --board 3x3/9", 2).says("no safe cell");
    user.run("simulate --board 300x3/9", 2).says("256x256");
    user.run("simulate --board 3x3/1 --rule modern", 2).says("modern rule");
    user.run("simulate --board 9x9/10 --first 9,0", 2).says("outside");
    user.run("simulate --all-layouts", 2).says("layouts");
    user.run("simulate --from 18446744073709551615", 2).says("the last of a seed");
}

#[test]
fn every_style_wins_the_same_games_and_the_efficient_one_takes_the_fewest_clicks() {
    let [flag, chord, efficient] = ["flag", "chord", "efficient"].map(|style| {
        let games = "--board intermediate --games 300 --level fast --against-style open";
        let both = User::new().run(&format!("simulate --json {games} --style {style}"), 0).json();
        assert_eq!(both["wins"], both["against"]["wins"]);
        assert_eq!(both["wins"], both["against"]["won_by_both"]);
        let [low, mean, high, open] =
            ["/efficiency_ci95/0", "/efficiency", "/efficiency_ci95/1", "/against/efficiency"]
                .map(|key| both.pointer(key).unwrap().as_f64().unwrap());
        assert!(low < mean && mean < high && (0.6..1.0).contains(&open), "{both}");
        mean
    });
    assert!(flag < chord && chord < 1.0 && efficient > 1.143, "{flag} {chord} {efficient}");
}

#[test]
fn efficiency_is_the_3bv_over_the_clicks() {
    // One mine in the middle of 3x3 makes a 3BV of 8. Flagging it is a ninth click.
    let user = User::new();
    user.write("a.mbf", [3, 3, 0, 1, 1, 1]);
    let efficiency = |style| {
        let run = user.run(&format!("simulate --json --layout a.mbf --style {style}"), 0);
        run.json()["efficiency"].as_f64().unwrap()
    };
    assert!((efficiency("open") - 1.0).abs() < 1e-12);
    assert!((efficiency("flag") - 8.0 / 9.0).abs() < 1e-12);
}

#[test]
fn efficiencies_add_up_and_a_result_without_one_still_does() {
    let user = User::new();
    let run = |range: &str| user.run(&format!("simulate --json --board 9x9/10 {range}"), 0).json();
    let (mut first, whole) = (run("--games 40"), run("--games 100"));
    user.write("a.json", first.to_string())
        .write("b.json", run("--from 40 --games 60").to_string());
    let sum = user.run("simulate --json --sum a.json b.json", 0).json();
    for key in ["/efficiency", "/efficiency_ci95/0"] {
        let [added, played] =
            [&sum, &whole].map(|json| json.pointer(key).unwrap().as_f64().unwrap());
        assert!((added - played).abs() < 1e-9, "{key}");
    }
    first
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !key.starts_with("efficiency") && key != "style");
    let sum = user.write("a.json", first.to_string()).run("simulate --json --sum a.json b.json", 0);
    assert_eq!((&sum.json()["wins"], sum.json()["efficiency"].is_null()), (&whole["wins"], true));
}
