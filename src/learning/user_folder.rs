//! Where `play` saves what it learns: in the user's folder, and over nothing that is there.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::{Calibration, Draft};
use crate::error::{Error, Result};
use crate::files::file_error;
use crate::profile::{Shelf, Source, from_file};

fn folder(shelf: &Shelf) -> Result<&Path> {
    shelf
        .user_folder
        .as_deref()
        .ok_or_else(|| Error::bad_input("the user has no configuration folder"))
}

/// A file in the user's folder that does not exist, named after `hint`.
fn free_path(shelf: &Shelf, hint: &str) -> PathBuf {
    let words =
        hint.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.chain(["learned"]).join("-").to_lowercase();
    let folder = shelf.user_folder.clone().unwrap_or_default();
    let names =
        (1..=u16::MAX).map(|nth| if nth == 1 { name.clone() } else { format!("{name}-{nth}") });
    let paths = names.map(|name| folder.join(format!("{name}.toml")));
    paths.find_or_last(|path| !path.exists()).unwrap_or(folder)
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

impl Calibration {
    /// Saves whatever is new, and says where and what. `named` is the profile that the user gave.
    ///
    /// A game's own profile gains the new tiles and what has been found of its behaviour. Any
    /// other game gets a profile of its own, so that a look-alike never changes the original's.
    pub(crate) fn save_for_user(
        &self,
        shelf: &Shelf,
        named: Option<&Path>,
    ) -> Result<Option<(PathBuf, &'static str)>> {
        let description = "Learned by `minesight play`";
        let (path, mut draft, what) = match self.skin_of.as_deref() {
            _ if !self.is_sure => return Ok(None),
            Some(name) if self.is_own_game => {
                let source = shelf.source(named.unwrap_or(Path::new(name)))?;
                let known = shelf.resolve(source.clone(), std::env::consts::OS)?.behaviour;
                // Delays differ from run to run, and are no reason to write the file again.
                let is_settled =
                    (known.restart_steps(), &known.chord, known.win_needs_flags, known.marks)
                        == (
                            self.behaviour.restart_steps(),
                            &self.behaviour.chord,
                            self.behaviour.win_needs_flags,
                            self.behaviour.marks,
                        );
                if self.samples.is_empty() && (is_settled || !known.overlays) {
                    return Ok(None);
                }
                let (path, mut draft) = home_for(shelf, source)?;
                // Behaviour is rewritten only in a profile that was itself learned.
                if !known.overlays {
                    draft.add_tiles(&self.samples, &[])?;
                    return save(shelf, path, &draft, "the new tiles");
                }
                (
                    path,
                    draft,
                    if self.samples.is_empty() { "the game's behaviour" } else { "the new tiles" },
                )
            }
            skin => {
                let path = free_path(shelf, &self.name_hint);
                let draft = Draft::new(shelf, &path, description);
                let draft = match skin {
                    Some(parent) => draft.looking_like(parent),
                    None => draft,
                };
                (path, draft, "the profile")
            }
        };
        self.write_into(&mut draft)?;
        save(shelf, path, &draft, what)
    }
}

fn save(
    shelf: &Shelf,
    path: PathBuf,
    draft: &Draft,
    what: &'static str,
) -> Result<Option<(PathBuf, &'static str)>> {
    let folder = folder(shelf)?;
    fs::create_dir_all(folder).map_err(file_error(folder))?;
    shelf.save(&path, &draft.text())?;
    Ok(Some((path, what)))
}
