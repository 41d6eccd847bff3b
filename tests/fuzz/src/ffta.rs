//! The input is up to eight containers, each after a byte of length. They become the first maps of
//! a made-up cartridge, and the last is asked for.

use crate::{Target, reference};
use dimetric_bake::internal::import::ffta_heights_in;
use std::cell::RefCell;

pub const TARGET: Target = Target {
    name: "ffta",
    check,
    seeds,
};

const TABLE: usize = 0x56_9104;
const RECORD: usize = 0x58;
const TABLE_END: usize = TABLE + 162 * RECORD;

fn seeds() -> Vec<Vec<u8>> {
    let first = reference::store(&[0, 0, 6, 0, 2, 0, 3, 1, 1, 2, 34, 0, 2, 0, 4, 8, 0, 0]);
    let containers = [
        [&[0x11, 0xFF, 0xFF, 0xFF], &first[..]].concat(),
        vec![0x01, 0, 0, 0, 2, 0, 2, 0, 5, 0, 0, 0],
        // A row of four, three of them by a match that overlaps itself.
        vec![
            0x11, 1, 0, 0, 0x10, 14, 0, 0, 2, 64, 0, 8, 0, 7, 8, 0x30, 1, 0, 0, 0,
        ],
    ];
    let chain = |length| {
        containers[..length]
            .iter()
            .flat_map(|it| [&[it.len() as u8], &it[..]].concat())
            .collect()
    };
    (1..=3).map(chain).collect()
}

/// A map's grid, over those of its parents. `starts` are where the maps' containers are in `data`.
fn expected(data: &[u8], starts: &[usize], map: usize, depth: usize) -> Option<[u8; 512]> {
    let (header, body) =
        data[*starts.get(map).filter(|_| depth < starts.len())?..].split_first_chunk()?;
    let mut grid = match u32::from_le_bytes(*header) >> 8 {
        0xFF_FFFF => [0; 512],
        parent => expected(data, starts, parent as usize, depth + 1)?,
    };
    match header[0] {
        0x01 => reference::apply(body, &mut grid)?,
        0x11 => reference::apply(&reference::unpack(body)?, &mut grid)?,
        _ => return None,
    }
    Some(grid)
}

fn check(input: &[u8]) -> bool {
    thread_local! {
        // Making 5 MB of it afresh would take most of the time.
        static CARTRIDGE: RefCell<Vec<u8>> = RefCell::new(vec![0; TABLE_END]);
    }
    let starts = std::iter::successors(Some(1), |&at| {
        Some(at + usize::from(*input.get(at - 1)?) + 1)
    });
    let starts: Vec<_> = starts.take_while(|&at| at < input.len()).take(8).collect();
    let map = starts.len().saturating_sub(1);
    let read = CARTRIDGE.with_borrow_mut(|rom| {
        rom.truncate(TABLE);
        rom.resize(TABLE_END, 0);
        let pointers = starts
            .iter()
            .enumerate()
            .map(|(map, &at)| (map * RECORD + 0x10, at));
        for (field, at) in pointers.chain([(0, 0)]) {
            let pointer = (TABLE_END - TABLE + at) as u32;
            rom[TABLE + field..][..4].copy_from_slice(&pointer.to_le_bytes());
        }
        rom.extend(input);
        ffta_heights_in("game.gba", rom, map)
    });

    let grid = expected(input, &starts, map, 0).unwrap_or([0; 512]);
    let cells = (0..256).map(|at| (at % 16, at / 16, grid[2 * at]));
    let expected: Vec<_> = cells.filter(|cell| cell.2 != 0).collect();
    let csv = read.unwrap_or_else(|error| {
        assert!(error.to_string().starts_with("game.gba: map "), "{error}");
        String::new()
    });
    let found = csv.lines().enumerate().flat_map(|(y, line)| {
        let fields = line.split(',').enumerate();
        fields.filter_map(move |(x, field)| {
            Some((x, y, field.trim_end_matches(['#', '~']).parse().ok()?))
        })
    });
    assert_eq!(Vec::from_iter(found), expected);
    !expected.is_empty()
}
