//! A profile as it is being written. Its comments and its order stay as they are.

mod behaviour;
mod counter;
mod document;
mod scanlines;
mod tolerance;
mod trial;

use std::env::consts::OS;
use std::path::Path;
use std::rc::Rc;

use itertools::Itertools;
use toml_edit::{Array, DocumentMut};

use super::snapshot::Sample;
use crate::board::Cell;
use crate::calibration::{LocatedBoard, add_patches_for, locate_boards, side_unlike_frame};
use crate::classifier::{Matcher, to_patch};
use crate::error::{Error, Result};
use crate::frame::{Colour, Frame, Grid};
use crate::profile::{Behaviour, FORMAT, Patch, Profile, Shelf, Signatures, Skin, Source, Tile};
use document::{list, set_if_absent, set_items, table};

/// The looks of one tile that are measured.
const MAX_LOOKS: usize = 60;
/// Looks that differ by fewer levels cannot be two tiles.
const TWINS: f32 = 1.0;
/// A patch that a look misses by less than this share of its tolerance was made from that look.
const SAME_LOOK: f32 = 0.25;

/// A picture, and the grid in it.
pub(crate) type FrameWithGrid<'a> = (&'a Frame, &'a Grid);

/// The text of a profile, to which tiles and behaviour are added. It can be loaded at any time, to
/// see how it would read.
#[derive(Clone)]
pub(crate) struct Draft<'a> {
    shelf: &'a Shelf,
    source: Source,
    document: DocumentMut,
}

/// Up to [`MAX_LOOKS`] of `all`, each the furthest from those before it, so that no corner of a
/// shaded board is left out.
fn spread<'s>(all: &[&'s Sample]) -> Vec<&'s Sample> {
    if all.len() <= MAX_LOOKS {
        return all.to_vec();
    }
    let (mut chosen, mut gaps) = (Vec::new(), vec![f32::INFINITY; all.len()]);
    while chosen.len() < MAX_LOOKS
        && let Some(next) = gaps.iter().position_min_by(|a, b| b.total_cmp(a))
    {
        for (gap, sample) in gaps.iter_mut().zip(all) {
            *gap = gap.min(sample.look.rms_distance(&all[next].look));
        }
        gaps[next] = f32::NEG_INFINITY;
        chosen.push(all[next]);
    }
    chosen
}

/// Each look once, by tile. A mark that looks like an earlier tile is left out.
fn distinct(samples: &[Sample]) -> Vec<Sample> {
    let unique = samples.iter().unique_by(|sample| Rc::as_ptr(&sample.look));
    let by_tile =
        unique.into_group_map_by(|sample| sample.cell).into_iter().sorted_by_key(|entry| entry.0);
    let mut kept: Vec<Sample> = Vec::new();
    for (cell, all) in by_tile {
        let is_own = |sample: &&Sample| {
            cell.is_open() || kept.iter().all(|other| other.look.rms_distance(&sample.look) > TWINS)
        };
        let own = spread(&all).into_iter().filter(is_own).cloned().collect_vec();
        kept.extend(own);
    }
    kept
}

/// `skin`'s patches, and those that it needs for `samples`.
fn patches_for(skin: &Skin, samples: &[Sample]) -> Vec<(Tile, Patch)> {
    let mut matcher = Matcher::new(skin);
    let cells = samples.iter().map(|sample| (Tile::Of(sample.cell), sample.look.features));
    let unseen = tolerance::unseen_empties(skin, samples).into_iter();
    let cells = cells.chain(unseen.map(|look| (Tile::Of(Cell::Open(0)), look)));
    add_patches_for(&mut matcher, &cells.collect_vec());
    // A mark that would pass for an earlier tile is better left out.
    let confusable = matcher
        .confusable_pairs()
        .into_iter()
        .map(|(a, b)| a.max(b))
        .filter(|tile| !tile.cell().is_open());
    let confusable = confusable.collect_vec();
    let added = matcher.templates()[skin.patches.len()..]
        .iter()
        .filter(|added| !confusable.contains(&added.tile));
    let added = added.map(|template| (template.tile, to_patch(&template.features)));
    skin.patches.iter().cloned().chain(added).collect()
}

/// The board that `profile` finds where `grid` lies, whole and in the same size.
pub(crate) fn locate_in_shot<'a>(
    profile: &'a Profile,
    (frame, grid): FrameWithGrid,
) -> Option<LocatedBoard<'a>> {
    let found = locate_boards(frame, Some(grid.bounds()), std::slice::from_ref(profile));
    found.into_iter().find(|seen| seen.grid.size() == grid.size() && seen.hidden_side.is_none())
}

impl<'a> Draft<'a> {
    pub(crate) fn new(shelf: &'a Shelf, path: &Path, description: &str) -> Self {
        let mut document = DocumentMut::new();
        set_if_absent(&mut document, "format", FORMAT, "");
        set_if_absent(&mut document, "description", description, "");
        Self { shelf, source: Source::of_file(path, String::new()), document }
    }

    /// Goes on from a file, which must be a sound profile.
    pub(crate) fn of(shelf: &'a Shelf, source: Source) -> Result<Self> {
        shelf.resolve(source.clone(), OS)?;
        let document = source.text.parse().map_err(|cause: toml_edit::TomlError| {
            Error::bad_input(cause.message()).at(&source.name)
        })?;
        Ok(Self { shelf, source, document })
    }

    pub(crate) fn extending(mut self, parent: &str) -> Self {
        set_if_absent(&mut self.document, "extends", parent, "");
        self
    }

    /// For a game that has the tiles of `parent`, and keys and habits of its own.
    pub(crate) fn looking_like(mut self, parent: &str) -> Self {
        set_if_absent(&mut self.document, "extends", parent, "");
        set_if_absent(&mut self.document, "inherit_game", false, "");
        self
    }

    /// The same profile as the file at `path`. A file that it extends stays where it is.
    pub(crate) fn moved_to(mut self, path: &Path) -> Self {
        let parent = self.document.get("extends").and_then(|parent| parent.as_str());
        let beside =
            self.source.path.as_ref().zip(parent).map(|(old, parent)| old.with_file_name(parent));
        if let Some(file) =
            beside.and_then(|file| file.canonicalize().ok()).filter(|file| file.is_file())
        {
            self.document["extends"] = toml_edit::value(file.display().to_string());
        }
        Self { source: Source::of_file(path, String::new()), ..self }
    }

    pub(crate) fn text(&self) -> String {
        self.document.to_string()
    }

    pub(crate) fn profile(&self) -> Result<Profile> {
        self.shelf.resolve(Source { text: self.text(), ..self.source.clone() }, OS)
    }

    /// Whether it has no tiles yet.
    pub(crate) fn is_blank(&self) -> bool {
        !self.profile().is_ok_and(|profile| Tile::all().any(|tile| profile.skin.knows(tile)))
    }

    /// Replaces what the profile says of its game with what `found` knows. `scale` turns the place
    /// of a click into the skin's pixels.
    pub(crate) fn set_behaviour(&mut self, found: &Behaviour, scale: f32) -> Result<()> {
        let known = self.profile()?.behaviour;
        if behaviour::write(table(&mut self.document, &["game"]), found, &known, scale) {
            self.document["format"] = toml_edit::value(FORMAT);
        }
        Ok(())
    }

    /// Takes out the patches and signatures that give the very looks of `labelled` another name.
    pub(crate) fn remove_misnamed(&mut self, labelled: &[Sample]) -> Result<()> {
        let (skin, labelled) = (self.profile()?.skin, distinct(labelled));
        let is_misnamed = |(tile, patch): &(Tile, Patch)| {
            let alone =
                Matcher::new(&Skin { patches: vec![(*tile, patch.clone())], ..skin.clone() });
            let misfit = |sample: &&Sample| {
                alone.by_patch(&sample.look.features).map_or(f32::INFINITY, |found| found.misfit)
            };
            let nearest = labelled.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b)));
            // Some games draw the fatal mine like the others.
            let is_other = |sample: &&Sample| {
                sample.cell != tile.cell()
                    && !(sample.cell.shows_loss() && tile.cell().shows_loss())
            };
            nearest.filter(is_other).is_some_and(|sample| misfit(&sample) < SAME_LOOK)
        };
        let (wrong, right): (Vec<_>, Vec<_>) = skin.patches.iter().cloned().partition(is_misnamed);
        for tile in wrong.iter().map(|&(tile, _)| tile).sorted().dedup() {
            tracing::debug!("the labels give a look of `{tile}` another name");
            let kept =
                right.iter().filter(|(of, _)| *of == tile).map(|(_, patch)| patch.to_string());
            set_items(
                table(&mut self.document, &["skin", "patches"]),
                &tile.to_string(),
                &kept.collect_vec(),
                true,
            );
        }
        Ok(())
    }

    /// Adds what it takes to read `samples`. A blank draft takes its measures from `shots`.
    pub(crate) fn add_tiles(&mut self, samples: &[Sample], shots: &[FrameWithGrid]) -> Result<()> {
        let samples = distinct(samples);
        if let Some(&(_, grid)) = shots.first().filter(|_| self.is_blank()) {
            return self.build_skin(&samples, grid, shots);
        }
        let skin = self.profile()?.skin;
        if let Some(old) = &skin.signatures {
            let mut new = old.clone();
            scanlines::add_signatures(&mut new, &samples);
            self.write_signatures(Some(old), &new);
        }
        self.write_patches(&skin, &samples);
        Ok(())
    }

    fn build_skin(
        &mut self,
        samples: &[Sample],
        grid: &Grid,
        shots: &[FrameWithGrid],
    ) -> Result<()> {
        let signatures = scanlines::signatures_for(grid, samples);
        let cell = signatures.as_ref().map_or(grid.pitch().round() as i32, |exact| exact.cell);
        let skin = table(&mut self.document, &["skin"]);
        set_if_absent(skin, "cell", i64::from(cell.clamp(8, 128)), "");
        set_if_absent(skin, "by_edges", true, "");
        if shots.iter().any(|(_, grid)| grid.is_uneven()) {
            set_if_absent(skin, "uneven", true, "");
        }
        // A grid that fills its window has the title bar on one side, and the desktop on the others.
        let lacks_frame = |(frame, grid): &FrameWithGrid| {
            let room = grid.bounds().room_in(frame.area());
            side_unlike_frame(frame, grid).is_some()
                || room.iter().any(|&room| room < grid.pitch() as i32 / 8)
        };
        if shots.iter().any(lacks_frame) {
            set_if_absent(table(&mut self.document, &["geometry"]), "framed", false, "");
        }
        let blank = self.profile()?.skin;
        let signatures = signatures.filter(|exact| exact.cell == blank.cell);
        let drafts = tolerance::choices(&blank, samples).into_iter().map(|skin| {
            let mut draft = self.clone();
            draft.write_tolerances(&skin);
            draft.write_palette(signatures.as_ref(), samples);
            draft.write_patches(&draft.profile()?.skin, samples);
            Ok(draft)
        });
        if let Some(best) = trial::best_draft(drafts, samples, shots)? {
            *self = best;
        }
        Ok(())
    }

    fn write_tolerances(&mut self, chosen: &Skin) {
        let skin = table(&mut self.document, &["skin"]);
        let comment = "Low enough that a digit which is missing below does not pass for another.";
        set_if_absent(skin, "noise", i64::from(chosen.noise), comment);
        set_if_absent(skin, "slack", (f64::from(chosen.slack) * 1000.0).round() / 1000.0, "");
        if chosen.rim < 1.0 {
            set_if_absent(skin, "rim", f64::from(chosen.rim), "");
        }
        if chosen.shading > 0 {
            set_if_absent(skin, "shading", i64::from(chosen.shading), "");
        }
    }

    fn write_palette(&mut self, signatures: Option<&Signatures>, samples: &[Sample]) {
        let skin = table(&mut self.document, &["skin"]);
        let hex =
            |colours: &[Colour]| list(&colours.iter().map(Colour::to_string).collect_vec(), 8);
        let Some(exact) = signatures else {
            let firsts = samples.iter().unique_by(|sample| sample.cell);
            let pixels = firsts.flat_map(|sample| sample.look.pixels.pixels()).copied();
            let comment = "These tiles are not drawn pixel for pixel, so they have no signatures.";
            return set_if_absent(skin, "palette", hex(&scanlines::palette_for(pixels).0), comment);
        };
        set_if_absent(skin, "palette", hex(&exact.palette.colours), "");
        set_if_absent(skin, "tolerance", i64::from(exact.palette.tolerance), "");
        set_if_absent(
            skin,
            "rows",
            exact.rows.iter().map(|&row| i64::from(row)).collect::<Array>(),
            "",
        );
        set_if_absent(skin, "anchor_column", i64::from(exact.anchor_column), "");
        self.write_signatures(None, exact);
    }

    fn write_signatures(&mut self, old: Option<&Signatures>, new: &Signatures) {
        if old.is_none_or(|old| old.anchors != new.anchors) {
            let anchors = new.anchors.iter().map(|&line| new.digits(line)).collect_vec();
            set_items(table(&mut self.document, &["skin"]), "anchors", &anchors, false);
        }
        for tile in Tile::all() {
            let texts = |skin: &Signatures| {
                let own = skin.known.iter().filter(|(_, of)| *of == tile);
                own.map(|(lines, _)| lines.iter().map(|&line| skin.digits(line)).join(" "))
                    .collect_vec()
            };
            if texts(new) != old.map(texts).unwrap_or_default() {
                let known = table(&mut self.document, &["skin", "signatures"]);
                set_items(known, &tile.to_string(), &texts(new), true);
            }
        }
    }

    fn write_patches(&mut self, skin: &Skin, samples: &[Sample]) {
        let patches = patches_for(skin, samples);
        for tile in patches[skin.patches.len()..].iter().map(|&(tile, _)| tile).sorted().dedup() {
            let own = patches.iter().filter(|(of, _)| *of == tile);
            let texts = own.map(|(_, patch)| patch.to_string()).collect_vec();
            set_items(
                table(&mut self.document, &["skin", "patches"]),
                &tile.to_string(),
                &texts,
                true,
            );
        }
    }
}
