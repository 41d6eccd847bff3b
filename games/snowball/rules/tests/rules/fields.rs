//! Fields drawn as text.

use dimetric::internal::prelude::*;
use dimetric::space::{Cell, WorldPos};
use dimetric::tactics::Obstacles;
use dimetric::terrain::{CellInfo, Deck, Surface, Terrain};
use dimetric_bake::internal::heights;
use dimetric_bake::{Options, bake_map};
use snowball_rules::{Field, FieldError, MAP_NAMES, MAPS};
use std::sync::OnceLock;

/// Two characters a cell. The first is a height in steps of 6 px, `~` for water or `=` for a
/// bridge over water at height 2. The second is a space or a marker: `a` to `d` for blue, `A` to
/// `D` for red, `w` to `z` for items, `m` and `n` for drawbridges.
pub fn try_field(picture: &str) -> Result<Field<'static>, FieldError> {
    let rows: Vec<&[u8]> = picture
        .lines()
        .map(|row| row.trim().as_bytes())
        .filter(|row| !row.is_empty())
        .collect();
    let (mut cells, mut markers) = (Vec::new(), Vec::<(String, WorldPos)>::new());
    for (y, row) in rows.iter().enumerate() {
        for (x, pair) in row.chunks(2).enumerate() {
            let mut cell = CellInfo::default();
            cell.water = !pair[0].is_ascii_digit();
            let mut z = if cell.water {
                6
            } else {
                i32::from(pair[0] - b'0') * 6
            };
            cell.ground = Some(Surface::flat(z));
            if pair[0] == b'=' {
                z = 12;
                cell.deck = Some(Deck {
                    surface: Surface::flat(z),
                    underside: 10,
                });
            }
            cells.push(cell);
            for (group, first) in [
                ("blue", b'a'),
                ("red", b'A'),
                ("item", b'w'),
                ("bridge", b'm'),
            ] {
                if let Some(number @ 0..4) = pair.get(1).map(|mark| mark.wrapping_sub(first)) {
                    markers.push((
                        format!("{group}-{}", number + 1),
                        Cell::new(x as i16, y as i16).centre(z),
                    ));
                }
            }
        }
    }
    let heights = Box::leak(Box::new(
        heights::encode(cells.len() / rows.len(), 6, &cells).unwrap(),
    ));
    let marker = |name: &str| {
        markers
            .iter()
            .find(|(found, _)| found == name)
            .map(|&(_, position)| position)
    };
    let terrain = Terrain::new(heights.source(), vec![0; Field::WORDS].leak()).unwrap();
    Field::from_parts(terrain, Obstacles::default(), marker)
}

pub fn field(picture: &str) -> Field<'static> {
    try_field(picture).unwrap()
}

/// Walls, a mound and a stream with a bridge.
pub fn park() -> Field<'static> {
    field(
        "2 2 2 2 2 2 ~ 2 2 2 3 4 4
         2a2 2 5 2 2 ~ 2 2 2 3 4x4
         2 2 2 5 2 2 2 2 2 2 3 3 3
         2b2 2 2 2 2w2 2 5 2 2 2 2A
         2 2 3 3 2 2 ~ 2 5 2 2 2 2
         2c2 3 4 2 2 = 2 2 2 2 2 2B
         2 2 2 2 2 2 = 2 2 4 3 2 2
         2d2 2 2 5 2 ~ 2 2 3 3 2 2C
         2 2 2 2 5 2 2 2y2 2 2 2 2
         3 3 3 2 2 2 2 2 2 5 2 2 2D
         4 4z3 2 2 2 ~ 2 2 5 2 2 2
         4 4 3 2 2 2 ~ 2 2 2 2 2 2",
    )
}

/// The game's maps.
pub fn battlefields() -> &'static [(&'static str, Field<'static>); MAPS] {
    static FIELDS: OnceLock<[(&str, Field); MAPS]> = OnceLock::new();
    FIELDS.get_or_init(|| {
        MAP_NAMES.map(|name| {
            let path = format!("{}/../../../maps/{name}.toml", env!("CARGO_MANIFEST_DIR"));
            let map = bake_map(path, &Options::default().turn_steps(0))
                .unwrap()
                .leak();
            (
                name,
                Field::new(&map, vec![0; Field::WORDS].leak()).unwrap(),
            )
        })
    })
}
