//! Writes all of a map that does not depend on the camera: terrain, places, switches and sky.

use super::obstacles;
use crate::blob::Blob;
use crate::scene::{self, Color, Floor, Scene, WalkCell};
use crate::{Error, Place, Result, heights};
use dimetric::internal::format::{self, Header, SKY_LEN, Span};
use dimetric::internal::prelude::*;
use dimetric::space::Fx;
use dimetric::terrain::{CellInfo, Deck, Side, Surface};
use std::collections::BTreeMap;

/// The header, but for what the views decide.
pub(super) fn write(scene: &Scene, name: &str, blob: &mut Blob) -> Result<Header> {
    let cells: Vec<CellInfo> = scene.grid.cells().iter().map(cell_info).collect();
    let terrain = heights::encode(scene.grid.width(), scene.step, &cells).map_err(|fault| {
        let error = Error::new(&scene.source, fault.cause);
        match fault.cell {
            Some((x, y)) => error.at(Place::Named(format!("cell ({x}, {y})"))),
            None => error,
        }
    })?;
    let (obstacles, obstacle_starts) = obstacles::find(scene);
    let [top, bottom] = scene.sky;
    let sky: Vec<u16> = (0..SKY_LEN).map(|line| sky_at(scene, line).0).collect();
    Ok(Header {
        magic: format::MAGIC,
        version: format::VERSION,
        width: scene.grid.width() as u16,
        height: scene.grid.depth() as u16,
        step_height: scene.step,
        name: blob.text(name),
        sky: blob.push(if top == bottom { &[] } else { &sky[..] }),
        heights: blob.push(&terrain.container),
        details: blob.push(&terrain.details),
        markers: markers(scene, blob),
        regions: regions(scene, blob),
        tags: blob.texts(&scene.tags),
        switches: switches(scene, blob),
        obstacles: blob.push(&obstacles),
        obstacle_starts: blob.push(&obstacle_starts),
        ..Header::default()
    })
}

/// The backdrop on a scanline.
pub(super) fn sky_at(scene: &Scene, line: usize) -> Color {
    let [top, bottom] = scene.sky.map(Color::channels);
    let last = SKY_LEN - 1;
    Color::from_rgb8([0, 1, 2].map(|n| {
        let sum = usize::from(top[n]) * (last - line) + usize::from(bottom[n]) * line;
        (((sum + last / 2) / last) as u8) << 3
    }))
}

fn cell_info(cell: &WalkCell) -> CellInfo {
    let mut info = CellInfo::default();
    info.ground = cell.ground.map(surface);
    info.water = cell.water;
    info.tags = cell.tags;
    info.deck = cell.deck.map(|deck| Deck {
        surface: surface(deck.floor),
        underside: deck.underside.into(),
    });
    info
}

fn surface(floor: Floor) -> Surface {
    let mut surface = Surface::flat(floor.z.into());
    surface.blocked = floor.blocked;
    surface.fences[Side::East as usize] = floor.fence_x;
    surface.fences[Side::South as usize] = floor.fence_y;
    surface.ramp = floor.ramp;
    surface
}

fn markers(scene: &Scene, blob: &mut Blob) -> Span {
    let write = |marker: &scene::Marker| {
        let [x, y, z] = marker
            .position
            .to_array()
            .map(|at| Fx::saturating_from_num(at).to_bits());
        place(&marker.name, [x, y, z, 0], &marker.properties, blob)
    };
    let places: Vec<_> = scene.markers.iter().map(write).collect();
    blob.push(&places)
}

fn regions(scene: &Scene, blob: &mut Blob) -> Span {
    let write = |region: &scene::Region| {
        let [width, height] = region.size.map(i32::from);
        let extent = [
            region.corner.x.into(),
            region.corner.y.into(),
            width,
            height,
        ];
        place(&region.name, extent, &region.properties, blob)
    };
    let places: Vec<_> = scene.regions.iter().map(write).collect();
    blob.push(&places)
}

fn place(
    name: &str,
    extent: [i32; 4],
    properties: &BTreeMap<String, scene::Property>,
    blob: &mut Blob,
) -> format::Place {
    let write = |(name, value): (&String, &scene::Property)| {
        let (kind, number, text) = match value {
            scene::Property::Int(number) => (format::Property::INTEGER, *number, ""),
            scene::Property::Bool(truth) => (format::Property::BOOLEAN, (*truth).into(), ""),
            scene::Property::Text(text) => (format::Property::TEXT, 0, text.as_str()),
        };
        format::Property {
            name: blob.text(name),
            kind,
            number,
            text: blob.text(text),
        }
    };
    let properties: Vec<_> = properties.iter().map(write).collect();
    format::Place {
        name: blob.text(name),
        extent,
        properties: blob.push(&properties),
    }
}

fn switches(scene: &Scene, blob: &mut Blob) -> Span {
    let mut switches = Vec::new();
    for switch in &scene.switches {
        let write = |state: &scene::State| {
            let cells = state.blocks.iter().map(|it| [it.x as u16, it.y as u16]);
            format::SwitchState {
                name: blob.text(&state.name),
                blocks: blob.push(&Vec::from_iter(cells)),
            }
        };
        let states: Vec<_> = switch.states.iter().map(write).collect();
        switches.push(format::Switch {
            name: blob.text(&switch.name),
            states: blob.push(&states),
        });
    }
    blob.push(&switches)
}
