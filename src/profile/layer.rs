//! One profile file, and the merging of a file with those that it extends.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::schema::{self, FORMAT, Mistake};
use super::{Geometry, Profile, Skin};
use crate::error::{Error, Result};
use crate::files::{line_at, newer_format};

#[derive(Clone)]
pub(crate) struct Source {
    pub name: String,
    /// `None` for a shipped profile.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub(crate) fn of_file(path: &Path, text: String) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, path: Some(path.to_owned()), text }
    }

    fn place(&self, offset: Option<usize>) -> String {
        let file =
            self.path.as_ref().map_or_else(|| self.name.clone(), |path| path.display().to_string());
        let with_line = |offset| format!("{file}: line {}", line_at(&self.text, offset));
        offset.map_or_else(|| file.clone(), with_line)
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        Error::bad_input(error.message().trim()).at(self.place(error.span().map(|span| span.start)))
    }

    /// Where this file sets the dotted `key`.
    fn offset_of(&self, key: &str) -> Option<usize> {
        let document = DeTable::parse(&self.text).ok()?;
        let (mut table, mut offset) = (Some(document.get_ref()), None);
        for part in key.split('.') {
            let (name, value) = table?.iter().find(|(name, _)| name.get_ref() == part)?;
            offset = Some(name.span().start);
            table = DeValue::as_table(value.get_ref());
        }
        offset
    }

    pub(crate) fn error_at(&self, key: &str, cause: impl Into<String>) -> Error {
        Error::bad_input(cause).at(self.place(self.offset_of(key)))
    }
}

pub(super) struct Layer {
    pub source: Source,
    pub extends: Option<String>,
    description: String,
    table: Table,
}

impl Layer {
    pub(super) fn parse(source: Source) -> Result<Self> {
        let table: Table = source.text.parse().map_err(|error| source.syntax_error(&error))?;
        // The format comes first: a newer file's keys are not mistakes.
        match table.get("format").and_then(Value::as_integer) {
            Some(1..=FORMAT) => {}
            Some(newer) if newer > FORMAT => {
                return Err(
                    newer_format(newer, FORMAT).at(source.place(source.offset_of("format")))
                );
            }
            _ => {
                return Err(
                    source.error_at("format", format!("a profile starts with `format = {FORMAT}`"))
                );
            }
        }
        let file: schema::File =
            toml::from_str(&source.text).map_err(|error| source.syntax_error(&error))?;
        Ok(Self { source, extends: file.extends, description: file.description, table })
    }
}

/// Tables merge key by key. Any other value replaces the one below it, and so does a counter,
/// whose keys make sense only together.
fn overlay(base: &mut Table, over: &Table) {
    for (key, value) in over {
        match (base.get_mut(key), value) {
            (Some(Value::Table(below)), Value::Table(above)) if key != "counter" => {
                overlay(below, above);
            }
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

/// `layers` runs from the profile itself to the last one that it extends.
/// `system` is `linux`, `macos` or `windows`.
pub(super) fn combine(layers: &[Layer], system: &str) -> Result<Profile> {
    let mut merged = Table::new();
    for layer in layers.iter().rev() {
        if layer.table.get("inherit_game") == Some(&Value::Boolean(false)) {
            merged.remove("game");
        }
        overlay(&mut merged, &layer.table);
        if let Some(Value::Table(overrides)) = layer.table.get("os").and_then(|os| os.get(system)) {
            overlay(&mut merged, overrides);
        }
    }
    let top = &layers[0];
    let file: schema::File = merged.try_into().map_err(|error| top.source.syntax_error(&error))?;
    let locate = |Mistake { key, cause }| {
        let keys = [format!("os.{system}.{key}"), key.clone()];
        let mut settings =
            layers.iter().flat_map(|layer| keys.iter().map(move |key| (&layer.source, key)));
        let (source, set_as) = settings
            .find(|(source, key)| source.offset_of(key).is_some())
            .unwrap_or((&top.source, &key));
        let error = source.error_at(set_as, format!("{key}: {cause}"));
        if source.path == top.source.path { error } else { error.at(top.source.place(None)) }
    };
    let skin = Skin::new(&file.skin).map_err(locate)?;
    Ok(Profile {
        name: top.source.name.clone(),
        is_shipped: top.source.path.is_none(),
        description: top.description.clone(),
        geometry: Geometry::new(
            &file.geometry,
            skin.signatures.as_ref().map(|signatures| &signatures.palette),
        )
        .map_err(locate)?,
        skin,
        counter: file.counter,
        behaviour: file.game,
    })
}
