//! A recording as an animated GIF.

use std::path::Path;

use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, DynamicImage, ImageError};

use super::Recording;
use crate::error::{Error, Result};
use crate::files::write_whole;
use crate::frame::Rect;

const STEP_MS: u32 = 120;
const END_MS: u32 = 1500;
/// From 1 to 30: how roughly colours are chosen for pictures that have more than 256.
const ROUGHNESS: i32 = 10;

impl Recording {
    pub(crate) fn save_gif(&self, path: &Path) -> Result<()> {
        let failed = |cause: ImageError| Error::bad_input(cause.to_string()).at(path.display());
        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new_with_speed(&mut bytes, ROUGHNESS);
        encoder.set_repeat(Repeat::Infinite).map_err(failed)?;
        // A GIF has one size, and a window may have been resized.
        let mut canvas: Option<Rect> = None;
        for (index, step) in self.steps.iter().enumerate() {
            let picture = self.picture(step)?;
            let picture = picture.cropped(*canvas.get_or_insert(picture.area()));
            let ends_game = self.steps.get(index + 1).is_none_or(|next| next.game != step.game);
            let delay = Delay::from_numer_denom_ms(if ends_game { END_MS } else { STEP_MS }, 1);
            let pixels = DynamicImage::from(picture.to_image()).into_rgba8();
            encoder.encode_frame(image::Frame::from_parts(pixels, 0, 0, delay)).map_err(failed)?;
        }
        drop(encoder);
        write_whole(path, &bytes)
    }
}
