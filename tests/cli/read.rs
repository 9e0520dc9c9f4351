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
