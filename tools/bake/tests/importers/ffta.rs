//! Height maps from a made-up cartridge.

use dimetric_bake::internal::import::ffta_heights;

use crate::{Folder, assert_says, plan};

pub const AMERICAN: usize = 0x56_9104;
const EUROPEAN: usize = 0x76_62A8;

pub const CONTAINERS: [&[u8]; 3] = [
    // Two records, as literals of an LZ77 stream.
    &[
        0x11, 0xFF, 0xFF, 0xFF, 0x10, 20, 0, 0, 0, 0, 0, 6, 0, 2, 0, 3, 1, 0, 1, 2, 0x22, 0, 2, 0,
        4, 0, 0, 0, 0, 0, 0,
    ],
    // One plain record over map 0.
    &[0x01, 0, 0, 0, 2, 0, 2, 0, 5, 0, 0, 0],
    // Over map 1: a row of four, three of them by a match that overlaps itself.
    &[
        0x11,
        1,
        0,
        0,
        0x10,
        14,
        0,
        0,
        0b0000_0010,
        0x40,
        0,
        8,
        0,
        7,
        8,
        0x30,
        1,
        0,
        0,
        0,
    ],
];

pub fn rom(table: usize, containers: &[&[u8]]) -> Vec<u8> {
    let mut rom = vec![0; table + 0x37B0];
    rom[table..][..2].copy_from_slice(&[0xB0, 0x37]);
    for (map, container) in containers.iter().enumerate() {
        let pointer = (rom.len() - table) as u32;
        rom[table + map * 0x58 + 0x10..][..4].copy_from_slice(&pointer.to_le_bytes());
        rom.extend(*container);
    }
    rom
}

#[test]
fn records_matches_and_parents_give_heights_in_either_release() {
    let folder = Folder::new();
    for table in [AMERICAN, EUROPEAN] {
        let path = folder.write("game.gba", rom(table, &CONTAINERS));
        let heights = [0, 1, 2].map(|map| ffta_heights(&path, map).unwrap());
        assert_eq!(
            heights,
            [
                "2,3#,1~\n.,4,.\n",
                "2,5,1~\n.,4,.\n",
                "2,5,1~,.\n.,4,.,.\n7#,7#,7#,7#\n"
            ]
        );
        assert_eq!(
            plan(&folder.load("a.csv", &heights[0])),
            ["12 18# 6~", ". 24 ."]
        );
    }
}

#[test]
fn faults_name_their_map_and_cause() {
    let faults: [(&[u8], &str); 7] = [
        (
            &[0x01, 0, 0, 0, 0, 0, 0, 0, 0, 0],
            "map 0: its parents lead back to map 0",
        ),
        (&[0x01, 162, 0, 0], "map 162, does not exist"),
        (&[0x01, 1, 0, 0], "map 1: its record does not point"),
        (&[0x07, 255, 255, 255], "unknown container type 0x07"),
        (&[0x01, 255, 255, 255, 1, 0, 2, 0, 1, 1, 0, 0], "misaligned"),
        (
            &[0x01, 255, 255, 255, 0, 2, 2, 0, 1, 1, 0, 0],
            "outside the grid",
        ),
        (
            &[0x11, 255, 255, 255, 0x10, 255, 255, 255, 0, 1],
            "end too soon",
        ),
    ];
    let folder = Folder::new();
    let refusal = |rom: &[u8], map| {
        ffta_heights(folder.write("game.gba", rom), map)
            .unwrap_err()
            .to_string()
    };
    for (container, message) in faults {
        assert_says(&refusal(&rom(AMERICAN, &[container]), 0), message);
    }
    assert_says(
        &refusal(&[0; 256], 0),
        "no Final Fantasy Tactics Advance map table",
    );
    assert_says(&refusal(&[0; 256], 162), "from 0 to 161");
}
