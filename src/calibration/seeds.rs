//! Finds places where edges repeat with the same pitch across and down. It needs no profile.

use multiversion::multiversion;

use crate::classifier::{dot, subtract_mean};
use crate::frame::{Frame, Rect};

/// Edges are summed along their length over this many pixels, which cancels dither and noise.
const STRIP: usize = 8;
/// An edge counts fully from this contrast on, so that faint grid lines weigh as much as digits.
const FULL_CONTRAST: u16 = 10;
/// Windows are two blocks a side. Each level doubles the pixels in a block.
const BLOCK: usize = 48;
const LEVELS: usize = 4;
/// The pitches that one level looks for, in its own steps. They overlap the next level's.
const LAGS: std::ops::RangeInclusive<usize> = 10..=22;
const LEAST_CORRELATION: f32 = 0.3;
/// The two edges of a gap also match each other, a gap's width beside the true pitch. A pitch is
/// such a side lobe if another within this share of it scores this many times as much.
const SIDE_LOBE: (f32, f32) = (0.3, 1.3);

/// Once there is a board, another is looked for only at seeds with this score.
pub(super) const CLEAR_SEED: f32 = 1.0;

/// A window in which a grid may lie.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seed {
    pub window: Rect,
    pub pitch: f32,
    /// From about 0 for a chance repeat to 3 for the middle of a fresh board.
    pub score: f32,
}

impl Seed {
    pub(super) fn has_pitch_of(&self, other: &Self) -> bool {
        (self.pitch - other.pitch).abs() < self.pitch * 0.05
    }

    /// Whether both are probably of one grid.
    pub(super) fn is_near(&self, other: &Self) -> bool {
        self.has_pitch_of(other)
            && self.window.grown(self.window.width).intersection(other.window).is_some()
    }
}

/// The strength of the edges that cross one direction: for each block of the other direction, a
/// value for each step along this one.
struct Edges(Vec<Vec<f32>>);

impl Edges {
    /// Half as many blocks, and half as many steps.
    fn halved(&self) -> Self {
        let merge = |pair: &[Vec<f32>]| {
            let mut merged = vec![0.0; pair[0].len() / 2];
            for line in pair {
                merged
                    .iter_mut()
                    .zip(line.chunks_exact(2))
                    .for_each(|(sum, two)| *sum += two[0] + two[1]);
            }
            merged
        };
        Self(self.0.chunks(2).map(merge).collect())
    }

    /// The signal in the window that starts at these blocks, around its mean. `None` if it is flat.
    fn window(&self, along: usize, across: usize) -> Option<Vec<f32>> {
        let steps = along * BLOCK..self.0[0].len().min((along + 2) * BLOCK);
        let mut signal = self.0.get(across)?.get(steps.clone())?.to_vec();
        if let Some(next) = self.0.get(across + 1) {
            signal.iter_mut().zip(&next[steps]).for_each(|(sum, value)| *sum += value);
        }
        subtract_mean(&mut signal);
        (dot(&signal, &signal) > 1.0).then_some(signal)
    }
}

/// The edges that cross x, and those that cross y, in one pass over the frame.
#[multiversion(targets("x86_64+avx2"))]
fn edges(frame: &Frame) -> [Edges; 2] {
    let (width, height) = (frame.width() as usize, frame.height() as usize);
    // Brightness is red + 2 green + blue, summed over a strip.
    let strength = |a: u16, b: u16| a.abs_diff(b).min(FULL_CONTRAST * 4 * STRIP as u16);
    let mut across = vec![vec![0.0; width]; height.div_ceil(BLOCK)];
    let mut down = vec![vec![0.0; height]; width.div_ceil(BLOCK)];
    let (mut brightness, mut strip) = (vec![0u16; width], vec![0u16; width]);
    let mut recent = [const { Vec::new() }; 3];
    for (y, row) in frame.pixels().chunks(width).enumerate() {
        for ((value, sum), pixel) in brightness.iter_mut().zip(&mut strip).zip(row) {
            *value = (pixel.0 >> 16 & 0xFF)
                .wrapping_add(pixel.0 >> 7 & 0x1FE)
                .wrapping_add(pixel.0 & 0xFF) as u16;
            *sum = sum.wrapping_add(*value);
        }
        if y % STRIP == STRIP - 1 {
            for (sum, three) in across[y / BLOCK].iter_mut().skip(1).zip(strip.windows(3)) {
                *sum += f32::from(strength(three[0], three[2]));
            }
            strip.fill(0);
        }
        recent.rotate_left(1);
        recent[2].clear();
        let sums = brightness
            .as_chunks::<STRIP>()
            .0
            .iter()
            .map(|run| run.iter().fold(0u16, |a, &b| a.wrapping_add(b)));
        recent[2].extend(sums);
        let blocks = recent[0].chunks(BLOCK / STRIP).zip(recent[2].chunks(BLOCK / STRIP));
        for (line, (above, below)) in down.iter_mut().zip(blocks) {
            line[y - 1] = f32::from(
                above
                    .iter()
                    .zip(below)
                    .fold(0u16, |sum, (&a, &b)| sum.wrapping_add(strength(a, b))),
            );
        }
    }
    [Edges(across), Edges(down)]
}

/// How well `signal` matches itself `lag` steps on, from -1 to 1.
fn correlation(signal: &[f32], lag: usize) -> f32 {
    if signal.len() < lag + lag / 2 + LAGS.start() {
        return 0.0;
    }
    let (early, late) = (&signal[..signal.len() - lag], &signal[lag..]);
    dot(early, late) / (dot(early, early) * dot(late, late)).sqrt().max(1.0)
}

/// Where the parabola through three neighbouring values turns, from the middle one.
pub(super) fn vertex(before: f32, middle: f32, after: f32) -> f32 {
    let bend = before - 2.0 * middle + after;
    if bend.abs() < f32::EPSILON { 0.0 } else { ((before - after) / (2.0 * bend)).clamp(-1.0, 1.0) }
}

/// The pitches that both signals repeat with, and how well.
fn pitches(across: &[f32], down: &[f32]) -> Vec<(f32, f32)> {
    let both = |lag| correlation(across, lag) + correlation(down, lag);
    let mut found = Vec::new();
    for lag in LAGS {
        let first = correlation(across, lag);
        let weaker =
            if first < LEAST_CORRELATION { first } else { first.min(correlation(down, lag)) };
        if weaker < LEAST_CORRELATION {
            continue;
        }
        let [before, here, after] = [lag - 1, lag, lag + 1].map(both);
        if here < before || here <= after {
            continue;
        }
        // The second repeat gives the pitch twice as finely.
        let rough = lag as f32 + vertex(before, here, after);
        let twice = (rough * 2.0).round() as usize;
        let [before, there, after] = [twice - 1, twice, twice + 1].map(both);
        let pitch = if there > here / 2.0 {
            f32::midpoint(twice as f32, vertex(before, there, after))
        } else {
            rough
        };
        found.push((pitch, weaker + there / 4.0));
    }
    let all = found.clone();
    found.retain(|&(pitch, score)| {
        let is_near = |other: f32| (other / pitch - 1.0).abs() < SIDE_LOBE.0;
        !all.iter().any(|&(other, its)| is_near(other) && its > SIDE_LOBE.1 * score)
    });
    found
}

/// The likeliest first.
pub(super) fn seeds(frame: &Frame) -> Vec<Seed> {
    let area = frame.area();
    let [mut across, mut down] = edges(frame);
    let mut seeds = Vec::new();
    for level in 0..LEVELS {
        let block = (BLOCK << level) as i32;
        let windows = |blocks: usize| 0..blocks.saturating_sub(1).max(1);
        let mut found: Vec<Vec<Vec<Seed>>> =
            vec![vec![Vec::new(); down.0.len() + 2]; across.0.len() + 2];
        for (row, column) in itertools::iproduct!(windows(across.0.len()), windows(down.0.len())) {
            let Some(x) = across.window(column, row) else { continue };
            let Some(y) = down.window(row, column) else { continue };
            let whole = Rect::new(
                area.x + column as i32 * block,
                area.y + row as i32 * block,
                2 * block,
                2 * block,
            );
            let window = whole.intersection(area).unwrap_or(whole);
            let seed = |(pitch, score): (f32, f32)| Seed {
                window,
                pitch: pitch * (1 << level) as f32,
                score,
            };
            found[row + 1][column + 1] = pitches(&x, &y).into_iter().map(seed).collect();
        }
        // A window with like neighbours lies well inside its grid. A multiple of a pitch repeats
        // as well as the pitch does, so coarser levels come later.
        for (row, column) in itertools::iproduct!(1..=across.0.len(), 1..=down.0.len()) {
            for seed in &found[row][column] {
                let around = found[row - 1..=row + 1]
                    .iter()
                    .flat_map(|line| &line[column - 1..=column + 1])
                    .flatten();
                let support: f32 =
                    around.filter(|other| other.has_pitch_of(seed)).map(|other| other.score).sum();
                seeds.push(Seed {
                    score: seed.score + support / 9.0 - 0.15 * level as f32,
                    ..*seed
                });
            }
        }
        (across, down) = (across.halved(), down.halved());
    }
    seeds.sort_by(|a, b| b.score.total_cmp(&a.score));
    seeds
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_edges_of_a_gap_give_one_pitch() {
        let mut edges: Vec<f32> =
            (0..2 * BLOCK).map(|at| 100.0 * f32::from([0, 2].contains(&(at % 20)))).collect();
        subtract_mean(&mut edges);

        let found: Vec<f32> = pitches(&edges, &edges).iter().map(|found| found.0.round()).collect();
        assert_eq!(found, [20.0]);
    }
}
