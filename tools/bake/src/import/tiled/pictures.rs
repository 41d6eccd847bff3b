//! Gathers every picture that a map draws, once for each pose and tint, and where it is drawn.

use std::collections::{BTreeMap, HashMap};

use glam::{DVec2, IVec2};

use super::animation;
use super::art::{Art, Budget, Sketch};
use super::blend::Blend;
use super::collage::Stamp;
use super::figure::{Figure, pair};
use super::grid::Grid;
use super::hints::{self, Hints, Kind};
use super::laid::{Mount, Pose};
use super::layers::{Layer, Layers, Placed, Role, opacity};
use super::objects::Object;
use super::overrides::Overrides;
use super::rect::Rect;
use super::tilesets::{ID, Tile, Tilesets};
use super::tree::{Document, Element};
use crate::Result;
use crate::files::Files;
use crate::scene::Clock;

/// The most pixels that all of a map's tiles may draw, counting those that are drawn over.
const MAX_DRAWN_PIXELS: usize = 1 << 26;
/// The most corners over the collision shapes of one tile.
const MAX_TILE_POINTS: usize = 2048;

/// The tile that a picture is of.
pub(super) struct Source {
    /// `tile 3 of "walls"`.
    pub name: String,
    /// Its collision shapes, placed as the picture is.
    pub figures: Vec<Figure>,
}

/// The tile of a tile object.
pub(super) struct ObjectTile<'a> {
    /// Where the middle of the diamond under it is drawn.
    pub middle: DVec2,
    pub stamp: Option<usize>,
    pub class: &'a str,
    pub entries: Vec<&'a Element>,
}

/// Every picture that is drawn, and where.
pub(super) struct Pictures<'a> {
    pub arts: Vec<Art>,
    /// One for each picture.
    pub hints: Vec<Hints>,
    pub sources: Vec<Source>,
    /// Layer by layer, in the order of drawing.
    pub stamps: Vec<Stamp>,
    /// Tiles that are not drawn, for a model or solids stand there. Their `art` counts in the
    /// overrides' tiles.
    pub replaced: Vec<Stamp>,
    /// One for each object.
    pub objects: Vec<Option<ObjectTile<'a>>>,
    pub clock: Clock,
}

/// What the pictures are made from.
pub(super) struct Inputs<'a, 'b> {
    pub file: &'a Document,
    pub grid: Grid,
    pub layers: &'a Layers<'a>,
    pub objects: &'b [Object<'a>],
    pub overrides: &'b Overrides,
}

/// A global id, the bits of a tint, and a blend.
type Look = (u32, [u64; 4], Blend);

/// A tile's picture that is still to be drawn.
struct Order<'b> {
    art: usize,
    sketch: Sketch<'b>,
    tint: [f64; 4],
    blend: Blend,
    mount: Mount,
}

struct Gatherer<'a, 'b> {
    inputs: &'b Inputs<'a, 'b>,
    found: Pictures<'a>,
    /// The pictures made so far of each look, with how each is mounted.
    made: HashMap<Look, Vec<(Mount, Hints, usize)>>,
    hints: HashMap<u32, Hints>,
    budget: Budget,
    orders: Vec<Order<'b>>,
    notes: &'b mut Vec<String>,
}

impl<'a> Inputs<'a, '_> {
    pub fn gather(
        &self,
        files: &mut Files,
        tilesets: &mut Tilesets<'a>,
        notes: &mut Vec<String>,
    ) -> Result<Pictures<'a>> {
        let tiles = self.tiles(files, tilesets, notes)?;
        let (clock, exact) = animation::clock(tiles.values());
        if !exact {
            notes.push(format!(
                "animations were fitted to one loop of {} phases",
                clock.phases
            ));
        }
        self.overrides
            .check_use(&tilesets.names(), &self.layers.names, tiles.values(), notes)?;
        let found = Pictures {
            arts: Vec::new(),
            hints: Vec::new(),
            sources: Vec::new(),
            stamps: Vec::new(),
            replaced: Vec::new(),
            objects: self.objects.iter().map(|_| None).collect(),
            clock,
        };
        let mut gatherer = Gatherer {
            inputs: self,
            found,
            made: HashMap::new(),
            hints: HashMap::new(),
            budget: Budget::default(),
            orders: Vec::new(),
            notes,
        };
        for (index, layer) in self.layers.drawn.iter().enumerate() {
            match (layer.role, layer.element.child("image")) {
                (Role::Image, Some(source)) => {
                    match tilesets.layer_image(files, layer.element, source) {
                        Ok(image) => gatherer.add_image(index, &image)?,
                        // Such an image is often a sketch to trace, which is not handed on with the map.
                        Err(error) => gatherer.notes.push(format!(
                            "ignored the image layer {:?}: {}",
                            layer.element.name(),
                            error.cause()
                        )),
                    }
                }
                (Role::Objects, _) => gatherer.add_objects(Some(index), &tiles)?,
                _ => gatherer.add_tiles(index, &tiles)?,
            }
        }
        gatherer.add_objects(None, &tiles)?;
        gatherer.draw()
    }

    /// Every tile that is used, by its global id without flips.
    fn tiles(
        &self,
        files: &mut Files,
        tilesets: &mut Tilesets<'a>,
        notes: &mut Vec<String>,
    ) -> Result<BTreeMap<u32, Tile<'a>>> {
        let mut used: BTreeMap<u32, (&Layer, IVec2)> = BTreeMap::new();
        for layer in &self.layers.drawn {
            for tile in &layer.tiles {
                used.entry(tile.global & ID).or_insert((layer, tile.cell));
            }
        }
        for object in self.objects {
            let cell = self.grid.cell_of(object.figure.points[0]);
            used.extend(
                object
                    .global
                    .map(|global| (global & ID, (object.layer, cell))),
            );
        }
        let (mut tiles, mut unknown) = (BTreeMap::new(), Vec::new());
        for (global, place) in used {
            match tilesets.tile(files, global)? {
                Some(tile) => drop(tiles.insert(global, tile)),
                None => unknown.push((global, place)),
            }
        }
        if let [(first, (layer, cell)), ..] = *unknown {
            let (count, place) = (unknown.len(), place(cell, layer));
            notes.push(format!(
                "ignored tile numbers that no tileset has ({count}, such as {first}), {place}"
            ));
        }
        for path in tilesets.missing() {
            notes.push(format!(
                "there is no tileset {}, but no tile of it is drawn",
                path.display()
            ));
        }
        Ok(tiles)
    }
}

/// Where a message says that a tile is: as Tiled's status bar shows it.
pub(super) fn place(cell: IVec2, layer: &Layer) -> String {
    format!(
        "at ({}, {}) in the layer {:?}",
        cell.x,
        cell.y,
        layer.element.name()
    )
}

impl<'a, 'b> Gatherer<'a, 'b> {
    fn add_tiles(&mut self, index: usize, tiles: &'b BTreeMap<u32, Tile<'a>>) -> Result<()> {
        let (layers, overrides) = (self.inputs.layers, self.inputs.overrides);
        let layer = &layers.drawn[index];
        let known = || {
            layer
                .tiles
                .iter()
                .filter_map(|it| Some((it, tiles.get(&(it.global & ID))?)))
        };
        let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
        for (placed, _) in known().filter(|it| overrides.replacement(it.1).is_none()) {
            *counts.entry(placed.global).or_default() += 1;
        }
        let usual = counts.into_iter().max_by_key(|it| it.1).map(|it| it.0);
        for (&placed, tile) in known() {
            let drawn = self.add(index, tile, placed, Mount::Cell, None)?;
            // What replaces a tile of the lowest layer needs ground to stand on.
            if let Some(global) =
                usual.filter(|_| drawn.is_none() && layers.lowest() == Some(index))
            {
                self.add(
                    index,
                    &tiles[&(global & ID)],
                    Placed { global, ..placed },
                    Mount::Cell,
                    None,
                )?;
            }
        }
        Ok(())
    }

    /// The tile objects of a drawn layer, or those of the collision layers.
    fn add_objects(
        &mut self,
        index: Option<usize>,
        tiles: &'b BTreeMap<u32, Tile<'a>>,
    ) -> Result<()> {
        let Inputs {
            file,
            grid,
            objects,
            layers,
            ..
        } = *self.inputs;
        let mut mounted = Vec::new();
        for (number, object) in objects
            .iter()
            .enumerate()
            .filter(|it| it.1.drawn_in == index)
        {
            if let Some((global, tile)) = object
                .global
                .and_then(|it| Some((it, tiles.get(&(it & ID))?)))
            {
                let at = pair(file, &object.element, ["x", "y"])?;
                let depth = if grid.is_isometric() {
                    at.element_sum()
                } else {
                    at.y
                };
                let by_index = object.layer.element.get("draworder") == Some("index");
                mounted.push((
                    if by_index { 0.0 } else { depth },
                    number,
                    global,
                    tile,
                    grid.cell_of(at),
                ));
            }
        }
        mounted.sort_by(|a, b| a.0.total_cmp(&b.0));
        let places = layers
            .drawn
            .iter()
            .flat_map(|it| &it.tiles)
            .map(|it| it.at)
            .filter(|_| !mounted.is_empty());
        let map = layers
            .lowest()
            .map(|_| Rect::around(places).grown(8 * grid.span));
        let map = map.unwrap_or(Rect::around([IVec2::ZERO].into_iter()).grown(1 << 12));
        for (_, number, global, tile, cell) in mounted {
            let element = &objects[number].element;
            let (mount, middle) = objects[number].mount(file, grid, tile)?;
            let at = (middle - DVec2::Y * f64::from(grid.span / 2))
                .round()
                .clamp(DVec2::splat(-1e9), DVec2::splat(1e9))
                .as_ivec2();
            // The picture of the player, or of anything else that moves, only shows where it starts.
            let drawn = element.flag("drawn").unwrap_or(element.name() != "start");
            let stamp = match index.filter(|_| drawn && map.index(at).is_some()) {
                Some(index) => self.add(
                    index,
                    tile,
                    Placed { cell, at, global },
                    mount,
                    Some(element),
                )?,
                None => None,
            };
            self.found.objects[number] = Some(ObjectTile {
                middle,
                stamp,
                class: tile.class(),
                entries: tile.entries().to_vec(),
            });
        }
        Ok(())
    }

    fn add_image(&mut self, index: usize, image: &Tile<'a>) -> Result<()> {
        let Inputs { grid, layers, .. } = *self.inputs;
        let (layer, clip) = (&layers.drawn[index], &image.frames[0].0);
        let pose = Pose {
            grid,
            global: 0,
            mount: Mount::Image,
        };
        let placement = pose.placement(image, clip.size.as_dvec2());
        let at = grid.screen_corner() + layer.setting.offset - placement.translation;
        let mut ignore = |why: &str| {
            self.notes.push(format!("ignored {}, {why}", image.name));
            Ok(())
        };
        let tiles = Rect::around(layers.drawn.iter().flat_map(|it| &it.tiles).map(|it| it.at));
        let off = (at - (tiles.min.as_dvec2() + tiles.max.as_dvec2()) / 2.0)
            .abs()
            .max_element();
        if off.max(placement.translation.abs().max_element()) > pose.reach() {
            return ignore("which reaches further than any map");
        }
        let (at, tint) = (at.round().as_ivec2(), layer.setting.tint);
        let mut art = Sketch::new(image, &pose, self.found.clock, &mut self.budget)?.draw(tint);
        let is_under = layers.lowest().is_none_or(|lowest| index < lowest);
        let covers = 2 * art.rect.moved(at).overlap(tiles).area() >= tiles.area()
            && art.matter().count() == art.rect.area();
        if is_under && covers && layers.lowest().is_some() && layer.setting.blocking.is_none() {
            return ignore("which is a backdrop: it is a full rectangle behind the tiles");
        } else if !is_under && (tint[3] < 1.0 || layer.setting.blend != Blend::Normal) {
            art = art.into_glaze(layer.setting.blend);
        }
        let hints = Hints {
            kind: Some(Kind::Sheet),
            ..Hints::default()
        };
        let art = self.keep(art, hints, image.name.clone(), Vec::new());
        self.stamp(Stamp {
            art,
            at,
            layer: index,
            cell: IVec2::ZERO,
        });
        Ok(())
    }

    /// Returns its stamp, unless it is replaced.
    fn add(
        &mut self,
        layer: usize,
        tile: &'b Tile,
        placed: Placed,
        mount: Mount,
        object: Option<&Element>,
    ) -> Result<Option<usize>> {
        let Inputs {
            file,
            grid,
            layers,
            overrides,
            ..
        } = *self.inputs;
        let (Placed { cell, at, global }, source) = (placed, &layers.drawn[layer]);
        if let Some(art) = overrides.replacement(tile) {
            self.found.replaced.push(Stamp {
                art,
                at,
                layer,
                cell,
            });
            return Ok(None);
        }
        if !self.hints.contains_key(&global) {
            let is_new =
                !(0..16).any(|flips| self.hints.contains_key(&(global & ID | flips << 28)));
            let note = |remark| {
                self.notes.extend(
                    is_new.then(|| format!("{}, {}: {remark}", tile.name, place(cell, source))),
                )
            };
            self.hints.insert(
                global,
                hints::read(tile, overrides.tile(tile), global, grid, note)?,
            );
        }
        let mut hints = object
            .into_iter()
            .fold(self.hints[&global], Hints::of_object);
        let is_lowest = layers.lowest() == Some(layer);
        if grid.is_flat() {
            (hints.kind, hints.height) = (
                Some(if is_lowest { Kind::Floor } else { Kind::Sheet }),
                None,
            );
        }
        let (mut tint, blend) = (
            source.setting.tint,
            if is_lowest {
                Blend::Normal
            } else {
                source.setting.blend
            },
        );
        tint[3] *= object.map_or(Ok(1.0), |it| opacity(file, it))?;
        let key = (global, tint.map(f64::to_bits), blend);
        let mut made = self.made.get(&key).into_iter().flatten();
        let art = match made.find(|it| it.0 == mount && it.1 == hints) {
            Some(found) => found.2,

            None => {
                let art = self.make(
                    tile,
                    &Pose {
                        grid,
                        global,
                        mount,
                    },
                    (tint, blend),
                    hints,
                )?;
                self.made.entry(key).or_default().push((mount, hints, art));
                art
            }
        };
        Ok(Some(self.stamp(Stamp {
            art,
            at,
            layer,
            cell,
        })))
    }

    fn make(
        &mut self,
        tile: &'b Tile,
        pose: &Pose,
        (tint, blend): ([f64; 4], Blend),
        hints: Hints,
    ) -> Result<usize> {
        self.orders.push(Order {
            art: self.found.arts.len(),
            sketch: Sketch::new(tile, pose, self.found.clock, &mut self.budget)?,
            tint,
            blend,
            mount: pose.mount,
        });
        let placement = pose.placement(tile, tile.frames[0].0.size.as_dvec2());
        let (mut figures, mut points) = (Vec::new(), 0);
        for object in tile
            .entries()
            .iter()
            .flat_map(|it| it.all("objectgroup"))
            .flat_map(|it| it.all("object"))
        {
            let figure = Figure::read(tile.file, object, |step, turn| turn.rotate(step))?;
            points += figure.points.len();
            if points > MAX_TILE_POINTS {
                let cause =
                    format!("a tile's collision shapes may have at most {MAX_TILE_POINTS} corners");
                return Err(tile.file.error(object, cause));
            }
            // A point marks a place on the tile, such as a socket, and is in nobody's way.
            if figure.points.len() > 1 {
                figures.push(figure.mapped(|at| placement.transform_point2(at)));
            }
        }
        let blank = Art::joined(&[], |_| true);
        Ok(self.keep(blank, hints, tile.name.clone(), figures))
    }

    fn keep(&mut self, art: Art, hints: Hints, name: String, figures: Vec<Figure>) -> usize {
        self.found.arts.push(art);
        self.found.hints.push(hints);
        self.found.sources.push(Source { name, figures });
        self.found.arts.len() - 1
    }

    fn stamp(&mut self, stamp: Stamp) -> usize {
        self.found.stamps.push(stamp);
        self.found.stamps.len() - 1
    }

    /// Draws the tiles' pictures, the most used first: those are the likeliest to be too much.
    fn draw(self) -> Result<Pictures<'a>> {
        let (Inputs { file, grid, .. }, mut found, mut orders) =
            (self.inputs, self.found, self.orders);
        let mut uses = vec![0; found.arts.len()];
        found.stamps.iter().for_each(|it| uses[it.art] += 1);
        orders.sort_by_key(|it| std::cmp::Reverse(uses[it.art]));
        // So far, only the image layers have any pixels.
        let mut drawn: usize = found.arts.iter().map(|it| it.rect.area()).sum();
        for order in orders {
            let mut art = order.sketch.draw(order.tint);
            drawn += art.rect.area() * uses[order.art];
            if drawn > MAX_DRAWN_PIXELS {
                let cause =
                    format!("a map's tiles may draw at most {MAX_DRAWN_PIXELS} pixels in all");
                return Err(file.error(&file.root, cause));
            } else if order.blend != Blend::Normal {
                art = art.into_glaze(order.blend);
            }
            // On a flat map, a tile that covers its cell is a floor, such as a bridge.
            let covers = || art.matter().count() as i32 * 8 >= grid.span.pow(2) * 7;
            if grid.is_flat() && order.mount == Mount::Cell && covers() {
                found.hints[order.art].kind = Some(Kind::Floor);
            }
            found.arts[order.art] = art;
        }
        Ok(found)
    }
}
