//! Some tilesets paint black the sides of walls that their game never shows. Here every side comes
//! round, so those borrow the face of the map's commonest finished wall.

use std::collections::BTreeMap;

use glam::{DVec2, IVec2};

use super::art::{Art, color};
use super::bodies::Body;
use super::shape::{Form, Shape, project};
use crate::scene::{Color, Texture};

/// One side of a wall, seen straight on, with its base in the first row.
pub(super) struct Facade(Texture);

impl Facade {
    pub fn choose(arts: &[Art], bodies: &[Body], span: f64) -> Option<Self> {
        let mut uses: BTreeMap<usize, (usize, Shape)> = BTreeMap::new();
        for body in bodies
            .iter()
            .filter(|it| it.shape.size().z >= span && !arts[it.art].watery)
        {
            if matches!(body.shape.form, Form::Block | Form::Wall(_))
                && let [run] = body.shape.boxes()[..]
            {
                let shape = Shape::block(run.min, run.max);
                uses.entry(body.art).or_insert((0, shape)).0 += 1;
            }
        }
        let sides = uses.iter().flat_map(|(&art, (count, shape))| {
            [-1, 1]
                .into_iter()
                .filter_map(move |way| Some((*count, Self::cut(&arts[art], shape, way)?)))
        });
        sides
            .max_by_key(|(count, side)| count * side.0.area())
            .map(|it| it.1)
    }

    /// The left side for a `way` of −1 and the right for 1, if it is finished.
    fn cut(art: &Art, shape: &Shape, way: i32) -> Option<Self> {
        let front = project(shape.max.with_z(shape.min.z));
        let width = if way < 0 {
            shape.size().x
        } else {
            shape.size().y
        };
        let pixel = |along: i32, up: i32| {
            let at = DVec2::new(along.into(), up.into()) + 0.5;
            let at = front + DVec2::new(at.x * f64::from(way), -at.x / 2.0 - at.y);
            let index = art
                .rect
                .index(at.floor().as_ivec2())
                .filter(|_| art.is_matter(at.floor().as_ivec2()));
            Some(color(art.frames[0][index?])).filter(|&it| it != Color::BLACK)
        };
        let (width, height) = (width as u32, shape.size().z as u32);
        let own = Texture::from_fn(width, height, pixel);
        let finished = (0..own.area())
            .filter(|&index| own.texel(index, 0).is_some())
            .count();
        let in_row = |x: i32, y: i32| {
            (0..width as i32).find_map(|far| own.get(x - far, y).or(own.get(x + far, y)))
        };
        let mended = |x: i32, y: i32| {
            (0..height as i32).find_map(|far| in_row(x, y + far).or_else(|| in_row(x, y - far)))
        };
        (width >= 4 && finished * 4 >= own.area() * 3)
            .then(|| Self(Texture::from_fn(width, height, mended)))
    }

    /// Whether a picture is about as tall as a wall, with too much black for outlines and windows.
    pub fn suits(&self, art: &Art, shape: &Shape) -> bool {
        let black = |at: &IVec2| art.is_black(*at);
        let tall = shape.form != Form::Prop || 2.0 * shape.size().z > f64::from(self.0.height());
        tall && art.matter().filter(black).count() * 4 > art.matter().count()
    }

    /// What replaces a pixel of a shape's picture, if that is black. `z` is its height, if it is on
    /// a side.
    pub fn over(&self, shape: &Shape, at: IVec2, z: Option<f64>, color: Color) -> Option<Color> {
        let from_front = at.as_dvec2() + 0.5 - project(shape.max.with_z(shape.min.z));
        let up = z.map_or(-from_front.y - from_front.x.abs() / 2.0, |z| {
            z - shape.min.z
        });
        let uv = DVec2::new(from_front.x.abs(), up.max(0.0));
        self.0.sample(uv, 0).filter(|_| color == Color::BLACK)
    }
}
