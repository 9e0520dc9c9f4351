//! The keys of a profile file. Each is optional, because another layer may give it.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use super::{Behaviour, Counter, Patch, Side, Tile};
use crate::frame::Colour;

pub(crate) const FORMAT: i64 = 2;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    #[serde(rename = "format")]
    _format: de::IgnoredAny,
    pub description: String,
    pub extends: Option<String>,
    /// False for a game that only looks like the one whose profile this extends.
    pub inherit_game: Option<bool>,
    pub skin: SkinKeys,
    pub geometry: GeometryKeys,
    pub counter: Option<Counter>,
    pub game: Behaviour,
    /// Parsed for every system, so that a mistake shows wherever the file is checked.
    #[serde(rename = "os")]
    _os: BTreeMap<System, Overrides>,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum System {
    Linux,
    Macos,
    Windows,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Overrides {
    #[serde(rename = "skin")]
    _skin: SkinKeys,
    #[serde(rename = "geometry")]
    _geometry: GeometryKeys,
    #[serde(rename = "game")]
    _game: Behaviour,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SkinKeys {
    pub cell: Option<u8>,
    pub rows: Vec<u8>,
    pub tolerance: Option<u8>,
    pub palette: Vec<Colour>,
    pub anchor_column: u8,
    pub anchors: Vec<String>,
    pub signatures: BTreeMap<Tile, OneOrMany<String>>,
    pub noise: Option<u8>,
    pub shading: u8,
    pub slack: Option<f32>,
    pub uneven: bool,
    pub by_edges: bool,
    pub rim: Option<f32>,
    pub inks: BTreeMap<Tile, Colour>,
    pub patches: BTreeMap<Tile, OneOrMany<Patch>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GeometryKeys {
    pub framed: Option<bool>,
    pub margins: BTreeMap<Side, u16>,
    pub border: BTreeMap<Side, String>,
}

/// A list, which may be written as its only item.
pub(super) struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(match text_or_list(deserializer, "a string or a list of strings")? {
            TextOrList::Text(one) => vec![one],
            TextOrList::List(many) => many,
        }))
    }
}

pub(super) enum TextOrList<T, L> {
    Text(T),
    List(L),
}

/// Unlike serde's untagged enums, this keeps the cause when the value inside is wrong.
pub(super) fn text_or_list<'de, D: Deserializer<'de>, T: Deserialize<'de>, L: Deserialize<'de>>(
    deserializer: D,
    expected: &'static str,
) -> Result<TextOrList<T, L>, D::Error> {
    struct Either<T, L>(&'static str, PhantomData<(T, L)>);

    impl<'de, T: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for Either<T, L> {
        type Value = TextOrList<T, L>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str(self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
            T::deserialize(StrDeserializer::new(text)).map(TextOrList::Text)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
            L::deserialize(SeqAccessDeserializer::new(items)).map(TextOrList::List)
        }
    }

    deserializer.deserialize_any(Either(expected, PhantomData))
}

/// A value that is wrong only beside others, named by its dotted key.
pub(super) struct Mistake {
    pub key: String,
    pub cause: String,
}

impl Mistake {
    pub(super) fn at(key: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { key: key.into(), cause: cause.into() }
    }
}
