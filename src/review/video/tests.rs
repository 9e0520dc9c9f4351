//! The tests write their own files, in each format, from a list of mouse events.

use std::fmt::Write as _;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::review::{page, review};
use crate::testing::seeded;

/// A game to be written down. Each event has the number that RMV and EVF give it, and a cell. They
/// are 100 ms apart.
#[derive(Clone, Debug)]
struct Script {
    size: Size,
    mines: Vec<usize>,
    events: Vec<(u8, usize)>,
}

/// The names of the events 1 to 7 in RAWVF, and their numbers in AVF.
const NAMES: [&str; 7] = ["mv", "lc", "lr", "rc", "rr", "mc", "mr"];
const AVF_CODES: [u8; 7] = [1, 3, 5, 9, 17, 33, 65];

impl Script {
    /// Each event with its time and its place. The clock starts at the second event.
    fn timed(&self) -> impl Iterator<Item = (u8, u32, [u16; 2])> {
        (0_u32..).zip(&self.events).map(|(nth, &(code, cell))| {
            let place = <[usize; 2]>::from(self.size.position(cell));
            (code, nth.saturating_sub(1) * 100, place.map(|cells| cells as u16 * 16 + 8))
        })
    }

    fn ms(&self) -> u32 {
        self.timed().last().unwrap().1
    }

    fn rawvf(&self) -> Vec<u8> {
        let Size { width, height } = self.size;
        let mut text =
            format!("RawVF_Version: Rev5\nPlayer: Zoë\nWidth: {width}\nHeight: {height}\nBoard:\n");
        for cell in 0..self.size.area() {
            text.push(if self.mines.contains(&cell) { '*' } else { '0' });
            text.extend(((cell + 1) % width == 0).then_some('\n'));
        }
        text.push_str("Events:\n");
        for (code, ms, [x, y]) in self.timed() {
            writeln!(
                text,
                "{:.3} {} ({x} {y})",
                f64::from(ms) / 1000.0,
                NAMES[usize::from(code - 1)]
            )
            .unwrap();
        }
        text.into_bytes()
    }

    fn avf(&self) -> Vec<u8> {
        let mut file =
            vec![52, 9, 9, 9, 9, 6, self.size.width as u8 - 1, self.size.height as u8 - 1];
        file.extend((self.mines.len() as u16).to_be_bytes());
        for place in self.mines.iter().map(|&mine| self.size.position(mine)) {
            file.extend([place.row as u8 + 1, place.column as u8 + 1]);
        }
        file.extend(
            format!("[x\x7F=[3|W1H1M1|a|b|B1T{:.2}]\x04\x0C", f64::from(self.ms()) / 1000.0 + 1.0)
                .bytes(),
        );
        for (code, ms, place) in self.timed() {
            let ([x, y], second) =
                (place.map(u16::to_be_bytes), (ms as u16 / 1000 + 1).to_be_bytes());
            let code = AVF_CODES[usize::from(code - 1)];
            file.extend([
                code,
                x[0],
                second[1],
                x[1],
                (ms % 1000 / 10) as u8,
                y[0],
                second[0],
                y[1],
            ]);
        }
        file.extend([0; 8]);
        file.extend("cs=0123456789abcdef\rSkin: 3.1\rZoë\rMinesweeper".bytes());
        file
    }

    fn evf(&self, version: u8) -> Vec<u8> {
        let mut file = vec![version, 0];
        file.extend((version >= 3).then_some(0x80));
        file.extend([
            self.size.height as u8,
            self.size.width as u8,
            0,
            self.mines.len() as u8,
            16,
            0,
            0,
            0,
            1,
        ]);
        file.extend(&self.ms().to_be_bytes()[usize::from(version < 4)..]);
        file.extend(
            match version {
                1 => "test\0Zoë\0\0\0\0\0\0",
                2 | 3 => "test\0Zoë\0\0\0\0\0\0\0",
                _ => "XXstarted finishedtest\0Zoë\0\0\0\0\x02id",
            }
            .bytes(),
        );
        let bit = |cell| u8::from(self.mines.contains(&cell)) << (7 - cell % 8);
        file.extend(
            (0..self.size.area()).step_by(8).map(|first| (first..first + 8).map(bit).sum::<u8>()),
        );
        if version < 4 {
            for (code, ms, place) in self.timed() {
                file.extend(
                    [&[code], &ms.to_be_bytes()[1..], place.map(u16::to_be_bytes).as_flattened()]
                        .concat(),
                );
            }
            file.push(255);
            return file;
        }
        file.extend(b"\0\x01speed\0");
        let mut last = [0; 2];
        for (code, _, place) in self.timed() {
            let moved = [0, 1].map(|axis| place[axis].wrapping_sub(last[axis]).to_be_bytes());
            // A pause, the event itself, a cell that changes, and a metric.
            file.extend(
                [
                    &[255, 0, 60, code, 40],
                    moved.as_flattened(),
                    &[118, 0, 1, 1],
                    b"\xC9\0\x27\x10a\0",
                ]
                .concat(),
            );
            last = place;
        }
        file.extend([0, 0, 1, 7]);
        file
    }

    fn rmv(&self, version: u8) -> Vec<u8> {
        let mut board = vec![
            0,
            0,
            0,
            0,
            self.size.width as u8,
            self.size.height as u8,
            0,
            self.mines.len() as u8,
        ];
        board.extend(
            self.mines
                .iter()
                .flat_map(|&mine| <[usize; 2]>::from(self.size.position(mine)))
                .map(|n| n as u8),
        );
        let mut sections = vec![
            b"test".to_vec(),
            "\0\x01\x04Zoë".into(),
            board,
            Vec::new(),
            vec![0, 0, 0, 3, 1, 0, 16],
        ];
        sections.insert(if version == 1 { 0 } else { 5 }, vec![0, 0]);
        let mut events = Vec::new();
        for (code, ms, [x, y]) in self.timed().skip(1) {
            let place = if version == 1 { [x + 12, y + 56] } else { [x, y] };
            events.extend(
                [
                    &[code],
                    &ms.to_be_bytes()[1..],
                    &[0],
                    place.map(u16::to_be_bytes).as_flattened(),
                    &[9, 0, 0],
                ]
                .concat(),
            );
        }
        events.extend([&[17], &self.ms().to_be_bytes()[1..]].concat());
        let mut rest: Vec<u8> =
            sections.iter().flat_map(|section| (section.len() as u16).to_be_bytes()).collect();
        rest.extend(
            [
                &(events.len() as u32).to_be_bytes(),
                [0, 2].as_slice(),
                &sections.concat(),
                &events,
                b"cs",
            ]
            .concat(),
        );
        let start = [b"*rmv\0".as_slice(), if version == 1 { &[1] } else { &[2, 1, 5] }].concat();
        let length = (start.len() + 4 + rest.len()) as u32;
        [start, length.to_be_bytes().into(), rest].concat()
    }

    /// In every format and version, with RAWVF first.
    fn files(&self) -> Vec<Vec<u8>> {
        let others = [self.rawvf(), self.avf(), self.rmv(1), self.rmv(2)];
        others.into_iter().chain((1..=4).map(|version| self.evf(version))).collect()
    }
}

/// Any events after a first left click, on a board with up to four mines.
fn scripts() -> impl Strategy<Value = Script> {
    let gestures = select(vec![
        vec![2, 3],
        vec![4, 5],
        vec![2, 4, 3, 5],
        vec![6, 7],
        vec![1],
        vec![2],
        vec![4],
    ]);
    let clicks = prop::collection::vec((gestures, any::<Index>()), 0..15);
    (3..20_usize, 2..7_usize, prop::collection::vec(any::<Index>(), 0..5), clicks).prop_map(
        |(width, height, mines, clicks)| {
            let size = Size { width, height };
            let mines =
                mines.iter().map(|mine| 1 + mine.index(size.area() - 1)).sorted().dedup().collect();
            let later = clicks.iter().flat_map(|(codes, cell)| {
                codes.iter().map(|&code| (code, cell.index(size.area())))
            });
            Script { size, mines, events: [(2, 0), (3, 0)].into_iter().chain(later).collect() }
        },
    )
}

/// A byte that is changed, inserted or removed, or a run of bytes that is repeated.
type Damage = (Index, u8, u8);

fn damages() -> impl Strategy<Value = Vec<Damage>> {
    let byte =
        prop_oneof![any::<u8>(), 0..32_u8, b'0'..=b'9', select(b"\xFF\x80\n -:(*e".as_slice())];
    prop::collection::vec((any::<Index>(), 0..6_u8, byte), 1..5)
}

/// Whatever is left of `file`, it gives an error, or a game that can be reviewed and shown.
fn survives(mut file: Vec<u8>, damages: &[Damage]) -> bool {
    for (place, kind, byte) in damages {
        let at = place.index(file.len());
        match kind {
            0 => file.insert(at, *byte),
            1 => drop(file.remove(at)),
            2 => drop(
                file.splice(at..at, file[at..].iter().copied().take((*byte).into()).collect_vec()),
            ),
            _ => file[at] = *byte,
        }
    }
    let Ok(game) = parse(&file) else { return false };
    let judged = review(&game).unwrap();
    assert!(judged.luck.is_finite() && judged.wasted_clicks <= judged.clicks);
    page("", &[(game, judged)]).unwrap();
    true
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_format_gives_the_same_game(script in scripts()) {
        let games = script.files().iter().map(|file| parse(file).unwrap()).collect_vec();
        let first = PlayedGame { seconds: Some(f64::from(script.ms()) / 1000.0), ..games[0].clone() };
        prop_assert_eq!((first.mines.as_ref(), first.player.as_deref()), (Some(&script.mines), Some("Zoë")));
        for game in &games[1..] {
            prop_assert_eq!(game, &first);
        }
    }

    #[test]
    fn a_cut_binary_file_is_refused(script in scripts(), place: Index) {
        for file in &script.files()[1..] {
            prop_assert!(parse(&file[..place.index(file.len())]).is_err());
        }
    }

    #[test]
    fn no_damage_causes_a_panic(script in scripts(), damages in damages()) {
        for file in script.files() {
            survives(file, &damages);
        }
    }
}

#[test]
#[ignore = "runs for as long as it is told to; scripts/fuzz starts it"]
fn fuzz() {
    use proptest::strategy::ValueTree;

    let setting = |name| std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set"));
    let (format, seconds) = (setting("FUZZ_FORMAT"), setting("FUZZ_SECONDS").parse().unwrap());
    let mut runner = proptest::test_runner::TestRunner::default();
    let (clock, mut tried, mut accepted) = (cpu_time::ThreadTime::now(), 0_u64, 0);
    let (scripts, damages) = (scripts(), damages());
    while clock.elapsed().as_secs() < seconds {
        let script = scripts.new_tree(&mut runner).unwrap().current();
        for round in 0..20 {
            let file = match format.as_str() {
                "rawvf" => script.rawvf(),
                "avf" => script.avf(),
                "evf" => script.evf(1 + round % 4),
                "rmv" => script.rmv(1 + round % 2),
                _ => panic!("there is no format {format}"),
            };
            let damages = damages.new_tree(&mut runner).unwrap().current();
            let outcome = std::panic::catch_unwind(|| survives(file, &damages));
            accepted +=
                u64::from(outcome.unwrap_or_else(|_| panic!("{script:?} {round} {damages:?}")));
            tried += 1;
        }
    }
    println!(
        "{format}: {tried} damaged files in {seconds} processor seconds, of which {accepted} were reviewed"
    );
}

/// The clicks in RAWVF `events` such as `lc 0`, on one row whose cells 2 and 5 are mines.
fn clicks(options: &str, events: &str) -> String {
    let events = events.split(", ").map(|event| {
        let (name, cell) = event.split_once(' ').unwrap();
        format!("0.00 {name} ({} 0)\n", cell.parse::<i32>().unwrap() * 16)
    });
    let file = format!("Width: 7\nHeight: 1\n{options}\nBoard:\n00*00*0\n{}", events.format(""));
    let game = parse(file.as_bytes()).unwrap();
    let turns = game.turns.iter().map(|turn| format!("{:?} {}", turn.action, turn.cell.column));
    format!("{} +{} {}", turns.format(", "), game.clicks - game.turns.len(), game.end.rows()[0])
}

#[test]
fn presses_and_releases_become_clicks_as_in_the_classic_game() {
    for (options, events, expected) in [
        ("", "lc 0, lr 3", "Open 3 +0 ###1###"),
        ("", "lc 3, lr 3, lc 4, lr -1, rc 9, rr 9", "Open 3 +2 ###1###"),
        // The right button flags, and is kept down for a chord.
        ("", "lc 3, lr 3, rc 2, lc 3, lr 3, rr 3", "Open 3, Flag 2, Chord 3 +0 ##F11##"),
        ("", "lc 3, lr 3, rc 3, lc 3, rr 4, lr 4", "Open 3, Chord 4 +0 ###1###"),
        (
            "",
            "lc 3, lr 3, rc 3, rr 4, mc 3, mr 3, sc 3, lr 3",
            "Open 3, Flag 3, Chord 3, Chord 3 +0 ###1###",
        ),
        ("", "rc 2, rr 2, rc 2, rr 2, rc 5, rr 5, lc 3, lr 3", "Flag 5, Open 3 +0 ###1#F#"),
        ("Marks: On", "lc 3, lr 3, rc 2, rr 2, rc 2, rr 2", "Open 3, Flag 2, Unmark 2 +0 ##?1###"),
        ("Marks: On", "rc 1, rr 1, rc 1, rr 1, lc 0, lr 0", "Flag 1, Unmark 1, Open 0 +0 .1#####"),
        (
            "SuperClick: On",
            "lc 3, lr 3, rc 2, rr 2, lc 3, lr 3",
            "Open 3, Flag 2, Chord 3 +0 ##F11##",
        ),
        ("", "lc 2, lr 2, lc 3, lr 3", "Open 2 +0 ##!##*#"),
    ] {
        assert_eq!(clicks(options, events), expected, "{events}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let good =
        "Width: 3\nHeight: 1\nMines: 1\nBoard:\n0*0\nEvents:\n0.00 lc (1 1)\n0.10 lr (1 1)\n";
    assert!(parse(format!("{good}number1 1 1\n0.2 sx 0 0\nnonstandard").as_bytes()).is_ok());
    for (old, new, cause) in [
        ("Width: 3", "Width: 60000", "outside the limits"),
        ("Mines: 1", "Mines: 2", "it states 2 mines, and has 1"),
        ("Mines: 1", "Time: 9.5", "cut off: its events end before"),
        ("Mines: 1", "Status: won", "says that the game was won"),
        ("lr (1 1)\n", "lr (1 1)\nlost", "says that the game was lost"),
        ("Mines: 1", "Autoflag: on", "only the usual rules"),
        ("0*0", "0*", "line 5: the file is damaged: a row"),
        ("0.00 lc", "0.20 lc", "line 8: the file is damaged: the time runs backwards"),
        ("lr (1 1)\n", "lr (1", "line 8: the file is cut off"),
        ("0.10 lr (1 1)\n", "", "no cell is opened"),
        ("Events:\n", &"0 rc (1 1)\n0 rr (1 1)\n".repeat(50_000), "over 20000 clicks"),
    ] {
        let error = parse(good.replace(old, new).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
