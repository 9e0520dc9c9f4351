use image::{Rgb, RgbImage, imageops};
use serde_json::{Value, json};

use crate::labels::grid_of;
use crate::user::{User, sample};

fn picture(name: &str) -> (RgbImage, Value) {
    let sidecar = std::fs::read(sample(&format!("pictures/{name}.json"))).unwrap();
    (
        image::open(sample(&format!("pictures/{name}.png"))).unwrap().into_rgb8(),
        serde_json::from_slice(&sidecar).unwrap(),
    )
}

fn user_with(image: &RgbImage) -> User {
    let user = User::new();
    image.save(user.file("shot.png")).unwrap();
    user
}

#[test]
fn a_picture_without_a_board_gets_exit_1_and_a_remedy() {
    let user = user_with(&RgbImage::from_pixel(300, 200, Rgb([192; 3])));
    let said = user.run("read shot.png --json", 1).says("help: ");
    assert_eq!(said.json(), json!({"error": "no Minesweeper board was found"}));
}

#[test]
fn hidden_cells_are_printed_as_unreadable_and_marked_in_the_annotation() {
    let (mut image, sidecar) = picture("winemine/playing");
    let [x, y, ..] = grid_of(&sidecar);
    imageops::replace(
        &mut image,
        &RgbImage::from_pixel(32, 16, Rgb([90, 40, 200])),
        x + 16,
        y + 16,
    );
    let user = user_with(&image);
    let said = user
        .run("read shot.png --annotate out.png", 1)
        .says("2 cells could not be read, the first at 1,1");
    assert_eq!(&said.out.lines().nth(2).unwrap()[1..3], "~~");
    let annotated = image::open(user.file("out.png")).unwrap().into_rgb8();
    let corner_of = |column: i64| annotated[((x + column * 16) as u32 * 2, (y + 16) as u32 * 2)];
    assert_eq!((corner_of(0), corner_of(1)), (Rgb([0, 200, 255]), Rgb([255, 0, 255])));
}

#[test]
fn a_board_that_the_picture_cuts_is_refused() {
    let (image, sidecar) = picture("winemine/playing");
    let cut =
        imageops::crop_imm(&image, 0, 0, grid_of(&sidecar)[0] as u32 + 16 * 6 + 9, image.height())
            .to_image();
    user_with(&cut).run("read shot.png", 1).says("right side is hidden or cut off");
}

#[test]
fn of_two_boards_the_larger_is_read_and_the_other_can_be_chosen() {
    let ((large, large_sidecar), (small, small_sidecar)) =
        (picture("sgt-mines/every-tile"), picture("winemine/playing"));
    let mut both = RgbImage::new(large.width() + small.width(), large.height().max(small.height()));
    imageops::replace(&mut both, &small, 0, 0);
    imageops::replace(&mut both, &large, small.width().into(), 0);
    let user = user_with(&both);
    let said = user.run("read shot.png --json", 0);
    assert_eq!(said.json()["board"], large_sidecar["board"]);
    let option = &said.messages[said.messages.find("--region").unwrap()..];
    assert_eq!(
        user.run(&format!("read shot.png --json {option}"), 0).json()["board"],
        small_sidecar["board"]
    );
}

#[test]
fn every_format_is_read_by_content_from_a_file_and_from_stdin() {
    use image::{DynamicImage, ImageFormat::*};
    let (image, sidecar) = picture("winemine/playing");
    let plain = DynamicImage::from(image);
    let (deep, clear) = (plain.to_rgb16().into(), plain.to_rgba8().into());
    for (image, format) in
        [(&plain, Png), (&deep, Png), (&clear, Png), (&plain, Bmp), (&clear, Gif), (&plain, WebP)]
    {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        let (user, bytes) = (User::new(), bytes.into_inner());
        assert_eq!(
            user.write("shot.jpg", &bytes).run("read shot.jpg --json", 0).json()["board"],
            sidecar["board"]
        );
        assert_eq!(user.pipe(&*bytes, "read - --json", 0).json()["board"], sidecar["board"]);
        user.pipe(&bytes[..bytes.len() * 2 / 3], "read -", 2).says("cut off");
    }
}

#[test]
fn files_that_are_no_usable_picture_get_exit_2() {
    let user = User::new();
    user.write("empty.png", "").run("read empty.png", 2).says("empty.png: the file is empty");
    user.write("text.png", "hello").run("read text.png", 2).says("not a PNG");
    user.run("read .", 2).says(".: ");
    RgbImage::new(16_385, 1).save(user.file("wide.png")).unwrap();
    user.run("read wide.png", 2).says("16,384");
    picture("winemine/playing").0.save(user.file("whole.jpg")).unwrap();
    let jpeg = std::fs::read(user.file("whole.jpg")).unwrap();
    user.pipe(&jpeg[..jpeg.len() * 9 / 10], "read -", 2).says("cut off");
}

/// A case from the pictures that once failed, as the user's own `shot.png`.
fn user_with_case(name: &str) -> User {
    user_with(&image::open(sample(&format!("cases/{name}"))).unwrap().into_rgb8())
}

#[test]
fn a_photograph_is_straightened() {
    let said = user_with_case("photo.jpg").run("read shot.png --json", 0).json();
    assert_eq!(
        (&said["board"], &said["mines"]),
        (&picture("winemine/playing").1["board"], &json!(10))
    );
}

#[test]
fn covered_cells_that_resemble_a_known_skin_are_no_board_of_their_own() {
    let said = user_with_case("familiar-covered-corner.png").run("read shot.png --json", 0).json();
    assert_eq!(said["board"][6], "1111221..");
    assert_eq!(said["board"][9], "######1..");
}

#[test]
fn a_game_is_found_in_front_of_graph_paper() {
    let said = user_with_case("game-on-graph-paper.png").run("read shot.png --json", 0);
    assert_eq!(said.json()["board"], picture("winemine/playing").1["board"]);
}

#[test]
fn display_p3_colours_are_read_without_a_colour_profile() {
    let said = user_with_case("p3-pygame.png").run("read shot.png --json", 0);
    assert_eq!(said.json()["board"], picture("pygame-minesweeper/lost").1["board"]);
}

#[test]
fn a_board_that_lacks_a_tenth_of_its_last_cells_is_cut_off_and_a_tight_crop_is_whole() {
    for name in ["crop-kmines.png", "crop-sgt.png"] {
        user_with_case(name).run("read shot.png", 1).says("cut off");
    }
    for (name, size) in [("tight-sgt.png", "32x9"), ("large-opening.png", "32x32")] {
        assert!(user_with_case(name).run("read shot.png", 0).out.starts_with(size), "{name}");
    }
}

#[test]
fn an_empty_table_is_no_board_and_the_annotation_shows_its_refused_grid() {
    let user = user_with_case("empty-table.png");
    user.run("read shot.png --annotate out.png", 1).says("too few numbers");
    let annotated = image::open(user.file("out.png")).unwrap().into_rgb8();
    assert!(annotated.pixels().filter(|&&pixel| pixel == Rgb([255, 0, 255])).count() > 3000);
}

#[test]
fn the_counter_of_an_unknown_skin_decides_a_cell() {
    let user = user_with_case("total-decides.png");
    assert_eq!(user.run("read shot.png --json", 0).json()["mines"], 10);
    // A file in place of a command is solved, with reasons.
    let said = user.run("shot.png --json", 0).json();
    assert!(said["safe"].as_array().unwrap().contains(&json!([8, 7])), "{said}");
    assert!(said["explanations"].is_array());
}

#[test]
fn the_user_can_state_the_grid() {
    let user = user_with_case("crop-kmines.png");
    let said = user.run("read shot.png --json --grid 55,72,210,240 --size 14x16", 1);
    assert_eq!(said.json()["board"][0].as_str().map(str::len), Some(14));
    let user = user_with_case("total-decides.png");
    let found = user.run("read shot.png --json", 0).json();
    let stated = user.run("read shot.png --json --grid 20,70,324,324 --size 9x9", 0).json();
    assert_eq!(stated["board"], found["board"]);
    user.run("read shot.png --grid 20,70,324,324", 2).says("--size");
    user.run("read shot.png --grid 200,70,324,324 --size 9x9", 2).says("reaches beyond");
    user.run("read shot.png --grid 20,70,324,324 --size 99x9", 2).says("under 6 pixels");
}

#[test]
fn a_grey_picture_is_read_right_or_refused() {
    for name in ["winemine/playing", "gnome-mines/every-digit", "kmines/playing"] {
        let (image, sidecar) = picture(name);
        let user = user_with(&image::DynamicImage::from(imageops::grayscale(&image)).into_rgb8());
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_minesight"));
        let said = command.args(["read", "--json"]).arg(user.file("shot.png")).output().unwrap();
        let board = &serde_json::from_slice::<Value>(&said.stdout).unwrap()["board"];
        assert!(said.status.code() == Some(1) || *board == sidecar["board"], "{name}: {board}");
    }
}

#[test]
fn a_grey_picture_in_which_a_question_mark_passes_for_a_flag_is_refused() {
    let image = image::open(sample("cases/grey-gnome.png")).unwrap().into_rgb8();
    user_with(&image).run("read shot.png", 1).says("the picture is grey");
}

#[test]
fn solve_names_a_cell_under_the_pointer_and_advises_on_the_rest() {
    let (mut image, sidecar) = picture("winemine/playing");
    let whole = user_with(&image).run("solve shot.png --json", 0).json();
    let [x, y, ..] = grid_of(&sidecar);
    let pointer =
        RgbImage::from_fn(10, 14, |x, y| Rgb([if x == 0 || x >= y { 255 } else { 90 }; 3]));
    imageops::replace(&mut image, &pointer, x + 3, y + 1);
    let said =
        user_with(&image).run("solve shot.png --json", 0).says("0,0 could not be read").json();
    assert_eq!((&said["hidden"], &said["safe"]), (&json!([[0, 0]]), &whole["safe"]));
}
