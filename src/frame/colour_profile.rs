//! Colour profiles that are embedded in pictures. Skins are described in sRGB, but a screenshot
//! from a Mac or a phone holds the values of its own display.

use image::RgbImage;
use itertools::iproduct;
use moxcms::{CmsError, ColorProfile, DataColorSpace, Layout, TransformOptions};

use super::Frame;
use crate::error::without_panic;

/// Converts `picture` from the ICC `profile` to sRGB. A profile that cannot be used is ignored.
pub(super) fn convert_to_srgb(picture: &mut RgbImage, profile: &[u8]) {
    match without_panic(|| convert(picture, profile)) {
        Ok(Ok(())) => {}
        Ok(Err(cause)) => tracing::debug!("ignored the picture's colour profile: {cause}"),
        Err(cause) => tracing::debug!("ignored the picture's colour profile: {cause}"),
    }
}

impl Frame {
    /// The picture in sRGB, if it has the values of Display P3 without saying so.
    pub(crate) fn display_p3_as_srgb(&self) -> Option<Self> {
        let mut picture = self.to_image();
        convert_to_srgb(&mut picture, &ColorProfile::new_display_p3().encode().ok()?);
        Some(Self::from_image(&picture).placed_at(self.area().corner()))
    }
}

fn convert(picture: &mut RgbImage, profile: &[u8]) -> Result<(), CmsError> {
    let profile = ColorProfile::new_from_slice(profile)?;
    let layout =
        if profile.color_space == DataColorSpace::Gray { Layout::Gray } else { Layout::Rgb };
    let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
    let transform = profile.create_transform_8bit(layout, &srgb, Layout::Rgb, options)?;
    let converted = |pixels: &[u8]| {
        let channels = pixels.iter().step_by(if layout == Layout::Gray { 3 } else { 1 });
        let mut result = vec![0; pixels.len()];
        transform.transform(&channels.copied().collect::<Vec<_>>(), &mut result).map(|()| result)
    };
    // Most profiles are sRGB under some name. Converting those would only add rounding errors to
    // tiles that are matched pixel for pixel.
    let levels = (0..=u8::MAX).step_by(51);
    let samples: Vec<u8> =
        iproduct!(levels.clone(), levels.clone(), levels).flat_map(<[u8; 3]>::from).collect();
    if converted(&samples)?.iter().zip(&samples).all(|(new, old)| new.abs_diff(*old) <= 1) {
        return Ok(());
    }
    let row_length = picture.width() as usize * 3;
    for row in picture.chunks_exact_mut(row_length) {
        row.copy_from_slice(&converted(row)?);
    }
    Ok(())
}
