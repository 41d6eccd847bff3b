//! `[[room]]`: a floor, walls, a roof and perhaps more storeys, with a cutaway for each.
//!
//! The walls stand on the lines between cells, so every cell inside can be walked on. Rooms that
//! share a name are one building: they are cut away together, and share the walls between them.

mod stairs;
mod walls;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use glam::{DAffine3, DVec2, DVec3};
use toml::Spanned;

use crate::Result;
use crate::import::builder::{Builder, cells};
use crate::import::material::Material;
use crate::import::schema::{Axis, Look, Name, RoofShape, Room, Solid};
use crate::import::shapes::{self, Facet, Roof};
use crate::import::solids::Group;
use crate::import::structures::Span;
use crate::import::terrain::cell_corner;
use crate::scene::{
    CELL, Cutaway, Direction, Face, Floor, SLAB, STUB, Side, SwitchState, WALL_REACH, is_over,
};

/// The most storeys of all of a map's rooms together. The console looks through them in every tick.
const MAX_STOREYS: usize = 64;
/// Pixels from one floor to the next: room for a sprite of 32 px, under a door's lintel too.
const DEFAULT_HEIGHT: u16 = 42;
/// How far a gable hangs over its walls, in world units.
const EAVES: f64 = 4.0;

/// Where a room is.
#[derive(Clone)]
pub(in crate::import) struct Plan {
    /// Its first cell, and its size.
    area: [[i32; 2]; 2],
    /// The height of its lowest floor, and of each storey.
    z: u16,
    height: u16,
    storeys: usize,
    span: Range<usize>,
}

impl Plan {
    fn holds(&self, cell: [i32; 2]) -> bool {
        let [first, size] = self.area;
        (0..2).all(|axis| (0..size[axis]).contains(&(cell[axis] - first[axis])))
    }

    fn floor(&self, storey: usize) -> u16 {
        self.z + storey as u16 * self.height
    }

    /// The least and the greatest corner of a storey.
    fn inside(&self, storey: usize) -> [DVec3; 2] {
        let corner = cell_corner(self.area[0]);
        [
            corner.extend(self.floor(storey).into()),
            (corner + cell_corner(self.area[1])).extend(self.floor(storey + 1).into()),
        ]
    }
}

/// The materials of a part of a room: of its sides, and of its top.
type Finish = [Name; 2];

/// A room's material, or the default for that part.
fn material(name: &Option<Name>, default: &str) -> Name {
    name.clone()
        .unwrap_or_else(|| Spanned::new(0..0, default.to_owned()))
}

impl Builder<'_> {
    /// The heights from a storey's floor up to the next, in the room that a cell is in.
    pub(in crate::import) fn storey_heights(
        &self,
        cell: [i32; 2],
        storey: usize,
    ) -> Option<Range<u16>> {
        let plan = self
            .rooms
            .iter()
            .find(|plan| plan.holds(cell) && storey < plan.storeys)?;
        Some(plan.floor(storey)..plan.floor(storey + 1))
    }

    /// Gives a room its lowest floor, level with the highest ground under it, before the ground is made.
    pub(super) fn plan_room(
        &mut self,
        room: &Spanned<Room>,
        materials: &mut [Option<Rc<Material>>],
    ) -> Result<()> {
        let (span, room) = (room.span(), room.get_ref());
        let area = self.area(&room.at, Some(room.size))?;
        let (text, at) = (self.text, room.at.span());
        if let Some([x, y]) = cells(area).find(|&cell| self.rooms.iter().any(|it| it.holds(cell))) {
            let error = text.error(at, format!("cell ({x}, {y}) is in an earlier room"));
            return Err(error.with_help("for one room above another, give `storeys`"));
        }
        let grounds = cells(area).filter_map(|[x, y]| self.scene.grid.get(x, y)?.ground);
        let z = grounds
            .map(|it| it.top())
            .max()
            .ok_or_else(|| text.error(at.clone(), "this room has no ground under it"))?;
        let plan = Plan {
            area,
            z,
            height: room.height.map_or(DEFAULT_HEIGHT, |it| it.0 as u16),
            storeys: room.storeys.map_or(1, |it| it.0 as usize),
            span: span.clone(),
        };
        if self.rooms.iter().map(|it| it.storeys).sum::<usize>() + plan.storeys > MAX_STOREYS {
            return Err(text.error(
                at,
                format!("a map's rooms may have {MAX_STOREYS} storeys between them"),
            ));
        }
        self.low_enough(plan.floor(plan.storeys).into(), span)?;
        let floor = self.material_or(room.floor.as_ref(), "wood")?;
        for cell @ [x, y] in cells(area) {
            self.change(cell, |cell| {
                let blocked = cell.ground.is_some_and(|it| it.blocked);
                (cell.ground, cell.water) = (
                    Some(Floor {
                        z,
                        blocked,
                        ..Floor::default()
                    }),
                    false,
                );
                cell.tags |= floor.tags;
            });
            materials[y as usize * self.scene.grid.width() + x as usize] = Some(floor.clone());
        }
        self.rooms.push(plan);
        Ok(())
    }

    /// Builds the rooms that have been planned.
    pub(super) fn add_rooms(&mut self, rooms: &[Spanned<Room>]) -> Result<()> {
        let rooms = Vec::from_iter(rooms.iter().map(Spanned::get_ref).zip(self.rooms.clone()));
        let mut lines = walls::Lines::default();
        for (room, plan) in &rooms {
            self.plan_doors(room, plan, &mut lines)?;
        }
        for (room, plan) in &rooms {
            self.add_storeys(room, plan, &lines)?;
        }
        for (room, plan) in &rooms {
            self.add_walls(room, plan, &mut lines)?;
            let roof = self.add_roof(room, plan)?;
            let name = room.name.clone().unwrap_or_default();
            for storey in 0..plan.storeys {
                let cutaways = &mut self.scene.cutaways;
                let known = cutaways.iter().position(|it| {
                    !name.is_empty() && it.name == name && usize::from(it.storey) == storey
                });
                let index = known.unwrap_or_else(|| {
                    cutaways.push(Cutaway {
                        name: name.clone(),
                        storey: storey as u8,
                        rooms: Vec::new(),
                        roofs: Vec::new(),
                    });
                    cutaways.len() - 1
                });
                cutaways[index].rooms.push(plan.inside(storey));
                cutaways[index].roofs.extend(roof.clone());
            }
        }
        Ok(())
    }

    /// Lays the upper floors, each with a well for the stairs that come up to it.
    fn add_storeys(&mut self, room: &Room, plan: &Plan, lines: &walls::Lines) -> Result<()> {
        let flights = self.flights(room, plan, lines)?;
        let floor = self.material_or(room.floor.as_ref(), "wood")?;
        for storey in 0..plan.storeys {
            if let Some(below) = storey.checked_sub(1) {
                let well = BTreeSet::from_iter(
                    flights
                        .get(below)
                        .into_iter()
                        .flat_map(stairs::Stairs::cells),
                );
                let level = Floor {
                    z: plan.floor(storey),
                    ..Floor::default()
                };
                let floors = cells(plan.area)
                    .filter(|cell| !well.contains(cell))
                    .map(|cell| (cell, level));
                let span = Span {
                    name: "floor",
                    floors: floors.collect(),
                    thickness: SLAB as u16,
                    state: None,
                    has_brinks: false,
                };
                self.add_span(&span, &floor, plan.span.clone())?;
            }
            if let Some(flight) = flights.get(storey) {
                self.add_stairs(
                    flight,
                    plan,
                    storey,
                    [material(&room.trim, "bark"), material(&room.floor, "wood")],
                )?;
            }
        }
        Ok(())
    }

    /// Returns the roof's pieces.
    fn add_roof(&mut self, room: &Room, plan: &Plan) -> Result<Range<usize>> {
        let first = self.scene.pieces.len();
        let [min, max] = plan.inside(plan.storeys - 1);
        let (size, tiles) = (
            (max - min).truncate() + 2.0 * walls::HALF,
            material(&room.roof, "tiles"),
        );
        let corner = (min.truncate() - walls::HALF).extend(max.z);
        let shape = room.roof_shape.unwrap_or(RoofShape::Gable);
        if shape != RoofShape::Gable && (room.ridge.is_some() || room.roof_height.is_some()) {
            return Err(self.text.error(
                plan.span.clone(),
                "only a gable has a `ridge` and a `roof_height`",
            ));
        }
        let faces = match shape {
            RoofShape::None => Vec::new(),
            RoofShape::Flat => {
                let finish = [material(&room.trim, "bark"), material(&room.roof, "paving")];
                self.block_of(
                    corner - DVec3::new(1.0, 1.0, 0.0),
                    (size + 2.0).extend(SLAB),
                    &finish,
                    None,
                )?
            }
            RoofShape::Gable => {
                let along_x = room
                    .ridge
                    .map_or(size.x >= size.y, |ridge| ridge == Axis::X);
                let (up, across) = if along_x {
                    (Side::South, size.y)
                } else {
                    (Side::East, size.x)
                };
                let height = room
                    .roof_height
                    .map_or((across * 0.36).round().min(56.0), |it| it.0.into());
                let roof = Roof {
                    size: size.extend(height),
                    up,
                    overhang: EAVES,
                    thickness: height.min(2.0),
                };
                let facets = roof.gable();
                let is_end = |name: &&str| match along_x {
                    true => ["east", "west"].contains(name),
                    false => ["north", "south"].contains(name),
                };
                let ends = facets.iter().map(|facet| facet.name).filter(is_end);
                let looks = ends
                    .map(|name| (name, material(&room.walls, "plaster")))
                    .collect();
                self.faces_of(&facets, corner, &tiles, looks, None)?
            }
        };
        for at in faces.iter().flat_map(Face::positions) {
            self.low_enough(at.z, plan.span.clone())?;
        }
        self.scene.add_piece("roof", faces);
        Ok(first..self.scene.pieces.len())
    }

    /// The faces of a box.
    fn block_of(
        &mut self,
        corner: DVec3,
        size: DVec3,
        [side, top]: &Finish,
        state: Option<SwitchState>,
    ) -> Result<Vec<Face>> {
        self.faces_of(
            &shapes::cuboid(size),
            corner,
            side,
            vec![("top", top.clone())],
            state,
        )
    }

    /// Facets in a material, but for those that `looks` give another.
    fn faces_of(
        &mut self,
        facets: &[Facet],
        corner: DVec3,
        material: &Name,
        looks: Vec<(&str, Name)>,
        state: Option<SwitchState>,
    ) -> Result<Vec<Face>> {
        let look = |(face, name): (&str, Name)| {
            (
                Spanned::new(0..0, face.to_owned()),
                Look {
                    material: Some(name),
                    image: None,
                    donor: None,
                    painted: None,
                },
            )
        };
        let solid = Solid {
            material: Some(material.clone()),
            faces: looks.into_iter().map(look).collect(),
            ..Solid::default()
        };
        // A painting shows a building from outside, and would give its inside nothing.
        let group = Group {
            placement: DAffine3::IDENTITY,
            terrain: None,
            state,
            painted: Some(false),
            prop: None,
            boxes: Default::default(),
        };
        // Textures are laid in the world's own space, so that they run on from one part to the next.
        let facets = Vec::from_iter(facets.iter().map(|facet| facet.moved(corner)));
        self.dress(&solid, "room", &facets, DAffine3::IDENTITY, state, &group)
    }

    /// Cuts the scene's thin walls that are in rooms in two, so that they can be cut down too.
    pub(super) fn split_walls(&mut self) {
        let mut cuts = BTreeMap::new();
        for &wall in &self.thin_walls {
            let piece = &self.scene.pieces[wall];
            let mut rooms = self.scene.cutaways.iter().flat_map(|it| &it.rooms);
            let room = rooms.find(|room| {
                is_over(room, piece.middle(), WALL_REACH)
                    && (room[0].z..room[1].z).contains(&piece.min.z)
            });
            cuts.extend(
                room.map(|room| (wall, room[0].z + STUB))
                    .filter(|&(_, z)| z < piece.max.z),
            );
        }
        let uppers = self.scene.split_pieces(&cuts);
        self.scene.walls.extend(uppers);
    }
}

/// The middle of a cell's side, and the way along it.
fn middle_of(cell: [i32; 2], side: Side) -> (DVec2, DVec2) {
    let out = side.vector().truncate();
    (
        cell_corner(cell) + (out + 1.0) * CELL / 2.0,
        out.perp().abs(),
    )
}
