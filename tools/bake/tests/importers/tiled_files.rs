//! One map, saved in every way that Tiled has had, and in some that are wrong.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::{GzEncoder, ZlibEncoder};

use crate::kit::{self, *};
use crate::{Folder, assert_says, differences, pixels, plan};

const ROWS: [[u32; 3]; 2] = [[BLOCK, 0, RAMP_WEST | 1 << 31], [SLAB, FLOOR, TUFTED]];

#[track_caller]
fn assert_same(folder: &Folder, name: &str, source: impl AsRef<[u8]>) {
    let (found, wanted) = (
        folder.load(name, source),
        Folder::new().load("a.tmx", map(&layer("", &ROWS))),
    );
    assert_eq!(plan(&found), plan(&wanted));
    assert_eq!(differences(&pixels(&found, 2), &pixels(&wanted, 2)), 0);
}

pub fn packed(ids: &[u32], method: &str) -> String {
    let bytes: Vec<u8> = ids.iter().flat_map(|id| id.to_le_bytes()).collect();
    let (mut out, level) = (Vec::new(), flate2::Compression::fast());
    match method {
        "zlib" => ZlibEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut out, level).write_all(&bytes).unwrap(),
        "zstd" => ruzstd::encoding::compress(
            &*bytes,
            &mut out,
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
        _ => out = bytes,
    }
    BASE64_STANDARD.encode(out)
}

pub fn with_data(attributes: &str, data: &str) -> String {
    map(&format!(
        r#"<layer name="all" width="3" height="2"><data {attributes}>{data}</data></layer>"#
    ))
}

pub fn json(layer: &str) -> String {
    let set = r#"{"firstgid": 1, "image": "kit.png", "tilewidth": 32, "tileheight": 48}"#;
    let layer =
        format!(r#"{{"type": "tilelayer", "name": "all", "width": 3, "height": 2, {layer}}}"#);
    format!(
        r#"{{"orientation": "isometric", "tilewidth": 32, "tileheight": 16, "tilesets": [{set}],
        "layers": [{{"type": "group", "visible": true, "layers": [{layer}]}}]}}"#
    )
}

#[test]
fn every_encoding_gives_the_same_map() {
    let (folder, ids) = (Folder::new(), ROWS.as_flattened());
    for method in ["", "zlib", "gzip", "zstd"] {
        let data = packed(ids, method);
        let attributes = format!(r#"encoding="base64" compression="{method}""#);
        assert_same(
            &folder,
            "a.tmx",
            with_data(&attributes, &format!("\n  {data}\n")),
        );
        let keys = format!(r#""encoding": "base64", "compression": "{method}", "data": "{data}""#);
        assert_same(&folder, "a.tmj", json(&keys));
    }
    let tags: Vec<String> = ids
        .iter()
        .map(|id| format!(r#"<tile gid="{id}"/>"#))
        .collect();
    assert_same(
        &folder,
        "a.tmx",
        with_data("", &tags.concat().replace(r#" gid="0""#, "")),
    );
    assert_same(
        &folder,
        "a.json",
        json(&format!(r#""data": [{}]"#, csv(ids))),
    );
}

#[test]
fn json_from_a_script_may_have_points_in_its_whole_numbers() {
    let data = csv(ROWS.as_flattened()).replace(',', ".0,");
    let source = json(&format!(r#""data": [{data}]"#)).replace(": 32", ": 32.0");
    assert_same(&Folder::new(), "a.json", source);
}

#[test]
fn infinite_maps_are_cut_to_their_tiles() {
    let (folder, [top, bottom]) = (Folder::new(), ROWS.map(|row| csv(&row)));
    let xml = |y: i32, ids: &str| {
        format!(r#"<chunk x="-900" y="{y}" width="4" height="1">0,{ids}</chunk>"#)
    };
    assert_same(
        &folder,
        "a.tmx",
        with_data(r#"encoding="csv""#, &(xml(0, &bottom) + &xml(-1, &top))),
    );
    let chunk = |y: i32, ids: &str| {
        format!(r#"{{"x": 7, "y": {y}, "width": 3, "height": 1, "data": [{ids}]}}"#)
    };
    assert_same(
        &folder,
        "a.tmj",
        json(&format!(
            r#""chunks": [{}, {}]"#,
            chunk(4, &top),
            chunk(5, &bottom)
        )),
    );
}

#[test]
fn tilesets_may_be_external_stale_spaced_keyed_or_collections() {
    let (folder, layers) = (Folder::new(), layer("", &ROWS));
    let stale = r#"<tileset tilewidth="32" tileheight="48" tilecount="2" columns="2">
        <image source="..\KIT.PNG" width="64" height="48"/><wangsets><wangset/></wangsets></tileset>"#;
    folder.write("jeux de décor/old.tsx", stale);
    folder.write(
        "new.tsj",
        r#"{"image": "kit.png", "tilewidth": 32, "tileheight": 48}"#,
    );
    for source in [r"jeux de décor\old.tsx", "new.tsj"] {
        assert_same(
            &folder,
            "a.tmx",
            map_of(
                &format!(r#"<tileset firstgid="1" source="{source}"/>"#),
                &layers,
            ),
        );
    }

    let mut spaced =
        image::RgbaImage::from_pixel(3 + 34 * COUNT, 54, image::Rgba([255, 0, 255, 255]));
    let mut collection = String::new();
    for index in 0..COUNT {
        let tile = kit::tile(index + 1, 1);
        image::imageops::overlay(&mut spaced, &tile, (3 + 34 * index).into(), 3);
        folder.image(&format!("{index}.png"), &tile);
        collection += &format!(r#"<tile id="{index}"><image source="{index}.png"/></tile>"#);
    }
    folder.image("spaced.png", &spaced);
    let set = tileset("").replace("kit.png\"", "spaced.png\" trans=\"ff00ff\"");
    assert_same(
        &folder,
        "a.tmx",
        map_of(
            &set.replace("name=", r#"margin="3" spacing="2" name="#),
            &layers,
        ),
    );
    assert_same(
        &folder,
        "a.tmx",
        map_of(
            &format!(r#"<tileset firstgid="1">{collection}</tileset>"#),
            &layers,
        ),
    );
}

#[test]
fn marks_line_ends_and_old_headers_change_nothing() {
    let (folder, clean) = (Folder::new(), map(&layer("", &ROWS)));
    assert_same(
        &folder,
        "A.TMX",
        format!("\u{feff}\n{}\n\n", clean.replace('\n', "\r\n")),
    );
    assert_same(
        &folder,
        "a.tmx",
        clean.replace("<map", "<!DOCTYPE map SYSTEM \"map.dtd\">\n<map"),
    );
    let wide = "\u{feff}".encode_utf16().chain(clean.encode_utf16());
    assert_same(
        &folder,
        "a.tmx",
        wide.flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    );
}

#[test]
fn json_properties_are_read_in_the_new_form_and_the_old() {
    let data = json(&format!(r#""data": [{}]"#, csv(&[SLAB; 6])));
    for tiles in [
        r#""tiles": [{"id": 2, "properties": [{"name": "blocked", "type": "bool", "value": true}]}]"#,
        r#""tileproperties": {"2": {"blocked": true}}"#,
    ] {
        let source = data.replace(r#""firstgid""#, &format!(r#"{tiles}, "firstgid""#));
        assert_eq!(plan(&Folder::new().load("a.json", source)), ["8# 8# 8#"; 2]);
    }
}

#[test]
fn a_tile_that_no_tileset_has_is_reported() {
    let scene = Folder::new().load("a.tmx", map(&layer("", &[[FLOOR, COUNT + 1]])));
    assert_says(&scene.warnings.join("\n"), "no tileset has (1, such as 13)");
}

#[test]
fn faults_and_limits_name_their_place_and_cause() {
    let (folder, good) = (Folder::new(), map(&layer("", &ROWS)));
    let (plain, zlib) = (
        r#"encoding="csv""#,
        r#"encoding="base64" compression="zlib""#,
    );
    let objects = |count: u32, size: &dyn Fn(u32) -> [u32; 2]| {
        let object = |[w, h]: [u32; 2]| format!(r#"<object gid="1" width="{w}" height="{h}"/>"#);
        let all: String = (0..count).map(size).map(object).collect();
        map(&format!("<objectgroup>{all}</objectgroup>"))
    };
    folder.image("large.png", &image::RgbaImage::new(256, 256));
    let faults = [
        (objects(4097, &|_| [32, 48]), "at most 4096 objects"),
        (
            objects(99, &|it| [600, 600 + it]),
            "at most 33554432 pixels",
        ),
        (
            objects(2049, &|it| [1 + it % 64, 1 + it / 64]).replace(
                r#""32" tileheight="48"><image source="kit"#,
                r#""256" tileheight="256"><image source="large"#,
            ),
            "134217728 before they are scaled",
        ),
        (
            objects(4096, &|_| [256, 384]),
            "draw at most 67108864 pixels",
        ),
        (
            good.replace("isometric", "hexagonal"),
            "a.tmx:2:1: the map is hexagonal",
        ),
        (
            good.replace("kit.png", "lost.png"),
            "a.tmx:3:65: there is no image",
        ),
        (good.replace("t=\"16\"", "t=\"0\""), "`tileheight` above 0"),
        (good.replace("</map>", ""), "not valid XML"),
        (
            with_data(plain, "1,1,1"),
            "a.tmx:4:1: 3×2 is 6 tiles, but its data has 3",
        ),
        (
            with_data(plain, "1,1,x,1,1,1"),
            "\"x\" is not a tile's number",
        ),
        (with_data(plain, "0,0,0,0,0,0"), "no visible tiles"),
        (with_data(zlib, "AAAAAAAA"), "zlib data is damaged"),
        (
            with_data(zlib, &packed(&vec![1; 1 << 18], "zlib")),
            "its data has more",
        ),
        (json(r#""data": [1]"#), "layer \"all\": 3×2"),
        (r#"{"name": "package"}"#.to_owned(), "not a Tiled map"),
        (
            good.replace("width=\"3\"", "width=\"4000000\""),
            "at most 4194304 places",
        ),
        (
            map(&layer("", &[[FLOOR; 129]])),
            "129×1 cells, and may be at most 128×128",
        ),
        (
            json(&format!(r#""a": [{}0]"#, "{},".repeat(100_000))),
            "at most 100000 JSON objects",
        ),
        (map(&"<group>".repeat(100_000)), "nest at most 32"),
        (map(&layer("offsety=\"-2000\"", &ROWS)), "at most 1023 px"),
        (
            good.replace("t=\"16\"", "t=\"1\"")
                .replace("\"48\"", "\"144\""),
            "more than 1024 px",
        ),
    ];
    for (source, message) in faults {
        assert_says(&folder.refusal("a.tmx", source), message);
    }
}
