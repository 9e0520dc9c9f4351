//! Colour profiles of pictures and of monitors. Skins are described in sRGB, but a screenshot
//! from a Mac or a phone holds the values of its own display.

use std::sync::Arc;

use image::RgbImage;
use itertools::iproduct;
use moxcms::{
    CmsError, ColorProfile, DataColorSpace, Layout, Transform8BitExecutor, TransformOptions,
};

use super::Frame;
use crate::error::without_panic;

/// The conversion from one colour profile to sRGB.
pub(crate) struct ToSrgb {
    transform: Arc<Transform8BitExecutor>,
    is_grey: bool,
}

impl ToSrgb {
    /// `None` for an ICC `profile` that is sRGB already, or that cannot be used.
    pub(crate) fn from_icc(profile: &[u8]) -> Option<Self> {
        unless_failed(|| Self::prepare(profile))?
    }

    fn prepare(profile: &[u8]) -> Result<Option<Self>, CmsError> {
        let profile = ColorProfile::new_from_slice(profile)?;
        let is_grey = profile.color_space == DataColorSpace::Gray;
        let layout = if is_grey { Layout::Gray } else { Layout::Rgb };
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgb, options)?;
        let conversion = Self { transform, is_grey };
        // Most profiles are sRGB under some name. Converting those would only add rounding errors
        // to tiles that are matched pixel for pixel.
        let levels = (0..=u8::MAX).step_by(51);
        let samples: Vec<u8> =
            iproduct!(levels.clone(), levels.clone(), levels).flat_map(<[u8; 3]>::from).collect();
        let converted = conversion.converted(&samples)?;
        let differs = converted.iter().zip(&samples).any(|(new, old)| new.abs_diff(*old) > 1);
        Ok(differs.then_some(conversion))
    }

    fn converted(&self, pixels: &[u8]) -> Result<Vec<u8>, CmsError> {
        let channels = pixels.iter().step_by(if self.is_grey { 3 } else { 1 });
        let mut result = vec![0; pixels.len()];
        self.transform.transform(&channels.copied().collect::<Vec<_>>(), &mut result)?;
        Ok(result)
    }

    fn convert(&self, picture: &mut RgbImage) {
        let row_length = picture.width() as usize * 3;
        unless_failed(|| {
            picture.chunks_exact_mut(row_length).try_for_each(|row| {
                self.converted(row).map(|converted| row.copy_from_slice(&converted))
            })
        });
    }

    pub(crate) fn applied_to(&self, frame: &Frame) -> Frame {
        let mut picture = frame.to_image();
        self.convert(&mut picture);
        Frame::from_image(&picture).placed_at(frame.area().corner())
    }
}

fn unless_failed<T>(work: impl FnOnce() -> Result<T, CmsError>) -> Option<T> {
    let outcome = without_panic(work).and_then(|done| done.map_err(|cause| cause.to_string()));
    outcome.inspect_err(|cause| tracing::debug!("ignored a colour profile: {cause}")).ok()
}

/// Converts `picture` from the ICC `profile` to sRGB. A profile that cannot be used is ignored.
pub(super) fn convert_to_srgb(picture: &mut RgbImage, profile: &[u8]) {
    if let Some(conversion) = ToSrgb::from_icc(profile) {
        conversion.convert(picture);
    }
}

impl Frame {
    /// The picture in sRGB, if it has the values of Display P3 without saying so.
    pub(crate) fn display_p3_as_srgb(&self) -> Option<Self> {
        Some(ToSrgb::from_icc(&ColorProfile::new_display_p3().encode().ok()?)?.applied_to(self))
    }
}
