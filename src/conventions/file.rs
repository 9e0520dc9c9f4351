//! The tables of a `conventions.toml`, and how the shipped file and the user's are loaded.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::Conventions;
use crate::error::{Error, Result};
use crate::files::{line_at, newer_format, read_toml};
use crate::input::KeyStroke;

const FORMAT: i64 = 1;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Buttons {
    pub new_game: Vec<String>,
    pub start: Vec<String>,
    pub level: Vec<String>,
    pub harder_level: Vec<String>,
    pub yes: Vec<String>,
    pub dismiss: Vec<String>,
    pub submit: Vec<String>,
    pub menu: Vec<String>,
    pub game: Vec<String>,
    pub forbidden: Vec<String>,
    pub forbidden_in_menu: Vec<String>,
    pub filler: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Messages {
    pub won: Vec<String>,
    pub lost: Vec<String>,
    pub won_alone: Vec<String>,
    pub lost_alone: Vec<String>,
    pub over: Vec<String>,
    pub neutral: Vec<String>,
    pub failure: Vec<String>,
    pub another_game: Vec<String>,
    pub lives: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Instructions {
    pub press: Vec<String>,
    pub click: Vec<String>,
    pub key: Vec<String>,
    pub to: Vec<String>,
    pub keys: BTreeMap<String, KeyStroke>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Prompts {
    pub cancel: Vec<String>,
    pub name: Vec<String>,
    pub level: Vec<String>,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub mines: Vec<String>,
    pub side: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Captions {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub mines: Vec<String>,
    pub side: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Keys {
    pub own_window: Vec<KeyStroke>,
    pub host: Vec<KeyStroke>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WindowNames {
    pub browsers: Vec<String>,
    pub terminals: Vec<String>,
    pub titles: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub format: Option<i64>,
    pub buttons: Buttons,
    pub messages: Messages,
    pub instructions: Instructions,
    pub prompts: Prompts,
    pub captions: Captions,
    pub keys: Keys,
    pub windows: WindowNames,
}

/// One of the lists of words in a file.
pub(super) type List = fn(&File) -> &Vec<String>;

impl Default for Conventions {
    fn default() -> Self {
        static SHIPPED: LazyLock<Arc<File>> = LazyLock::new(|| {
            let text = include_str!("../../data/conventions.toml");
            Arc::new(toml::from_str(text).expect("the shipped conventions are sound"))
        });
        Self(vec![SHIPPED.clone()])
    }
}

impl Conventions {
    /// With the user's file at `path`, if there is one.
    pub(crate) fn with_file(mut self, path: &Path) -> Result<Self> {
        if !path.exists() {
            return Ok(self);
        }
        let text = read_toml(path)?;
        let file: File = toml::from_str(&text).map_err(|error| {
            let line = line_at(&text, error.span().map_or(0, |span| span.start));
            Error::bad_input(error.message().trim()).at(format!("{}: line {line}", path.display()))
        })?;
        if let Some(newer) = file.format.filter(|&format| format > FORMAT) {
            return Err(newer_format(newer, FORMAT).at(path.display()));
        }
        self.0.push(Arc::new(file));
        Ok(self)
    }
}
