//! A dock with each cell tinted by what a walker can do there.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use dimetric::Map;
use dimetric::space::{CELL_UNITS, Dock, Fx, Projection, WorldPos};
use dimetric::tactics::{Board, Spot};
use dimetric::terrain::Side;
use dimetric_bake::internal::preview::write_png;
use dimetric_bake::internal::render::{Renderer, Style};
use dimetric_bake::internal::scene::Scene;

use crate::check::reach;

const REACHED: [u8; 3] = [0x20, 0xe0, 0x40];
const UNREACHED: [u8; 3] = [0xff, 0xe0, 0x20];
const BLOCKED: [u8; 3] = [0xff, 0x20, 0x20];
const WATER: [u8; 3] = [0x20, 0x60, 0xff];
/// How far from a floor a pixel may be and still show it: the steps of stairs stand off their ramp.
const NEAR_FLOOR: i32 = 5;
/// The width of the line that shows a fence, in world units.
const FENCE: i32 = 3;

pub const LEGEND: &str = "Green is reached from `start`, yellow is open but not reached, red is blocked or a fence, and blue is water";

/// `map` is what `scene` was baked into.
pub fn write(scene: &Scene, map: Map<'_>, dock: Dock, output: &Path) -> Result<()> {
    let projection = Projection::dock(dock);
    let picture = Renderer::new(scene)
        .render(projection, Style::Lit)
        .flattened();
    let mut image = picture.to_image();
    reach::explore(map, |board, reached| {
        for (at, pixel) in picture.pixels() {
            let point = projection.unproject(at, Fx::from_num(pixel.z));
            let (x, y) = (at.x - picture.origin.x, at.y - picture.origin.y);
            let channels = &mut image.get_pixel_mut(x as u32, y as u32).0[..3];
            let grey = channels.iter().map(|&it| u16::from(it)).sum::<u16>() / 3;
            let tint = tint(board, reached, point).map_or([grey; 3], |it| it.map(u16::from));
            for (channel, tint) in channels.iter_mut().zip(tint) {
                *channel = ((grey + tint) / 2) as u8;
            }
        }
    })?;
    Ok(write_png(output, &image)?)
}

/// Nothing for what is no floor, unless it stands on a blocked one.
fn tint(board: &Board<'_>, reached: &HashSet<Spot>, point: WorldPos) -> Option<[u8; 3]> {
    let spot = board.spot_at(point)?;
    let cell = board.terrain().cell(spot.cell);
    let surface = cell.surface(spot.level)?;
    let floor = board.terrain().floor_at(point, spot.level)?;
    let [x, y] = [point.x, point.y].map(|it| it.to_num::<i32>().rem_euclid(CELL_UNITS));
    let gaps = [y, CELL_UNITS - 1 - x, CELL_UNITS - 1 - y, x];
    let fenced = Side::ALL
        .iter()
        .any(|&side| surface.fences[side as usize] && gaps[side as usize] < FENCE);
    if surface.blocked || fenced {
        Some(BLOCKED)
    } else if (point.z - floor).abs() > NEAR_FLOOR {
        None
    } else if board.open_height(spot).is_none() {
        Some(WATER)
    } else {
        Some(if reached.contains(&spot) {
            REACHED
        } else {
            UNREACHED
        })
    }
}
