//! Picture files, told apart by their content.

use std::io::{Cursor, Read};
use std::path::Path;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage};

use super::colour_profile::convert_to_srgb;
use super::{Colour, Frame, Rect};
use crate::error::{Error, Result};
use crate::files::{Input, write_whole};

const MAX_SIDE: u32 = 16_384;
const MAX_PIXELS: u64 = 128_000_000;
/// Enough for any header, with the colour profile and the notes that may come before the size.
const HEAD_BYTES: u64 = 1 << 20;
/// The largest picture, uncompressed at four bytes a pixel.
const MAX_FILE_BYTES: u64 = MAX_PIXELS * 4 + HEAD_BYTES;
const FORMATS: [ImageFormat; 5] =
    [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Bmp, ImageFormat::Gif, ImageFormat::WebP];

pub(super) fn checked_area(width: u32, height: u32) -> Result<Rect> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 {
        return Err(Error::bad_input("the picture has no pixels"));
    }
    if width.max(height) > MAX_SIDE || pixels > MAX_PIXELS {
        return Err(Error::bad_input(format!(
            "the picture is {width}x{height}, over the limits of 16,384 pixels a side and 128 megapixels"
        )));
    }
    Ok(Rect::new(0, 0, width as i32, height as i32))
}

fn format_of(start: &[u8]) -> Option<ImageFormat> {
    // "BM" could begin a text board's title, but a bitmap's header has zero bytes.
    let plausible = |format: &ImageFormat| *format != ImageFormat::Bmp || start.contains(&0);
    image::guess_format(start).ok().filter(|format| FORMATS.contains(format)).filter(plausible)
}

/// The name of a format that pictures are often saved in, and that is not read.
fn unread_format(start: &[u8]) -> Option<&'static str> {
    match start {
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => Some("AVIF"),
        [_, _, _, _, b'f', b't', b'y', b'p', b'h' | b'm', b'e' | b'i' | b's', ..] => Some("HEIC"),
        [b'I', b'I', b'*' | b'+', 0, ..] | [b'M', b'M', 0, b'*' | b'+', ..] => Some("TIFF"),
        [0xFF, 0x0A, ..] | [0, 0, 0, 0x0C, b'J', b'X', b'L', ..] => Some("JPEG XL"),
        _ => None,
    }
}

/// Whether a file that begins with `start` is a picture, which [`Frame::decode`] reads or names.
pub(crate) fn is_picture(start: &[u8]) -> bool {
    format_of(start).is_some() || unread_format(start).is_some()
}

fn unknown_format(start: &[u8]) -> Error {
    const KNOWN: &str = "a PNG, JPEG, BMP, GIF or WebP picture";
    match unread_format(start) {
        Some(name) => Error::bad_input(format!("this is in the {name} format, and not {KNOWN}"))
            .with_help("export it as PNG"),
        None => Error::bad_input(format!("this is not {KNOWN}")),
    }
}

/// Follows a JPEG's segments to its end mark. A search would not do, since a thumbnail before the
/// picture and a video after it hold such marks too.
fn reaches_end_mark(mut rest: &[u8]) -> bool {
    loop {
        rest = match rest {
            [] => return false,
            [0xFF, 0xD9, ..] => return true,
            // These marks begin a segment, and are followed by its length.
            [0xFF, 0xC0..=0xCF | 0xDA..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after @ ..] => after,
        };
    }
}

/// Whether the file goes on to its format's last byte. Decoders paint the rest of a cut JPEG
/// grey, and fill much memory before they miss the end of the others.
fn is_complete(format: ImageFormat, bytes: &[u8]) -> bool {
    let declared =
        |at: usize| bytes.get(at..)?.first_chunk().map(|&field| u32::from_le_bytes(field) as usize);
    match format {
        ImageFormat::Png => bytes.windows(4).rev().any(|name| name == b"IEND"),
        ImageFormat::Jpeg => reaches_end_mark(bytes),
        ImageFormat::Bmp => declared(2).is_some_and(|length| length <= bytes.len()),
        ImageFormat::WebP => declared(4).is_some_and(|length| length + 7 <= bytes.len()),
        _ => true,
    }
}

fn decoder(
    bytes: &[u8],
    format: ImageFormat,
) -> std::result::Result<impl ImageDecoder, ImageError> {
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::no_limits();
    // The largest picture, at eight bytes a pixel.
    limits.max_alloc = Some(MAX_PIXELS * 8);
    reader.limits(limits);
    reader.into_decoder()
}

fn decode(mut source: impl Read) -> Result<Frame> {
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>, limit| {
        source
            .by_ref()
            .take(limit)
            .read_to_end(bytes)
            .map_err(|cause| Error::bad_input(cause.to_string()))
    };
    if read_more(&mut bytes, HEAD_BYTES)? == 0 {
        return Err(Error::bad_input("the file is empty"));
    }
    let format = format_of(&bytes).ok_or_else(|| unknown_format(&bytes))?;
    let area_of =
        |decoder: &dyn ImageDecoder| checked_area(decoder.dimensions().0, decoder.dimensions().1);
    // An oversized picture is refused from its head, before the rest is read.
    if let Ok(head) = decoder(&bytes, format) {
        area_of(&head)?;
    }
    if read_more(&mut bytes, MAX_FILE_BYTES)? as u64 == MAX_FILE_BYTES {
        return Err(Error::bad_input("the file is larger than any picture within the limits"));
    }
    let damaged =
        |cause: ImageError| Error::bad_input(format!("the picture is damaged or cut off: {cause}"));
    let mut decoder = decoder(&bytes, format).map_err(damaged)?;
    area_of(&decoder)?;
    if !is_complete(format, &bytes) {
        return Err(Error::bad_input("the picture is cut off: the file ends too early"));
    }
    // As in a browser, damaged notes do not keep the picture from being shown.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let colour_profile = decoder.icc_profile().ok().flatten();
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    picture.apply_orientation(orientation);
    let mut picture = picture.into_rgb8();
    if let Some(profile) = colour_profile {
        convert_to_srgb(&mut picture, &profile);
    }
    Ok(Frame::from_image(&picture))
}

impl Frame {
    /// Loads a PNG, JPEG, BMP, GIF or WebP file, whatever its extension. It is turned as its EXIF
    /// orientation says, and converted to sRGB if it has a colour profile.
    ///
    /// # Errors
    /// If the file cannot be read, is no such picture, or is over 16,384 pixels a side or
    /// 128 megapixels.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_input(Input::open(path.as_ref())?)
    }

    pub(crate) fn from_input(input: Input) -> Result<Self> {
        let name = input.name().to_owned();
        decode(input.into_reader()).map_err(|error| error.at(name))
    }

    /// Decodes the bytes of a picture file.
    ///
    /// # Errors
    /// As [`Frame::open`].
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode(bytes)
    }

    pub(crate) fn to_image(&self) -> RgbImage {
        let bytes = self.pixels.iter().flat_map(|colour| colour.channels()).collect();
        RgbImage::from_raw(self.width(), self.height(), bytes).expect("a frame has all its pixels")
    }

    pub(crate) fn from_image(image: &RgbImage) -> Self {
        let area = Rect::new(0, 0, image.width() as i32, image.height() as i32);
        Self::from_pixels(area, image.pixels().map(|pixel| Colour::of(pixel.0)).collect())
    }

    pub(crate) fn save_png(&self, path: &Path) -> Result<()> {
        let mut bytes = Cursor::new(Vec::new());
        self.to_image()
            .write_to(&mut bytes, ImageFormat::Png)
            .map_err(|cause| Error::bad_input(cause.to_string()).at(path.display()))?;
        write_whole(path, bytes.get_ref())
    }
}
