//! A map once every picture has a solid and a height, from which the scene is written.

use glam::DVec3;

use super::bodies::{Bodies, Body};
use super::columns::Columns;
use super::grid::Grid;
use super::layers::{Layer, Layers, Role};
use super::levels::{self, Level};
use super::objects::Object;
use super::pictures::Pictures;
use super::rect::Rect;
use super::shape::unproject;
use super::tree::Document;
use super::walk::footprint;
use crate::Result;
use crate::scene::{CELL, MAX_CELLS, MAX_Z};

pub(super) struct Solved<'a> {
    pub grid: Grid,
    /// World units along a tile's side.
    pub span: f64,
    pub layers: &'a Layers<'a>,
    pub objects: &'a [Object<'a>],
    pub pictures: Pictures<'a>,
    pub bodies: Bodies,
    pub columns: Columns,
    /// One for each drawn layer.
    pub levels: Vec<Level>,
    /// The map's cells, in the bodies' coordinates.
    pub area: Rect,
    /// From the bodies' coordinates to the scene's.
    pub shift: DVec3,
}

impl<'a> Solved<'a> {
    pub fn new(
        file: &Document,
        grid: Grid,
        layers: &'a Layers<'a>,
        objects: &'a [Object<'a>],
        mut pictures: Pictures<'a>,
    ) -> Result<Self> {
        let (span, lowest) = (f64::from(grid.span), layers.lowest().unwrap_or(0));
        // Fitting solids takes a while, so a map that is plainly too large is refused first.
        let has_matter: Vec<bool> = pictures
            .arts
            .iter()
            .map(|it| it.matter().next().is_some())
            .collect();
        let ground = pictures
            .stamps
            .iter()
            .filter(|it| layers.lowest() == Some(it.layer) && has_matter[it.art]);
        let corners = ground.map(|it| unproject(it.at.as_dvec2(), 0.0).truncate() / CELL);
        let cells = Rect::holding(corners).size() + grid.span / CELL as i32 - 1;
        if cells.max_element() > MAX_CELLS as i32 + grid.span / CELL as i32 {
            return Err(grid.too_large(file, cells));
        }
        let mut bodies = Bodies::new(
            &mut pictures.arts,
            &pictures.hints,
            &pictures.stamps,
            lowest,
            span,
        );
        let told: Vec<_> = layers.drawn.iter().map(Layer::told).collect();
        let (columns, levels) = levels::settle(&mut bodies, &told, span);
        let mut solved = Self {
            grid,
            span,
            layers,
            objects,
            pictures,
            bodies,
            columns,
            levels,
            area: Rect::around([].into_iter()),
            shift: DVec3::ZERO,
        };
        // Objects stand where they are put, and do not move the cells that the tiles give.
        let area = solved
            .extent(|role| role != Role::Objects)
            .or_else(|| solved.extent(|_| true));
        solved.area = area.ok_or_else(|| file.error(&file.root, "the map has no visible tiles"))?;
        if solved.area.size().max_element() > MAX_CELLS as i32 {
            return Err(grid.too_large(file, solved.area.size()));
        }
        let shapes = solved.bodies.all.iter().map(Body::placed);
        let (lowest, highest) = shapes.fold((f64::MAX, f64::MIN), |(a, b), it| {
            (a.min(it.lowest()), b.max(it.max.z))
        });
        let height = highest - lowest.floor();
        if height > f64::from(MAX_Z) {
            let cause = format!("the map is {height} px high, and may be at most {MAX_Z}");
            return Err(file.error(&file.root, cause));
        }
        solved.shift = (-solved.area.min.as_dvec2() * CELL).extend(-lowest.floor());
        Ok(solved)
    }

    /// The cells that the layers of some roles need. Things that only lean over the edge add none.
    fn extent(&self, counts: impl Fn(Role) -> bool) -> Option<Rect> {
        let role = |body: &Body| self.layers.drawn[body.layer].role;
        let cells = |body: &Body| match role(body) {
            Role::Image => {
                Some(Rect::around(self.painted_ground(body).into_iter())).filter(|it| it.area() > 0)
            }
            _ if body.shape.is_on_grid(self.span) => Some(footprint(&body.placed())),
            _ => Some(Rect::holding(
                [body.placed().foot().truncate() / CELL].into_iter(),
            )),
        };
        let bodies = self
            .bodies
            .all
            .iter()
            .filter(|it| counts(role(it)) && it.host.is_none());
        bodies.filter_map(cells).reduce(Rect::union)
    }
}
