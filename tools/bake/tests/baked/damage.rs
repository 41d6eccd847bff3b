//! A damaged `.dmap` is refused by the tools, and never makes the engine panic.

use crate::{YARD, bake, scene};
use dimetric::Map;
use dimetric::internal::format::{Header, ViewHeader};
use dimetric::internal::occlusion::{Placement, Stencil, card_of};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, ViewPos, WorldPos};
use dimetric::terrain::Terrain;
use dimetric_bake::internal::preview::dock_picture;
use dimetric_bake::internal::report;
use dimetric_bake::{BakedMap, Result};
use fastrand::Rng;

fn open(bytes: &[u8]) -> Result<BakedMap> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.dmap"), bytes).unwrap();
    BakedMap::open(folder.path().join("a.dmap"))
}

/// Gives damaged bytes a matching checksum, as a faulty tool would.
fn reseal(bytes: &mut [u8]) {
    let checksum = crc32fast::hash(&bytes[16..]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn errors_name_the_file_the_byte_and_the_cause() {
    let baked = bake(&scene(YARD), 0);
    let sound = baked.bytes();
    assert!(open(sound).unwrap().bytes() == sound);
    let changed = |at: usize, resealed: bool| {
        let mut bytes = sound.to_vec();
        bytes[at] ^= 0xC0;
        if resealed {
            reseal(&mut bytes);
        }
        bytes
    };
    let heights = baked.map().header().heights.offset as usize;
    for (bytes, message) in [
        (Vec::new(), "byte 0: not a map".into()),
        (
            changed(4, false),
            "byte 4: the map has format version 195".into(),
        ),
        (sound[..1001].into(), "byte 1001: the map ends".into()),
        (
            [sound, b"\n"].concat(),
            format!("byte {}: the map ends here", sound.len()),
        ),
        (changed(16, true), "byte 16: damaged size".into()),
        (
            changed(sound.len() / 2, false),
            "byte 12: the file is damaged: its checksum".into(),
        ),
        (
            changed(heights + 4, true),
            format!("byte {heights}: damaged heights"),
        ),
    ] {
        let error = open(&bytes).unwrap_err().to_string();
        assert!(error.contains(&format!("a.dmap: {message}")), "{error}");
    }
}

/// Overwrites a few words: in the header, in the tables, in the views' headers or anywhere.
fn damage(words: &mut [u32], random: &mut Rng) {
    let views = words.len() - 16 * size_of::<ViewHeader>() / 4;
    let areas = [
        4..size_of::<Header>() / 4,
        4..600,
        views..words.len(),
        4..words.len(),
    ];
    let area = random.usize(..areas.len());
    for _ in 0..[1, 4, 1, 3000][area] {
        let word = &mut words[random.usize(areas[area].clone())];
        *word = match random.u8(..4) {
            0 => random.u32(..),
            1 => [0, 1 << 31, u32::MAX >> 1, u32::MAX][random.usize(..4)],
            _ => *word ^ 1 << random.u32(..32),
        };
    }
}

/// Asks a map everything, and returns a sum of the answers.
fn exercise(map: Map<'_>, random: &mut Rng) -> usize {
    let mut answers = format!(
        "{map:?}{:?}{:?}{:?}",
        Vec::from_iter(map.markers()),
        Vec::from_iter(map.regions()),
        map.tag("ice")
    )
    .len();
    let mut buffer = vec![0; Terrain::words(map.size().0, map.size().1)];
    let terrain = map
        .terrain()
        .ok()
        .and_then(|source| Terrain::new(source, &mut buffer).ok());
    let mut stencil = Stencil::new();
    for view in (0..).map_while(|index| map.view(index)) {
        for _ in 0..25 {
            let scenery = (0..16).fold(map.first_state(), |all, index| {
                all.with(index, random.u8(..4)).at_phase(random.u8(..4))
            });
            let foot = WorldPos::new(
                random.i32(-20..120),
                random.i32(-20..100),
                random.i32(0..50),
            );
            let floor = terrain.as_ref().map_or(0, |terrain| terrain.z_occ(foot, 6));
            let placement = Placement {
                foot,
                corner: [-32, -64],
                size: [64; 2],
                opaque: [0, 0, 63, 63],
                lying: false,
                floor,
            };
            let (_, card, _) = card_of(&placement, &view);
            let at = ViewPos::new(card.left + 32, card.bottom);
            answers += usize::from(card.mask_in_front(&view))
                + stencil.trace(&view, &scenery, &card, card.corner()) as usize
                + usize::from(view.colour_at(at, &scenery))
                + view.height_at(at, &scenery) as usize
                + view.masks_at(at).1.len();
        }
    }
    answers
}

#[test]
fn random_damage_never_panics() {
    let baked = bake(&scene(YARD), 4);
    let (mut random, mut opened) = (Rng::with_seed(7), 0);
    for round in 0..1500 {
        let mut words: Vec<u32> = bytemuck::cast_slice(baked.bytes()).to_vec();
        damage(&mut words, &mut random);
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        if let Ok(map) = Map::from_bytes(bytes) {
            opened += usize::from(exercise(map, &mut random) > 0);
        }
        if round % 10 == 0 && bytes != baked.bytes() {
            assert!(open(bytes).is_err(), "round {round}");
            reseal(bytes);
            if let Ok(map) = open(bytes) {
                assert!(report(&map).to_string().contains("ROM"));
                assert!(dock_picture(&map, Dock::new(random.u8(..4))).width() > 0);
            }
        }
    }
    assert!(opened > 1500 / 3, "{opened}");
}
