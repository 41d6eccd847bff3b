//! Sheets from PNG, BMP and GIF: their sizes, grids, key colours and too many colours.

use crate::shown::{all_round, at_ticks, counts, cropped, names, of_image, still};
use crate::{assert_refused, assert_warns, case, png, sheet};
use dimetric_bake::bake_sheet;
use image::codecs::gif::GifEncoder;
use image::{Delay, Frame, Rgba, RgbaImage, imageops};

fn open(name: &str) -> RgbaImage {
    image::open(case(name)).unwrap().into_rgba8()
}

fn whole(image: &RgbaImage) -> crate::shown::Pixels {
    let (width, height) = image.dimensions();
    cropped(&of_image(
        image,
        [0, 0, width as i32, height as i32],
        (0, 0),
    ))
}

#[test]
fn two_stray_colours_give_way_and_nothing_else_changes() {
    let sheet = bake_sheet(case("sheet-17-colours/flag.png")).unwrap();
    let mut image = open("sheet-17-colours/flag.png");
    image.put_pixel(7, 1, Rgba([0x28, 0x28, 0x40, 255]));
    image.put_pixel(7, 2, Rgba([0x28, 0x28, 0xC8, 255]));
    assert_eq!(cropped(&still(&sheet)), whole(&image));
    assert_eq!(counts(&still(&sheet)).len(), 15);
    assert_warns(sheet.warnings(), "reduced 17 colours to the 15");
    assert_warns(
        sheet.warnings(),
        "2 of 180 pixels changed, by at most 1 of 31 levels",
    );
}

#[test]
fn a_photograph_keeps_its_look_and_the_colours_that_a_palette_names() {
    let colour = |x: u32, y: u32| Rgba([x as u8 * 4, y as u8 * 4, (x + y) as u8 % 8 * 8 + 96, 255]);
    let image = RgbaImage::from_fn(64, 64, colour);
    let toml = b"image = 'a.png'\npalettes.team = { '#000060' = '#ff0000' }";
    let sheet = sheet(&[("a.toml", toml), ("a.png", &png(&image))]).unwrap();
    let (before, after) = (whole(&image), cropped(&still(&sheet)));
    assert!(counts(&before).len() > 1024 && counts(&after).len() == 15);
    assert_eq!(after[&(0, 0)], 0x000060);
    let apart = |(a, b): (&u32, &u32)| {
        let channels = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        channels
            .map(|(a, b)| u32::from(a.abs_diff(b) / 8))
            .max()
            .unwrap()
    };
    let errors = || before.values().zip(after.values()).map(apart);
    // Sixteen colours spread evenly over 32×32 levels would be out by 3 on average.
    assert!(
        errors().sum::<u32>() < 4 * 64 * 64,
        "{}",
        errors().sum::<u32>()
    );
    let worst = format!("by at most {} of 31 levels", errors().max().unwrap());
    assert_warns(sheet.warnings(), &worst);
}

#[test]
fn a_sprite_of_65_rows_shows_them_all() {
    for name in ["pine.png", "pine.toml"] {
        let shown = cropped(&still(
            &bake_sheet(case(&format!("sheet-65-px/{name}"))).unwrap(),
        ));
        assert_eq!(shown, whole(&open("sheet-65-px/pine.png")), "{name}");
        assert_eq!(shown.keys().map(|at| at.1).max(), Some(64));
    }
}

#[test]
fn art_of_128_px_fits_and_of_129_does_not() {
    let bake = |width, height| {
        let image = RgbaImage::from_pixel(width, height, Rgba([200, 0, 0, 255]));
        let toml = format!("image = 'a.png'\nsize = [{width}, {height}]\nanchor = [64, 100]");
        sheet(&[("a.toml", toml.as_bytes()), ("a.png", &png(&image))])
    };
    assert_eq!(still(&bake(128, 128).unwrap()).len(), 128 * 128);
    assert_refused(bake(129, 8), "129×8 px; the largest sprite is 128×128");
    assert_refused(bake(8, 129), "8×129 px; the largest sprite is 128×128");
}

#[test]
fn the_backdrop_of_an_indexed_png_or_a_bmp_is_clear() {
    for name in ["kid.png", "kid.bmp"] {
        let sheet = bake_sheet(case(&format!("sheet-key-colour/{name}"))).unwrap();
        let shown = still(&sheet);
        assert_eq!((shown.len(), counts(&shown).len()), (82, 5), "{name}");
        assert_warns(
            sheet.warnings(),
            "took the backdrop #00ff00 for transparent",
        );
    }
}

#[test]
fn a_backdrop_of_any_colour_can_be_named_or_kept() {
    let mut image = open("sheet-key-colour/kid.png");
    let with = |keys: &str, image: &RgbaImage| {
        let toml = format!("image = 'a.png'\n{keys}");
        sheet(&[("a.toml", toml.as_bytes()), ("a.png", &png(image))])
    };
    assert_eq!(
        still(&with("transparent = false", &image).unwrap()).len(),
        256
    );
    let backdrop = image.pixels_mut().filter(|it| it.0 == [0, 255, 0, 255]);
    backdrop.for_each(|pixel| *pixel = Rgba([0x20, 0x9C, 0x90, 255]));
    let unnamed = with("", &image).unwrap();
    assert_eq!(still(&unnamed).len(), 256);
    assert_warns(
        unnamed.warnings(),
        "a.png: no pixel is clear; if #209c90 is a backdrop",
    );
    let named = with("transparent = '#209c90'", &image).unwrap();
    assert_eq!((still(&named).len(), named.warnings().len()), (82, 0));
    assert_warns(
        with("transparent = '#123456'", &image).unwrap().warnings(),
        "no pixel has",
    );
    assert_refused(
        with("transparent = 'green'", &image),
        "a.toml:2:15: `transparent` is a colour",
    );
}

#[test]
fn an_indexed_pngs_first_colour_is_a_backdrop_but_never_an_outline() {
    let indexed = |is_art: fn(i32, i32) -> bool| {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 16, 16);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(vec![40, 20, 10, 200, 150, 90]);
        let pixels = Vec::from_iter((0..256).map(|n| u8::from(is_art(n % 16, n / 16))));
        encoder
            .write_header()
            .unwrap()
            .write_image_data(&pixels)
            .unwrap();
        still(&sheet(&[("a.png", &bytes)]).unwrap()).len()
    };
    assert_eq!(indexed(|x, y| (x - 8).abs() + (y - 8).abs() < 8), 113);
    assert_eq!(
        indexed(|x, y| (1..15).contains(&x) && (1..15).contains(&y)),
        256
    );
}

#[test]
fn a_gifs_frames_keep_their_times() {
    let sheet = bake_sheet(case("sheet-gif/kid.gif")).unwrap();
    let frames = at_ticks(&sheet, "idle", (0, 1), &[0, 5, 6, 17, 18, 23, 24, 30]);
    assert!(
        frames
            .iter()
            .map(|it| it.len())
            .eq([78, 78, 82, 82, 78, 78, 78, 82])
    );
    assert!(frames[5] != frames[6] && frames[6] == frames[0]);
}

#[test]
fn a_gif_with_no_delays_plays_as_a_browser_plays_it() {
    let frame = |red| {
        let image = RgbaImage::from_pixel(8, 8, Rgba([red, 0, 0, 255]));
        Frame::from_parts(image, 0, 0, Delay::from_numer_denom_ms(0, 1))
    };
    let mut bytes = Vec::new();
    GifEncoder::new(&mut bytes)
        .encode_frames([80, 160].map(frame))
        .unwrap();
    let frames = at_ticks(
        &sheet(&[("a.gif", &bytes)]).unwrap(),
        "idle",
        (0, 1),
        &[5, 6],
    );
    assert!(
        frames
            .iter()
            .map(counts)
            .eq([[(0x500000, 64)], [(0xA00000, 64)]])
    );
}

#[test]
fn a_grid_with_no_size_is_found_by_the_clear_lines_between_its_frames() {
    let small = open("sheet-three-views/kid.png");
    let listed = bake_sheet(case("sheet-three-views/four.toml")).unwrap();
    let guessed = sheet(&[("a.png", &png(&small))]).unwrap();
    assert_eq!(names(&guessed), ["idle", "walk"]);
    assert!(all_round(&guessed, "walk") == all_round(&listed, "walk"));
    assert_warns(guessed.warnings(), "took its rows for a walk");

    let large = imageops::resize(&small, 144, 192, imageops::FilterType::Nearest);
    let strip = imageops::crop_imm(&large, 0, 0, 144, 96).to_image();
    let sheet = sheet(&[("a.png", &png(&strip))]).unwrap();
    assert_warns(sheet.warnings(), "took it for 3×2 frames of 48×48 px");
    let fifth = &at_ticks(&sheet, "idle", (0, 1), &[32])[0];
    assert_eq!(
        cropped(fifth),
        cropped(&of_image(&strip, [48, 48, 48, 48], (0, 0)))
    );
}

#[test]
fn a_small_picture_stays_whole_and_a_large_one_with_no_grid_is_refused() {
    let corner = imageops::crop_imm(&open("sheet-three-views/kid.png"), 0, 0, 32, 32).to_image();
    let small = sheet(&[("a.png", &png(&corner))]).unwrap();
    assert_eq!(cropped(&still(&small)), whole(&corner));
    assert_warns(small.warnings(), "if this is a grid of 16×16 frames");
    let solid = RgbaImage::from_pixel(300, 200, Rgba([9, 0, 0, 255]));
    assert_refused(sheet(&[("a.png", &png(&solid))]), "give a frame's `size`");
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let gif = |side: u16, frames: usize| {
        let [low, high] = side.to_le_bytes();
        let head = [
            b"GIF89a",
            &[low, high, low, high, 0x80, 0, 0][..],
            &[0, 0, 0, 255, 0, 0],
        ];
        let dot = [0x2C, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x4C, 0x01, 0];
        sheet(&[(
            "a.gif",
            &[head.concat(), dot.repeat(frames), vec![0x3B]].concat(),
        )])
    };
    assert!(gif(8, 2).is_ok());
    for (side, frames) in [(65535, 1), (4097, 1), (1024, 17), (1, 4097)] {
        assert_refused(
            gif(side, frames),
            "at most 4096 frames, and 16777216 px in all",
        );
    }
    let mut bmp = std::fs::read(case("sheet-key-colour/kid.bmp")).unwrap();
    bmp[18..20].copy_from_slice(&8193_u16.to_le_bytes());
    assert_refused(sheet(&[("a.bmp", &bmp)]), "at most 8192 px a side");
    let files = [
        ("a.toml", &b"image = 'a.png'\nsize = [1, 1]"[..]),
        ("a.png", &png(&RgbaImage::new(513, 512))),
    ];
    assert_refused(sheet(&files), "more than 262144 frames");
}

#[test]
fn a_build_passes_a_sheets_warnings_on() {
    let build = dimetric_bake::Build::new().sheet(case("sheet-17-colours/flag.png"));
    let folder = tempfile::tempdir().unwrap();
    let (out, cache) = (folder.path(), folder.path().join("cache"));
    let outcome = dimetric_bake::internal::run_build(&build, out, &cache, &|_, _| {});
    assert_warns(
        &Vec::from_iter(outcome.warnings),
        "flag.png: reduced 17 colours",
    );
}
