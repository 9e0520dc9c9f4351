//! Picture files as cameras, phones and Macs save them.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::{ImageEncoder, RgbImage, imageops};
use minesight::Frame;
use moxcms::{ColorProfile, Layout, TransformOptions};
use serde_json::Value;

use crate::user::{User, sample};

fn picture(name: &str) -> RgbImage {
    image::open(sample(&format!("pictures/{name}.png"))).unwrap().to_rgb8()
}

fn labels(name: &str) -> Value {
    let text = std::fs::read(sample(&format!("pictures/{name}.json"))).unwrap();
    serde_json::from_slice::<Value>(&text).unwrap()["board"].take()
}

fn board_in(file: &[u8]) -> Value {
    User::new().pipe(file, "read - --json", 0).json()["board"].take()
}

fn jpeg(picture: &RgbImage, orientation: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = JpegEncoder::new_with_quality(&mut file, 95);
    // One entry, of tag 0x112.
    let exif =
        [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]];
    encoder.set_exif_metadata(exif.concat()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    file
}

fn png(picture: &RgbImage, colour_profile: Vec<u8>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = PngEncoder::new(&mut file);
    encoder.set_icc_profile(colour_profile).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    file
}

#[test]
fn a_turned_picture_is_read_upright() {
    let upright = picture("winemine/playing");
    for (stored, orientation) in
        [(imageops::rotate180(&upright), 3), (imageops::rotate270(&upright), 6)]
    {
        assert_eq!(board_in(&jpeg(&stored, orientation)), labels("winemine/playing"));
    }
}

#[test]
fn data_after_the_end_of_a_jpeg_is_ignored_and_a_cut_one_is_refused() {
    let file = jpeg(&picture("winemine/playing"), 1);
    let with_video = [&file, b"\0\0\0\x18ftypmp42\xFF\xDA\x00\x08".as_slice()].concat();
    assert_eq!(board_in(&with_video), labels("winemine/playing"));
    User::new().pipe(&file[..file.len() - 900], "read -", 2).says("cut off");
}

#[test]
fn a_colour_profile_is_converted_to_srgb() {
    let plain = picture("pygame-minesweeper/lost");
    let (srgb, p3) = (ColorProfile::new_srgb(), ColorProfile::new_display_p3());
    let to_p3 =
        srgb.create_transform_8bit(Layout::Rgb, &p3, Layout::Rgb, TransformOptions::default());
    let mut wide = plain.clone();
    to_p3.unwrap().transform(&plain, &mut wide).unwrap();
    assert_ne!(wide, plain);
    assert_eq!(board_in(&png(&wide, p3.encode().unwrap())), labels("pygame-minesweeper/lost"));
    let untouched = Frame::open(sample("pictures/pygame-minesweeper/lost.png")).unwrap();
    for profile in [srgb.encode().unwrap(), b"damaged".to_vec()] {
        assert!(Frame::decode(&png(&plain, profile)).unwrap() == untouched);
    }
}

#[test]
fn every_command_names_the_formats_for_a_picture_in_another() {
    let user = User::new();
    user.take("pictures/winemine/playing.json", "shot.json");
    for (name, start) in [
        ("HEIC", b"\0\0\0\x18ftypheic\0\0\0\0".as_slice()),
        ("AVIF", b"\0\0\0\x1Cftypavif"),
        ("TIFF", b"II*\0\x08\0\0\0"),
    ] {
        user.write("shot.img", start);
        for command in
            ["read", "solve", "replay", "calibrate --out a.toml", "profiles measure winxp"]
        {
            user.run(&format!("{command} shot.img"), 2)
                .says(name)
                .says("PNG, JPEG, BMP, GIF or WebP");
        }
    }
}

#[test]
fn a_still_picture_gets_no_advice_about_the_pointer() {
    let mut spoiled = picture("winemine/playing");
    let (x, y) = (spoiled.width() / 2, spoiled.height() / 2);
    imageops::replace(
        &mut spoiled,
        &RgbImage::from_pixel(20, 20, [255, 0, 255].into()),
        x.into(),
        y.into(),
    );
    let user = User::new();
    spoiled.save(user.file("shot.png")).unwrap();
    // `solve` gives the advice that holds whatever the hidden cells are.
    for (command, code) in [("read shot.png", 1), ("solve shot.png", 0)] {
        assert!(!user.run(command, code).says("could not be read").messages.contains("pointer"));
    }
}
