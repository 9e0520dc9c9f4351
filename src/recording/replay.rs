//! Runs labelled pictures and recordings through the real pipeline, with no display.

use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Recording, Sidecar};
use crate::calibration::{locate_on, read};
use crate::error::{Error, ErrorKind, Result};
use crate::files::file_error;
use crate::frame::{Frame, Grid};
use crate::profile::Profiles;

const PICTURE_EXTENSIONS: [&str; 6] = ["png", "jpg", "jpeg", "bmp", "gif", "webp"];

/// What [`replay`] found for one labelled picture or one recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Replayed {
    /// The picture, or the recording's folder.
    pub path: PathBuf,
    /// Each cell, move or total that today's code sees otherwise. Empty if it passed.
    pub differences: Vec<String>,
}

impl Replayed {
    /// Whether nothing differs.
    #[must_use]
    pub fn passed(&self) -> bool {
        self.differences.is_empty()
    }
}

impl fmt::Display for Replayed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} {}",
            if self.passed() { "ok     " } else { "DIFFERS" },
            self.path.display()
        )?;
        self.differences.iter().try_for_each(|difference| write!(out, "\n        {difference}"))
    }
}

/// Checks a labelled picture, a recording, or a folder of any depth that holds some.
///
/// A picture's labels are what `minesight read --json` prints, in `name.json` beside `name.png`.
///
/// ```no_run
/// for case in minesight::replay("tests/pictures", &minesight::Profiles::builtin())? {
///     assert!(case.passed(), "{case}");
/// }
/// # Ok::<(), minesight::Error>(())
/// ```
///
/// # Errors
/// If a file is damaged, labels have lost their picture, or `path` holds nothing to check.
pub fn replay(path: impl AsRef<Path>, profiles: &Profiles) -> Result<Vec<Replayed>> {
    let path = path.as_ref();
    let mut cases = Vec::new();
    if path.metadata().map_err(file_error(path))?.is_dir() {
        collect(path, &mut Vec::new(), &mut cases)?;
    } else if has_extension(path, "json") {
        cases.extend(pictures_of(path)?);
    } else {
        cases.push(path.to_owned());
    }
    if cases.is_empty() {
        return Err(Error::bad_input("there is no labelled picture and no recording here")
            .with_help("label a picture with `minesight read name.png --json > name.json`")
            .at(path.display()));
    }
    let check = |path: PathBuf| {
        let differences = if path.is_dir() {
            Recording::open(&path)?.differences(profiles)?
        } else {
            compare(&Frame::open(&path)?, &Sidecar::open(&path.with_extension("json"))?, profiles)?
        };
        Ok(Replayed { path, differences })
    };
    // Collected first, so that of several failures the same one is reported each time.
    cases.into_par_iter().map(check).collect::<Vec<_>>().into_iter().collect()
}

pub(super) fn compare(frame: &Frame, labels: &Sidecar, profiles: &Profiles) -> Result<Vec<String>> {
    match read(frame, profiles) {
        Ok(reading) => Ok(labels.differences(&reading)),
        Err(error) if error.kind() == ErrorKind::NoBoard => Ok(vec![error.to_string()]),
        Err(error) => Err(error),
    }
}

/// For a picture of the cells alone, in which a board that needs its frame would not be found.
pub(super) fn compare_on_grid(
    frame: &Frame,
    labels: &Sidecar,
    profiles: &Profiles,
) -> Result<Vec<String>> {
    labels.check_fit(frame)?;
    let (expected, size) = (&labels.board, labels.board.size());
    // Fitting a profile to a grid is slow, so only the one that read the game is tried if it is there.
    let named = profiles.all().iter().find(|one| Some(&one.name) == labels.profile.as_ref());
    let tried = named.map_or(profiles.all(), std::slice::from_ref);
    let Some(found) = locate_on(frame, &Grid::filling(labels.grid, size), tried) else {
        return Ok(vec!["no profile reads the board".into()]);
    };
    let differing = (0..size.area()).filter(|&cell| expected.at(cell) != found.board.at(cell));
    let describe = |cell| {
        let (is, read) = (expected.at(cell).symbol(), found.board.at(cell).symbol());
        format!("cell {} is {is}, but {read} was read", size.position(cell))
    };
    Ok(differing.map(describe).collect())
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The pictures that the labels in `sidecar` are for.
fn pictures_of(sidecar: &Path) -> Result<Vec<PathBuf>> {
    let spellings = PICTURE_EXTENSIONS.iter().filter_map(|extension| {
        let paths =
            [sidecar.with_extension(extension), sidecar.with_extension(extension.to_uppercase())];
        paths.into_iter().find(|path| path.is_file())
    });
    let pictures = spellings.collect_vec();
    if pictures.is_empty() {
        return Err(
            Error::bad_input("these labels have no picture of the same name").at(sidecar.display())
        );
    }
    Ok(pictures)
}

/// `entered` holds the folders above, because a link may lead back to one of them.
fn collect(folder: &Path, entered: &mut Vec<PathBuf>, cases: &mut Vec<PathBuf>) -> Result<()> {
    let real = folder.canonicalize().map_err(file_error(folder))?;
    if Recording::is_in(folder) {
        cases.push(folder.to_owned());
    } else if !entered.contains(&real) {
        entered.push(real);
        let entries: Vec<_> =
            folder.read_dir().and_then(Iterator::collect).map_err(file_error(folder))?;
        let visible =
            entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        for path in visible.map(std::fs::DirEntry::path).sorted() {
            if path.is_dir() {
                collect(&path, entered, cases)?;
            } else if has_extension(&path, "json") {
                match pictures_of(&path) {
                    Ok(pictures) => cases.extend(pictures),
                    // Other JSON may lie among the pictures, but labels must not go unchecked.
                    Err(error) if Sidecar::open(&path).is_ok() => return Err(error),
                    Err(_) => {}
                }
            }
        }
        entered.pop();
    }
    Ok(())
}
