//! The tolerant comparison: the nearest patch, if it is near enough and clearly the nearest.

use itertools::Itertools;
use multiversion::multiversion;

use super::features::{Features, LUMA_LENGTH, dot, from_patch, inner_colours};
use super::ink::digit_by_ink;
use super::template::{Metric, Template, is_rim};
use crate::board::Cell;
use crate::frame::Colour;
use crate::profile::{PATCH_LENGTH, PATCH_SIDE, Skin, Tile};

/// From 0, halfway to another tile, to 1, exactly on its own: how clearly a cell must be one tile.
const MARGIN: f32 = 0.35;
/// Patches that get the full comparison, of those nearest by plain distance.
const FINALISTS: usize = 4;
/// A template that is this many times as far as the nearest is skipped, since no deformation of it
/// could close that gap.
const OUT_OF_REACH: f32 = 6.0;
/// With every other tile this many times as far, the margin is at least a half.
const CLEAR_LEAD: f32 = 9.0;
/// A digit this near its patch is in the font that the patch was measured from.
const SAME_FONT: f32 = 0.3;

/// In levels, how near two patches or two inks are if only rounding parts them.
const TWINS: f32 = 0.75;
const TWIN_INKS: u8 = 8;

/// The best tile for a cell.
#[derive(Clone, Copy)]
pub(crate) struct Match<'a> {
    pub tile: Tile,
    /// Of that tile, or of the empty tile for a digit that was told by its ink.
    pub template: &'a Template,
    /// The distance as a share of what is allowed.
    pub misfit: f32,
    pub margin: f32,
}

impl Match<'_> {
    pub(super) fn unambiguous_tile(&self) -> Option<Tile> {
        (self.misfit <= 1.0 && self.margin >= MARGIN).then_some(self.tile)
    }
}

/// Sums over bands of a patch, scaled so that two outlines are never further apart than their
/// patches. That rules most templates out at a twentieth of the cost.
type BandSums = [f32; 16];

fn band_sums(weighted: &Features, metric: &Metric) -> BandSums {
    let mut band_sums = [0.0; 16];
    let (luma, colour) = weighted.split_at(LUMA_LENGTH);
    // Shading can move every sum of brightness.
    for (row, values) in luma.chunks_exact(PATCH_SIDE).enumerate().filter(|_| !metric.has_shading())
    {
        for (third, four) in values.chunks_exact(4).enumerate() {
            band_sums[row / 3 * 3 + third] += four.iter().sum::<f32>() / 12f32.sqrt();
        }
    }
    for (sum, half) in band_sums[12..].iter_mut().zip(colour.chunks_exact(18)) {
        *sum = half.iter().sum::<f32>() / 18f32.sqrt();
    }
    band_sums
}

#[multiversion(targets("x86_64+avx2"))]
fn least_distances(seen: &BandSums, known: &[BandSums]) -> Vec<f32> {
    let mut bounds = vec![0.0; known.len()];
    for (bound, known) in bounds.iter_mut().zip(known) {
        let gaps: BandSums = std::array::from_fn(|index| {
            (seen[index] - known[index]) * (seen[index] - known[index])
        });
        let quarters: [f32; 4] = std::array::from_fn(|lane| {
            (gaps[lane] + gaps[lane + 8]) + (gaps[lane + 4] + gaps[lane + 12])
        });
        *bound = (quarters[0] + quarters[2]) + (quarters[1] + quarters[3]);
    }
    bounds
}

pub(crate) struct Matcher {
    templates: Vec<Template>,
    all_band_sums: Vec<BandSums>,
    metric: Metric,
    inks: Vec<(Tile, Colour)>,
}

impl Matcher {
    pub(crate) fn new(skin: &Skin) -> Self {
        let mut matcher = Self {
            templates: Vec::new(),
            all_band_sums: Vec::new(),
            metric: Metric::new(skin),
            inks: skin.inks.clone(),
        };
        for (tile, patch) in &skin.patches {
            matcher.add(*tile, &from_patch(patch));
        }
        matcher
    }

    pub(crate) fn add(&mut self, tile: Tile, features: &Features) {
        let template = Template::new(tile, features, &self.metric);
        self.all_band_sums.push(band_sums(&template.weighted, &self.metric));
        self.templates.push(template);
    }

    pub(crate) fn remove_last(&mut self) {
        self.templates.pop();
        self.all_band_sums.pop();
    }

    pub(crate) fn templates(&self) -> &[Template] {
        &self.templates
    }

    /// The pairs of tiles with looks so near that rounding alone would turn one into the other.
    pub(crate) fn confusable_pairs(&self) -> Vec<(Tile, Tile)> {
        let patches = self.templates.iter().tuple_combinations().filter(|(a, b)| {
            let difference = self.metric.difference(&a.weighted, b);
            dot(&difference, &difference) < TWINS * TWINS * PATCH_LENGTH as f32
        });
        let inks =
            self.inks.iter().tuple_combinations().filter(|(a, b)| a.1.distance(b.1) < TWIN_INKS);
        let pairs = patches.map(|(a, b)| (a.tile, b.tile)).chain(inks.map(|(a, b)| (a.0, b.0)));
        pairs.filter(|(a, b)| a.cell() != b.cell()).sorted().dedup().collect()
    }

    /// The templates within `reach` of the nearest one's squared distance, the nearest first.
    fn ranked(&self, weighted: &Features, reach: impl Fn(f32) -> f32) -> Vec<(f32, &Template)> {
        let bounds = least_distances(&band_sums(weighted, &self.metric), &self.all_band_sums);
        let distance = |template| {
            let difference = self.metric.difference(weighted, template);
            dot(&difference, &difference)
        };
        let likeliest = bounds.iter().zip(&self.templates).min_by(|a, b| a.0.total_cmp(b.0));
        let mut limit = likeliest.map_or(0.0, |(_, template)| reach(distance(template)));
        let mut ranked = Vec::new();
        for (&bound, template) in bounds.iter().zip(&self.templates) {
            // The margin covers rounding.
            if bound <= limit * 1.001 + 1.0 {
                ranked.push((distance(template), template));
                limit = limit.min(reach(ranked[ranked.len() - 1].0));
            }
        }
        ranked.retain(|&(distance, _)| distance <= limit);
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        ranked
    }

    /// The nearest template, and its misfit with no freedom but shading.
    /// `None` if the skin has no patches, as for the methods below.
    pub(crate) fn nearest(&self, features: &Features) -> Option<(f32, &Template)> {
        self.ranked(&self.metric.weigh(features), |nearest| nearest)
            .first()
            .map(|&(distance, template)| (distance / template.max_distance, template))
    }

    /// The tile, if that is clear.
    pub(crate) fn classify(&self, features: &Features) -> Option<Tile> {
        // Most cells are so near one tile, and so far from all others, that no freedom matters.
        let near = self.ranked(&self.metric.weigh(features), |nearest| {
            CLEAR_LEAD * nearest + self.metric.noise / 8.0
        });
        let &(distance, leader) = near.first()?;
        let is_plain = distance < SAME_FONT * leader.max_distance
            && near.iter().all(|(_, other)| other.tile == leader.tile);
        let may_be_inked = !self.inks.is_empty() && leader.tile.cell().is_open();
        if is_plain && !may_be_inked {
            Some(leader.tile)
        } else {
            self.compare(features)?.unambiguous_tile()
        }
    }

    /// By the patches alone.
    pub(crate) fn by_patch(&self, features: &Features) -> Option<Match<'_>> {
        let weighted = self.metric.weigh(features);
        let mut ranked =
            self.ranked(&weighted, |nearest| OUT_OF_REACH * nearest + self.metric.noise);
        let (_, leader) = *ranked.first()?;
        let first_rival = ranked.iter().position(|(_, template)| template.tile != leader.tile);
        let mut place = 0..;
        ranked.retain(|_| {
            place.next().is_some_and(|place| place < FINALISTS || Some(place) == first_rival)
        });
        let finalists = ranked.iter().map(|&(_, template)| {
            let residual = self.metric.residual(&weighted, template);
            (dot(&residual, &residual), residual, template)
        });
        let (distance, residual, template) = finalists.min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Only the part of the residual that points towards a rival casts doubt.
        let margin = |&(_, rival): &(f32, &Template)| {
            let towards = self.metric.residual(&rival.weighted, template);
            1.0 - 2.0 * dot(&residual, &towards) / dot(&towards, &towards).max(1.0)
        };
        let rivals = ranked.iter().filter(|(_, rival)| rival.tile.cell() != template.tile.cell());
        let margin = rivals.map(margin).fold(1.0, f32::min);
        Some(Match {
            tile: template.tile,
            template,
            misfit: distance / template.max_distance,
            margin,
        })
    }

    /// By the patches, and for digits in an unknown font by their ink.
    pub(crate) fn compare(&self, features: &Features) -> Option<Match<'_>> {
        let by_patch = self.by_patch(features)?;
        let patched = by_patch.unambiguous_tile().map(Tile::cell);
        if self.inks.is_empty() || patched.is_some_and(|cell| !cell.is_open()) {
            return Some(by_patch);
        }
        let Some(by_ink) = self.by_ink(features) else { return Some(by_patch) };
        // JPEG can drain a small digit of its colour, so grey ink does not overrule a patch.
        Some(match patched {
            Some(Cell::Open(1..)) if by_patch.tile != by_ink.tile && self.is_grey(by_ink.tile) => {
                if by_patch.misfit < SAME_FONT {
                    by_patch
                } else {
                    Match { margin: 0.0, ..by_ink }
                }
            }
            _ => by_ink,
        })
    }

    fn is_grey(&self, digit: Tile) -> bool {
        self.inks.iter().any(|&(tile, ink)| tile == digit && ink.channels().iter().all_equal())
    }

    pub(crate) fn has_coloured_ink(&self, features: &Features) -> bool {
        !self.inks.is_empty()
            && self.by_ink(features).is_some_and(|found| !self.is_grey(found.tile))
    }

    /// An empty cell with ink inside its rim.
    fn by_ink(&self, features: &Features) -> Option<Match<'_>> {
        let empties =
            self.templates.iter().filter(|template| template.tile == Tile::Of(Cell::Open(0)));
        let rim_misfit = |empty: &Template| {
            let rim = std::array::from_fn(|index| {
                if is_rim(index) { features[index] } else { empty.features[index] }
            });
            let residual = self.metric.residual(&self.metric.weigh(&rim), empty);
            dot(&residual, &residual) / empty.max_distance
        };
        let (misfit, template) =
            empties.map(|empty| (rim_misfit(empty), empty)).min_by(|a, b| a.0.total_cmp(&b.0))?;
        let tile = digit_by_ink(features, inner_colours(&template.features).next()?, &self.inks)?;
        (misfit <= 1.0).then_some(Match { tile, template, misfit, margin: 1.0 })
    }
}
