//! The input is a width, a height, a step, and a body of packed records.

use crate::{Target, reference, walk};
use dimetric::internal::prelude::*;
use dimetric::internal::terrain::records;
use dimetric::space::Cell;
use dimetric::tactics::{Board, Obstacles};
use dimetric::terrain::Terrain;

pub const TARGET: Target = Target {
    name: "records",
    check,
    seeds,
};

fn seeds() -> Vec<Vec<u8>> {
    vec![
        [
            [3, 2, 6].as_slice(),
            &[0, 0, 12, 0],
            &[1, 0, 2, 0, 3, 1, 1, 2, 1, 4, 2, 8],
            &[0, 0],
        ]
        .concat(),
        [
            [40, 9, 8].as_slice(),
            &[2, 0, 4, 0, 1, 0, 1, 0],
            &[82, 0, 4, 0, 1, 0, 2, 0],
            &[0, 0],
        ]
        .concat(),
    ]
}

fn check(input: &[u8]) -> bool {
    let [width, height, step_height, ref body @ ..] = *input else {
        return false;
    };
    let mut expected = vec![0; 2 * usize::from(width) * usize::from(height)];
    let mut patched = expected.clone();
    let is_sound = reference::apply(body, &mut expected).is_some();
    assert_eq!(records::apply(body, &mut patched).is_ok(), is_sound);
    assert!(!is_sound || patched == expected);

    let heights = [&[0x11, 0xFF, 0xFF, 0xFF], &reference::store(body)[..]].concat();
    let (width, height) = (width.into(), height.into());
    let source = dimetric::internal::TerrainParts {
        width,
        height,
        step_height,
        heights: &heights,
        details: &[],
        stacks: &[],
    }
    .source();
    let mut buffer = vec![0xDEAD_BEEF; Terrain::words(width, height)];
    let terrain = Terrain::new(source, &mut buffer);
    assert_eq!(source.validate().err(), terrain.as_ref().err().copied());
    // Expanding in place asks more of a body than patching does: its records must be in order.
    let Ok(terrain) = terrain else { return false };
    assert!(is_sound);
    for (pair, index) in expected.chunks(2).zip(0..) {
        let cell = terrain.cell(Cell::new((index % width) as i16, (index / width) as i16));
        let z = i32::from(pair[0]) * i32::from(step_height);
        let found = cell.ground.map(|ground| (ground.z, ground.blocked));
        assert_eq!(found, (z != 0).then_some((z, pair[1] & 1 != 0)));
    }
    walk::all_over(&Board::new(&terrain, Obstacles::default()));
    true
}
