//! The ground's faces: a top for each cell, and a cliff wherever its neighbour is lower.

use std::rc::Rc;

use glam::{DVec2, DVec3};

use super::builder::{Builder, cells};
use super::material::{Material, variant};
use super::materials::top_uv;
use crate::paint::{Kind, Surface};
use crate::scene::{CELL, Direction, Edge, Face, Floor, MAX_PIECE_CELLS, Side, Vertex, plane_axes};

/// The least drop, in pixels, whose edge is drawn as a brink.
const BRINK: f64 = 3.0;

/// The two ends of a cell's side, clockwise from above, in world units from its least corner.
pub(super) fn ends(side: Side) -> [DVec2; 2] {
    let out = side.vector().truncate();
    [-1.0, 1.0].map(|end| (out + out.perp() * end + 1.0) * CELL / 2.0)
}

pub(super) fn cell_corner([x, y]: [i32; 2]) -> DVec2 {
    DVec2::new(x.into(), y.into()) * CELL
}

/// An upright face on one side of a cell, between two heights at each of that side's [`ends`].
/// The texture's row 0 is at the heights `row_zero`.
pub(super) fn wall(
    cell: [i32; 2],
    side: Side,
    [bottom, top, row_zero]: [[f64; 2]; 3],
    texture: usize,
) -> Face {
    let [right, _] = plane_axes(side.vector());
    let corner = |end: usize, z: f64| {
        let at = (cell_corner(cell) + ends(side)[end]).extend(z);
        Vertex::new(at, DVec2::new(right.dot(at), row_zero[end] - z))
    };
    let corners = [(0, bottom[0]), (0, top[0]), (1, top[1]), (1, bottom[1])];
    let mut vertices = corners.map(|(end, z)| corner(end, z)).to_vec();
    vertices.dedup();
    Face::new(vertices, side.vector(), texture)
}

impl Builder<'_> {
    /// The upper face of a floor, with its edges marked as `edge` says.
    pub fn floor_face(
        &mut self,
        cell: [i32; 2],
        floor: Floor,
        material: &Material,
        edge: impl Fn(Side) -> Edge,
    ) -> Face {
        let texture = variant(&material.ground, cell[0], cell[1]);
        let vertex = |side: Side| {
            let within = ends(side)[0];
            let at = (cell_corner(cell) + within).extend(floor.z_at(within));
            let mut vertex = Vertex::new(at, top_uv(&self.scene.textures[texture], at));
            if material.border {
                vertex.edge = edge(side);
            }
            vertex
        };
        let mut face = Face::new(Side::ALL.map(vertex).to_vec(), DVec3::Z, texture);
        let part = || format!("top {} {:?}", floor.z, floor.ramp);
        face.surface = self.ground_surface(material, texture, Kind::Ground, part);
        face
    }

    pub fn ground_surface(
        &mut self,
        material: &Material,
        texture: usize,
        kind: Kind,
        part: impl FnOnce() -> String,
    ) -> Option<usize> {
        if self.scene.textures[texture].frames() > 1 {
            return None;
        }
        self.surface(|| Surface {
            has_patch: material.own,
            ..Surface::new(format!("ground of {}", material.name), part(), kind)
        })
    }

    /// The heights at the [`ends`] of a cell's side, on the ground beyond it; 0 over a gap.
    fn beyond(&self, [x, y]: [i32; 2], side: Side) -> [f64; 2] {
        let (dx, dy) = side.step();
        let ground = self.scene.grid.get(x + dx, y + dy).and_then(|it| it.ground);
        let shift = cell_corner([dx, dy]);
        ends(side).map(|end| ground.map_or(0.0, |ground| ground.z_at(end - shift)))
    }

    fn cell_faces(&mut self, cell: [i32; 2], floor: Floor, material: &Material) -> Vec<Face> {
        let heights = |side: Side| {
            (
                ends(side).map(|end| floor.z_at(end)),
                self.beyond(cell, side),
            )
        };
        let heights = Side::ALL.map(heights);
        let edge = |side: Side| match heights[side as usize] {
            (own, other) if (own[0] - other[0]).max(own[1] - other[1]) >= BRINK => Edge::Brink,
            _ if matches!(side, Side::East | Side::South) => Edge::Border,
            _ => Edge::Plain,
        };
        let mut faces = vec![self.floor_face(cell, floor, material, edge)];
        for (side, (own, other)) in Side::ALL.into_iter().zip(heights) {
            if own[0] <= other[0] && own[1] <= other[1] {
                continue;
            }
            // Beside a ramp this reaches under the neighbour's surface, where it is never seen.
            let foot = own.into_iter().chain(other).fold(f64::MAX, f64::min);
            let texture = variant(&material.cliff, cell[0], cell[1]);
            let mut cliff = wall(cell, side, [[foot; 2], own, [0.0; 2]], texture);
            cliff.surface =
                self.ground_surface(material, texture, Kind::Cliff, || format!("{side:?}"));
            // A painting has its own lips.
            let painted = cliff.surface.is_some();
            faces.push(cliff);
            if !material.lip.is_empty() && (material.own || !painted) {
                let texture = variant(&material.lip, cell[0], cell[1] + side as i32);
                let hang = f64::from(self.scene.textures[texture].height());
                let mut lip = wall(cell, side, [own.map(|z| z - hang), own, own], texture);
                lip.surface = self
                    .ground_surface(material, texture, Kind::Cutout, || format!("{side:?} lip"));
                faces.extend(lip.clipped(DVec3::Z, foot));
            }
        }
        faces
    }

    /// Adds the ground, with a material for each cell that has any. Level ground of one height
    /// becomes one piece for each rectangle of it.
    pub fn add_ground(&mut self, materials: &[Option<Rc<Material>>]) {
        let grid = self.scene.grid.clone();
        let mut done = vec![false; grid.cells().len()];
        let most = MAX_PIECE_CELLS as i32;
        for [x, y] in cells([[0, 0], [grid.width() as i32, grid.depth() as i32]]) {
            let free = |x, y| grid.cells()[grid.index(x, y).filter(|&at| !done[at])?].ground;
            let Some(floor) = free(x, y) else {
                continue;
            };
            let alike =
                |x, y| free(x, y).is_some_and(|it| (it.z, it.ramp) == (floor.z, floor.ramp));
            let width = (0..most).take_while(|dx| alike(x + dx, y)).count() as i32;
            let rows = (0..most).take_while(|dy| (0..width).all(|dx| alike(x + dx, y + dy)));
            let mut faces = Vec::new();
            for cell in cells([[x, y], [width, rows.count() as i32]]) {
                let at = cell[1] as usize * grid.width() + cell[0] as usize;
                done[at] = true;
                if let Some(material) = &materials[at] {
                    faces.extend(self.cell_faces(cell, floor, material));
                }
            }
            self.scene.add_piece("ground", faces);
        }
    }
}
