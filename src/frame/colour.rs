//! One pixel's colour.

use serde::Deserialize;

/// `0x00RRGGBB`, which is what X11 captures and windows use. A profile writes it `"RRGGBB"`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, bytemuck::Pod, bytemuck::Zeroable,
)]
#[repr(transparent)]
#[serde(try_from = "String")]
pub(crate) struct Colour(pub u32);

impl Colour {
    pub(crate) const BLACK: Self = Self(0);

    pub(crate) const fn of([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }

    pub(crate) const fn channels(self) -> [u8; 3] {
        let [_, red, green, blue] = self.0.to_be_bytes();
        [red, green, blue]
    }

    /// With `share` of `other` in it, from 0 to 1.
    pub(crate) fn mixed(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.channels().map(f32::from), other.channels().map(f32::from));
        Self::of([0, 1, 2].map(|c| (from[c] * (1.0 - share) + to[c] * share).round() as u8))
    }

    /// The largest difference in any one channel.
    pub(crate) fn distance(self, other: Self) -> u8 {
        let (a, b) = (self.channels(), other.channels());
        a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])).max(a[2].abs_diff(b[2]))
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let digits = text.strip_prefix('#').unwrap_or(&text);
        let well_formed = digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let value = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed);
        value
            .map(Self)
            .ok_or_else(|| format!("{text:?} is not a colour: write six hex digits, RRGGBB"))
    }
}

impl std::fmt::Display for Colour {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:06X}", self.0)
    }
}
