//! Where and how a game shows its count of mines: the `[counter]` table.

use serde::Deserialize;

use crate::frame::Colour;

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "CounterKeys")]
pub(crate) struct Counter {
    pub corner: Corner,
    /// Where to search, as left, top, right and bottom from `corner` of the grid, in cells.
    pub area: [f32; 4],
    pub display: Display,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

#[derive(Clone, Debug)]
pub(crate) enum Display {
    /// Seven-segment digits that show the mines not yet flagged.
    Led { colour: Colour, digits: u8 },
    /// Dark text that reads like this.
    Text(Vec<Token>),
}

/// A part of a text counter. Spaces are no part of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Flags,
    Total,
    /// The total less the flags.
    Left,
    Slash,
    /// Any letter or mark.
    Other,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CounterKeys {
    corner: Corner,
    area: [f32; 4],
    led: Option<Colour>,
    digits: Option<u8>,
    text: Option<String>,
}

fn tokens(pattern: &str) -> Result<Vec<Token>, &'static str> {
    const NUMBERS: [(&str, Token); 3] =
        [("{flags}", Token::Flags), ("{total}", Token::Total), ("{left}", Token::Left)];
    let (mut rest, mut tokens) = (pattern.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let (length, token) = match NUMBERS.iter().find(|(name, _)| rest.starts_with(name)) {
            Some(&(name, token)) => (name.len(), token),
            None if first == '{' => return Err("`text` knows {flags}, {total} and {left}"),
            None => (first.len_utf8(), if first == '/' { Token::Slash } else { Token::Other }),
        };
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    if tokens.iter().any(|token| matches!(token, Token::Total | Token::Left)) {
        return Ok(tokens);
    }
    Err("`text` needs {total} or {left}")
}

impl Counter {
    /// The counter that a table with these keys describes, if it is a sound one.
    pub(crate) fn of_text(corner: Corner, area: [f32; 4], text: &str) -> Option<Self> {
        CounterKeys { corner, area, led: None, digits: None, text: Some(text.into()) }
            .try_into()
            .ok()
    }
}

impl TryFrom<CounterKeys> for Counter {
    type Error = &'static str;

    fn try_from(keys: CounterKeys) -> Result<Self, Self::Error> {
        let [left, top, right, bottom] = keys.area;
        if !(left < right && top < bottom && keys.area.iter().all(|cells| cells.abs() <= 256.0)) {
            return Err(
                "a counter's `area` is [left, top, right, bottom], in cells from its corner",
            );
        }
        let display = match (keys.led, keys.digits.unwrap_or(3), keys.text) {
            (Some(colour), digits @ 2..=5, None) => Display::Led { colour, digits },
            (None, _, Some(text)) => Display::Text(tokens(&text)?),
            _ => return Err("a counter has either `led` with 2 to 5 `digits`, or `text`"),
        };
        Ok(Self { corner: keys.corner, area: keys.area, display })
    }
}
