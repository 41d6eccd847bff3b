//! Writes all of a map that does not depend on the camera: terrain, places, switches and sky.

use super::{obstacles, terrain};
use crate::blob::Blob;
use crate::scene::{self, Color, Scene};
use crate::{Error, Place, Result, heights};
use dimetric::internal::format::{self, Header, RegionHeights, SKY_LEN, Span, Storeys, Strip};

use dimetric::space::Fx;

use std::collections::BTreeMap;

/// The header and its last part, but for what the views decide.
pub(super) fn write(scene: &Scene, name: &str, blob: &mut Blob) -> Result<(Header, Storeys)> {
    let (cells, stacks) = terrain::cells_and_stacks(&scene.grid);
    let terrain = heights::encode_stacked(scene.grid.width(), scene.step, &cells, &stacks)
        .map_err(|fault| {
            let error = Error::new(&scene.source, fault.cause);
            match fault.cell {
                Some((x, y)) => error.at(Place::Named(format!("cell ({x}, {y})"))),
                None => error,
            }
        })?;
    let (obstacles, obstacle_starts) = obstacles::find(scene);
    let [top, bottom] = scene.sky;
    let sky: Vec<u16> = (0..SKY_LEN).map(|line| sky_at(scene, line).0).collect();
    let reach = |index| {
        scene
            .region_heights
            .get(&index)
            .copied()
            .unwrap_or(RegionHeights::ALL)
    };
    let regions_with_heights = if scene.region_heights.is_empty() {
        0
    } else {
        scene.regions.len()
    };
    let storeys = Storeys {
        stacks: blob.push(&terrain.stacks),
        region_heights: blob.push(&Vec::from_iter((0..regions_with_heights).map(reach))),
        ..Storeys::default()
    };
    let header = Header {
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
    };
    Ok((header, storeys))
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

/// Writes the cutaways. `strips` has each view's, in the order of the scene's cutaways.
pub(super) fn cutaways(scene: &Scene, strips: &[Vec<Strip>], blob: &mut Blob) -> Span {
    // On the last steps of a flight, the storey above is already the one to see.
    const HEAD_START: f64 = 10.0;
    let mut records = Vec::new();
    for (index, cutaway) in scene.cutaways.iter().enumerate() {
        let (name, first) = (blob.text(&cutaway.name), records.len() as u16);
        let strips = blob.push(&Vec::from_iter(strips.iter().map(|view| view[index])));
        for &[min, max] in &cutaway.rooms {
            let mut rooms = scene.cutaways.iter().flat_map(|it| &it.rooms);
            let has_more = rooms.any(|[above, _]| *above == min.with_z(max.z));
            let corners = [
                min.with_z(min.z - HEAD_START),
                max.with_z(max.z - if has_more { HEAD_START } else { 0.0 }),
            ];
            let [min, max] = corners.map(|corner| corner.to_array().map(|at| at as i16));
            records.push(format::Cutaway {
                min,
                max,
                storey: cutaway.storey.into(),
                first,
                name,
                strips,
            });
        }
    }
    blob.push(&records)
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
