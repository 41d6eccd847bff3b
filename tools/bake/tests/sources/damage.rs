//! A file that is cut short or damaged gives an error that names it, or a result; never a panic.

use crate::aseprite_file::{self as ase, GROUP, LAYER, Layer, TILEMAP};
use crate::{case, gltf};
use dimetric_bake::internal::import::load;
use dimetric_bake::{Result, bake_sheet};
use std::path::Path;

/// `spare` is how many bytes at the end hold nothing that is needed.
fn try_damaged(name: &str, good: &[u8], spare: usize, read: impl Fn(&Path) -> Result<()>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let is_refused = |bytes: &[u8]| {
        std::fs::write(&path, bytes).unwrap();
        let error = read(&path).err();
        error
            .inspect(|it| assert!(it.file().starts_with(folder.path()), "{it}"))
            .is_some()
    };
    assert!(!is_refused(good), "{name}");
    for length in (0..good.len() - spare).step_by(good.len() / 100 + 1) {
        assert!(is_refused(&good[..length]), "{name} cut to {length} bytes");
    }
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..300 {
        let (mut bytes, at) = (good.to_vec(), random.usize(..good.len()));
        bytes[at] = match bytes[at].is_ascii_digit() {
            true => random.u8(b'0'..=b'9'),
            false => [0, 255, bytes[at] ^ 1, random.u8(..)][random.usize(..4)],
        };
        refused += usize::from(is_refused(&bytes));
    }
    assert!(refused > 10, "{name}: {refused} of 300 were refused");
}

#[test]
fn sprite_files() {
    let read = |path: &Path| bake_sheet(path).map(|it| _ = it.leak());
    for (name, spare) in [
        ("sheet-gif/kid.gif", 1),
        ("sheet-key-colour/kid.bmp", 0),
        ("ase-icc/icc.aseprite", 0),
        ("ase-direction-layers/kid.aseprite", 0),
    ] {
        let good = std::fs::read(case(name)).unwrap();
        try_damaged(name.split_once('/').unwrap().1, &good, spare, read);
    }
    let first = vec![
        ase::palette(2, 0, &[ase::RED, ase::BLUE]),
        ase::tileset(2, 2, &[0, 0, 0, 0, 1, 0, 1, 1]),
        Layer {
            kind: GROUP,
            blend: 12,
            ..LAYER
        }
        .named("group"),
        Layer {
            kind: TILEMAP,
            level: 1,
            ..LAYER
        }
        .named("tiles"),
        ase::tags(&[("walk_left", 0, 1, 3, 2), ("walk_up", 1, 1, 0, 0)]),
        ase::tiles(1, &[1, 5 << 29 | 1]),
    ];
    try_damaged(
        "a.ase",
        &ase::file(8, 8, 3, &[first, vec![ase::linked(1, 0, 1)]]),
        0,
        read,
    );
}

#[test]
fn models_and_height_maps() {
    let read = |path: &Path| load(path).map(drop);
    try_damaged("a.gltf", gltf::square().to_string().as_bytes(), 0, read);
    try_damaged(
        "a.glb",
        &std::fs::read(case("gltf/yard.glb")).unwrap(),
        0,
        read,
    );
    try_damaged(
        "a.png",
        &std::fs::read(case("heightmap-png/hill.png")).unwrap(),
        20,
        read,
    );
}

#[test]
fn a_file_past_its_size_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    for (name, megabytes) in [("a.glb", 64), ("a.gif", 64), ("a.ase", 64), ("a.bmp", 260)] {
        let path = folder.path().join(name);
        std::fs::File::create(&path)
            .unwrap()
            .set_len((megabytes << 20) + 1)
            .unwrap();
        let result = match name {
            "a.glb" => load(&path).map(drop),
            _ => bake_sheet(&path).map(drop),
        };
        crate::assert_refused(result, &format!("at most {megabytes} MB"));
    }
}
