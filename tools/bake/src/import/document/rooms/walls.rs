//! A room's walls, with their doors and windows.
//!
//! ```text
//!   ┃▒▒▒▒▒▒▒┬───┬▒▒▒▒▒▒▒┃    Each stretch of wall stands on a plinth, which is all that is left
//!   ┃▒▒ ▢ ▒▒│   │▒▒ ▢ ▒▒┃    of it when it is cut down. Posts cover the corners.
//!   ┃███████│   │███████┃
//! ```

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};
use toml::Spanned;

use super::{Finish, Plan, material, middle_of};
use crate::Result;
use crate::import::builder::{Builder, cells};
use crate::import::schema::{Opening, Room};
use crate::import::terrain::wall;
use crate::import::values::Short;
use crate::scene::{CELL, Color, Direction, Face, SLAB, STUB, Side, SwitchState, Texture};

/// Half a wall's thickness, in world units. A sprite 16 px wide that touches it just stays in front.
pub(super) const HALF: f64 = 2.0;
/// The same for plinths and posts, which stand a little proud.
const TRIM_HALF: f64 = 2.5;
/// The clear height of a doorway, and that of a window's sill, in pixels.
const DOORWAY: f64 = 34.0;
const SILL: f64 = 16.0;

/// One cell's length of a wall on one storey: twice its middle in cells, and its floor's height. Two
/// rooms that share a wall give the same.
type Length = ([i32; 2], u16);

fn length(cell: [i32; 2], side: Side, z: u16) -> Length {
    let (dx, dy) = side.step();
    ([2 * cell[0] + 1 + dx, 2 * cell[1] + 1 + dy], z)
}

/// What is known of the walls of all rooms.
#[derive(Default)]
pub(super) struct Lines {
    /// Each doorway, and the state in which it has a door that is shut.
    doors: BTreeMap<Length, Option<SwitchState>>,
    /// The lengths and the corners that have been built.
    built: BTreeSet<Length>,
}

impl Lines {
    /// Whether a door opens onto a cell, on a floor at this height.
    pub fn opens_onto(&self, cell: [i32; 2], z: u16) -> bool {
        Side::ALL
            .into_iter()
            .any(|side| self.doors.contains_key(&length(cell, side, z)))
    }
}

impl Plan {
    /// The cells along one side, from its north or west end.
    fn along(&self, side: Side) -> Vec<[i32; 2]> {
        let (dx, dy) = side.step();
        cells(self.area)
            .filter(|&[x, y]| !self.holds([x + dx, y + dy]))
            .collect()
    }
}

/// Four panes in a frame, on a sill. The rest of its cell is clear.
fn window() -> Texture {
    const ROWS: [&[u8; 16]; 14] = [
        b"...ffffffffff...",
        b"...fdddffdddf...",
        b"...fdgsffdggf...",
        b"...fdsgffdgsf...",
        b"...fgggffgsgf...",
        b"...fgggffgggf...",
        b"...ffffffffff...",
        b"...fdddffdddf...",
        b"...fgggffgggf...",
        b"...fgggffgggf...",
        b"...fgggffgggf...",
        b"...ffffffffff...",
        b"..llllllllllll..",
        b"...ffffffffff...",
    ];
    Texture::from_fn(16, ROWS.len() as u32, |x, y| {
        Some(Color::from_rgb8(match ROWS[y as usize][x as usize] {
            b'f' => [0x78, 0x50, 0x48],
            b'l' => [0xd0, 0xa0, 0x60],
            b'd' => [0x38, 0x68, 0xb0],
            b'g' => [0x48, 0x88, 0xd0],
            b's' => [0x88, 0xc0, 0xe8],
            _ => return None,
        }))
    })
}

impl Builder<'_> {
    /// The cells that a door or a window is on. With no `at`, a door is in the middle, and windows
    /// are on every other cell.
    fn opening(
        &self,
        opening: &Spanned<Short<Opening>>,
        plan: &Plan,
        is_door: bool,
    ) -> Result<Vec<[i32; 2]>> {
        let (span, Short(opening)) = (opening.span(), opening.get_ref());
        let along = plan.along(opening.side.0);
        let width = opening.width.map_or(1, |it| it.0 as usize);
        let first = opening
            .at
            .map_or(along.len().saturating_sub(width) / 2, |it| it.0 as usize);
        let cause = match (along.get(first..first + width), opening.storey) {
            (None, _) => format!("this wall has {} cells, counted from 0", along.len()),
            (_, Some(storey)) if storey.0 as usize >= plan.storeys => {
                format!("this room has {} storeys, counted from 0", plan.storeys)
            }
            _ if !is_door && (opening.switch.is_some() || opening.state.is_some()) => {
                "only a door has a `switch` and a `state`".to_owned()
            }
            _ if !is_door && opening.at.is_none() && opening.width.is_none() => {
                // Counted from the nearer end, so that they lie evenly.
                let is_glazed = |&(index, _): &(usize, _)| {
                    along.len() < 3 || index.min(along.len() - 1 - index) % 2 == 1
                };
                return Ok(along
                    .iter()
                    .copied()
                    .enumerate()
                    .filter(is_glazed)
                    .map(|(_, cell)| cell)
                    .collect());
            }
            (Some(cells), _) => return Ok(cells.to_vec()),
        };
        Err(self.text.error(span, cause))
    }

    pub(super) fn plan_doors(&self, room: &Room, plan: &Plan, lines: &mut Lines) -> Result<()> {
        for door in &room.doors {
            let Short(Opening {
                side,
                storey,
                switch,
                state,
                ..
            }) = door.get_ref();
            let (cells, state) = (
                self.opening(door, plan, true)?,
                self.state([switch, state])?,
            );
            let z = plan.floor(storey.map_or(0, |it| it.0 as usize));
            for cell in cells {
                let known = lines.doors.entry(length(cell, side.0, z)).or_default();
                *known = state.or(*known);
            }
        }
        Ok(())
    }

    pub(super) fn add_walls(&mut self, room: &Room, plan: &Plan, lines: &mut Lines) -> Result<()> {
        let trim = material(&room.trim, "bark");
        let finishes = [
            [material(&room.walls, "plaster"), trim.clone()],
            [trim.clone(), trim],
        ];
        for storey in 0..plan.storeys {
            let (z, [min, max]) = (plan.floor(storey), plan.inside(storey));
            for side in Side::ALL {
                let mut cells = plan.along(side);
                cells.retain(|&cell| lines.built.insert(length(cell, side, z)));
                let door = |cell: &[i32; 2]| lines.doors.get(&length(*cell, side, z)).copied();
                let joins = |a: &[i32; 2], b: &[i32; 2]| {
                    door(a) == door(b) && b[0] - a[0] + b[1] - a[1] == 1
                };
                for run in cells.chunk_by(joins) {
                    self.add_run(run, side, [min.z, max.z], door(&run[0]), &finishes)?;
                }
            }
            for corner in [
                [min.x, min.y],
                [max.x, min.y],
                [min.x, max.y],
                [max.x, max.y],
            ] {
                if lines
                    .built
                    .insert((corner.map(|at| (2.0 * at / CELL) as i32), z))
                {
                    let (corner, size) = (
                        DVec2::from(corner) - TRIM_HALF,
                        DVec2::splat(2.0 * TRIM_HALF),
                    );
                    self.add_part(
                        [corner, size],
                        [min.z, min.z + STUB],
                        &finishes[1],
                        None,
                        false,
                    )?;
                    self.add_part(
                        [corner, size],
                        [min.z + STUB, max.z],
                        &finishes[1],
                        None,
                        true,
                    )?;
                }
            }
        }
        self.add_windows(room, plan, lines)
    }

    /// Builds a stretch of wall, or a doorway that may have a door. `finishes` are those of the wall
    /// and of its trim.
    fn add_run(
        &mut self,
        cells: &[[i32; 2]],
        side: Side,
        [floor, ceiling]: [f64; 2],
        door: Option<Option<SwitchState>>,
        [wall, trim]: &[Finish; 2],
    ) -> Result<()> {
        let (middle, along) = middle_of(cells[0], side);
        let across = DVec2::ONE - along;
        let plan = |half: f64| {
            [
                middle - along * CELL / 2.0 - across * half,
                along * CELL * cells.len() as f64 + across * 2.0 * half,
            ]
        };
        let lintel = (floor + DOORWAY).min(ceiling - 4.0);
        match door {
            None => {
                self.add_part(plan(TRIM_HALF), [floor, floor + STUB], trim, None, false)?;
                self.add_part(plan(HALF), [floor + STUB, ceiling], wall, None, true)?;
            }
            Some(shut) => {
                self.add_part(plan(TRIM_HALF), [lintel, lintel + 3.0], trim, None, true)?;
                self.add_part(plan(HALF), [lintel + 3.0, ceiling], wall, None, true)?;
                if shut.is_none() {
                    return Ok(());
                }
                self.add_part(plan(1.0), [floor, floor + STUB], trim, shut, false)?;
                self.add_part(plan(1.0), [floor + STUB, lintel], trim, shut, true)?;
            }
        }
        for &cell in cells {
            self.fence_line(cell, side, [floor, ceiling - SLAB], door.flatten());
        }
        Ok(())
    }

    /// Adds a box, from its corner and size on the ground and its heights.
    fn add_part(
        &mut self,
        [corner, size]: [DVec2; 2],
        [bottom, top]: [f64; 2],
        finish: &Finish,
        state: Option<SwitchState>,
        is_cut_down: bool,
    ) -> Result<()> {
        let faces = self.block_of(
            corner.extend(bottom),
            size.extend(top - bottom),
            finish,
            state,
        )?;
        self.add_wall_piece(faces, is_cut_down);
        Ok(())
    }

    fn add_wall_piece(&mut self, faces: Vec<Face>, is_cut_down: bool) {
        let first = self.scene.pieces.len();
        self.scene.add_piece("wall", faces);
        let pieces = first..self.scene.pieces.len();
        self.scene.walls.extend(pieces.filter(|_| is_cut_down));
    }

    /// A window is a picture on both faces of its wall.
    fn add_windows(&mut self, room: &Room, plan: &Plan, lines: &Lines) -> Result<()> {
        let texture = match &room.window {
            Some(image) => self.texture(image)?,
            None if room.windows.is_empty() => return Ok(()),
            None => self.shared_texture(window()),
        };
        let height = f64::from(self.scene.textures[texture].height());
        let sill = SILL.min(f64::from(plan.height) - height - 4.0);
        if let Some(image) = room.window.as_ref().filter(|_| sill <= STUB) {
            let cause = format!("a window of this room may be {} px high", plan.height - 11);
            return Err(self.text.error(image.span(), cause));
        }
        for window in &room.windows {
            let (cells, Short(Opening { side, storey, .. })) =
                (self.opening(window, plan, false)?, window.get_ref());
            let storeys =
                (0..plan.storeys).filter(|&it| storey.is_none_or(|only| only.0 as usize == it));
            for (z, &cell) in
                storeys.flat_map(|it| cells.iter().map(move |cell| (plan.floor(it), cell)))
            {
                if lines.doors.contains_key(&length(cell, side.0, z)) {
                    continue;
                }
                let (bottom, top) = (f64::from(z) + sill, f64::from(z) + sill + height);
                let (dx, dy) = side.0.step();
                let pane = |cell, side: Side| {
                    let mut face = wall(cell, side, [[bottom; 2], [top; 2], [top; 2]], texture);
                    let shift: DVec3 = side.vector() * (HALF + 0.02);
                    face.vertices
                        .iter_mut()
                        .for_each(|vertex| vertex.position += shift);
                    face
                };
                let faces = vec![
                    pane(cell, side.0),
                    pane([cell[0] + dx, cell[1] + dy], side.0.reversed()),
                ];
                self.add_wall_piece(faces, true);
            }
        }
        Ok(())
    }
}
