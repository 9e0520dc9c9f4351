//! Where `play` saves what it learns: in the user's folder, and over nothing that is there.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::output::say;
use crate::error::{Error, Result};
use crate::files::file_error;
use crate::learning::{Draft, Sample};
use crate::profile::{Shelf, Source, from_file};

fn folder(shelf: &Shelf) -> Result<&Path> {
    shelf
        .user_folder
        .as_deref()
        .ok_or_else(|| Error::bad_input("the user has no configuration folder"))
}

/// A file in the user's folder that does not exist, named after `hint`.
pub(super) fn free_path(shelf: &Shelf, hint: &str) -> PathBuf {
    let words =
        hint.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.chain(["learned"]).join("-").to_lowercase();
    let folder = shelf.user_folder.clone().unwrap_or_default();
    let names =
        (1..=u16::MAX).map(|nth| if nth == 1 { name.clone() } else { format!("{name}-{nth}") });
    let paths = names.map(|name| folder.join(format!("{name}.toml")));
    paths.find_or_last(|path| !path.exists()).unwrap_or(folder)
}

/// Says where it went. A failure is no reason to stop playing.
pub(super) fn save(shelf: &Shelf, path: &Path, draft: &Draft, what: &str) {
    let saved = folder(shelf).and_then(|folder| {
        fs::create_dir_all(folder).map_err(file_error(folder))?;
        shelf.save(path, &draft.text())
    });
    match saved {
        Ok(()) => say(format_args!("saved {what} in {}", path.display())),
        Err(error) => say(format_args!("warning: {what} could not be saved: {error}")),
    }
}

/// The user's own profile gains the tiles. A shipped one is extended by one of its name. A file
/// elsewhere is copied, since it may go away, under its name unless another skin has that.
fn home_for(shelf: &Shelf, source: Source) -> Result<(PathBuf, Draft<'_>)> {
    let namesake = folder(shelf)?.join(format!("{}.toml", source.name));
    if source.path.is_none() {
        let description =
            format!("{}, with the tiles that `minesight play` has learned", source.name);
        return Ok((
            namesake.clone(),
            Draft::new(shelf, &namesake, &description).extending(&source.name),
        ));
    }
    let (name, given) = (source.name.clone(), Draft::of(shelf, source)?);
    let patches = given.profile()?.skin.patches;
    let has_all = |own: &Draft| {
        own.profile().is_ok_and(|own| patches.iter().all(|patch| own.skin.patches.contains(patch)))
    };
    if let Some(own) =
        from_file(&namesake).and_then(|own| Draft::of(shelf, own)).ok().filter(has_all)
    {
        return Ok((namesake, own));
    }
    let is_taken = shelf.sources()?.iter().any(|other| other.name == name);
    let path = if is_taken { free_path(shelf, &name) } else { namesake };
    Ok((path.clone(), given.moved_to(&path)))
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
