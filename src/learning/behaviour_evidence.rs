//! Finds out how a game behaves from what its clicks have done. It only watches: the bot decides
//! which open questions are worth an experiment.

use std::time::Duration;

use crate::board::{Board, Cell, Setup};
use crate::profile::{Behaviour, Chord, FirstClick, RestartStep};
use crate::solver::{Action, Move};

/// The gesture that cannot be taken for a plain click comes first.
const GESTURES: [Chord; 3] = [Chord::Middle, Chord::Both, Chord::Left];
/// A game that looks at the mouse once a frame, at 25 frames a second, still sees such a click.
pub(crate) const SLOW_CLICK_MS: u16 = 45;
/// One that looks 60 times a second sees this one.
const BRISK_CLICK_MS: u16 = 20;
/// A game that misses clicks even at this pace does so for another reason than their speed.
const SLOWEST_CLICK_MS: u16 = 4 * SLOW_CLICK_MS;
/// Slowed clicks get their old pace back after this many have worked, since a game that was only busy
/// seems to miss clicks too. Each such try makes the next wait four times as long.
const CLICKS_BEFORE_SPEEDING_UP: usize = 40;
/// A first click counts as protected once luck would explain the run of them less often than this.
const LUCK: f64 = 0.01;
/// The share of mines on a beginner's board, where luck goes furthest.
const LOW_DENSITY: f64 = 0.12;

/// Something about a game that is not known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Whether the game takes a click that is over at once.
    QuickClicks,
    /// Whether a right click marks a cell.
    Marks,
    /// Which marks follow each other until the cell is covered again.
    MarkCycle,
    Chord,
    WinNeedsFlags,
    FirstClick,
    /// How long after a win, and after a loss, the game's message comes.
    WinDelay,
    LossDelay,
}

/// A spell of slow clicks after a missed one.
struct Slowdown {
    earlier_click_ms: u16,
    clicks_left: usize,
}

/// The best knowledge of one game's behaviour, and the questions that are still open. The bot
/// plays by [`BehaviourEvidence::behaviour`], and reports here what each click did.
pub(crate) struct BehaviourEvidence {
    behaviour: Behaviour,
    open: Vec<Question>,
    /// For each of [`GESTURES`] that has been tried, whether it chords.
    chord_trials: Vec<bool>,
    /// The chance that an unprotected game would have given these safe first clicks, and these
    /// openings. The second is `None` once a first click has shown a number.
    first_click_luck: (f64, Option<f64>),
    /// The different sizes and totals of the games that have been won.
    won_setups: Vec<Setup>,
    slowdown: Option<Slowdown>,
    clicks_per_slowdown: usize,
    /// Whether a right click has opened a menu in this run.
    has_opened_menu: bool,
}

impl BehaviourEvidence {
    /// For the game that a profile describes.
    pub(crate) fn known(mut behaviour: Behaviour) -> Self {
        // A game whose profile does not say how it goes on may end in any way.
        behaviour.overlays |= behaviour.restart_steps().is_empty();
        // A profile that was learned by watching has only the cautious answers to these.
        let is_unplayed = behaviour.restart_steps().is_empty() && behaviour.click_ms > 0;
        let open = [
            (Question::QuickClicks, is_unplayed),
            (Question::WinNeedsFlags, is_unplayed && behaviour.win_needs_flags),
            (Question::Chord, behaviour.chord.is_none()),
            (Question::Marks, behaviour.overlays && behaviour.marks.is_none()),
        ];
        let open = open.into_iter().filter_map(|(question, is_open)| is_open.then_some(question));
        Self {
            behaviour,
            open: open.collect(),
            chord_trials: Vec::new(),
            first_click_luck: (1.0, Some(1.0)),
            won_setups: Vec::new(),
            slowdown: None,
            clicks_per_slowdown: CLICKS_BEFORE_SPEEDING_UP,
            has_opened_menu: false,
        }
    }

    /// For a game of which nothing is known. It starts with what is safe for any game.
    pub(crate) fn unknown() -> Self {
        let mut behaviour = Behaviour::default();
        behaviour.sizes = Setup::LEVELS.to_vec();
        (behaviour.hover, behaviour.win_needs_flags, behaviour.click_ms) =
            (true, true, SLOW_CLICK_MS);
        let mut evidence = Self::known(behaviour);
        evidence.open.extend([
            Question::MarkCycle,
            Question::FirstClick,
            Question::WinDelay,
            Question::LossDelay,
        ]);
        evidence
    }

    pub(crate) fn behaviour(&self) -> &Behaviour {
        &self.behaviour
    }

    pub(crate) fn is_open(&self, question: Question) -> bool {
        self.open.contains(&question)
    }

    /// Whether a win is known to need flags, and is not merely assumed to.
    pub(crate) fn has_seen_win_wait_for_flags(&self) -> bool {
        self.behaviour.win_needs_flags && !self.is_open(Question::WinNeedsFlags)
    }

    /// Returns whether the question was open.
    fn close(&mut self, question: Question) -> bool {
        self.open.extract_if(.., |open| *open == question).count() > 0
    }

    /// The gesture to chord with: the known one, or the next to try.
    pub(crate) fn gesture(&self) -> Option<Chord> {
        let next = GESTURES.get(self.chord_trials.len()).filter(|_| self.is_open(Question::Chord));
        self.behaviour.chord().or(next.copied())
    }

    /// In a browser the middle button opens a tab if the cell is a link, so it is not tried.
    pub(crate) fn skip_middle_button(&mut self) {
        if self.chord_trials.is_empty() {
            self.chord_trials.push(false);
        }
    }

    /// `seen` is the board after `made` has had its time.
    pub(crate) fn note_effect(&mut self, made: Move, has_worked: bool, seen: &Board) {
        match made.action {
            Action::Chord if self.is_open(Question::Chord) => {
                self.chord_trials.push(has_worked);
                if self.chord_trials.len() == GESTURES.len() {
                    let trials = GESTURES.into_iter().zip(&self.chord_trials);
                    self.behaviour.chord =
                        Some(trials.filter(|trial| *trial.1).map(|trial| trial.0).collect());
                    self.close(Question::Chord);
                }
            }
            Action::Open if has_worked => self.count_slow_click(),
            Action::Flag
                if self.is_open(Question::Marks)
                    && seen.get(made.cell).is_some_and(Cell::is_open) =>
            {
                self.note_no_marks();
            }
            Action::Flag if has_worked && self.close(Question::Marks) => {
                self.behaviour.marks = Some(!self.has_opened_menu);
            }
            Action::Unmark if has_worked && seen.get(made.cell) == Some(Cell::Covered) => {
                self.close(Question::MarkCycle);
            }
            _ => {}
        }
    }

    /// A game that misses a quick click gets brisk ones, until it misses one of those too.
    pub(crate) fn note_quick_click(&mut self, has_worked: bool) {
        if self.close(Question::QuickClicks) {
            self.behaviour.click_ms = if has_worked { 0 } else { BRISK_CLICK_MS };
        }
    }

    /// The game has taken some clicks of a batch and missed others, so they came too fast for it.
    pub(crate) fn note_missed_click(&mut self) {
        self.close(Question::QuickClicks);
        let click_ms = &mut self.behaviour.click_ms;
        let earlier_click_ms = self.slowdown.as_ref().map_or(*click_ms, |it| it.earlier_click_ms);
        self.slowdown = Some(Slowdown { earlier_click_ms, clicks_left: self.clicks_per_slowdown });
        *click_ms =
            (*click_ms).max(click_ms.saturating_mul(2).clamp(SLOW_CLICK_MS, SLOWEST_CLICK_MS));
    }

    fn count_slow_click(&mut self) {
        let is_over = |slowdown: &mut Slowdown| {
            slowdown.clicks_left -= 1;
            slowdown.clicks_left == 0
        };
        if let Some(slowdown) = self.slowdown.take_if(is_over) {
            self.behaviour.click_ms = slowdown.earlier_click_ms;
            self.clicks_per_slowdown = self.clicks_per_slowdown.saturating_mul(4);
        }
    }

    /// A right click has opened a menu. It may have set its flag too, so it is kept for the flags that a
    /// win needs, unless its cell shows otherwise.
    pub(crate) fn note_menu(&mut self) {
        self.close(Question::MarkCycle);
        self.close(Question::Chord);
        (self.has_opened_menu, self.behaviour.chord) = (true, Some(Vec::new()));
        if !self.is_open(Question::Marks) {
            self.behaviour.marks = Some(false);
        }
    }

    /// Whether a menu must be expected after each right click.
    pub(crate) fn expects_menu(&self) -> bool {
        self.has_opened_menu || !self.behaviour.has_marks()
    }

    /// A right click has done nothing in the middle of a game, or has opened its cell.
    pub(crate) fn note_no_marks(&mut self) {
        for question in
            [Question::Marks, Question::MarkCycle, Question::Chord, Question::WinNeedsFlags]
        {
            self.close(question);
        }
        let behaviour = &mut self.behaviour;
        (behaviour.marks, behaviour.chord, behaviour.win_needs_flags) =
            (Some(false), Some(Vec::new()), false);
    }

    pub(crate) fn note_paint_delay(&mut self, delay: Duration) {
        // A profile that was written for a game already allows for its delays.
        if self.is_open(Question::WinDelay) {
            self.behaviour.paint_ms =
                self.behaviour.paint_ms.max(delay.as_millis().min(1000) as u16);
        }
    }

    /// `seen` is the board after the first click, on `cell`. It is `None` if that click lost.
    pub(crate) fn note_first_click(&mut self, cell: usize, seen: Option<&Board>) {
        let Some(seen) = seen.filter(|_| self.is_open(Question::FirstClick)) else {
            if self.close(Question::FirstClick) {
                self.behaviour.first_click = FirstClick::Unprotected;
            }
            return;
        };
        let (safe, opening) = &mut self.first_click_luck;
        let cleared = 1 + seen.size().neighbours(cell).count() as i32;
        *safe *= 1.0 - LOW_DENSITY;
        let is_opening = seen.at(cell) == Cell::Open(0);
        *opening =
            opening.filter(|_| is_opening).map(|luck| luck * (1.0 - LOW_DENSITY).powi(cleared));
        self.behaviour.first_click = match (*safe, *opening) {
            (_, Some(..LUCK)) => FirstClick::Opening,
            (..LUCK, _) => FirstClick::Safe,
            _ => FirstClick::Unprotected,
        };
    }

    pub(crate) fn note_opens_itself(&mut self) {
        if self.close(Question::FirstClick) {
            self.behaviour.first_click = FirstClick::Automatic;
        }
    }

    /// Whether a game with every safe cell open still took flags.
    pub(crate) fn note_win(&mut self, has_needed_flags: bool) {
        tracing::debug!(has_needed_flags, "the game is won");
        if self.close(Question::WinNeedsFlags) || (self.behaviour.overlays && !has_needed_flags) {
            self.behaviour.win_needs_flags = has_needed_flags;
        }
    }

    /// A won board has shown how many mines a board of its size has. Some games draw each cell by
    /// itself, so a size that has been won with two totals has no usual one.
    pub(crate) fn note_total(&mut self, setup: Setup) {
        if !self.behaviour.overlays || self.won_setups.contains(&setup) {
            return;
        }
        let has_varied = self.won_setups.iter().any(|won| won.size == setup.size);
        self.won_setups.push(setup);
        if has_varied || self.behaviour.usual_mines(setup.size) != Some(setup.mines) {
            self.behaviour.sizes.retain(|usual| usual.size != setup.size);
            self.behaviour.sizes.extend((!has_varied).then_some(setup));
        }
    }

    /// Whether boards of this size have been won, and all with this total.
    pub(crate) fn has_always_won_with(&self, setup: Setup) -> bool {
        self.won_setups.iter().filter(|won| won.size == setup.size).eq([&setup])
    }

    /// `question` is the delay after a win or after a loss.
    pub(crate) fn note_ending_delay(&mut self, question: Question, delay: Duration) {
        self.close(question);
        self.note_late_ending(delay);
    }

    /// The game has drawn its ending this long after the last click.
    pub(crate) fn note_late_ending(&mut self, delay: Duration) {
        self.behaviour.ending_ms = self.behaviour.ending_ms.max(delay.as_millis() as u16);
    }

    pub(crate) fn note_restart_steps(&mut self, steps: Vec<RestartStep>) {
        self.behaviour.set_restart_steps(steps);
    }

    pub(crate) fn note_dialog_key(&mut self, stroke: &crate::input::KeyStroke) {
        if !self.behaviour.dialog_keys.contains(stroke) {
            self.behaviour.dialog_keys.push(stroke.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_first_clicks(board: &str, count: usize) -> FirstClick {
        let (mut evidence, seen) = (BehaviourEvidence::unknown(), board.parse().unwrap());
        (0..count).for_each(|_| evidence.note_first_click(4, Some(&seen)));
        evidence.behaviour().first_click
    }

    #[test]
    fn a_few_lucky_first_clicks_do_not_show_that_it_is_protected() {
        assert_eq!(after_first_clicks("###\n#1#\n###", 30), FirstClick::Unprotected);
        assert_eq!(after_first_clicks("###\n#1#\n###", 40), FirstClick::Safe);
        assert_eq!(after_first_clicks("...\n...\n...", 3), FirstClick::Unprotected);
        assert_eq!(after_first_clicks("...\n...\n...", 5), FirstClick::Opening);
    }

    #[test]
    fn a_size_that_is_won_with_two_totals_has_no_usual_one() {
        let mut evidence = BehaviourEvidence::unknown();
        let usual = ["9x9/12", "9x9/12", "9x9/14", "9x9/12", "8x8/9"].map(|won| {
            let setup: Setup = won.parse().unwrap();
            evidence.note_total(setup);
            evidence.behaviour().usual_mines(setup.size)
        });
        assert_eq!(usual, [Some(12), Some(12), None, None, Some(9)]);
    }

    #[test]
    fn clicks_that_were_slowed_speed_up_again_and_later_each_time() {
        let (mut evidence, seen) = (BehaviourEvidence::unknown(), "1".parse().unwrap());
        evidence.note_quick_click(true);
        let open = Move::new(Action::Open, crate::board::Position::new(0, 0));
        let slow_clicks = [1, 2].map(|misses| {
            (0..misses).for_each(|_| evidence.note_missed_click());
            assert_eq!(evidence.behaviour().click_ms, misses * SLOW_CLICK_MS);
            (1..1000).find(|_| {
                evidence.note_effect(open, true, &seen);
                evidence.behaviour().click_ms == 0
            })
        });
        assert_eq!(slow_clicks, [Some(40), Some(160)]);
    }

    #[test]
    fn one_lost_first_click_settles_it() {
        let (mut evidence, seen) = (BehaviourEvidence::unknown(), "...\n...\n...".parse().unwrap());
        evidence.note_first_click(4, None);
        (0..9).for_each(|_| evidence.note_first_click(4, Some(&seen)));
        assert_eq!(evidence.behaviour().first_click, FirstClick::Unprotected);
    }
}
