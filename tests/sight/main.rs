//! Reading through the library: real clones as other screens show them, and things that are no board.

mod changes;

use changes::{Change, Labelled, frame_of, labelled_pictures, share_read_exactly};
use image::{Rgb, RgbImage, imageops};
use minesight::{ErrorKind, Profiles, read, replay};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const PICTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures");

#[test]
fn every_labelled_picture_replays() {
    for case in replay(PICTURES, &Profiles::builtin()).unwrap() {
        assert!(case.passed(), "{case}");
    }
}

#[test]
fn led_and_text_counters_give_the_total() {
    for (name, total) in [
        ("winemine/playing", 10),
        ("pygame-minesweeper/lost", 250),
        ("xdemineur/playing", 40),
        ("gnome-mines/every-digit", 36),
        ("kmines/playing", 99),
    ] {
        let frame = minesight::Frame::open(format!("{PICTURES}/{name}.png")).unwrap();
        assert_eq!(
            read(&frame, &Profiles::builtin()).unwrap().board().mines(),
            Some(total),
            "{name}"
        );
    }
}

fn spreadsheet(x: u32, y: u32) -> Rgb<u8> {
    let is_text =
        (6..14).contains(&(y % 20)) && (x / 3 * 7 + y / 20).is_multiple_of(3) && x % 60 > 20;
    Rgb([if x.is_multiple_of(60) || y.is_multiple_of(20) {
        200
    } else if is_text {
        30
    } else {
        255
    }; 3])
}

/// `picture` at a random place on a desktop that has a grid of its own.
fn on_a_desktop(picture: &Labelled, random: &mut ChaCha8Rng) -> Labelled {
    let mut image =
        RgbImage::from_fn(picture.image.width() + 300, picture.image.height() + 200, spreadsheet);
    let corner = [300, 200].map(|room| i64::from(random.next_u32() % room));
    imageops::replace(&mut image, &picture.image, corner[0], corner[1]);
    let mut labels = picture.labels.clone();
    for (at, moved) in corner.into_iter().enumerate() {
        labels["grid"][at] = (labels["grid"][at].as_i64().unwrap() + moved).into();
    }
    Labelled { path: picture.path.clone(), image, labels }
}

#[test]
fn moved_scaled_compressed_and_tinted_pictures_are_read() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut cases = Vec::new();
    for (picture, kind) in itertools::iproduct!(&labelled_pictures(PICTURES.as_ref()), 0..8) {
        let share = f64::from(random.next_u32()) / f64::from(u32::MAX);
        let change = match kind % 4 {
            0 => Change::Smooth(0.9 + 1.6 * share),
            1 => Change::Blocky(1.1 + 1.4 * share),
            2 => Change::Jpeg(80 + (15.0 * share) as u8),
            _ => Change::Tint(1.0 - 0.2 * share, 1.0 - 0.45 * share),
        };
        cases.push((on_a_desktop(picture, &mut random), change));
    }
    let share = share_read_exactly(
        &cases.iter().map(|(picture, change)| (picture, *change)).collect::<Vec<_>>(),
    );
    assert!(share >= 0.95, "{share}");
}

#[test]
fn a_change_that_leaves_some_signatures_whole_hides_no_cell() {
    let pictures = labelled_pictures(PICTURES.as_ref());
    let named = |name| pictures.iter().find(|picture| picture.path.ends_with(name)).unwrap();
    let cases = [
        (named("winemine/playing.png"), Change::Tint(0.976, 0.948)),
        (named("winemine/playing.png"), Change::Tint(0.959, 0.908)),
        (named("sgt-mines/drawn-at-scale-2.png"), Change::Jpeg(80)),
    ];
    assert!(share_read_exactly(&cases) > 0.99);
}

#[test]
fn a_game_that_draws_at_scale_2_is_found_to_the_pixel_wherever_it_lies() {
    let picture =
        image::open(format!("{PICTURES}/sgt-mines/drawn-at-scale-2.png")).unwrap().into_rgb8();
    for (x, y) in itertools::iproduct!(0..4, 0..4) {
        let mut screen = RgbImage::new(1000, 1000);
        imageops::replace(&mut screen, &picture, x.into(), y.into());
        let grid = read(&frame_of(screen), &Profiles::builtin()).unwrap().grid();
        assert_eq!((grid.x, grid.y), (60 + x, 136 + y));
    }
}

#[test]
fn cells_of_11_and_of_128_pixels_are_read() {
    let pictures = labelled_pictures(PICTURES.as_ref());
    let classic = pictures
        .iter()
        .find(|picture| picture.path.ends_with("pygame-minesweeper/lost.png"))
        .unwrap();
    let cases = [11.0, 128.0].map(|cell| (classic, Change::Smooth(cell / 16.0)));
    assert!(share_read_exactly(&cases) > 0.99);
}

#[test]
fn other_grids_are_no_board() {
    type Pattern = fn(u32, u32, u32) -> Rgb<u8>;
    let patterns: [(&str, Pattern); 8] = [
        ("spreadsheet", |x, y, _| spreadsheet(x, y)),
        ("squared paper", |x, y, side| {
            Rgb([if x % side == 0 || y % side == 0 { 128 } else { 192 }; 3])
        }),
        ("wooden chess", |x, y, side| {
            Rgb(if (x / side + y / side) % 2 == 0 { [240, 217, 181] } else { [181, 136, 99] })
        }),
        ("green chess", |x, y, side| {
            Rgb(if (x / side + y / side) % 2 == 0 { [238, 238, 210] } else { [118, 150, 86] })
        }),
        ("sudoku", |x, y, side| {
            let is_line = |at: u32| at % side < 1 + u32::from((at / side).is_multiple_of(3));
            let is_middle = |at: u32, of: u32| (at % side).abs_diff(side / 2) <= side / of;
            let is_digit =
                (x / side * 5 + y / side * 3) % 7 < 3 && is_middle(y, 4) && is_middle(x, 16);
            Rgb([if is_line(x) || is_line(y) || is_digit { 0 } else { 255 }; 3])
        }),
        ("calendar", |x, y, side| {
            let is_date = (3..8).contains(&(x % side)) && (3..9).contains(&(y % side));
            Rgb([if x % side < 2 || y % side < 2 {
                246
            } else if is_date {
                50
            } else {
                225
            }; 3])
        }),
        ("wallpaper", |x, y, side| {
            Rgb([(x % side * 255 / side) as u8, 90, (y % side * 255 / side) as u8])
        }),
        ("noise", |x, y, side| {
            let [red, green, blue, _] =
                ((x * 977 + side) ^ (y * 7919)).wrapping_pow(3).to_be_bytes();
            Rgb([red, green, blue])
        }),
    ];
    let profiles = Profiles::builtin();
    for ((name, pattern), side) in itertools::iproduct!(patterns, [16, 20, 33, 50]) {
        let mut image = RgbImage::from_pixel(9 * side + 80, 9 * side + 80, Rgb([255; 3]));
        imageops::replace(
            &mut image,
            &RgbImage::from_fn(9 * side + 1, 9 * side + 1, |x, y| pattern(x, y, side)),
            40,
            40,
        );
        let outcome = read(&frame_of(image), &profiles).map(|reading| reading.profile().to_owned());
        assert_eq!(
            outcome.map_err(|error| error.kind()),
            Err(ErrorKind::NoBoard),
            "{name} of {side}"
        );
    }
}
