//! Writes a grid of cells in the form that [`dimetric::terrain::Terrain`] unpacks: packed records
//! in an LZ77 container, and a table of details.

use dimetric::internal::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use dimetric::internal::terrain::{
    CellDetail, MAX_RISE, MAX_SIDE, MAX_Z, StackEntry, lz77, records,
};
use dimetric::terrain::{CellInfo, Deck, Level, Side, TerrainSource};

const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 18;
/// The BIOS call that writes to video memory cannot copy from the byte just before.
const MIN_DISTANCE: usize = 2;
/// How many earlier places are tried for each match.
const MAX_TRIES: usize = 256;
const RECORD_HEADER: usize = 4;

/// An encoded terrain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heights {
    /// The container, padded to a multiple of 4 bytes. Store it aligned to 4.
    pub container: Vec<u8>,
    /// An entry for every cell, or none if no cell needs one.
    pub details: Vec<CellDetail>,
    /// The entries of the stacked cells.
    pub stacks: Vec<StackEntry>,
    width: u16,
    height: u16,
    step_height: u8,
}

impl Heights {
    /// What the engine builds a terrain from.
    pub fn source(&self) -> TerrainSource<'_> {
        dimetric::internal::TerrainParts {
            width: self.width,
            height: self.height,
            step_height: self.step_height,
            heights: &self.container,
            details: &self.details,
            stacks: &self.stacks,
        }
        .source()
    }
}

/// Why a grid cannot be encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HeightsError {
    /// The column and row at fault, unless it is the grid as a whole.
    pub cell: Option<(usize, usize)>,
    /// What is wrong.
    pub cause: String,
}

impl fmt::Display for HeightsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cell {
            Some((x, y)) => write!(f, "cell ({x}, {y}): {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

impl std::error::Error for HeightsError {}

/// Encodes `cells`, given row by row. A fence on the ground may be set on either of its two cells.
pub fn encode(width: usize, step_height: u8, cells: &[CellInfo]) -> Result<Heights, HeightsError> {
    encode_stacked(width, step_height, cells, &BTreeMap::new())
}

/// A part of a stacked cell.
#[derive(Clone, Copy, Debug)]
pub struct Stacked {
    /// The level that it is, or is on.
    pub level: Level,
    /// A deck, unless it is only a barrier.
    pub deck: Option<Deck>,
    /// The side that a barrier fences; with none, it blocks its floor.
    pub side: Option<Side>,
    /// The switch and the state that it belongs to, if any.
    pub state: Option<[u8; 2]>,
}

/// Adds a cell's entries, in the order that the engine reads them, and returns the first's number.
fn push_stack(
    cell: [u8; 2],
    parts: &[Stacked],
    entries: &mut Vec<StackEntry>,
    marks: &mut u16,
) -> Result<u16, String> {
    let first = entries.len();
    if first + parts.len() > usize::from(u16::MAX) {
        return Err(format!(
            "a map may have {} floors and fences that are stacked or switched",
            u16::MAX
        ));
    }
    let mut parts = parts.to_vec();
    parts.sort_by_key(|part| (std::cmp::Reverse(part.level.index()), part.deck.is_some()));
    for Stacked {
        level,
        deck,
        side,
        state,
    } in parts
    {
        let entry = match deck {
            Some(deck) => {
                let mut alone = CellInfo::default();
                alone.deck = Some(deck);
                check(&alone)?;
                let mark = *marks;
                *marks += u16::from(level.index() > 1);
                StackEntry::floor(cell, level, deck, mark)
            }
            None => StackEntry::barrier(
                cell,
                level,
                Side::ALL.map(|it| Some(it) == side),
                side.is_none(),
            ),
        };
        entries.push(state.map_or(entry, |[switch, state]| entry.switched(switch, state)));
    }
    Ok(first as u16)
}

/// The same with `stacks`, by the index of their cells. A stack lists all of its cell's decks, of which
/// `cells` has the lowest too.
pub fn encode_stacked(
    width: usize,
    step_height: u8,
    cells: &[CellInfo],
    stacks: &BTreeMap<usize, Vec<Stacked>>,
) -> Result<Heights, HeightsError> {
    let height = cells.len().checked_div(width).unwrap_or(0);
    let sides = 1..=usize::from(MAX_SIDE);
    let whole = |cause| Err(HeightsError { cell: None, cause });
    if !sides.contains(&width) || !sides.contains(&height) || width * height != cells.len() {
        return whole(format!(
            "{} cells in rows of {width} are not a grid of 1 to {MAX_SIDE} cells a side",
            cells.len()
        ));
    }
    if step_height == 0 {
        return whole("the step height is 0".into());
    }

    let fenced = |index: usize, side: Side| {
        let ground = cells.get(index).and_then(|cell| cell.ground);
        ground.is_some_and(|ground| ground.fences[side as usize])
    };
    let (mut grid, mut details) = (Vec::new(), Vec::new());
    let (mut entries, mut marks) = (Vec::new(), 0);
    for (index, &(mut cell)) in cells.iter().enumerate() {
        let (x, y) = (index % width, index / width);
        let here = |cause| HeightsError {
            cell: Some((x, y)),
            cause,
        };
        check(&cell).map_err(here)?;
        let stack = stacks
            .get(&index)
            .map(|parts| push_stack([x as u8, y as u8], parts, &mut entries, &mut marks));
        let stack = stack.transpose().map_err(here)?;
        if let Some(ground) = &mut cell.ground {
            ground.fences[Side::East as usize] |= x + 1 < width && fenced(index + 1, Side::West);
            ground.fences[Side::South as usize] |= fenced(index + width, Side::North);
        }
        let (pair, detail) = cell.pack_stacked(step_height, stack);
        grid.push(pair);
        details.push(detail);
    }
    if details.iter().all(Option::is_none) {
        details.clear();
    }
    let mut container = vec![records::COMPRESSED, 0xFF, 0xFF, 0xFF];
    container.extend(compress(&pack_records(&grid)));
    Ok(Heights {
        container,
        stacks: entries,
        details: details.into_iter().map(Option::unwrap_or_default).collect(),
        width: width as u16,
        height: height as u16,
        step_height,
    })
}

fn check(cell: &CellInfo) -> Result<(), String> {
    let deck = cell.deck.map(|deck| deck.surface);
    for surface in cell.ground.iter().chain(&deck) {
        let rise = surface.ramp.map_or(0, |ramp| ramp.rise);
        if rise > MAX_RISE {
            return Err(format!("a ramp rises {rise} px; the most is {MAX_RISE}"));
        }
        for z in [surface.z, surface.z.saturating_add(rise.into())] {
            if !(0..=MAX_Z).contains(&z) {
                return Err(format!("a floor at {z} px is outside 0 to {MAX_Z}"));
            }
        }
    }
    match (cell.ground, deck) {
        (Some(ground), Some(deck)) if deck.z < ground.z => Err(format!(
            "the deck, at {} px, is below the ground, at {} px",
            deck.z, ground.z
        )),
        _ => Ok(()),
    }
}

/// Records for the cells that are not zero. A gap no longer than a header stays inside its
/// record; so the body never outgrows the grid, and can be expanded in place.
fn pack_records(grid: &[[u8; 2]]) -> Vec<u8> {
    let mut spans: Vec<std::ops::Range<usize>> = Vec::new();
    for index in (0..grid.len()).filter(|&index| grid[index] != [0, 0]) {
        match spans.last_mut() {
            Some(span) if (index - span.end) * 2 <= RECORD_HEADER => span.end = index + 1,
            _ => spans.push(index..index + 1),
        }
    }
    if spans.is_empty() {
        spans.push(0..0);
    }
    let mut body = Vec::new();
    for span in spans {
        body.extend((span.start as u16 * 2).to_le_bytes());
        body.extend((span.len() as u16 * 2).to_le_bytes());
        body.extend(grid[span].as_flattened());
    }
    body.extend([0, 0]);
    body
}

/// A stream that both of the BIOS's LZ77 calls unpack exactly, padded to a multiple of 4 bytes.
/// An odd length gets a zero byte added.
///
/// # Panics
///
/// If `data` has 16 MB or more, which the header cannot express.
pub fn compress(data: &[u8]) -> Vec<u8> {
    let mut data = data.to_vec();
    data.resize(data.len().next_multiple_of(2), 0);
    assert!(data.len() < 1 << 24, "too long for an LZ77 header");
    let matches = longest_matches(&data);

    // The cheapest parse, from the end: a literal takes 9 bits and a match 17.
    let mut best = vec![(0, 0); data.len() + 1];
    for at in (0..data.len()).rev() {
        best[at] = (MIN_MATCH..=matches[at].0)
            .map(|length| (best[at + length].0 + 17, length))
            .fold((best[at + 1].0 + 9, 1), Ord::min);
    }

    let mut out = (0x10 | (data.len() as u32) << 8).to_le_bytes().to_vec();
    let mut at = 0;
    while at < data.len() {
        let flags = out.len();
        out.push(0);
        for bit in (0..8).rev() {
            match best[at].1 {
                0 => break,
                1 => out.push(data[at]),
                length => {
                    out[flags] |= 1 << bit;
                    let code = (length - MIN_MATCH) << 12 | (matches[at].1 - 1);
                    out.extend((code as u16).to_be_bytes());
                }
            }
            at += best[at].1;
        }
    }
    out.resize(out.len().next_multiple_of(4), 0);
    out
}

/// The length and distance of the longest match at each place.
fn longest_matches(data: &[u8]) -> Vec<(usize, usize)> {
    let mut seen: HashMap<&[u8], Vec<usize>> = HashMap::new();
    let mut matches = vec![(0, 0); data.len()];
    for (at, start) in data.windows(MIN_MATCH).enumerate() {
        let earlier = seen.entry(start).or_default();
        let distances = earlier.iter().rev().map(|from| at - from);
        for distance in distances
            .skip_while(|&distance| distance < MIN_DISTANCE)
            .take_while(|&distance| distance <= lz77::WINDOW)
            .take(MAX_TRIES)
        {
            let pairs = data[at..].iter().zip(&data[at - distance..]);
            let length = pairs.take(MAX_MATCH).take_while(|(a, b)| a == b).count();
            if length > matches[at].0 {
                matches[at] = (length, distance);
            }
            if length == MAX_MATCH {
                break;
            }
        }
        earlier.push(at);
    }
    matches
}
