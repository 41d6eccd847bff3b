//! Height maps from the user's own dump of Final Fantasy Tactics Advance.
//!
//! The layout follows public notes and has not been checked against a cartridge.
//!
//! ```text
//!   table: 162 records of 0x58 bytes ──(+0x10, from the table's start)──▶ container
//!   container: type, parent map, body ──▶ packed records over a 16×16 grid of (height, flags)
//! ```

use std::path::Path;

use dimetric::internal::terrain::records::{self, Body, Container};
use dimetric::terrain::TerrainError;

use crate::files::Files;
use crate::{Error, Place, Result};

/// Where the table is in the American and the European release.
const TABLES: [usize; 2] = [0x56_9104, 0x76_62A8];
const MAPS: usize = 162;
const RECORD: usize = 0x58;
const HEIGHTS_FIELD: usize = 0x10;
const SIDE: usize = 16;
/// The most that a body may unpack to. One that fills the grid cell by cell takes 1,538 bytes.
const MAX_BODY: usize = 1 << 16;
/// The largest cartridge.
const MAX_ROM_BYTES: u64 = 32 << 20;

const BLOCKED: u8 = 1;
const WATER: u8 = 2;
const UNSELECTABLE: u8 = 8;

/// One map of a Final Fantasy Tactics Advance ROM, counted from 0, as a CSV of heights.
pub fn ffta_heights(rom: impl AsRef<Path>, map: usize) -> Result<String> {
    let path = rom.as_ref();
    Files::refuse_over(path, MAX_ROM_BYTES)?;
    ffta_heights_in(path, &Files::default().bytes(path)?, map)
}

/// The same from the ROM's bytes. `path` is only for errors.
pub fn ffta_heights_in(path: impl AsRef<Path>, rom: &[u8], map: usize) -> Result<String> {
    let path = path.as_ref();
    if map >= MAPS {
        return Err(Error::new(
            path,
            format!("there is no map {map}; they run from 0 to {}", MAPS - 1),
        ));
    }
    // The first record's first pointer leads to just past the last record.
    let is_table = |&at: &usize| word(rom, at) == Some(MAPS * RECORD);
    let Some(table) = TABLES.into_iter().find(is_table) else {
        let help = "it must be an unzipped dump of the American or the European release";
        return Err(
            Error::new(path, "it has no Final Fantasy Tactics Advance map table").with_help(help),
        );
    };
    let fault = |map: usize, cause: &dyn std::fmt::Display| {
        Error::new(path, cause).at(Place::Named(format!("map {map}")))
    };
    let mut chain: Vec<(usize, Body)> = Vec::new();
    let mut next = Some(map);
    while let Some(number) = next {
        if let Some(&(child, _)) = chain.last() {
            if number >= MAPS {
                return Err(fault(
                    child,
                    &format!("its parent, map {number}, does not exist"),
                ));
            } else if chain.iter().any(|link| link.0 == number) {
                return Err(fault(
                    child,
                    &format!("its parents lead back to map {number}"),
                ));
            }
        }
        let pointer = word(rom, table + number * RECORD + HEIGHTS_FIELD).filter(|&it| it != 0);
        let bytes = pointer.and_then(|pointer| rom.get(table.checked_add(pointer)?..));
        let bytes =
            bytes.ok_or_else(|| fault(number, &"its record does not point to any heights"))?;
        let container = Container::new(bytes).map_err(|error| fault(number, &error))?;
        chain.push((number, container.body));
        next = container.parent.map(|parent| parent as usize);
    }
    let mut grid = [0; 2 * SIDE * SIDE];
    for &(number, body) in chain.iter().rev() {
        apply(body, &mut grid).map_err(|error| fault(number, &error))?;
    }
    csv(&grid).ok_or_else(|| fault(map, &"it has no cells"))
}

fn word(rom: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*rom.get(at..)?.first_chunk()?) as usize)
}

fn apply(body: Body, grid: &mut [u8]) -> Result<(), TerrainError> {
    match body {
        Body::Plain(bytes) => records::apply(bytes, grid),
        Body::Compressed(stream) if stream.size() > MAX_BODY => Err(TerrainError::TooLong),
        Body::Compressed(stream) => {
            let mut bytes = vec![0; stream.size()];
            stream.decode(&mut bytes)?;
            records::apply(&bytes, grid)
        }
    }
}

/// Without the empty rows and columns at the end, so that cells keep their coordinates.
fn csv(grid: &[u8]) -> Option<String> {
    let cells: &[[u8; 2]] = grid.as_chunks().0;
    let used = (0..cells.len()).filter(|&at| cells[at][0] != 0);
    let (width, depth) = (
        used.clone().map(|at| at % SIDE).max()? + 1,
        used.max()? / SIDE + 1,
    );
    let field = |&[height, flags]: &[u8; 2]| {
        let mark = |bits: u8, mark| if flags & bits != 0 { mark } else { "" };
        match height {
            0 => ".".to_owned(),
            _ => format!(
                "{height}{}{}",
                mark(BLOCKED | UNSELECTABLE, "#"),
                mark(WATER, "~")
            ),
        }
    };
    let line =
        |row: &[[u8; 2]]| row[..width].iter().map(field).collect::<Vec<_>>().join(",") + "\n";
    Some(cells.chunks(SIDE).take(depth).map(line).collect())
}
