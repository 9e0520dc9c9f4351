//! One look of a tile, and the small changes that it may undergo and still be that tile.

use std::sync::{LazyLock, OnceLock};

use multiversion::multiversion;

use super::features::{Features, LUMA_LENGTH, Place, combined, dot, soften, subtract_mean};
use crate::profile::{PATCH_LENGTH, PATCH_SIDE, Skin, Tile};

/// How far a glyph or a bevel may lie from its place, in twelfths of a cell.
const SHIFT: f32 = 0.4;
/// By what share a tile may be larger or smaller in its cell.
const ZOOM: f32 = 0.06;
/// How much sharper and softer a picture may be, in steps of the heat equation.
const SOFTNESS: (f32, f32) = (-0.12, 0.25);
/// By what share a glyph may be stronger or fainter. Scaling thickens lines, and JPEG drains colour.
const CONTRAST: f32 = 0.2;

/// For each value, its place and the indices to its left, right, top and bottom.
static NEIGHBOURS: LazyLock<[(Place, [usize; 4]); PATCH_LENGTH]> = LazyLock::new(|| {
    std::array::from_fn(|index| {
        let place = Place::of(index);
        (place, [(-1, 0), (1, 0), (0, -1), (0, 1)].map(|(right, down)| place.moved(right, down)))
    })
});

pub(super) fn is_rim(index: usize) -> bool {
    NEIGHBOURS[index].0.depth() == 0
}

/// Each plane less its own mean.
fn around_means(features: &Features) -> Features {
    let mut centred = *features;
    let (luma, colour) = centred.split_at_mut(LUMA_LENGTH);
    colour.chunks_mut(LUMA_LENGTH / 4).chain([luma]).for_each(subtract_mean);
    centred
}

/// A direction of change, and how far along it a tile may go.
struct Deformation {
    direction: Features,
    energy: f32,
    limits: (f32, f32),
}

impl Deformation {
    fn new(direction: &Features, limits: (f32, f32)) -> Self {
        Self { direction: *direction, energy: dot(direction, direction).max(1.0), limits }
    }
}

/// Takes out of `difference` what each of `deformations` in turn can explain.
#[multiversion(targets("x86_64+avx2"))]
fn project_out(deformations: &[Deformation], difference: &mut Features) {
    for Deformation { direction, energy, limits } in deformations {
        let amount = (dot(difference, direction) / energy).clamp(limits.0, limits.1);
        for (value, step) in difference.iter_mut().zip(direction) {
            *value -= amount * step;
        }
    }
}

/// How one skin measures differences.
pub(super) struct Metric {
    weights: Features,
    shading: Option<Deformation>,
    /// The squared distance that is noise alone.
    pub noise: f32,
    slack: f32,
}

impl Metric {
    pub(super) fn new(skin: &Skin) -> Self {
        let mut metric = Self {
            weights: std::array::from_fn(|index| if is_rim(index) { skin.rim } else { 1.0 }),
            shading: None,
            noise: f32::from(skin.noise).powi(2) * PATCH_LENGTH as f32,
            slack: skin.slack,
        };
        let lighter = metric.weigh(&std::array::from_fn(|index| f32::from(index < LUMA_LENGTH)));
        let levels = f32::from(skin.shading);
        metric.shading = (levels > 0.0).then(|| Deformation::new(&lighter, (-levels, levels)));
        metric
    }

    /// Differences are measured between weighted features.
    pub(super) fn weigh(&self, features: &Features) -> Features {
        let mut weighted = combined(features, &self.weights, |value, weight| value * weight);
        soften::<PATCH_SIDE>(&mut weighted[..LUMA_LENGTH]);
        weighted
    }

    pub(super) fn has_shading(&self) -> bool {
        self.shading.is_some()
    }

    /// What is left of the difference once it has been shaded.
    pub(super) fn difference(&self, weighted: &Features, template: &Template) -> Features {
        let mut difference = combined(weighted, &template.weighted, |a, b| a - b);
        if let Some(shading) = &self.shading {
            project_out(std::slice::from_ref(shading), &mut difference);
        }
        difference
    }

    /// What is left of the difference once the template has been deformed to fit, as far as it may be.
    pub(super) fn residual(&self, weighted: &Features, template: &Template) -> Features {
        let mut difference = self.difference(weighted, template);
        project_out(
            template.deformations.get_or_init(|| self.deformations(&template.features)),
            &mut difference,
        );
        difference
    }

    fn deformations(&self, features: &Features) -> Vec<Deformation> {
        let deformation = |limits, value: &dyn Fn(usize, Place, [f32; 4]) -> f32| {
            let direction = std::array::from_fn(|index| {
                let (place, around) = NEIGHBOURS[index];
                value(index, place, around.map(|other| features[other]))
            });
            Deformation::new(&self.weigh(&direction), limits)
        };
        let slope = |around: [f32; 4], direction: usize| {
            (around[direction * 2 + 1] - around[direction * 2]) / 2.0
        };
        let coarseness = |place: Place| place.side as f32 / PATCH_SIDE as f32;
        // The glyph and the rim move apart, because games round their places apart.
        let shift = |(direction, of_glyph): (usize, bool)| {
            deformation((-SHIFT, SHIFT), &|_, place, around| {
                f32::from((place.depth() * 6 >= place.side) == of_glyph)
                    * slope(around, direction)
                    * coarseness(place)
            })
        };
        let centred = around_means(features);
        let contrast = |of_luma: bool| {
            deformation((-CONTRAST, CONTRAST), &|index, _, _| {
                f32::from((index < LUMA_LENGTH) == of_luma) * centred[index]
            })
        };
        let zoom = deformation((-ZOOM, ZOOM), &|_, place, around| {
            let [right, down] = place.off_centre();
            f32::from(place.depth() > 0) * (right * slope(around, 0) + down * slope(around, 1))
        });
        let blur = deformation(SOFTNESS, &|index, place, around| {
            (around.iter().sum::<f32>() - 4.0 * features[index]) * coarseness(place).powi(2)
        });
        let shifts = itertools::iproduct!(0..2, [true, false]).map(shift);
        shifts.chain([zoom, blur, contrast(true), contrast(false)]).collect()
    }
}

pub(crate) struct Template {
    pub tile: Tile,
    pub features: Features,
    pub(super) weighted: Features,
    /// The largest squared distance at which a cell still counts as this tile.
    pub(super) max_distance: f32,
    /// Made when first needed. Most templates never come close enough.
    deformations: OnceLock<Vec<Deformation>>,
}

impl Template {
    pub(super) fn new(tile: Tile, features: &Features, metric: &Metric) -> Self {
        let contrast = metric.weigh(&around_means(features));
        Self {
            tile,
            features: *features,
            weighted: metric.weigh(features),
            max_distance: metric.noise + metric.slack * dot(&contrast, &contrast),
            deformations: OnceLock::new(),
        }
    }
}
