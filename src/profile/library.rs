//! Where profiles come from: the binary, the user's folder, or a named file.

use std::collections::HashSet;
use std::env::consts::OS;
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Profile;
use super::layer::{Layer, Source, combine};
use crate::error::{Error, Result};
use crate::files::{file_error, read_toml};

macro_rules! shipped {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../profiles/", $name, ".toml")))),*]
    };
}

/// Where two fit equally well, the earlier is taken.
pub(super) const SHIPPED: &[(&str, &str)] = shipped![
    "classic",
    "winxp",
    "win98",
    "winemine",
    "pygame-minesweeper",
    "minesweeperonline-com",
    "pygame-minesweeper-95",
    "pygame-minesweeper-monochrome",
    "sgt-mines",
    "gnome-mines",
    "kmines",
    "xbomb",
    "xdemineur",
    "minesweeper-online",
    "minesweeper-online-night",
    "win98-look",
    "google",
    "windows-7",
    "microsoft-minesweeper"
];

/// The profiles to read pictures with.
#[derive(Clone, Debug)]
pub struct Profiles(Vec<Profile>);

impl Profiles {
    /// The profiles that are built into minesight.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "a test loads every shipped profile")]
    pub fn builtin() -> Self {
        Shelf::shipped().all().expect("the shipped profiles are sound")
    }

    /// One profile: a built-in one by its name, or a TOML file by its path.
    ///
    /// # Errors
    /// If there is no such profile, or it has a mistake. The message names the file and the line.
    pub fn load(name_or_file: impl AsRef<Path>) -> Result<Self> {
        Shelf::shipped().only(name_or_file.as_ref())
    }

    /// One profile from its text, such as [`calibrate`](crate::calibrate) returns.
    ///
    /// # Errors
    /// If it has a mistake. The message names the line.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let source = Source::of_file(Path::new(&format!("{name}.toml")), text.to_owned());
        Shelf::shipped().resolve(source, OS).map(Self::of)
    }

    /// These profiles and then `others`. Where two fit equally well, the earlier is taken.
    #[must_use]
    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// The game that comes with this version of the system.
    pub(crate) fn native_to(&self, version: &str) -> Option<&Profile> {
        self.0.iter().find(|profile| profile.behaviour.comes_with(version) == Some(true))
    }

    /// With the games of other versions of the system last, so that they lose a tie.
    pub(crate) fn preferring(mut self, version: &str) -> Self {
        if self.native_to(version).is_some() {
            self.0.sort_by_key(|profile| profile.behaviour.comes_with(version) == Some(false));
        }
        self
    }

    pub(crate) fn of(profile: Profile) -> Self {
        Self(vec![profile])
    }

    pub(crate) fn all(&self) -> &[Profile] {
        &self.0
    }
}

/// The folder of the user's own profiles. `XDG_CONFIG_HOME` moves it on every system.
pub(crate) fn user_folder() -> Option<PathBuf> {
    let named = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    let usual = || Some(directories::BaseDirs::new()?.config_dir().to_owned());
    Some(named.filter(|path| path.is_absolute()).or_else(usual)?.join("minesight").join("profiles"))
}

/// The places to look in. The user's profiles win over shipped ones of the same name.
pub(crate) struct Shelf {
    pub user_folder: Option<PathBuf>,
    /// Whether shipped profiles are offered. A profile may extend one either way.
    pub offers_shipped: bool,
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

pub(crate) fn from_file(path: &Path) -> Result<Source> {
    Ok(Source::of_file(path, read_toml(path)?))
}

fn shipped() -> impl Iterator<Item = Source> {
    SHIPPED.iter().map(|&(name, text)| Source { name: name.into(), path: None, text: text.into() })
}

impl Shelf {
    pub(crate) fn shipped() -> Self {
        Self { user_folder: None, offers_shipped: true }
    }

    fn user_files(&self) -> Result<Vec<PathBuf>> {
        let Some(folder) = &self.user_folder else { return Ok(Vec::new()) };
        let entries = match folder.read_dir() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(file_error(folder))?,
        };
        // Editors and file managers leave hidden files beside the real ones.
        let visible =
            entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        Ok(visible.map(|entry| entry.path()).filter(|path| is_toml(path)).sorted().collect())
    }

    fn user_file(&self, name: &Path) -> Result<Option<PathBuf>> {
        Ok(self.user_files()?.into_iter().find(|file| file.file_stem() == Some(name.as_os_str())))
    }

    pub(crate) fn sources(&self) -> Result<Vec<Source>> {
        let own =
            self.user_files()?.iter().map(|path| from_file(path)).collect::<Result<Vec<_>>>()?;
        let offered = own.into_iter().chain(shipped().filter(|_| self.offers_shipped));
        Ok(offered.unique_by(|source| source.name.clone()).collect())
    }

    pub(crate) fn source(&self, name_or_file: &Path) -> Result<Source> {
        if let Some(file) = self.user_file(name_or_file)? {
            return from_file(&file);
        }
        if let Some(source) =
            shipped().find(|source| self.offers_shipped && Path::new(&source.name) == name_or_file)
        {
            return Ok(source);
        }
        if is_toml(name_or_file) || name_or_file.components().count() > 1 || name_or_file.is_file()
        {
            return from_file(name_or_file);
        }
        let names = self.sources()?.into_iter().map(|source| source.name).join(", ");
        Err(Error::bad_input(format!("there is no profile named `{}`", name_or_file.display()))
            .with_help(format!("give a TOML file, or one of: {names}")))
    }

    /// What `child` extends: a file beside it, the user's profile of that name, or the shipped one.
    fn parent(&self, child: &Source, name: &str) -> Result<Source> {
        let as_path = Path::new(name);
        if let Some(folder) = child.path.as_deref().and_then(Path::parent) {
            if is_toml(as_path) {
                return from_file(&folder.join(as_path))
                    .map_err(|error| child.error_at("extends", error.to_string()));
            }
            // A user's `winxp` may extend the shipped `winxp`.
            if let Some(file) = self.user_file(as_path)?.filter(|_| child.name != name) {
                return from_file(&file);
            }
        }
        let missing =
            || child.error_at("extends", format!("there is no profile named `{name}` to extend"));
        shipped().find(|source| source.name == name).ok_or_else(missing)
    }

    /// The profile as it is on `system`: `linux`, `macos` or `windows`.
    pub(crate) fn resolve(&self, source: Source, system: &str) -> Result<Profile> {
        let identity = |source: &Source| {
            let file = source.path.as_ref().map(|path| path.canonicalize().unwrap_or(path.clone()));
            (file, source.name.clone())
        };
        let mut seen = HashSet::from([identity(&source)]);
        let mut layers = vec![Layer::parse(source)?];
        while let Some(Layer { source, extends: Some(name), .. }) = layers.last() {
            let parent = self.parent(source, name)?;
            if !seen.insert(identity(&parent)) {
                let names = layers.iter().map(|layer| &layer.source.name).join(", ");
                let cause = format!("these profiles extend each other in a circle: {names}");
                return Err(layers[0].source.error_at("extends", cause));
            }
            layers.push(Layer::parse(parent)?);
        }
        combine(&layers, system)
    }

    pub(crate) fn all(&self) -> Result<Profiles> {
        self.sources()?
            .into_iter()
            .map(|source| self.resolve(source, OS))
            .try_collect()
            .map(Profiles)
    }

    pub(crate) fn only(&self, name_or_file: &Path) -> Result<Profiles> {
        Ok(Profiles(vec![self.resolve(self.source(name_or_file)?, OS)?]))
    }
}
