//! Damaged files give an error that names a file, or a scene that draws; never a panic.

use dimetric_bake::internal::import::{ffta_heights_in, load};

use crate::kit::*;
use crate::{Folder, ffta, obj, tiled_files, view, vox};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// Changes a byte, cuts the end off, or puts an awkward number in place of a digit.
    pub fn damage(&mut self, good: &[u8]) -> Vec<u8> {
        const NUMBERS: [&str; 8] = [
            "0",
            "-1",
            "7",
            "99",
            "0.001",
            "2147483647",
            "4294967295",
            "1e308",
        ];
        let (mut bytes, at) = (good.to_vec(), self.below(good.len()));
        match (
            self.below(8),
            (at..good.len()).find(|&it| good[it].is_ascii_digit()),
        ) {
            (0, _) => bytes.truncate(at),
            (1..3, _) | (_, None) => bytes[at] = self.below(256) as u8,
            (_, Some(at)) => drop(bytes.splice(at..=at, NUMBERS[self.below(8)].bytes())),
        }
        bytes
    }
}

fn try_damaged(name: &str, good: &[u8]) {
    let (folder, mut random, mut refused) = (Folder::new(), Random(1), 0);
    for _ in 0..200 {
        match load(folder.write(name, random.damage(good))) {
            Ok(scene) => drop(view(&scene, 1)),
            Err(error) => {
                assert!(error.file().starts_with(folder.0.path()), "{error}");
                refused += 1;
            }
        }
    }
    assert!((1..200).contains(&refused), "{refused} of 200 were refused");
}

#[test]
fn tmx() {
    let frames = r#"<animation><frame tileid="1" duration="50"/><frame tileid="2" duration="70"/></animation>"#;
    let set = tileset(&format!(
        r#"<tileoffset x="0" y="1"/><tile id="1">{}{frames}</tile>"#,
        property("height", "9")
    ));
    let objects = r#"<objectgroup><object x="1" y="2" width="30" height="20" rotation="5"/>
        <object x="3" y="4"><polygon points="0,0 9,1 2,8"/></object></objectgroup>"#;
    let upper = layer_with(
        r#"offsetx="1" offsety="2" opacity="1""#,
        &property("level", "1"),
        &[[TREE, WALL]],
    );
    let layers = layer("", &[[FLOOR, BLOCK], [HUT[0], HUT[1]]]) + &upper + objects;
    try_damaged("a.tmx", map_of(&set, &layers).as_bytes());
}

#[test]
fn json_and_compressed_data() {
    let data = tiled_files::packed(&[FLOOR, BLOCK, 0, FLOOR, SLAB, TREE], "zstd");
    let keys = format!(r#""encoding": "base64", "compression": "zstd", "data": "{data}""#);
    try_damaged("a.tmj", tiled_files::json(&keys).as_bytes());
}

#[test]
fn wavefront() {
    let source = obj::cuboid([0.0; 3], [4.0, 1.0, 8.0])
        + "vt 0 1\nvn 0 1 0\nf 1/1/1 2/1/1 7/1/1 4/1/1 5/1/1\n";
    try_damaged("a.obj", source.as_bytes());
}

#[test]
fn voxels() {
    try_damaged("a.vox", &vox::scene_file());
}

#[test]
fn cartridge() {
    let mut rom = ffta::rom(ffta::AMERICAN, &ffta::CONTAINERS);
    let (mut random, mut refused) = (Random(1), 0);
    let pointer = ffta::AMERICAN + 0x10;
    for at in (pointer..pointer + 4).chain(ffta::AMERICAN + 0x37B0..rom.len()) {
        let good = std::mem::replace(&mut rom[at], random.below(256) as u8);
        refused += usize::from(ffta_heights_in("game.gba", &rom, 2).is_err());
        rom[at] = good;
    }
    assert!(refused > 30, "{refused}");
}
