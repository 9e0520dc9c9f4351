//! Seven-segment counters.

use itertools::Itertools;

use crate::frame::{Colour, DIGIT_SEGMENTS, Frame, MINUS_SEGMENTS, Rect, Rgb, Span};

/// Where each segment lies in a digit, and then the two holes, as shares of its width and height.
const PLACES: [(f32, f32); 9] = [
    (0.5, 0.06),
    (0.88, 0.27),
    (0.88, 0.73),
    (0.5, 0.94),
    (0.12, 0.73),
    (0.12, 0.27),
    (0.5, 0.5),
    (0.5, 0.28),
    (0.5, 0.72),
];
/// As shares of the brightest segment. Unlit segments glow in many games, and between is doubt.
const ON: f32 = 0.66;
const OFF: f32 = 0.52;
const DIMMEST: f32 = 50.0;

/// By how much the lamp's channels outshine the others.
fn glow(lamp: Colour, colour: Rgb) -> f32 {
    let channels = || lamp.channels().into_iter().zip(colour);
    let lit = channels()
        .filter(|&(of_lamp, _)| of_lamp >= 64)
        .map(|(_, value)| value)
        .fold(255.0, f32::min);
    lit - channels()
        .filter(|&(of_lamp, _)| of_lamp < 64)
        .map(|(_, value)| value)
        .fold(0.0, f32::max)
}

/// The number that the lamps in `area` show. `None` if in doubt, or at the counter's limit.
pub(super) fn read(frame: &Frame, area: Rect, lamp: Colour, digits: u8) -> Option<isize> {
    let pixels = itertools::iproduct!(area.y..area.bottom(), area.x..area.right());
    let glows = pixels
        .filter_map(|(y, x)| Some((x, y, glow(lamp, frame.get(x, y)?.channels().map(f32::from)))))
        .collect_vec();
    let peak = glows.iter().map(|&(_, _, glow)| glow).fold(DIMMEST, f32::max);
    let lit = glows.iter().filter(|&&(_, _, glow)| glow > peak * 0.55);
    let lit = lit.map(|&(x, y, _)| Rect::new(x, y, 1, 1)).reduce(Rect::union)?;
    if !area.encloses(lit.grown(1)) {
        return None;
    }
    // Digits are about 0.6 of their height apart. A leading 1 lights only the right of its place.
    let pitches = [0.14, 0.77].map(|unlit| lit.width as f32 / (f32::from(digits) - unlit));
    let plausible =
        pitches.into_iter().filter(|pitch| (0.53..0.76).contains(&(pitch / lit.height as f32)));
    plausible.filter_map(|pitch| decode(frame, lit, pitch, lamp, digits)).exactly_one().ok()
}

/// `lit` is the outline of the lit segments, and `pitch` the distance from digit to digit.
fn decode(frame: &Frame, lit: Rect, pitch: f32, lamp: Colour, digits: u8) -> Option<isize> {
    let brightness = |place: u8, (x, y): (f32, f32)| {
        let (width, height) = (pitch * 0.86, lit.height as f32);
        let left = lit.right() as f32 - width - pitch * f32::from(digits - 1 - place);
        // Games differ in how thick a segment is, so the best of three places across it counts.
        let at = |off: f32| {
            let (dx, dy) = if (0.4..0.6).contains(&x) { (0.0, off) } else { (off, 0.0) };
            let spans = [(left + x * width, dx), (lit.y as f32 + y * height, dy)];
            glow(
                lamp,
                frame.resample(
                    spans.map(|(at, off)| Span::centred(at + off * height, height / 11.0)),
                    1,
                    1,
                )[0],
            )
        };
        [-0.03, 0.0, 0.03].map(at).into_iter().fold(0.0, f32::max)
    };
    let lamps = (0..digits).map(|place| PLACES.map(|at| brightness(place, at))).collect_vec();
    let brightest = lamps.iter().flatten().copied().fold(DIMMEST, f32::max);
    let symbol = |lamps: &[f32; 9]| {
        let state = |share: f32| (!(OFF..ON).contains(&share)).then_some(u16::from(share >= ON));
        let bits = lamps
            .iter()
            .rev()
            .try_fold(0, |bits, lamp| Some(bits << 1 | state(lamp / brightest)?))?;
        let digit = DIGIT_SEGMENTS.iter().position(|&segments| u16::from(segments) == bits);
        digit
            .map(|digit| char::from(b'0' + digit as u8))
            .or((bits == u16::from(MINUS_SEGMENTS)).then_some('-'))
    };
    let text: String = lamps.iter().map(symbol).collect::<Option<_>>()?;
    let is_at_limit = text.chars().all(|symbol| matches!(symbol, '9' | '-'));
    text.parse().ok().filter(|_| !is_at_limit)
}
