//! Arguments that several commands share. Each is defined once.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use crate::board::{Rule, Size};
use crate::capture::Screen;
use crate::error::{Error, Result};
use crate::files::OutputGuard;
use crate::frame::{Grid, Rect};
use crate::profile::{Profiles, Shelf, user_folder};
use crate::solver::{Level, Patterns};

/// A parser for one of a few named values. It keeps clap's traits off the library's public types.
pub(super) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name))
        .map(|given| choices.iter().find(|(name, _)| *name == given).unwrap_or(&choices[0]).1)
}

pub(super) const RULES: &[(&str, Rule)] = &[("classic", Rule::Classic), ("modern", Rule::Modern)];

#[derive(Args)]
pub(super) struct LevelArgument {
    /// How hard the solver thinks
    #[arg(long, value_parser = one_of(Level::NAMES), default_value = Level::default().name())]
    pub level: Level,
}

#[derive(Args)]
pub(super) struct RulesArgument {
    /// Patterns for the levels basic and advanced, and for explanations: a TOML file, or
    /// well-known for the shipped ones. May be repeated
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
}

impl RulesArgument {
    pub(super) fn load(&self) -> Result<Patterns> {
        self.rules
            .iter()
            .try_fold(Patterns::default(), |all, path| Ok(all.and(Patterns::load(path)?)))
    }
}

#[derive(Args)]
pub(super) struct MinesArgument {
    /// The total of mines, flagged or not [default: the game's counter]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).map(usize::from))]
    pub mines: Option<usize>,
}

#[derive(Args)]
pub(super) struct ForceArgument {
    /// Let an output replace an input, or a file of another kind
    #[arg(long, global = true)]
    force: bool,
}

impl ForceArgument {
    pub(super) fn guard<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> OutputGuard {
        OutputGuard::new(inputs, self.force)
    }
}

#[derive(Args)]
pub(super) struct ShelfArgument {
    /// Ignore the shipped profiles
    #[arg(long, global = true)]
    no_builtin_profiles: bool,
}

impl ShelfArgument {
    pub(super) fn shelf(&self) -> Shelf {
        Shelf { user_folder: user_folder(), offers_shipped: !self.no_builtin_profiles }
    }
}

/// Which game to look for, and where.
#[derive(Args)]
pub(super) struct SightArguments {
    /// Use only this profile [default: whichever fits]
    #[arg(long, value_name = "NAME|FILE")]
    pub profile: Option<PathBuf>,
    #[command(flatten)]
    pub shelf: ShelfArgument,
    /// Do not learn unknown skins or tiles
    #[arg(long)]
    pub no_learn: bool,
    #[command(flatten)]
    pub place: PlaceArguments,
}

#[derive(Args)]
pub(super) struct PlaceArguments {
    /// Look only here, in pixels
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true)]
    pub region: Option<Rect>,
    /// Look only on this monitor, counted from 0
    #[arg(long, value_name = "N", conflicts_with = "region")]
    pub monitor: Option<usize>,
    /// The board's cells fill exactly this area, in pixels. It overrules the search for a grid
    #[arg(long, value_name = "X,Y,W,H", allow_hyphen_values = true, requires = "size", conflicts_with_all = ["region", "monitor"])]
    grid: Option<Rect>,
    /// The cells across and down in the area of --grid, such as 30x16
    #[arg(long, value_name = "COLUMNSxROWS", requires = "grid", value_parser = board_size)]
    size: Option<Size>,
}

fn board_size(text: &str) -> Result<Size> {
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(columns, rows)| columns.trim().parse().ok().zip(rows.trim().parse().ok()));
    let (columns, rows) =
        sides.ok_or_else(|| Error::bad_input("expected COLUMNSxROWS, such as 30x16"))?;
    Size::new(columns, rows)
}

impl SightArguments {
    pub(super) fn profiles(&self) -> Result<Profiles> {
        let shelf = self.shelf.shelf();
        let profiles = self.profile.as_ref().map_or_else(|| shelf.all(), |one| shelf.only(one))?;
        #[cfg(feature = "desktop")]
        let profiles = profiles.preferring(&crate::desktop::system_version().unwrap_or_default());
        Ok(profiles)
    }

    /// Whether a skin that no profile knows may be learned.
    pub(super) fn takes_any_skin(&self) -> bool {
        !self.no_learn && self.profile.is_none()
    }
}

impl PlaceArguments {
    /// Whether the user has said where the game is.
    #[cfg(feature = "desktop")]
    pub(super) fn names_place(&self) -> bool {
        self.region.is_some() || self.grid.is_some()
    }

    /// The cells that --grid and --size state, which must lie in `whole`.
    pub(super) fn grid_in(&self, whole: Rect) -> Result<Option<Grid>> {
        /// No smaller cell can show a digit.
        const LEAST_PITCH: f32 = 6.0;
        let Some((bounds, size)) = self.grid.zip(self.size) else { return Ok(None) };
        let grid = Grid::filling(bounds, size);
        if grid.columns.pitch().min(grid.rows.pitch()) < LEAST_PITCH {
            Err(Error::bad_input(format!(
                "{size} cells in --grid {bounds} would be under {LEAST_PITCH} pixels a side"
            )))
        } else if whole.grown(grid.pitch() as i32 / 4).encloses(bounds) {
            Ok(Some(grid))
        } else {
            Err(Error::bad_input(format!(
                "--grid {bounds} reaches beyond all that is seen, which is {whole}"
            )))
        }
    }

    /// The part of `whole` that --region names.
    pub(super) fn region_in(&self, whole: Rect) -> Result<Option<Rect>> {
        let clip = |region: Rect| {
            region.intersection(whole).ok_or_else(|| {
                Error::bad_input(format!(
                    "--region {region} lies outside all that is seen, which is {whole}"
                ))
            })
        };
        self.region.map(clip).transpose()
    }

    /// The part of the screen that --region or --monitor names.
    pub(super) fn region_on(&self, screen: &dyn Screen) -> Result<Option<Rect>> {
        let Some(number) = self.monitor else { return self.region_in(screen.area()) };
        let monitors = screen.monitors();
        monitors.get(number).map(|monitor| Some(monitor.pixels)).ok_or_else(|| {
            let list: Vec<_> = (0..)
                .zip(monitors)
                .map(|(n, monitor)| format!("{n} at {}", monitor.pixels))
                .collect();
            Error::bad_input(format!("there is no monitor {number}"))
                .with_help(format!("choose from: {}", list.join("; ")))
        })
    }
}

/// A seed that differs from run to run.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(0)
}
