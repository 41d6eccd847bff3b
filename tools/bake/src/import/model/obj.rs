//! Wavefront OBJ. One unit is a cell; y is up, x is east and z is south.
//!
//! `export` keeps what OBJ has no words for in comments, which other programs pass over:
//! `#dimetric map WIDTH DEPTH`, and before faces `#dimetric faces LIFT [OUTLINE #rrggbb]`. Before
//! those that dock 0 leaves out, `linings` stands for `faces`.

use super::statements::{numbers, statements, words};
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use glam::{DVec2, DVec3};

use super::mesh::{MAX_TRIANGLES, Model, keep_curved_normals, too_many_triangles};
use super::mtl::{self, Material};
use super::polygon;
use crate::Result;
use crate::files::Files;
use crate::scene::{CELL, Color, Face, MAX_CELLS, Texture, Vertex, Z_SCALE};

/// The largest OBJ file.
const MAX_FILE_BYTES: u64 = 64 << 20;
/// An exported map's corners are rounded to one part in this many of a world unit.
const GRAIN: f64 = (1 << 26) as f64;
/// The most corners of one face.
const MAX_CORNERS: usize = 256;

struct Reader<'a> {
    files: &'a mut Files,
    path: &'a Path,
    model: Model,
    /// Each with its own colour, if it has one.
    positions: Vec<(DVec3, Option<DVec3>)>,
    uvs: Vec<DVec2>,
    normals: Vec<DVec3>,
    materials: HashMap<String, Material>,
    material: Material,
    /// The current material's image, as a texture.
    texture: Option<usize>,
    images: HashMap<PathBuf, Option<usize>>,
    outlines: HashMap<String, usize>,
    outline: Option<usize>,
    lift: f64,
    is_lining: bool,
    triangles: usize,
    notes: BTreeSet<String>,
}

pub(super) fn read(files: &mut Files, path: &Path) -> Result<Model> {
    Files::refuse_over(path, MAX_FILE_BYTES)?;
    let text = files.text(path)?;
    // Counting is quick, and refuses a huge mesh before any of it is built.
    let mut faces = statements(&text.content).filter(|it| it.1 == "f");
    if let Some((span, ..)) = faces.nth(MAX_TRIANGLES) {
        return Err(text
            .error(span, too_many_triangles())
            .with_help("decimate the mesh"));
    }
    let mut reader = Reader {
        files,
        path,
        model: Model {
            names: vec!["model".to_owned()],
            ..Model::default()
        },
        positions: Vec::new(),
        uvs: Vec::new(),
        normals: Vec::new(),
        materials: HashMap::new(),
        material: Material::default(),
        texture: None,
        images: HashMap::new(),
        outlines: HashMap::new(),
        outline: None,
        lift: 0.0,
        is_lining: false,
        triangles: 0,
        notes: BTreeSet::new(),
    };
    for (span, keyword, rest) in statements(&text.content) {
        match keyword {
            "mtllib" => reader.read_libraries(rest)?,
            "usemtl" => reader.use_material(rest)?,
            _ => (reader.statement(keyword, rest)).map_err(|cause| text.error(span, cause))?,
        }
    }
    reader.model.warnings.extend(reader.notes);
    Ok(reader.model)
}

impl Reader<'_> {
    fn statement(&mut self, keyword: &str, rest: &str) -> Result<(), String> {
        match keyword {
            "v" | "vt" | "vn" => match (keyword, numbers(rest).as_deref()) {
                ("v", Some(&[x, up, south, ref more @ ..])) => {
                    let at = DVec3::new(x, south, up / Z_SCALE) * CELL;
                    self.positions
                        .push((at, more.first_chunk().copied().map(DVec3::from)));
                }
                ("vn", Some(&[x, up, south])) => {
                    self.normals
                        .push(DVec3::new(x, south, up * Z_SCALE).normalize_or_zero());
                }
                ("vt", Some(&[u, ref v @ ..])) => {
                    self.uvs.push(DVec2::new(u, *v.first().unwrap_or(&0.0)))
                }
                // Exporters write NaN for the normals of faces with no area.
                ("vn", None) => self.normals.push(DVec3::ZERO),
                ("vt", _) => return Err("`vt` needs two numbers".to_owned()),
                _ => return Err(format!("`{keyword}` needs three numbers")),
            },
            "f" => self.face(rest)?,
            "o" | "g" if !rest.is_empty() => self.model.names.push(rest.to_owned()),
            "l" | "p" | "curv" | "surf" => drop(
                self.notes
                    .insert("ignored points, lines and curves".to_owned()),
            ),
            "#dimetric" => self
                .remark(rest)
                .ok_or("this is not a note that `export` writes")?,
            _ => {}
        }
        Ok(())
    }

    fn remark(&mut self, rest: &str) -> Option<()> {
        match rest.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["map", width, depth] => {
                let side = |text: &str| text.parse().ok().filter(|it| (1..=MAX_CELLS).contains(it));
                self.model.exported = Some([side(width)?, side(depth)?]);
            }
            [kind @ ("faces" | "linings"), lift, ref outline @ ..] => {
                self.is_lining = kind == "linings";
                self.lift = lift.parse().ok().filter(|it: &f64| it.abs() < 1.0)?;
                self.outline = None;
                if let [name, color] = *outline {
                    let (color, all) = (Color::from_hex(color)?, &mut self.model.outlines);
                    self.outline =
                        Some(*self.outlines.entry(name.to_owned()).or_insert_with(|| {
                            all.push(color);
                            all.len() - 1
                        }));
                }
            }
            _ => return None,
        }
        Some(())
    }

    /// One name with spaces in it, or several names.
    fn read_libraries(&mut self, rest: &str) -> Result<()> {
        let whole = mtl::locate(self.path, rest);
        let parts = || {
            rest.split_whitespace()
                .map(|name| mtl::locate(self.path, name))
        };
        let several = !whole.is_file() && parts().all(|it| it.is_file());
        for path in if several {
            parts().collect()
        } else {
            vec![whole]
        } {
            match mtl::read(self.files, &path) {
                Ok(materials) => self.materials.extend(materials),
                Err(error) if path.is_file() => return Err(error),
                Err(_) => drop(
                    self.notes
                        .insert(format!("there is no material library {}", path.display())),
                ),
            }
        }
        Ok(())
    }

    fn use_material(&mut self, name: &str) -> Result<()> {
        self.material = self.materials.get(name).cloned().unwrap_or_else(|| {
            self.notes
                .insert(format!("the material {name:?} is not defined, and is grey"));
            Material::default()
        });
        self.texture = None;
        let Some(path) = self.material.image.clone() else {
            return Ok(());
        };
        if !self.images.contains_key(&path) {
            let number = match self.files.stored_image(&path) {
                Ok(image) => {
                    let room = self
                        .model
                        .has_room((image.width() * image.height()) as usize);
                    room.map_err(|cause| crate::Error::new(&path, cause))?;
                    let textures = &mut self.model.textures;
                    textures.push(Texture::from_image(image));
                    Some(textures.len() - 1)
                }
                Err(error) if path.is_file() => return Err(error),
                Err(_) => {
                    self.notes.insert(format!(
                        "there is no texture {}; its faces are plain",
                        path.display()
                    ));
                    None
                }
            };
            self.images.insert(path.clone(), number);
        }
        self.texture = self.images[&path];
        Ok(())
    }

    /// A corner such as `4/2/7`, and its own colour.
    fn corner(&self, word: &str) -> Result<(Vertex, Option<DVec3>), String> {
        let mut parts = word.split('/');
        let position = pick(parts.next(), &self.positions, "vertex")?;
        let (position, color) = position.ok_or_else(|| format!("`{word}` names no vertex"))?;
        let uv = pick(parts.next(), &self.uvs, "texture coordinate")?.unwrap_or_default();
        let uv = uv * self.material.scale + self.material.shift;
        let texture = self.texture.map(|it| &self.model.textures[it]);
        let size = texture.map_or(DVec2::ZERO, |it| {
            DVec2::new(it.width().into(), it.height().into())
        });
        let mut vertex = Vertex::new(position, DVec2::new(uv.x, 1.0 - uv.y) * size);
        vertex.normal = pick(parts.next(), &self.normals, "normal")?.unwrap_or_default();
        Ok((vertex, color))
    }

    fn face(&mut self, rest: &str) -> Result<(), String> {
        let corners = words(rest)
            .take(MAX_CORNERS + 1)
            .map(|word| self.corner(word));
        let (mut corners, colors): (Vec<Vertex>, Vec<Option<DVec3>>) =
            corners.collect::<Result<_, _>>()?;
        if !(3..=MAX_CORNERS).contains(&corners.len()) {
            return Err(format!("a face needs 3 to {MAX_CORNERS} corners"));
        }
        self.triangles += corners.len() - 2;
        if self.triangles > MAX_TRIANGLES {
            return Err(too_many_triangles());
        } else if self.material.clear {
            self.notes
                .insert("left out faces that are almost clear".to_owned());
            return Ok(());
        }
        // Swapping y and z turned the face inside out.
        corners[1..].reverse();
        let normal = polygon::normal(&corners);
        keep_curved_normals(&mut corners, normal);
        if self.model.exported.is_some() {
            for corner in &mut corners {
                // Decimals leave what was on the grid a hair off it, or under the ground.
                corner.position = ((corner.position - normal * self.lift) * GRAIN).round() / GRAIN;
            }
        }
        let texture = self.texture.unwrap_or_else(|| {
            let own = colors
                .iter()
                .copied()
                .sum::<Option<DVec3>>()
                .map(|sum| sum / colors.len() as f64);
            let color = own.unwrap_or(self.material.color);
            let color = color
                * if color.max_element() > 2.0 {
                    1.0
                } else {
                    255.0
                };
            let color = Color::from_rgb8(color.round().to_array().map(|channel| channel as u8));
            self.model.plain(color)
        });
        let (piece, two_sided) = (self.model.names.len() - 1, self.model.exported.is_none());
        let (lit, outline) = (self.material.lit && two_sided, self.outline);
        let face = |corners| Face {
            piece,
            two_sided,
            lit,
            outline,
            is_lining: self.is_lining,
            ..Face::new(corners, normal, texture)
        };
        self.model
            .faces
            .extend(polygon::split(corners).into_iter().map(face));
        Ok(())
    }
}

/// The item that an index names: from 1, or back from the end if it is negative.
fn pick<T: Copy>(index: Option<&str>, list: &[T], what: &str) -> Result<Option<T>, String> {
    let Some(index) = index.filter(|index| !index.is_empty()) else {
        return Ok(None);
    };
    let at = index.parse().ok().and_then(|number: isize| match number {
        ..0 => list.len().checked_add_signed(number),
        _ => (number as usize).checked_sub(1),
    });
    let found = at.and_then(|at| list.get(at)).copied();
    found.map(Some).ok_or_else(|| {
        format!(
            "there is no {what} {index}; {} come before this line",
            list.len()
        )
    })
}
