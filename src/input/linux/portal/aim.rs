//! From a point on a shared monitor to the portal's events that take the pointer there.

use crate::desktop::portal::InputEvent;
use crate::frame::{Monitor, Pixel, PointerPoint};

/// What the desktop counts a place on a monitor in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Units {
    Points,
    Pixels,
}

/// A shared monitor, and the PipeWire node by which the portal knows it.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub node: u32,
    pub monitor: Monitor,
}

/// A move that ends in another place for each kind of units.
pub(super) struct Trial {
    pub event: InputEvent,
    outcomes: [(Units, PointerPoint); 2],
}

impl Trial {
    pub(super) fn units_if_at(&self, place: PointerPoint) -> Option<Units> {
        self.outcomes.iter().find(|(_, end)| end.is_near(place)).map(|&(units, _)| units)
    }
}

impl Target {
    pub(super) fn contains(self, PointerPoint { x, y }: PointerPoint) -> bool {
        self.monitor.points.0.contains(Pixel { x, y })
    }

    /// Whether the units make no difference here.
    pub(super) fn is_unscaled(self) -> bool {
        self.monitor.pixels.width == self.monitor.points.0.width
    }

    /// The point at a `pixel` that is counted from the monitor's corner.
    pub(super) fn point_of(self, pixel: Pixel) -> Option<PointerPoint> {
        let corner = self.monitor.pixels.corner();
        self.monitor.to_pointer(Pixel { x: corner.x + pixel.x, y: corner.y + pixel.y })
    }

    fn units_to_a_point(self, units: Units) -> f64 {
        match units {
            Units::Points => 1.0,
            Units::Pixels => {
                f64::from(self.monitor.pixels.width) / f64::from(self.monitor.points.0.width)
            }
        }
    }

    /// Where a move to `place` ends, if the desktop takes that in `units`.
    fn end_of(self, place: [f64; 2], units: Units) -> PointerPoint {
        let [x, y] = place.map(|along| (along / self.units_to_a_point(units)) as i32);
        PointerPoint { x: self.monitor.points.0.x + x, y: self.monitor.points.0.y + y }
    }

    /// A trial that cannot end where the `pointer` is, so that an old report does not answer it.
    pub(super) fn trial_away_from(self, pointer: PointerPoint) -> Trial {
        let points = self.monitor.points.0;
        let trial = |eighths: i32| {
            let place = [points.width * eighths / 8, points.height / 2].map(f64::from);
            let outcomes = [Units::Points, Units::Pixels].map(|one| (one, self.end_of(place, one)));
            Trial { event: InputEvent::MoveTo { node: self.node, place }, outcomes }
        };
        Some(trial(3)).filter(|first| first.units_if_at(pointer).is_none()).unwrap_or(trial(5))
    }

    /// The events that take the pointer to `point`, each with the place where it ends.
    pub(super) fn moves_to(
        self,
        point: PointerPoint,
        units: Units,
    ) -> Vec<(InputEvent, PointerPoint)> {
        let (points, factor) = (self.monitor.points.0, self.units_to_a_point(units));
        let wanted =
            [point.x - points.x, point.y - points.y].map(|at| (f64::from(at) + 0.5) * factor);
        // The portal rejects numbers beyond the size in points, even where the desktop takes them
        // for pixels. The rest of the way is a relative move.
        let most = [points.width, points.height].map(|side| f64::from(side) - 0.5);
        let place = [0, 1].map(|axis| wanted[axis].min(most[axis]));
        let rest = [0, 1].map(|axis| (wanted[axis] - place[axis]) / factor);
        let mut moves =
            vec![(InputEvent::MoveTo { node: self.node, place }, self.end_of(place, units))];
        if rest.iter().any(|&distance| distance > 0.0) {
            moves.push((InputEvent::MoveBy(rest), point));
        }
        moves
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::frame::{PointerArea, Rect};

    /// 1280x800 points at scale 1.5, to the right of another monitor.
    fn target() -> Target {
        let points = PointerArea(Rect::new(1024, 100, 1280, 800));
        Target { node: 7, monitor: Monitor::arrange(&[(points, [1920, 1200])])[0] }
    }

    /// Where a desktop that divides places by `divisor` leaves the pointer after `events`.
    fn follow(events: impl IntoIterator<Item = InputEvent>, divisor: f64) -> PointerPoint {
        let [x, y] = events.into_iter().fold([0.0; 2], |[x, y], event| match event {
            InputEvent::MoveTo { node: 7, place: [x, y] } if x < 1280.0 && y < 800.0 => {
                [1024.0 + x / divisor, 100.0 + y / divisor]
            }
            InputEvent::MoveBy([right, down]) => [x + right, y + down],
            event => panic!("the portal rejects {event:?}"),
        });
        PointerPoint { x: x as i32, y: y as i32 }
    }

    #[test]
    fn every_part_of_a_scaled_monitor_is_reached_in_either_units() {
        let desktops = [(Units::Points, 1.0), (Units::Pixels, 1.5)];
        for ((units, divisor), x, y) in
            iproduct!(desktops, [1024, 1876, 1877, 2303], [100, 640, 899])
        {
            let moves = target().moves_to(PointerPoint { x, y }, units);
            for sent in 1..=moves.len() {
                let events = moves[..sent].iter().map(|&(event, _)| event);
                assert_eq!(follow(events, divisor), moves[sent - 1].1);
            }
            assert_eq!(moves.last().unwrap().1, PointerPoint { x, y });
        }
    }

    #[test]
    fn a_trial_tells_the_units_wherever_the_pointer_was() {
        for (x, y) in [(0, 0), (1024 + 480, 500), (1024 + 320, 366)] {
            let trial = target().trial_away_from(PointerPoint { x, y });
            assert_eq!(trial.units_if_at(PointerPoint { x, y }), None);
            assert_eq!(trial.units_if_at(follow([trial.event], 1.0)), Some(Units::Points));
            assert_eq!(trial.units_if_at(follow([trial.event], 1.5)), Some(Units::Pixels));
        }
    }
}
