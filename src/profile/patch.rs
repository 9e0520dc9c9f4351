//! A tile measured independently of its size: a coarse grid of brightness and colour.

use std::fmt;

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

pub(crate) const PATCH_SIDE: usize = 12;
pub(crate) const PATCH_LENGTH: usize = PATCH_SIDE * PATCH_SIDE * 3 / 2;

/// 12x12 values of luma, then 6x6 of half of blue minus luma, and 6x6 of half of red minus luma,
/// those two around 128. Colour is coarser because JPEG and video keep it so. Written in Base64.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Patch(pub [u8; PATCH_LENGTH]);

impl TryFrom<String> for Patch {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let bytes = STANDARD.decode(text).ok().and_then(|bytes| bytes.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| "this is not a patch: `minesight profiles measure` writes them".into())
    }
}

impl fmt::Display for Patch {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&STANDARD.encode(self.0))
    }
}
