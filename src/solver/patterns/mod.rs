//! Rules that are drawn as small patterns, by users or by us. Each is proven as it is loaded.

mod file;
mod shape;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::field::{CellFacts, Contradiction, Fact, Field};
use super::rules;
use crate::error::Result;
use crate::files::read_toml;
use shape::Shape;

/// What `--rules` calls the shipped rules.
const WELL_KNOWN: &str = "well-known";

struct Pattern {
    name: String,
    /// Its rotations and mirror images.
    shapes: Vec<Shape>,
}

struct RulesFile {
    text: String,
    patterns: Vec<Pattern>,
}

#[derive(Clone, Default)]
pub(crate) struct Patterns(Vec<Arc<RulesFile>>);

pub(super) struct Found<'a> {
    pub name: &'a str,
    pub numbers: Vec<usize>,
}

impl std::fmt::Debug for Patterns {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Patterns").finish_non_exhaustive()
    }
}

impl Patterns {
    /// A rules file, or [`WELL_KNOWN`].
    pub(crate) fn load(path: &Path) -> Result<Self> {
        if path == Path::new(WELL_KNOWN) {
            return Ok(Self::well_known());
        }
        Self::parse(&read_toml(path)?).map_err(|error| error.at(path.display()))
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        Ok(Self(vec![Arc::new(RulesFile { text: text.to_owned(), patterns: file::parse(text)? })]))
    }

    /// The files that these came from.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|file| file.text.as_str())
    }

    fn all(&self) -> impl Iterator<Item = &Pattern> {
        self.0.iter().flat_map(|file| &file.patterns)
    }

    pub(super) fn well_known() -> Self {
        static SHIPPED: LazyLock<Patterns> = LazyLock::new(|| {
            Patterns::parse(include_str!("../../../rules/well-known.toml")).unwrap_or_default()
        });
        SHIPPED.clone()
    }

    pub(crate) fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    pub(crate) fn names(&self) -> Vec<String> {
        self.all().map(|pattern| pattern.name.clone()).collect()
    }

    fn shapes(&self) -> impl Iterator<Item = (&str, &Shape)> {
        self.all().flat_map(|pattern| pattern.shapes.iter().map(|shape| (&*pattern.name, shape)))
    }

    /// Applies the patterns, and the basic rules after them. Returns whether that proved anything.
    pub(super) fn apply(&self, field: &mut Field) -> Result<bool, Contradiction> {
        if self.0.is_empty() {
            return Ok(false);
        }
        let (size, moment) = (field.size(), field.moment());
        for number in field.cells_where(CellFacts::is_live_number).collect::<Vec<_>>() {
            for (_, shape) in self.shapes() {
                let origin = shape.origin_with_first_number_on(size.position(number));
                if shape.fits(field, origin) {
                    shape
                        .conclusions(size, origin)
                        .for_each(|(cell, fact)| field.learn(cell, fact));
                }
            }
        }
        rules::apply_basic(field)?;
        Ok(field.moment() > moment)
    }

    /// The first pattern that decides an unknown cell, and has all of `including` as numbers.
    pub(super) fn deciding(
        &self,
        field: &Field,
        cell: usize,
        including: &[usize],
    ) -> Option<Found<'_>> {
        debug_assert_eq!(field.facts(cell).fact, Fact::Unknown);
        let size = field.size();
        self.shapes().find_map(|(name, shape)| {
            let origins = shape.origins_that_decide(size.position(cell));
            origins
                .filter(|&origin| shape.fits(field, origin))
                .map(|origin| Found { name, numbers: shape.numbers(size, origin) })
                .find(|found| including.iter().all(|number| found.numbers.contains(number)))
        })
    }
}
