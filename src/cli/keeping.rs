//! Where `play` saves what it learns: in the user's folder, and over nothing that is there.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::output::say;
use crate::error::{Error, Result};
use crate::files::{file_error, write_whole};
use crate::learning::{Draft, Sample};
use crate::profile::{Shelf, Source};

fn folder(shelf: &Shelf) -> Result<&Path> {
    shelf.user_folder.as_deref().ok_or_else(|| Error::bad_input("the user has no configuration folder"))
}

/// A file in the user's folder that does not exist, named after `hint`.
pub(super) fn free_path(shelf: &Shelf, hint: &str) -> PathBuf {
    let words = hint.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.chain(["learned"]).join("-").to_lowercase();
    let folder = shelf.user_folder.clone().unwrap_or_default();
    let names = (1..=u16::MAX).map(|nth| if nth == 1 { name.clone() } else { format!("{name}-{nth}") });
    let paths = names.map(|name| folder.join(format!("{name}.toml")));
    paths.find_or_last(|path| !path.exists()).unwrap_or(folder)
}

/// Says where it went. A failure is no reason to stop playing.
pub(super) fn save(shelf: &Shelf, path: &Path, draft: &Draft, what: &str) {
    let saved = folder(shelf).and_then(|folder| {
        fs::create_dir_all(folder).map_err(file_error(folder))?;
        write_whole(path, draft.text().as_bytes())
    });
    match saved {
        Ok(()) => say(format_args!("saved {what} in {}", path.display())),
        Err(error) => say(format_args!("warning: {what} could not be saved: {error}")),
    }
}

/// The user's own profile gains the tiles. Any other gets one in the user's folder that extends
/// it, and takes its name unless that is taken.
fn home_for<'a>(shelf: &'a Shelf, source: Source) -> Result<(PathBuf, Draft<'a>)> {
    let namesake = folder(shelf)?.join(format!("{}.toml", source.name));
    let whole = |path: &Path| path.canonicalize().map_err(file_error(path));
    let parent = match source.path.as_deref().map(whole).transpose()? {
        Some(path) if whole(&namesake).is_ok_and(|own| own == path) => {
            return Ok((path, Draft::of(shelf, source)?));
        }
        Some(path) => path.display().to_string(),
        None => source.name.clone(),
    };
    let description = format!("{}, with the tiles that `minesight play` has learned", source.name);
    let extends_it = |own: &Draft| own.parent() == Some(&parent);
    let own = crate::profile::from_file(&namesake).and_then(|own| Draft::of(shelf, own));
    if let Some(own) = own.ok().filter(extends_it) {
        return Ok((namesake, own));
    }
    let path = if namesake.exists() { free_path(shelf, &source.name) } else { namesake };
    Ok((path.clone(), Draft::new(shelf, &path, &description).extending(&parent)))
}

/// Adds `samples` to the profile that `name_or_file` names.
pub(super) fn save_tiles(shelf: &Shelf, name_or_file: &Path, samples: &[Sample]) {
    let drafted = shelf.source(name_or_file).and_then(|source| {
        let (path, mut draft) = home_for(shelf, source)?;
        draft.add_tiles(samples, &[])?;
        draft.profile().map(|_| (path, draft))
    });
    match drafted {
        Ok((path, draft)) => save(shelf, &path, &draft, "the new tiles"),
        Err(error) => say(format_args!("warning: the new tiles could not be saved: {error}")),
    }
}
