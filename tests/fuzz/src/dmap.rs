//! The input is a list of changes to a stored map, which is then opened by the tools and played.
//!
//! Most of a map is pixels. So that the rest is not lost among them, each change names a part: a
//! byte for the part, two for a word in it, one for the kind of change, and four for a value.

use crate::{Target, walk};
use dimetric::host::Renderer;
use dimetric::internal::format::{Header, Packing, Span, TileSet, ViewHeader};
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, ScreenPos, Turn, WorldPos};
use dimetric::tactics::Spot;
use dimetric::terrain::Level;
use dimetric::{Error, Highlight, Map, Reserve, Sheet};
use dimetric_bake::internal::{preview::dock_picture, report};
use dimetric_bake::{Options, bake_map, bake_sheet};
use std::any::Any;
use std::hint::black_box;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::LazyLock;

/// The target.
pub const TARGET: Target = Target {
    name: "dmap",
    check,
    seeds,
};

/// The maps that an input may start from.
pub const STORED: [&[u8]; 7] = [
    include_bytes!("../../fixtures/version-1.dmap"),
    include_bytes!("../../fixtures/version-1-docks.dmap"),
    include_bytes!("../../fixtures/version-2.dmap"),
    include_bytes!("../../fixtures/version-2-fine.dmap"),
    include_bytes!("../../fixtures/version-2-exact.dmap"),
    include_bytes!("../../fixtures/version-2-dock.dmap"),
    include_bytes!("../../fixtures/version-3.dmap"),
];
const CHANGE: usize = 8;

fn seeds() -> Vec<Vec<u8>> {
    // Each adds nothing to a word of one part, and so is a byte away from changing it.
    let parts = |which: u8| (0..part_count(which) as u8).map(move |part| (which, part, 0));
    // The header has the most to refuse, so it comes up again, for each of its words.
    let words = (size_of::<Header>() + size_of::<Packing>()) as u8 / 4;
    let header = (0..2 * words).map(|word| (word % 6, 0, word % words));
    ([0, 1, 2, 3, 4, 6].into_iter().flat_map(parts).chain(header))
        .map(|(which, part, word)| vec![which, part, word, 0, 0, 0, 0, 0, 0])
        .collect()
}

/// How many parts one of the [`STORED`] maps has.
pub fn part_count(which: u8) -> usize {
    parts(&bytemuck::pod_collect_to_vec(STORED[usize::from(which)])).len()
}

/// Ranges of words: the header, what it points to, and the same for the tile sets and the first two
/// views.
fn parts(words: &[u32]) -> Vec<Range<usize>> {
    let bytes = bytemuck::cast_slice(words);
    let map = Map::from_bytes(bytes).expect("a sound map");
    let header = map.header();
    let views: &[ViewHeader] = header.views.get(bytes).expect("its views");
    let spans = |header: &[u8]| bytemuck::pod_collect_to_vec::<u8, Span>(header);
    let mut all = spans(&bytemuck::bytes_of(header)[offset_of!(Header, name)..]);
    for view in &views[..2] {
        all.extend(spans(
            &bytemuck::bytes_of(view)[offset_of!(ViewHeader, tile_rows)..],
        ));
    }
    if let Some(packing) = map.packing() {
        all.extend(spans(
            &bytemuck::bytes_of(packing)[offset_of!(Packing, tile_sets)..],
        ));
        for set in packing.tile_sets.get::<TileSet>(bytes).expect("its sets") {
            all.extend(spans(
                &bytemuck::bytes_of(set)[..offset_of!(TileSet, quad_length)],
            ));
        }
    }
    if header.version >= 3 {
        let at = size_of::<Header>() + size_of::<Packing>();
        all.extend(spans(&bytes[at..at + 4 * size_of::<Span>()]));
        all.push(Span {
            offset: at as u32,
            count: 0,
        });
    }
    let mut starts: Vec<_> = all.iter().map(|span| span.offset as usize / 4).collect();
    starts.extend([0, words.len()]);
    starts.sort_unstable();
    starts.dedup();
    starts.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// The map that an input stands for. Its first byte chooses the one to start from.
pub fn damaged(input: &[u8]) -> Vec<u32> {
    let (which, changes) = input.split_first().unwrap_or((&0, &[]));
    let mut words: Vec<u32> =
        bytemuck::pod_collect_to_vec(STORED[usize::from(*which) % STORED.len()]);
    let parts = parts(&words);
    for &[part, low, high, kind, ref value @ ..] in changes.as_chunks::<CHANGE>().0 {
        let part = parts[usize::from(part) % parts.len()].clone();
        let at = usize::from(u16::from_le_bytes([low, high])) % part.len();
        let (part, value) = (&mut words[part], u32::from_le_bytes(*value));
        match kind % 4 {
            0 => part[at] = part[at].wrapping_add(value),
            1 => part[at] = value,
            2 => part[at] ^= value,
            _ => part[at..].iter_mut().for_each(|word| *word ^= value),
        }
    }
    words
}

fn check(input: &[u8]) -> bool {
    let mut words = damaged(input);
    // With a right checksum, as a faulty tool would leave it.
    words[3] = crc32fast::hash(bytemuck::cast_slice(&words[4..]));
    let file = tempfile::Builder::new()
        .suffix(".dmap")
        .tempfile()
        .expect("a temporary file");
    std::fs::write(&file, bytemuck::cast_slice(&words)).expect("a writable file");
    match bake_map(&file, &Options::default()) {
        Ok(baked) => {
            _ = black_box((
                report(&baked).to_string(),
                dock_picture(&baked, Dock::new(0)),
            ))
        }
        Err(error) => assert!(error.to_string().contains(".dmap: byte "), "{error}"),
    }

    let mut loans = Loans::default();
    let bytes = bytemuck::cast_slice(loans.lend(words));
    Map::from_bytes(bytes).is_ok_and(|map| play(&map).is_ok())
}

fn play(map: &Map<'static>) -> Result<(), Error> {
    static KID: LazyLock<Sheet> = LazyLock::new(|| {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../gfx/kid.toml");
        bake_sheet(path).expect("a sound sheet").leak()
    });
    let (markers, regions) = (Vec::from_iter(map.markers()), Vec::from_iter(map.regions()));
    black_box(format!("{map:?}{markers:?}{regions:?}{:?}", map.tag("ice")));

    let mut stage = dimetric::stage!(map, sprites: 4, cells: (8, 8), highlights: 4)?;
    let mut renderer = Box::new(Renderer::new(Reserve::NONE.highlights())?);
    walk::all_over(&stage.board());

    let start = markers
        .first()
        .map(|marker| marker.position)
        .unwrap_or_default();
    let mut actors = Vec::new();
    for place in [
        start,
        WorldPos::new(56, 8, 18),
        WorldPos::new(24, 24, 9),
        WorldPos::new(40, 40, 30),
    ] {
        actors.push(stage.spawn(&KID, place)?);
        let _ = stage.highlight(
            Spot {
                cell: place.cell(),
                level: Level::Ground,
            },
            Highlight::Blue,
        );
    }
    for tick in 0..24 {
        for switch in ["gate", "hatch"] {
            let _ = stage.set_switch(switch, ["shut", "open"][tick / 6 % 2]);
        }
        black_box(stage.room());
        stage
            .actor(actors[tick % 4])?
            .steer(1, tick as i32 % 3 - 1)
            .jump(8);
        match tick {
            4 => stage.turn(Turn::Right),
            20 => stage.follow(actors[0]),
            _ => {}
        }
        stage.tick();
        renderer.commit(&mut stage);
        black_box(stage.pick(ScreenPos::new(90 + 3 * tick as i32, 80)));
    }
    stage.change_map(map)
}

/// A stage wants a map that lasts for ever, and a fuzzer makes millions of maps.
#[derive(Default)]
struct Loans(Vec<*mut dyn Any>);

#[expect(unsafe_code, reason = "the alternative is to leak")]
impl Loans {
    /// Nothing may use the result after `self` is dropped, as [`check`] sees to.
    fn lend<T: Any>(&mut self, value: T) -> &'static mut T {
        let pointer = Box::into_raw(Box::new(value));
        self.0.push(pointer);
        // SAFETY: the box is new, and is freed only when the map and the stage are gone.
        unsafe { &mut *pointer }
    }
}

#[expect(unsafe_code, reason = "the alternative is to leak")]
impl Drop for Loans {
    fn drop(&mut self) {
        for &pointer in &self.0 {
            // SAFETY: each came from a box, and what borrowed it is gone.
            drop(unsafe { Box::from_raw(pointer) });
        }
    }
}
