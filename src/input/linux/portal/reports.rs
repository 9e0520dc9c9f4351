//! Tells the user's hand from the bot's own moves, in reports of the pointer that come late and
//! skip most moves.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::frame::PointerPoint;

pub(super) struct PointerReports {
    /// The bot's moves that no report has shown yet, each with the time when it was sent.
    pending: VecDeque<(PointerPoint, Instant)>,
    /// The last two of the bot's moves that were reported. The reports of two monitors may cross.
    confirmed: [Option<PointerPoint>; 2],
    /// Where the user has last had the pointer, until the bot takes it back. It is kept although
    /// the bot's next move has put the pointer elsewhere, so that no hand goes unnoticed.
    hand: Option<PointerPoint>,
    latest: PointerPoint,
    strays: usize,
}

impl PointerReports {
    /// The pointer begins as the user's, at `place`.
    pub(super) fn new(place: PointerPoint) -> Self {
        let (pending, confirmed) = (VecDeque::new(), [None; 2]);
        Self { pending, confirmed, hand: Some(place), latest: place, strays: 0 }
    }

    /// Call it before sending the pointer to `place`.
    pub(super) fn expect(&mut self, place: PointerPoint, now: Instant) {
        // The desktop may have nothing to report of a move that goes nowhere.
        if self.pending.is_empty() && place.is_near(self.latest) {
            self.confirmed[0] = Some(place);
        } else {
            self.pending.push_back((place, now));
        }
    }

    /// Takes a report that the pointer is at `place`.
    pub(super) fn note(&mut self, place: PointerPoint) {
        let has_moved = std::mem::replace(&mut self.latest, place) != place;
        // Each picture repeats the place. That must not pass for a later move back to it, or the
        // reports of the moves in between would pass for the user's.
        if self.confirmed[0].is_some_and(|sent| sent.is_near(place)) {
            return;
        }
        let is_here = |&(sent, _): &(PointerPoint, Instant)| sent.is_near(place);
        if let Some(index) = self.pending.iter().position(is_here) {
            // Moves that follow to the same place get no report of their own.
            let same = self.pending.iter().skip(index).take_while(|sent| is_here(sent)).count();
            let reached = self.pending.drain(..index + same).next_back();
            self.confirmed = [reached.map(|(sent, _)| sent), self.confirmed[0]];
        } else if !self.confirmed[1].is_some_and(|sent| sent.is_near(place)) {
            (self.hand, self.confirmed) = (Some(place), [None; 2]);
            self.strays += usize::from(has_moved);
        }
    }

    /// Where the user has taken the pointer, or else where the bot has last sent it.
    pub(super) fn position(&self) -> PointerPoint {
        self.hand.or(self.last_sent()).unwrap_or(self.latest)
    }

    fn last_sent(&self) -> Option<PointerPoint> {
        self.pending.back().map(|&(place, _)| place).or(self.confirmed[0])
    }

    /// The place in the last report.
    pub(super) fn latest(&self) -> PointerPoint {
        self.latest
    }

    pub(super) fn is_with_user(&self) -> bool {
        self.hand.is_some()
    }

    /// How many reports have shown the pointer at a new place to which the bot has not sent it.
    pub(super) fn strays(&self) -> usize {
        self.strays
    }

    /// Whether the last report shows the place of the bot's last move.
    pub(super) fn has_arrived(&self) -> bool {
        self.last_sent().is_some_and(|sent| sent.is_near(self.latest))
    }

    /// Forgets the user's hand.
    pub(super) fn take_back(&mut self) {
        self.hand = None;
    }

    /// How long the oldest move has waited for its report. A pointer that was last reported where
    /// it was last sent may have been away and back between two reports, so nothing is owed then.
    pub(super) fn lead(&self, now: Instant) -> Duration {
        let oldest = self.pending.front().filter(|_| !self.has_arrived());
        oldest.map_or(Duration::ZERO, |&(_, sent_at)| now.saturating_duration_since(sent_at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(x: i32) -> PointerPoint {
        PointerPoint { x, y: 50 }
    }

    /// The bot has taken the pointer to 100, and has sent it on to `places`, 10 ms apart.
    fn after_moves(places: &[i32], start: Instant) -> PointerReports {
        let mut reports = PointerReports::new(at(0));
        reports.expect(at(100), start);
        reports.note(at(7));
        assert!(reports.is_with_user() && !reports.has_arrived());
        reports.note(at(100));
        assert!(reports.has_arrived());
        reports.take_back();
        for (nth, &x) in (0..).zip(places) {
            reports.expect(at(x), start + Duration::from_millis(10 * nth));
        }
        reports
    }

    #[test]
    fn late_and_skipped_reports_of_the_bots_moves_are_no_hand() {
        let start = Instant::now();
        let mut reports = after_moves(&[120, 140, 160, 180], start);
        for (x, lead) in [(100, 50), (141, 30), (140, 30), (180, 0), (182, 0)] {
            reports.note(at(x));
            assert_eq!((reports.position(), reports.is_with_user()), (at(180), false));
            assert_eq!(reports.lead(start + Duration::from_millis(50)).as_millis(), lead);
        }
    }

    #[test]
    fn a_repeated_report_is_not_taken_for_a_later_move_to_the_same_place() {
        let mut reports = after_moves(&[120, 140, 100, 160], Instant::now());
        for x in [100, 100, 120, 140, 100, 160] {
            reports.note(at(x));
            assert!(!reports.is_with_user(), "{x}");
        }
        assert!(reports.has_arrived());
    }

    #[test]
    fn a_hand_between_two_moves_is_remembered_though_the_bot_has_moved_on() {
        let mut reports = after_moves(&[120, 140, 160], Instant::now());
        for x in [120, 129, 160] {
            reports.note(at(x));
        }
        assert_eq!((reports.position(), reports.is_with_user()), (at(129), true));
    }

    #[test]
    fn a_hand_that_goes_to_a_place_clicked_long_ago_is_noticed() {
        let mut reports = after_moves(&[120, 140, 160], Instant::now());
        for x in [120, 140, 160, 120] {
            reports.note(at(x));
        }
        assert_eq!((reports.position(), reports.is_with_user()), (at(120), true));
    }

    #[test]
    fn a_move_that_goes_nowhere_waits_for_no_report() {
        let (start, later) = (Instant::now(), Instant::now() + Duration::from_secs(9));
        assert!(after_moves(&[100], start).has_arrived());
        assert_eq!(after_moves(&[120, 100], start).lead(later), Duration::ZERO);
        let mut reports = after_moves(&[120, 120, 120], start);
        reports.note(at(120));
        assert!(reports.has_arrived());
    }
}
