//! A region as the numbers from which the network judges it.

use super::candidate::Candidate;
use super::coin_flips::{CoinFlip, is_sealed, possible_coin_flips};
use super::regions::Region;
use crate::solver::around::count;
use crate::solver::engine::{Chances, GroupOdds, PartOdds};
use crate::solver::field::Field;

pub(crate) const INPUTS: usize = 84;
/// The network has not seen larger boards, so it takes them for one of this area.
const LARGEST_AREA: f32 = 480.0;
/// The frontier's cells are counted by their risk, each shared between the nearest two of these.
const RISK_STEPS: [f32; 9] = [0.0, 0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.85, 1.0];

/// The network's input for one region.
#[derive(Clone)]
pub(crate) struct Features {
    /// Each is scaled to lie mostly between 0 and 1.
    pub inputs: [f32; INPUTS],
    /// The chance to get past the certain 50/50s. It multiplies the network's answer.
    pub ceiling: f32,
}

struct Writer<'a> {
    field: &'a Field,
    chances: &'a Chances,
    region: &'a Region,
    features: Features,
    written: usize,
}

impl Features {
    pub(in crate::solver) fn of(field: &Field, chances: &Chances, region: &Region) -> Self {
        let features = Self { inputs: [0.0; INPUTS], ceiling: 1.0 };
        let mut writer = Writer { field, chances, region, features, written: 0 };
        writer.totals();
        writer.shape();
        writer.frontier();
        writer.part_kinds();
        writer.coin_flips();
        writer.guesses();
        writer.safe_cells();
        debug_assert_eq!(writer.written, INPUTS);
        writer.features
    }
}

/// Rises from 0 towards 1, and is a half at `half`.
fn saturating(value: f32, half: f32) -> f32 {
    value / (value + half)
}

impl<'a> Writer<'a> {
    fn parts(&self) -> impl Iterator<Item = &'a PartOdds> + use<'a> {
        let chances = self.chances;
        self.region.parts.iter().map(|&part| &chances.parts[part])
    }

    fn groups(&self) -> impl Iterator<Item = &'a GroupOdds> + use<'a> {
        let chances = self.chances;
        self.parts().flat_map(|part| chances.groups_of(part))
    }

    fn write<const N: usize>(&mut self, values: [f32; N]) {
        self.features.inputs[self.written..][..N].copy_from_slice(&values);
        self.written += N;
    }

    fn totals(&mut self) {
        let (mut cells, mut mines, mut variance) = (0.0, 0.0, 0.0);
        self.groups().for_each(|group| {
            let (size, risk) = (count(group.cells.mask) as f32, group.risk as f32);
            cells += size;
            mines += size * risk;
            variance += size * risk * (1.0 - risk);
        });
        let density = self.field.density() as f32;
        let inner =
            if self.chances.interior > 0 { self.chances.interior_risk as f32 } else { density };
        let interior = self.region.interior.iter().sum::<u32>() as f32;
        // The total of mines tells less, the more the rest of the board can hold.
        let interior_elsewhere = self.chances.interior as f32 - interior;
        let elsewhere = self.field.unknown_count() as f32 - interior - cells;
        self.write([saturating(interior_elsewhere, 6.0), saturating(elsewhere, 10.0)]);
        let interior = interior.min(LARGEST_AREA);
        let unknown = (interior + cells).min(LARGEST_AREA);
        let bits = self.chances.layouts.log2().max(0.0);
        self.write([unknown / LARGEST_AREA, saturating(unknown, 40.0), saturating(unknown, 5.0)]);
        self.write([saturating(bits, 10.0), saturating(bits, 2.0), saturating(variance, 3.0)]);
        self.write([mines / (cells + 0.1), inner * 2.0, saturating(inner, 0.2)]);
        self.write([saturating(interior, 2.0), saturating(interior, 25.0)]);
        let hazard = saturating(interior * (inner * inner) * (inner * inner), 2.0) * 3.0;
        self.write([hazard, saturating(interior * inner, 3.0)]);
    }

    /// Corners, edges and pockets are where 50/50s arise.
    fn shape(&mut self) {
        let inner = self.region.interior.map(|cells| cells as f32);
        let outer = self.region.frontier.map(|cells| cells as f32);
        let scaled = |cells: f32, usual: f32| (cells / usual).min(3.0);
        let [o0, o1, o2, o3, o4, o5, o6, o7, _] = outer;
        self.write([o0, o1, o2, o3].map(|cells| scaled(cells, 8.0)));
        self.write([o4, o5, o6 + o7].map(|cells| scaled(cells, 20.0)));
        let [i0, i1, i2, i3, i4, i5, i6, i7, _] = inner;
        self.write([i0 + i1, i2, i3, i4].map(|cells| scaled(cells, 4.0)));
        self.write([scaled(i5, 80.0), scaled(i6 + i7, 20.0), i3.min(1.0)]);
    }

    fn frontier(&mut self) {
        let mut by_risk = [0.0; RISK_STEPS.len()];
        let mut groups = 0.0;
        self.groups().for_each(|group| {
            groups += 1.0;
            let (risk, cells) = (group.risk as f32, count(group.cells.mask) as f32);
            let below = RISK_STEPS[1..8].iter().filter(|&&step| step <= risk).count();
            let share = (risk - RISK_STEPS[below]) / (RISK_STEPS[below + 1] - RISK_STEPS[below]);
            by_risk[below] += cells * (1.0 - share);
            by_risk[below + 1] += cells * share;
        });
        self.write(by_risk.map(|cells| saturating(cells, 6.0)));
        self.write([saturating(groups, 15.0)]);
    }

    /// A part that does not touch the interior will not be solved from behind.
    fn part_kinds(&mut self) {
        let (field, chances) = (self.field, self.chances);
        let (mut enclosed, mut exposed, mut fixed) = ([0.0; 2], [0.0; 2], [0.0; 2]);
        let mut sealed_layouts = 0.0;
        for part in self.parts() {
            let risks = chances.groups_of(part).iter().map(|group| group.risk as f32);
            let least_risk = risks.fold(1.0, f32::min);
            let mut beyond = chances.cells_of(part).flat_map(|cell| field.unknown_around(cell));
            let is_exposed = beyond.any(|cell| field.facts(cell).numbers == 0);
            let kind = if is_exposed { &mut exposed } else { &mut enclosed };
            *kind = [kind[0] + 1.0, kind[1] + least_risk];
            if let Some((_, layouts)) = part.fixed {
                fixed = [fixed[0] + 1.0, fixed[1] + least_risk];
                if !is_exposed && is_sealed(field, chances, part) {
                    sealed_layouts += layouts as f32;
                }
            }
        }
        for [parts, risk] in [enclosed, exposed, fixed] {
            self.write([saturating(parts, 3.0), saturating(risk, 1.0)]);
        }
        self.write([sealed_layouts.min(1.0), saturating(sealed_layouts, 4.0)]);
    }

    fn coin_flips(&mut self) {
        let (mut certain, mut unavoidable, mut all, mut squares) = (0, 0.0, 0.0, 0.0);
        let mut add = |coin_flip: CoinFlip| {
            let chance = coin_flip.chance as f32;
            if coin_flip.is_certain() {
                certain += 1;
            } else if coin_flip.is_unavoidable {
                unavoidable += chance;
            } else {
                all += chance;
                squares += chance * chance;
            }
        };
        self.parts().for_each(|part| possible_coin_flips(self.field, self.chances, part, &mut add));
        self.features.ceiling = 1.0 / (1u32 << certain.min(20)) as f32;
        self.write([certain as f32 / 2.0, unavoidable, all, squares].map(|sum| sum.min(3.0)));
    }

    /// The two safest groups that can teach something.
    fn guesses(&mut self) {
        let (field, chances) = (self.field, self.chances);
        let mut safest: [Option<&GroupOdds>; 3] = [None; 3];
        for group in self.groups() {
            let place = safest.iter().position(|other| other.is_none_or(|o| group.risk < o.risk));
            if let Some(place) = place
                && { group.cells }.any(|cell| field.facts(cell).unknown != 0)
            {
                safest[place..].rotate_right(1);
                safest[place] = Some(group);
            }
        }
        let no_cell = Candidate { risk: 0.6, ..Candidate::default() };
        let mut candidates = safest.map(|group| {
            let cells = group.into_iter().flat_map(|group| group.cells);
            let least_exposed =
                cells.min_by_key(|&cell| field.facts(cell).degree().wrapping_sub(1));
            least_exposed.map_or(no_cell, |cell| Candidate::of(field, chances, cell))
        });
        let has_interior = self.region.interior[1..].iter().any(|&cells| cells > 0);
        let inner = if has_interior { chances.interior_risk as f32 } else { 0.6 };
        self.write([candidates[0].risk.min(inner) * 3.0, candidates[2].risk * 2.0]);
        candidates.sort_unstable_by(|a, b| b.first_estimate().total_cmp(&a.first_estimate()));
        for candidate in &candidates[..2] {
            self.write([candidate.risk * 2.0]);
            self.candidate(candidate);
        }
    }

    fn safe_cells(&mut self) {
        let (mut best, mut doubt) = ([Candidate::default(); 2], 0.0);
        let (mut cells, mut telling, mut all_fail, mut fresh) = (0.0, 0.0f32, 1.0, 0.0);
        for &cell in self.region.safe.iter().take(12) {
            cells += 1.0;
            let candidate = Candidate::of(self.field, self.chances, cell);
            if candidate.teaches_nothing() {
                continue;
            }
            telling += 1.0;
            fresh += candidate.fresh;
            doubt += candidate.doubt;
            all_fail *= 1.0 - candidate.rest_clear;
            if let Some(place) = best.iter().position(|b| candidate.rest_clear > b.rest_clear) {
                best[place..].rotate_right(1);
                best[place] = candidate;
            }
        }
        self.write([telling.min(1.0), (telling - 1.0).clamp(0.0, 1.0), saturating(telling, 3.0)]);
        self.write([saturating(cells, 2.0), 1.0 - all_fail, saturating(fresh, 5.0)]);
        self.write([saturating(fresh, 0.5), (1.0 - all_fail) * (1.0 - all_fail)]);
        self.write([(doubt / 2.0).min(2.0)]);
        for candidate in &best {
            self.candidate(candidate);
        }
    }

    fn candidate(&mut self, candidate: &Candidate) {
        let &Candidate { degree, fresh, all_clear, rest_clear, doubt, .. } = candidate;
        self.write([degree / 5.0, fresh / 3.0, all_clear, rest_clear, doubt]);
    }
}
