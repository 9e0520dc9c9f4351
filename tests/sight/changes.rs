//! Labelled pictures as another screen would show them.

use std::path::{Path, PathBuf};

use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbImage, codecs::jpeg::JpegEncoder};
use minesight::{Frame, Profiles, State, read};
use rayon::prelude::*;
use serde_json::Value;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Change {
    Smooth(f64),
    Blocky(f64),
    Jpeg(u8),
    /// The gains of green and blue.
    Tint(f64, f64),
}

pub(crate) struct Labelled {
    pub path: PathBuf,
    pub image: RgbImage,
    pub labels: Value,
}

/// The PNG files in the folders of `root`.
pub(crate) fn labelled_pictures(root: &Path) -> Vec<Labelled> {
    let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<PathBuf> = entries(root).flat_map(|folder| entries(&folder)).collect();
    paths.retain(|path| path.extension().unwrap() == "png");
    paths.sort();
    let load = |path: PathBuf| Labelled {
        image: image::open(&path).unwrap().into_rgb8(),
        labels: serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap())
            .unwrap(),
        path,
    };
    paths.into_iter().map(load).collect()
}

pub(crate) fn frame_of(image: RgbImage) -> Frame {
    Frame::from_rgba(image.width(), image.height(), &DynamicImage::from(image).into_rgba8())
        .unwrap()
}

impl Change {
    fn apply(self, image: &RgbImage) -> RgbImage {
        let resized = |scale: f64, filter| {
            let side = |pixels: u32| (f64::from(pixels) * scale).round() as u32;
            imageops::resize(image, side(image.width()), side(image.height()), filter)
        };
        match self {
            Self::Smooth(scale) => resized(scale, FilterType::Triangle),
            Self::Blocky(scale) => resized(scale, FilterType::Nearest),
            Self::Jpeg(quality) => {
                let mut bytes = Vec::new();
                JpegEncoder::new_with_quality(&mut bytes, quality).encode_image(image).unwrap();
                image::load_from_memory(&bytes).unwrap().into_rgb8()
            }
            Self::Tint(green, blue) => {
                let mut tinted = image.clone();
                for pixel in tinted.pixels_mut() {
                    (pixel[1], pixel[2]) =
                        ((f64::from(pixel[1]) * green) as u8, (f64::from(pixel[2]) * blue) as u8);
                }
                tinted
            }
        }
    }
}

/// Whether the changed picture reads exactly. Panics if it is misread and passes its own check.
fn reads_exactly(picture: &Labelled, change: Change, profiles: &Profiles) -> bool {
    let (labels, changed) = (&picture.labels, change.apply(&picture.image));
    let scale = f64::from(changed.width()) / f64::from(picture.image.width());
    let Ok(reading) = read(&frame_of(changed), profiles) else { return false };
    let expected: Vec<String> = serde_json::from_value(labels["board"].clone()).unwrap();
    let (found, grid) = (reading.board().rows(), <[i32; 4]>::from(reading.grid()));
    let quarter_cell = f64::from(grid[2]) / found[0].len() as f64 / 4.0;
    let (cells, labelled) = (found.concat(), expected.concat());
    let is_right = (found.len(), cells.len()) == (expected.len(), labelled.len())
        && cells
            .chars()
            .zip(labelled.chars())
            .all(|(found, expected)| found == expected || found == '~')
        && cells.matches('~').count() as u64 <= labels["unreadable_allowed"].as_u64().unwrap_or(0)
        && (0..4).all(|at| {
            (f64::from(grid[at]) - labels["grid"][at].as_f64().unwrap() * scale).abs()
                <= quarter_cell
        })
        && (reading.state() == State::Lost) == (labels["state"] == "lost")
        && reading.board().mines().is_none_or(|mines| labels["mines"] == mines);
    assert!(
        is_right || reading.check().is_err(),
        "{} {change:?} was misread:\n{}",
        picture.path.display(),
        reading.board()
    );
    is_right
}

pub(crate) fn share_read_exactly(cases: &[(&Labelled, Change)]) -> f64 {
    let profiles = Profiles::builtin();
    let missed: Vec<_> = cases
        .par_iter()
        .filter(|&&(picture, change)| !reads_exactly(picture, change, &profiles))
        .collect();
    for (picture, change) in &missed {
        println!("not exact: {} {change:?}", picture.path.display());
    }
    println!("{} of {} read exactly", cases.len() - missed.len(), cases.len());
    1.0 - missed.len() as f64 / cases.len() as f64
}
