//! Materials, and the textures that they are made of, loaded when first named.

use super::material::{Art, Material};
use std::collections::{BTreeSet, VecDeque};
use std::ops::Range;
use std::rc::Rc;

use glam::{DVec2, DVec3};
use toml::Spanned;

use super::builder::Builder;
use super::builtin;
use super::large_textures::is_large;
use super::schema::{self, Name};
use super::values::{Cutting, Textures};
use crate::Result;
use crate::files::Files;
use crate::scene::{CELL, Color, MAX_PHASES, Scene, Texture};

pub(super) fn is_diamond(texture: &Texture) -> bool {
    (texture.width(), texture.height()) == (32, 16)
}

/// Texels in a world unit of a `top` texture that is not diamond art.
pub(super) fn top_scale(texture: &Texture) -> f64 {
    match texture.width() == texture.height() {
        true => f64::from(texture.width()) / CELL,
        false => 1.0,
    }
}

/// Where a `top` texture is at a point, seen from above.
pub(super) fn top_uv(texture: &Texture, at: DVec3) -> DVec2 {
    match is_diamond(texture) {
        true => DVec2::new(at.x - at.y + CELL, (at.x + at.y) / 2.0),
        false => at.truncate() * top_scale(texture),
    }
}

fn frame_texel(texture: &Texture, x: i32, y: i32, frame: usize) -> Option<Color> {
    texture.sample(DVec2::new(x.into(), y.into()), frame)
}

/// Diamond art with its corners taken from its neighbours' places, so that it repeats as a floor.
fn tiled_diamond(art: &Texture) -> Texture {
    Texture::animated(32, 16, art.frames(), |x, y, frame| {
        let inside = (2 * x - 31).abs() + 2 * (2 * y - 15).abs() < 32;
        let (here, across) = ((x, y), (x + 16, y + 8));
        let order = if inside {
            [here, across]
        } else {
            [across, here]
        };
        (order.into_iter()).find_map(|(x, y)| frame_texel(art, x, y, frame))
    })
}

/// The texture with each hole filled from the nearest texel; `None` if it is all hole.
fn without_holes(texture: &Texture) -> Option<Texture> {
    // To find the nearest among millions of texels takes seconds.
    if is_large(texture) {
        return texture.smeared();
    }
    let (width, height) = (texture.width() as i32, texture.height() as i32);
    let beside = |at: u32| {
        let (x, y) = (at as i32 % width, at as i32 / width);
        let all = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].into_iter();
        let inside = all.filter(|(x, y)| (0..width).contains(x) && (0..height).contains(y));
        inside.map(|(x, y)| (y * width + x) as u32)
    };
    // For each texel, the number of the one that gives it its colour.
    const HOLE: u32 = u32::MAX;
    let own = |at: usize| texture.texel(at, 0).map_or(HOLE, |_| at as u32);
    let mut sources: Vec<u32> = (0..texture.area()).map(own).collect();
    let holes = (0..).zip(&sources).filter(|it| *it.1 == HOLE);
    let rims = holes.flat_map(|it| beside(it.0));
    let rims: BTreeSet<u32> = rims.filter(|&it| sources[it as usize] != HOLE).collect();
    let mut queue = VecDeque::from_iter(rims);
    queue.front()?;
    while let Some(at) = queue.pop_front() {
        for next in beside(at) {
            if sources[next as usize] == HOLE {
                sources[next as usize] = sources[at as usize];
                queue.push_back(next);
            }
        }
    }
    let (size, frames) = ((width as u32, height as u32), texture.frames());
    Some(Texture::animated(size.0, size.1, frames, |x, y, frame| {
        texture.texel(sources[(y * width + x) as usize] as usize, frame)
    }))
}

/// One texture with a band of `step` rows from each of `bands`, the first at the bottom.
fn stacked(bands: &[Texture], step: u8, phases: usize) -> Texture {
    let (step, count) = (i32::from(step), bands.len() as i32);
    let width = bands.iter().map(Texture::width).max().unwrap_or(1);
    let still = bands.iter().all(|band| band.frames() == 1);
    let frames = if still { 1 } else { phases };
    Texture::animated(width, (step * count) as u32, frames, |x, y, frame| {
        frame_texel(&bands[(count - 1 - y / step) as usize], x, y % step, frame)
    })
}

fn add_all(scene: &mut Scene, textures: Vec<Texture>) -> Vec<usize> {
    let add = |texture| scene.add_texture(texture);
    textures.into_iter().map(add).collect()
}

impl Builder<'_> {
    /// An image that the scene names at `span`.
    pub fn image(&mut self, name: &str, span: Range<usize>) -> Result<Rc<Texture>> {
        let path = Files::resolve(&self.text.path, name);
        if !self.images.contains_key(&path) {
            let image = self.files.stored_image(&path).map_err(|error| {
                let cause = format!("{}: {}", path.display(), error.cause());
                self.text.error(span, cause)
            })?;
            let texture = Rc::new(Texture::from_image(image));
            self.images.insert(path.clone(), texture);
        }
        Ok(self.images[&path].clone())
    }

    fn cutting(&mut self, cutting: &Cutting, span: Range<usize>) -> Result<Texture> {
        let fault = |cause: String| self.text.error(span.clone(), cause);
        let name = &cutting.image;
        if name.starts_with('#') {
            let texture = Color::from_hex(name).map(Texture::plain);
            return texture.ok_or_else(|| fault(format!("`{name}` is not a colour")));
        }
        let text = self.text;
        let fault = |cause: String| Err(text.error(span.clone(), cause));
        let image = self.image(name, span.clone())?;
        let size = [image.width() as i32, image.height() as i32];
        let [x, y, width, height] = cutting.rect.map_or([0, 0, size[0], size[1]], |it| it.get());
        if width * height == 0 || x + width > size[0] || y + height > size[1] {
            let [wide, high] = size;
            return fault(format!(
                "the rect is not inside {name}, of {wide}×{high} px"
            ));
        }
        let frames = cutting.frames.map_or(1, |frames| frames.0);
        if width % frames != 0 {
            return fault(format!("{width} px do not divide into {frames} frames"));
        }
        let (width, frames) = (width / frames, frames as usize);
        let texture = if [width, height] == size {
            // A large image is not worth keeping a second copy of, for the chance of a second use.
            (self.images).retain(|_, kept| !Rc::ptr_eq(kept, &image) || !is_large(kept));
            Rc::unwrap_or_clone(image)
        } else {
            Texture::animated(width as u32, height as u32, frames, |u, v, frame| {
                image.get(x + frame as i32 * width + u, y + v)
            })
        };
        if (0..texture.area()).all(|index| texture.texel(index, 0).is_none()) {
            return fault(format!("this part of {name} is wholly transparent"));
        }
        self.keep_time(frames, span.clone())?;
        Ok(texture)
    }

    /// Lengthens the clock so that a texture with so many frames loops in it.
    fn keep_time(&mut self, frames: usize, span: Range<usize>) -> Result<()> {
        let phases = usize::from(self.scene.clock.phases);
        let mut multiples = (phases..=MAX_PHASES).step_by(phases);
        let Some(phases) = multiples.find(|phases| phases % frames == 0) else {
            let cause = format!(
                "{frames} frames do not fit one clock of up to {MAX_PHASES} phases with the \
                 {phases} of the map's other animations"
            );
            return Err(self.text.error(span, cause));
        };
        self.scene.clock.phases = phases as u8;
        Ok(())
    }

    fn textures(&mut self, list: Option<&Spanned<Textures>>) -> Result<Vec<Texture>> {
        let Some(list) = list else {
            return Ok(Vec::new());
        };
        let load = |cutting| self.cutting(cutting, list.span());
        list.get_ref().0.iter().map(load).collect()
    }

    /// The number of the texture that an `image` key names.
    pub fn texture(&mut self, image: &Spanned<Textures>) -> Result<usize> {
        if let Some(&known) = self.textures.get(&image.span().start) {
            return Ok(known);
        }
        let [cutting] = &image.get_ref().0[..] else {
            return Err(self.text.error(image.span(), "expected one image"));
        };
        let texture = self.cutting(cutting, image.span())?;
        let number = self.scene.add_texture(texture);
        self.textures.insert(image.span().start, number);
        Ok(number)
    }

    fn art(&mut self, source: &Spanned<schema::Material>) -> Result<Art> {
        let (span, source) = (source.span(), source.get_ref());
        let mut top = self.textures(source.top.as_ref())?;
        let mut side = self.textures(source.side.as_ref())?;
        if let Some(strata) = &source.strata {
            if !side.is_empty() {
                let cause = "a material has `side` or `strata`, not both";
                return Err(self.text.error(strata.span(), cause));
            }
            let bands = self.textures(Some(strata))?;
            side = vec![stacked(
                &bands,
                self.scene.step,
                self.scene.clock.phases.into(),
            )];
        }
        for art in top.iter_mut().filter(|art| is_diamond(art)) {
            *art = tiled_diamond(art);
        }
        match (top.is_empty(), side.is_empty()) {
            (true, true) => return Err(self.text.error(span, "a material needs `top` or `side`")),
            (true, false) => top.clone_from(&side),
            (false, true) => side.clone_from(&top),
            (false, false) => {}
        }
        Ok(Art {
            top,
            side,
            lip: self.textures(source.lip.as_ref())?,
            border: source.border.unwrap_or(true),
        })
    }

    /// The material of a name, or of `default` if there is none.
    pub fn material_or(&mut self, name: Option<&Name>, default: &str) -> Result<Rc<Material>> {
        match name {
            Some(name) => self.material(name.get_ref(), name.span()),
            None => self.material(default, 0..0),
        }
    }

    /// The scene's own material of this name, or the built-in one, or a plain colour.
    pub fn material(&mut self, name: &str, span: Range<usize>) -> Result<Rc<Material>> {
        if let Some(known) = self.materials.get(name) {
            return Ok(known.clone());
        }
        let (definitions, mut tags) = (self.definitions, 0);
        let art = if let Some(source) = definitions.get(name) {
            for tag in &source.get_ref().tags {
                tags |= self.tag(tag)?;
            }
            self.art(source)?
        } else if let Some(color) = Color::from_hex(name) {
            Art {
                top: vec![Texture::plain(color)],
                side: vec![Texture::plain(color)],
                lip: Vec::new(),
                border: true,
            }
        } else if let Some(art) = builtin::material(name) {
            self.keep_time(art.top[0].frames(), span)?;
            art
        } else {
            let known = definitions.keys().map(String::as_str);
            let error = self.text.error(span, format!("unknown material `{name}`"));
            return Err(error.suggesting(name, known.chain(builtin::MATERIALS)));
        };
        let scene = &mut self.scene;
        let (top, side) = (add_all(scene, art.top), add_all(scene, art.side));
        let mut solid = |&number: &usize| match &scene.textures[number] {
            texture if texture.is_opaque() => number,
            texture => without_holes(texture).map_or(number, |it| scene.add_texture(it)),
        };
        let material = Rc::new(Material {
            name: name.to_owned(),
            ground: top.iter().map(&mut solid).collect(),
            cliff: side.iter().map(&mut solid).collect(),
            top,
            side,
            lip: add_all(scene, art.lip),
            border: art.border,
            tags,
            own: definitions.contains_key(name) || name.starts_with('#'),
        });
        self.materials.insert(name.to_owned(), material.clone());
        Ok(material)
    }
}
