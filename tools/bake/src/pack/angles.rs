//! Renders a scene from the angles of its turn.

use super::between::{Examples, PackedView, Packer};
use super::capture::Capture;
use super::exposure::Exposure;
use super::masks;
use super::palette::Palette;
use crate::Result;
use crate::geometry::Camera;
use crate::progress::{Progress, Stage};
use crate::render::raster::scan;
use crate::render::{Picture, Renderer, Style};
use crate::scene::{Color, Cutaway, Scene, is_in};
use crate::turn::Recipe;
use dimetric::internal::format::MAX_HEIGHT;
use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Projection, ViewPos};
use glam::DVec2;
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The tiles that a codebook learns from: so many, and two more for each block that it is to have.
const EXAMPLES: usize = 18_000;
/// However large a view is, the codebook learns from this many angles.
const FEWEST_EXAMPLE_VIEWS: usize = 6;
/// The views on either side of a dock are compared with it by the eye, so they get this many times
/// the usual share of tiles with quads of their own.
const BESIDE_A_DOCK: f64 = 1.5;

/// A lit scene.
pub(super) struct Angles<'a> {
    scene: &'a Scene,
    renderer: Renderer<'a>,
    style: Style,
    progress: Progress<'a>,
}

impl<'a> Angles<'a> {
    pub fn new(scene: &'a Scene, style: Style, progress: Progress<'a>) -> Self {
        progress(Stage::Light);
        Self {
            scene,
            renderer: Renderer::new(scene),
            style,
            progress,
        }
    }

    /// The colours of its views that glow.
    pub fn glowing(&self) -> BTreeSet<Color> {
        match self.style {
            Style::Lit => self.renderer.glowing().clone(),
            _ => BTreeSet::new(),
        }
    }

    /// See [`Renderer::unused_glow`].
    pub fn unused_glow(&self) -> &[Color] {
        self.renderer.unused_glow()
    }

    /// View `number` of a turn with `steps` in each quarter. Only an exact one has masks.
    fn capture(&self, number: usize, steps: u8, is_exact: bool) -> Result<Capture> {
        let projection = Projection::at_step(number as u32, steps.into());
        // Between docks the whole picture is on the move, and water may stand still.
        let is_animated = self.style == Style::Lit
            && self.scene.clock.phases > 1
            && number.is_multiple_of(steps.into());
        let view = self.renderer.render(projection, self.style);
        let cycles = is_animated.then(|| self.renderer.inks());
        let mut capture = Capture::new(self.scene, projection, &view, cycles)?;
        let mut views = vec![view];
        for cutaway in &self.scene.cutaways {
            let (first, changed) =
                self.changed_tiles(cutaway, projection, &views[0].picture, &capture);
            let corner = ViewPos::new(capture.origin.x, capture.origin.y + first as i32 * 8);
            let area = (corner, [capture.columns * 8, changed.len() * 8]);
            let inside = self
                .renderer
                .render_inside(cutaway, area, projection, self.style);
            capture.add_strip(self.scene, &inside, cycles, first, &changed)?;
            views.extend(is_exact.then_some(inside));
        }
        if is_exact {
            capture.masks = masks::index(self.scene, projection, &views);
        }
        Ok(capture)
    }

    /// The first row of tiles that a cutaway changes, and the columns in each row from there.
    fn changed_tiles(
        &self,
        cutaway: &Cutaway,
        projection: Projection,
        picture: &Picture,
        whole: &Capture,
    ) -> (usize, Vec<Range<usize>>) {
        let camera = Camera::new(projection);
        let [outside, inside] = [None, Some(cutaway)].map(|it| self.scene.cut_away(it, camera));
        let mut rows = vec![(usize::MAX, 0); whole.rows];
        let mut change = |pixel: ViewPos| {
            let [column, row] =
                [pixel.x - whole.origin.x, pixel.y - whole.origin.y].map(|at| at as usize / 8);
            if let Some((first, end)) = rows.get_mut(row).filter(|_| column < whole.columns) {
                (*first, *end) = (column.min(*first), (column + 1).max(*end));
            }
        };
        for face in (self.scene.faces.iter()).filter(|it| inside[it.piece] && !outside[it.piece]) {
            let corners = Vec::from_iter(face.positions().map(|at| camera.project(at)));
            scan(&corners, &mut change);
        }
        // What showed through a doorway was dark, and now is lit.
        for (at, pixel) in picture.pixels() {
            let middle = DVec2::new(at.x.into(), at.y.into()) + 0.5;
            let point = camera.unproject(middle, pixel.z.into());
            if cutaway.rooms.iter().any(|room| is_in(room, point)) {
                change(at);
            }
        }
        let is_changed = |&(_, end): &(usize, usize)| end > 0;
        let first = rows.iter().position(is_changed).unwrap_or(0);
        let end = rows.iter().rposition(is_changed).map_or(0, |last| last + 1);
        (
            first,
            rows[first..end]
                .iter()
                .map(|&(first, end)| first.min(end)..end)
                .collect(),
        )
    }

    /// Does `work` for each of `numbers` on all threads, and tells how far it has come.
    fn for_each<T: Send>(
        &self,
        numbers: &[usize],
        stage: fn(usize, usize) -> Stage,
        work: impl Fn(usize) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let done = AtomicUsize::new(0);
        let tell = |done| (self.progress)(stage(done, numbers.len()));
        tell(0);
        let results: Vec<Result<T>> = (numbers.par_iter().with_max_len(1))
            .map(|&number| work(number))
            .inspect(|_| tell(done.fetch_add(1, Ordering::Relaxed) + 1))
            .collect();
        // Not in parallel, so that the error is always the same one.
        results.into_iter().collect()
    }

    pub fn docks(&self, docks: &[Dock]) -> Result<Vec<Capture>> {
        let numbers = Vec::from_iter(docks.iter().map(|dock| usize::from(dock.index())));
        let stage = |done, total| Stage::Docks { done, total };
        self.for_each(&numbers, stage, |dock| self.capture(dock, 1, true))
    }

    /// All `4 × steps` views.
    pub fn exact(&self, steps: u8) -> Result<Vec<Capture>> {
        let numbers = Vec::from_iter(0..4 * usize::from(steps));
        let stage = |done, total| Stage::Views { done, total };
        self.for_each(&numbers, stage, |number| self.capture(number, steps, true))
    }

    /// The views between docks, each of about `tiles`. `colours` are the palette's, from the
    /// backdrop on.
    pub fn packed(
        &self,
        steps: u8,
        tiles: usize,
        recipe: &Recipe,
        palette: &Palette,
        colours: &[Color],
    ) -> Result<(Packer, Vec<PackedView>)> {
        let (per_quarter, exposure) = (usize::from(steps), Exposure::new(&self.scene.grid));
        let numbers = Vec::from_iter((0..4 * per_quarter).filter(|it| it % per_quarter != 0));

        let wanted = EXAMPLES + 2 * recipe.blocks;
        let count = (wanted / tiles.max(1)).clamp(FEWEST_EXAMPLE_VIEWS, numbers.len());
        // Stepping by the golden ratio spreads them over the sides, and over the angles of a side.
        let spread = (0..).map(|n| (f64::from(n) * 0.618_034).fract() * numbers.len() as f64);
        let mut chosen = indexmap::IndexSet::new();
        for place in spread {
            if chosen.insert(numbers[place as usize]) && chosen.len() == count {
                break;
            }
        }
        let stage = |done, total| Stage::Examples { done, total };
        let examples = self.for_each(&Vec::from_iter(chosen), stage, |number| {
            let view = self.capture(number, steps, false)?;
            Ok(Examples::of(&view, palette, &exposure, wanted / count))
        })?;
        (self.progress)(Stage::Learning);
        let examples = examples
            .into_iter()
            .fold(Examples::default(), Examples::add);
        let packer = Packer::learn(&examples, colours, self.top(), recipe);

        // The others make up for what the two beside the docks get.
        let beside = (recipe.own * BESIDE_A_DOCK).min(1.0);
        let others = recipe.own - (beside - recipe.own) * 2.0 / (per_quarter - 3) as f64;
        let stage = |done, total| Stage::Views { done, total };
        let views = self.for_each(&numbers, stage, |number| {
            let own = match [1, per_quarter - 1].contains(&(number % per_quarter)) {
                _ if per_quarter < 8 => recipe.own,
                true => beside,
                false => others,
            };
            Ok(packer.pack(self.capture(number, steps, false)?, palette, &exposure, own))
        })?;
        Ok((packer, views))
    }

    /// No view has a greater height.
    fn top(&self) -> u16 {
        let corners = self.scene.faces.iter().flat_map(|face| face.positions());
        let top = corners.fold(0.0, |top: f64, at| top.max(at.z));
        (top + 1.0).min(MAX_HEIGHT.into()) as u16
    }
}
