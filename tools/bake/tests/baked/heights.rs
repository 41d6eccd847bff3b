//! What the height encoder writes, the engine reads back.

use dimetric::internal::prelude::*;
use dimetric::internal::terrain::lz77::Stream;
use dimetric::space::Cell;
use dimetric::terrain::{CellInfo, Deck, Ramp, Side, Surface, Terrain};
use dimetric_bake::internal::heights::{compress, encode};

fn noise(seed: u32) -> impl FnMut(u32) -> u32 {
    let mut state = seed;
    move |bound| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 12) % bound
    }
}

fn ground(z: i32) -> CellInfo {
    let mut cell = CellInfo::default();
    cell.ground = Some(Surface::flat(z));
    cell
}

#[test]
fn grids_of_every_density_come_back_in_the_smallest_buffer() {
    let mut below = noise(1);
    for (width, height) in [(1, 1), (3, 1), (7, 5), (33, 20), (128, 128)] {
        for filled in [0, 25, 50, 90, 100] {
            let mut cells = vec![CellInfo::default(); width * height];
            for cell in &mut cells {
                let mut surface =
                    Surface::flat([6 + below(4) * 6, below(500)][below(2) as usize] as i32);
                let (uphill, rise) = (Side::ALL[below(4) as usize], 1 + below(127) as u8);
                surface.ramp = (below(5) == 0).then_some(Ramp { uphill, rise });
                surface.blocked = below(9) == 0;
                if below(100) < filled {
                    (cell.ground, cell.water) = (Some(surface), below(9) == 0);
                    cell.tags = below(3) as u16 * 0x7001;
                }
                if below(1000) < filled {
                    surface.z += 40;
                    surface.fences = Side::ALL.map(|_| below(2) == 0);
                    cell.deck = Some(Deck {
                        surface,
                        underside: surface.z - 5,
                    });
                }
            }
            let heights = encode(width, 6, &cells).unwrap();
            heights.source().validate().unwrap();
            let mut buffer = vec![u32::MAX; Terrain::words(width as u16, height as u16)];
            let terrain = Terrain::new(heights.source(), &mut buffer).unwrap();
            for (index, &cell) in cells.iter().enumerate() {
                let at = Cell::new((index % width) as i16, (index / width) as i16);
                assert_eq!(terrain.cell(at), cell, "{at:?}");
            }
        }
    }
}

#[test]
fn a_fence_set_on_one_cell_shows_on_both_and_needs_no_details() {
    let mut cells = [ground(6); 4];
    cells[3].ground.as_mut().unwrap().fences = [true, false, false, true];
    let heights = encode(2, 6, &cells).unwrap();
    let mut buffer = [0; 8];
    let terrain = Terrain::new(heights.source(), &mut buffer).unwrap();
    let fences = |x, y| terrain.cell(Cell::new(x, y)).ground.unwrap().fences;
    assert_eq!(fences(0, 1), [false, true, false, false]);
    assert_eq!(fences(1, 0), [false, false, true, false]);
    assert_eq!(fences(1, 1), [true, false, false, true]);
    assert!(heights.details.is_empty());
}

#[test]
fn streams_obey_the_limits_of_the_bios() {
    let mut below = noise(2);
    for (length, symbols) in [(0, 1), (1, 1), (5001, 1), (9000, 3), (9000, 256)] {
        let data: Vec<u8> = (0..length).map(|_| below(symbols) as u8).collect();
        let packed = compress(&data);
        let stream = Stream::new(&packed).unwrap();
        assert!(packed.len().is_multiple_of(4) && stream.size().is_multiple_of(2));
        let mut out = vec![9; stream.size()];
        stream.decode(&mut out).unwrap();
        assert_eq!(out[..length], data);
        assert!(symbols > 3 || packed.len() <= 8 + length / 2);
    }
    // A run tempts an encoder to copy from one byte back.
    assert_eq!(
        compress(&[7; 20]),
        [0x10, 20, 0, 0, 0x20, 7, 7, 0xF0, 1, 0, 0, 0]
    );
}

#[test]
fn a_bad_grid_names_the_cell_and_the_cause() {
    let error = encode(2, 6, &[ground(6), ground(2000)]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "cell (1, 0): a floor at 2000 px is outside 0 to 1023"
    );
    for (width, step, count) in [(0, 6, 0), (2, 6, 3), (129, 6, 129), (1, 0, 1)] {
        assert!(encode(width, step, &vec![ground(6); count]).is_err());
    }
}
