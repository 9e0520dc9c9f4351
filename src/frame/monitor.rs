//! The one mapping between captured pixels and the coordinates of the pointer.
//!
//! X11 and Windows move the pointer in pixels. macOS and Wayland move it in points, of which each
//! monitor has its own number to a pixel. No system is called here, so all of it is tested anywhere.

use super::{Pixel, Rect};

/// A place in the coordinates that the system moves its pointer in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PointerPoint {
    pub x: i32,
    pub y: i32,
}

impl PointerPoint {
    /// Whether the two differ by no more than a resting hand moves a mouse.
    pub(crate) fn is_near(self, other: Self) -> bool {
        const TREMOR: i32 = 3;
        (self.x - other.x).abs().max((self.y - other.y).abs()) <= TREMOR
    }
}

/// A rectangle in those coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PointerArea(pub Rect);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Monitor {
    pub pixels: Rect,
    pub points: PointerArea,
    /// How much the desktop enlarges what it shows here. It plays no part in the mapping.
    pub scale: f64,
}

/// `length` of `from` units in `to` units, rounded down.
fn rescaled(length: i32, from: i32, to: i32) -> i32 {
    (i64::from(length) * i64::from(to)).div_euclid(from.max(1).into()) as i32
}

/// `rect` as it lies in `from`, in the units of `to`. It is rounded outwards.
fn carried(rect: Rect, from: Rect, to: Rect) -> Rect {
    Rect::between(
        to.x + rescaled(rect.x - from.x, from.width, to.width),
        to.y + rescaled(rect.y - from.y, from.height, to.height),
        to.x - rescaled(from.x - rect.right(), from.width, to.width),
        to.y - rescaled(from.y - rect.bottom(), from.height, to.height),
    )
}

impl Monitor {
    /// A monitor whose pointer moves in its pixels.
    pub(crate) fn unscaled(pixels: Rect) -> Self {
        Self { pixels, points: PointerArea(pixels), scale: 1.0 }
    }

    /// Lays out monitors of which the system gives the points, and a capture the pixels across and
    /// down. All corners are scaled by the densest, since by each one's own they would overlap.
    pub(crate) fn arrange(all: &[(PointerArea, [i32; 2])]) -> Vec<Self> {
        let density = |&(points, [width, _]): &(PointerArea, [i32; 2])| {
            f64::from(width) / f64::from(points.0.width.max(1))
        };
        let densest = all.iter().map(density).fold(0.0, f64::max);
        let scaled = |points: i32| (f64::from(points) * densest).round() as i32;
        let place = |monitor @ &(points, [width, height]): &(PointerArea, [i32; 2])| Self {
            pixels: Rect::new(scaled(points.0.x), scaled(points.0.y), width, height),
            points,
            scale: density(monitor),
        };
        all.iter().map(place).collect()
    }

    /// The point that covers the middle of `pixel`. `None` if that is not on this monitor.
    pub(crate) fn to_pointer(self, pixel: Pixel) -> Option<PointerPoint> {
        let (pixels, points) = (self.pixels, self.points.0);
        pixels.contains(pixel).then(|| PointerPoint {
            x: points.x + rescaled(2 * (pixel.x - pixels.x) + 1, 2 * pixels.width, points.width),
            y: points.y + rescaled(2 * (pixel.y - pixels.y) + 1, 2 * pixels.height, points.height),
        })
    }

    /// The points that cover `area`, at this monitor's density.
    pub(crate) fn points_of(self, area: Rect) -> PointerArea {
        PointerArea(carried(area, self.pixels, self.points.0))
    }

    /// The pixels that cover `area`, at this monitor's density.
    pub(crate) fn pixels_of(self, area: PointerArea) -> Rect {
        carried(area.0, self.points.0, self.pixels)
    }

    /// Whether each point is a block of whole pixels.
    pub(crate) fn has_whole_points(self) -> bool {
        let points = self.points.0;
        self.pixels.width % points.width.max(1) == 0
            && self.pixels.height % points.height.max(1) == 0
    }
}

#[allow(dead_code, reason = "each serves one system, and is tested on all")]
impl PointerArea {
    pub(crate) fn around(monitors: &[Monitor]) -> Self {
        Self(
            monitors.iter().map(|monitor| monitor.points.0).reduce(Rect::union).unwrap_or_default(),
        )
    }

    /// In pixels of the monitor that has the most of it, as macOS shows a window.
    pub(crate) fn to_pixels(self, monitors: &[Monitor]) -> Rect {
        let share = |monitor: &&Monitor| monitor.points.0.intersection(self.0).map(Rect::area);
        monitors.iter().max_by_key(share).map_or(self.0, |monitor| monitor.pixels_of(self))
    }

    /// The middle of `point` as `[x, y, width, height]`, for Wayland, which takes a place as a
    /// share of the rectangle around all monitors.
    pub(crate) fn share_of(self, point: PointerPoint) -> [u32; 4] {
        let Rect { x, y, width, height } = self.0;
        [2 * (point.x - x) + 1, 2 * (point.y - y) + 1, 2 * width, 2 * height]
            .map(|halves| halves.max(0) as u32)
    }

    /// The same share in 65,536ths, for Windows.
    pub(crate) fn normalised(self, point: PointerPoint) -> [i32; 2] {
        let [x, y, width, height] = self.share_of(point).map(|halves| halves as i32);
        [rescaled(x, width, 1 << 16), rescaled(y, height, 1 << 16)]
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;

    fn points(x: i32, y: i32, width: i32, height: i32) -> PointerArea {
        PointerArea(Rect::new(x, y, width, height))
    }

    fn pointer(monitors: &[Monitor], x: i32, y: i32) -> Option<(i32, i32)> {
        let point = monitors.iter().find_map(|monitor| monitor.to_pointer(Pixel { x, y }))?;
        Some((point.x, point.y))
    }

    #[test]
    fn on_x11_and_windows_the_pointer_moves_in_pixels_whatever_the_scale() {
        let left = Monitor { scale: 1.5, ..Monitor::unscaled(Rect::new(-2560, -300, 2560, 1440)) };
        let all = [Monitor::unscaled(Rect::new(0, 0, 1920, 1080)), left];
        assert_eq!(pointer(&all, -2560, -300), Some((-2560, -300)));
        assert_eq!(pointer(&all, 1919, 1079), Some((1919, 1079)));
        assert_eq!(pointer(&all, 5, -1), None);
    }

    #[test]
    fn a_plain_monitor_beside_a_retina_one_gets_pixels_of_its_own() {
        let all = Monitor::arrange(&[
            (points(0, 0, 1440, 900), [2880, 1800]),
            (points(1440, -180, 1920, 1080), [1920, 1080]),
            (points(-1280, 100, 1280, 1024), [1280, 1024]),
        ]);
        assert_eq!(all.iter().map(|monitor| monitor.scale).collect_vec(), [2.0, 1.0, 1.0]);
        assert_eq!(pointer(&all, 2879, 1799), Some((1439, 899)));
        assert_eq!(pointer(&all, 2880, -360), Some((1440, -180)));
        assert_eq!(pointer(&all, -2560 + 1279, 200), Some((-1, 100)));
        assert_eq!(pointer(&all, -1, 200), None);
        assert_eq!(points(100, 50, 500, 348).to_pixels(&all), Rect::new(200, 100, 1000, 696));
        assert_eq!(points(1430, 0, 500, 348).to_pixels(&all), Rect::new(2870, -180, 500, 348));
    }

    #[test]
    fn a_fractional_scale_rounds_to_the_point_that_covers_the_pixel() {
        let all = Monitor::arrange(&[(points(0, 0, 1280, 720), [1920, 1080])]);
        let across = (0..6).map(|x| pointer(&all, x, 0).unwrap().0).collect_vec();
        assert_eq!((across, all[0].has_whole_points()), (vec![0, 1, 1, 2, 3, 3], false));
        assert_eq!(all[0].points_of(Rect::new(1, 3, 3, 3)), points(0, 2, 3, 2));
    }

    #[test]
    fn wayland_gets_the_middle_of_a_point_as_a_share_of_all_monitors() {
        let share = points(-1280, 0, 3200, 1080).share_of(PointerPoint { x: -1280, y: 1079 });
        assert_eq!(share, [1, 2159, 6400, 2160]);
    }

    #[test]
    fn windows_turns_each_normalised_place_back_into_its_pixel() {
        let all = points(-2560, -300, 8320, 2160);
        for (x, y) in (-2560..5760).zip((-300..1860).cycle()) {
            let [across, down] = all.normalised(PointerPoint { x, y });
            assert_eq!((((across * 8320) >> 16) - 2560, ((down * 2160) >> 16) - 300), (x, y));
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn monitors_never_overlap_and_a_pixel_maps_into_its_own(
            start in (-4000..4000, -4000..4000),
            sizes in prop::collection::vec((100..600, 100..400, 4..13), 1..4),
            place in (0.0..1.0, 0.0..1.0),
        ) {
            let mut x: i32 = start.0;
            let described = sizes.iter().map(|&(across, down, quarters)| {
                x += across * 4;
                let area = points(x - across * 4, start.1, across * 4, down * 4);
                (area, [across * quarters, down * quarters])
            });
            let all = Monitor::arrange(&described.collect_vec());
            for (a, b) in all.iter().tuple_combinations() {
                prop_assert_eq!(a.pixels.intersection(b.pixels), None);
            }
            for monitor in &all {
                let Rect { x, y, width, height } = monitor.pixels;
                let x = x + (f64::from(width) * place.0) as i32;
                let y = y + (f64::from(height) * place.1) as i32;
                let (right, down) = pointer(&all, x, y).unwrap();
                let point = points(right, down, 1, 1);
                prop_assert!(monitor.points.0.encloses(point.0));
                prop_assert!(point.to_pixels(&all).encloses(Rect::new(x, y, 1, 1)));
            }
        }
    }
}
