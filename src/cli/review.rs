//! `minesight review`.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::arguments::ForceArgument;
use super::output::{Output, counted, escaped, say};
use super::read::open_input;
use crate::error::{Error, Result};
use crate::files::write_whole;
use crate::recording::Recording;
use crate::review::{
    Judgement, PAGE, PlayedGame, Review, Verdict, open_video, page, recorded_games, review,
};
use crate::solver::{Move, percent};

#[derive(Args)]
pub(super) struct Arguments {
    /// A folder that --record wrote, or a RAWVF, AVF, EVF or RMV file, or - for standard input
    path: PathBuf,
    /// List every click, and not only the guesses and mistakes
    #[arg(long)]
    all: bool,
    /// Also write a page to step through the game
    #[arg(long, value_name = "OUT.html")]
    html: Option<PathBuf>,
    #[command(flatten)]
    force: ForceArgument,
}

fn games_at(path: &Path) -> Result<Vec<PlayedGame>> {
    if let Some(folder) = Recording::folder_of(path) {
        return recorded_games(&Recording::open(folder)?).map_err(|error| error.at(path.display()));
    }
    if path.is_dir() {
        return Err(Error::bad_input("this folder holds no recording")
            .with_help("name a folder that --record wrote, or one replay file")
            .at(path.display()));
    }
    Ok(vec![open_video(open_input(path)?)?])
}

fn summary(review: &Review) -> [String; 3] {
    let clicks = |count| counted(count, "click", "clicks");
    let mines = review.mines.map(|mines| format!("/{mines}")).unwrap_or_default();
    let mut game = format!("{}{mines}, {}", review.board_size, review.result);
    game.extend(review.seconds.map(|seconds| format!(" after {seconds:.2} s")));
    game.extend(review.player.as_ref().map(|player| format!(", played by {}", escaped(player))));
    let figures = [
        review.three_bv.map(|three_bv| format!("3BV {three_bv}")),
        Some(format!("{} ({} wasted)", clicks(review.clicks), review.wasted_clicks)),
        review.efficiency.map(|efficiency| format!("efficiency {:.0}%", efficiency * 100.0)),
        review.efficient_clicks.map(|count| format!("the efficient style needs {}", clicks(count))),
    ];
    let mut guesses = format!(
        "{}, {}, luck {:.2}",
        counted(review.forced_guesses, "forced guess", "forced guesses"),
        counted(review.needless_guesses, "needless guess", "needless guesses"),
        review.luck
    );
    if review.luck > 0.0 {
        guesses = format!(
            "{guesses} (the chance of surviving those that went well was {})",
            percent(review.survival())
        );
    }
    [game, figures.into_iter().flatten().join(", "), guesses]
}

fn describe(review: &Review, lists_all: bool) -> String {
    let is_listed =
        |made: &Judgement| lists_all || !matches!(made.verdict, Verdict::Safe | Verdict::Wasted);
    let listed = (1..).zip(&review.moves).filter(|(_, made)| is_listed(made));
    let moves = listed.map(|(number, made)| {
        let click = Move { action: made.action, cell: made.cell };
        let outcome = if made.fatal { ", which lost the game" } else { "" };
        format!("  move {number}, {click}: {}{outcome}\n    {}", made.verdict.name(), made.text)
    });
    let unseen = (review.unseen_moves > 0).then(|| {
        let times = counted(review.unseen_moves, "time", "times");
        format!("the board changed {times} with no click known, and those moves are not judged")
    });
    let is_loss_unseen = review.result == "lost" && review.moves.iter().all(|made| !made.fatal);
    let loss = is_loss_unseen
        .then(|| "  the click that lost was not seen, so nobody is blamed for it".into());
    summary(review).into_iter().chain(unseen).chain(moves).chain(loss).join("\n")
}

pub(super) fn run(arguments: &Arguments, output: &mut Output) -> Result<()> {
    let path = &arguments.path;
    if let Some(html) = &arguments.html {
        arguments.force.guard([path]).check(html, PAGE)?;
    }
    let mut games = Vec::new();
    for (number, game) in (1..).zip(games_at(path)?) {
        // A board that breaks the rules is a fault of the file here, and not of a picture.
        let judged = review(&game).map_err(|error| {
            Error::bad_input(format!("game {number}: {error}")).at(path.display())
        })?;
        games.push((game, judged));
    }
    if let Some(html) = &arguments.html {
        // The page may be passed on, so it does not name the user's folders.
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        write_whole(html, page(&name, &games)?.as_bytes())?;
        say(format_args!("wrote {}", html.display()));
    }
    for (number, (_, judged)) in (1..).zip(&games) {
        let heading = match number {
            _ if games.len() == 1 => String::new(),
            1 => "game 1: ".to_owned(),
            _ => format!("\ngame {number}: "),
        };
        output.result(judged, || heading + &describe(judged, arguments.all))?;
    }
    Ok(())
}

/// For `minesight bench`: the processor time that each game takes to be judged and made into a page.
pub(super) fn time(path: &Path, output: &mut Output) -> Result<()> {
    let mut times = Vec::new();
    for game in games_at(path)? {
        let clock = cpu_time::ProcessTime::now();
        let judged = review(&game)?;
        std::hint::black_box(page("", &[(game, judged)])?);
        times.push(clock.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    let (count, median, worst) = (times.len(), times[times.len() / 2], times[times.len() - 1]);
    let json = serde_json::json!({ "games": count, "median_ms": median, "worst_ms": worst });
    output.result(&json, || {
        format!(
            "a review of {}: median {median:.0}, worst {worst:.0} ms",
            counted(count, "game", "games")
        )
    })
}
