//! Checking a profile, and saving it only after that.

use std::env::consts::OS;
use std::path::Path;

use itertools::Itertools;

use super::{Profile, Shelf, Source, from_file};
use crate::classifier::Matcher;
use crate::error::Result;
use crate::files::write_whole;

impl Shelf {
    /// The profile as it is here, if it loads on every system and its tiles can be told apart.
    pub(crate) fn check(&self, source: &Source) -> Result<Profile> {
        let profile = self.resolve(source.clone(), OS)?;
        for system in ["linux", "macos", "windows"] {
            self.resolve(source.clone(), system)?;
        }
        let twins = Matcher::new(&profile.skin).confusable_pairs();
        let Some((_, second)) = twins.first() else { return Ok(profile) };
        let pairs = twins.iter().map(|(a, b)| format!("`{a}` and `{b}`")).join(", ");
        let is_ink = profile.skin.inks.iter().any(|(tile, _)| tile == second);
        let key = format!("skin.{}.{second}", if is_ink { "inks" } else { "patches" });
        Err(source
            .error_at(&key, format!("these tiles cannot be told apart: {pairs}"))
            .with_help("remove the look that has the wrong name, or lower `shading`"))
    }

    /// Writes the profile `text` to `path`. One that does not load is never written, and one that
    /// fails [`Shelf::check`] never replaces one that passes it.
    pub(crate) fn save(&self, path: &Path, text: &str) -> Result<()> {
        let new = Source::of_file(path, text.to_owned());
        let is_sound_now =
            path.is_file() && from_file(path).is_ok_and(|old| self.check(&old).is_ok());
        let checked = if is_sound_now { self.check(&new) } else { self.resolve(new, OS) };
        checked.map_err(|error| error.at("the new profile has a mistake, and was not saved"))?;
        write_whole(path, text.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_bad_profile_never_replaces_a_good_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mine.toml");
        let shelf = Shelf { user_folder: None, offers_shipped: true };
        let good = "format = 1\nextends = 'gnome-mines'\n";
        let skin = shelf.check(&Source::of_file(&path, good.into())).unwrap().skin;
        let (_, one) = skin.patches.iter().find(|(tile, _)| tile.to_string() == "1").unwrap();
        let twins = format!("{good}[skin.patches]\n2 = '{one}'\n");
        let broken = format!("{good}[skin]\ncell = 0\n");

        assert!(shelf.save(&path, &broken).is_err() && !path.exists());
        shelf.save(&path, good).unwrap();
        for bad in [twins, broken] {
            assert!(shelf.save(&path, &bad).unwrap_err().to_string().contains("was not saved"));
            assert_eq!(fs::read_to_string(&path).unwrap(), good);
        }
    }
}
