//! The stage, seen through the host renderer.

use dimetric_test_support as support;

mod actors;
mod background;
mod budget;
mod colour;

mod hiding;
mod large;
mod order;
mod overload;
mod space;
mod stored;
mod turn;

use dimetric::host::{Pixels, Renderer};
use dimetric::space::{Dock, WorldPos};
use dimetric::{ActorId, Map, Reserve, Sheet, Stage};

/// Colours that no scenery has.
const RED: u16 = 0x001F;
const GREEN: u16 = 0x03E0;
const BLUE: u16 = 0x7C00;

/// A stage and a screen for it.
struct Set {
    stage: Stage,
    renderer: Box<Renderer>,
}

impl Set {
    fn new(map: &Map<'static>) -> Self {
        Self::reserving(map, Reserve::NONE)
    }

    fn reserving(map: &Map<'static>, reserve: Reserve) -> Self {
        Self {
            stage: dimetric::stage!(map, sprites: 256).unwrap(),
            renderer: Box::new(Renderer::new(reserve).unwrap()),
        }
    }

    fn look(&mut self, dock: Dock, at: WorldPos) {
        self.stage.set_dock(dock);
        self.stage.look_at(at);
        self.stage.snap_camera();
    }

    fn spawn(&mut self, sheet: &Sheet<'static>, at: WorldPos) -> ActorId {
        self.stage.spawn(sheet, at).unwrap()
    }

    fn actor(&mut self, id: ActorId) -> dimetric::Actor<'_> {
        self.stage.actor(id).unwrap()
    }

    fn draw(&mut self) -> Box<Pixels> {
        Box::new(*self.renderer.draw(&mut self.stage))
    }

    fn step(&mut self) -> Box<Pixels> {
        self.stage.tick();
        self.draw()
    }

    fn count(&mut self, colour: u16) -> usize {
        count(&self.draw(), colour)
    }
}

fn count(pixels: &Pixels, colour: u16) -> usize {
    pixels.iter().filter(|&&pixel| pixel == colour).count()
}

/// The `[grid]` of a square map, from the height of each cell.
fn grid(side: usize, height: impl Fn(usize, usize) -> usize) -> String {
    let row = |y| {
        (0..side)
            .map(|x| height(x, y).to_string())
            .collect::<Vec<_>>()
            .join(" ")
    };
    format!(
        "[grid]\nheights = \"\"\"\n{}\n\"\"\"\n",
        (0..side).map(row).collect::<Vec<_>>().join("\n")
    )
}

/// A flat square map 6 px high, with only its docks, and more of a scene after its grid.
fn field(side: usize, more: &str) -> Map<'static> {
    support::map_from_toml(&format!("turn_steps = 0\n{}{more}", grid(side, |_, _| 1)))
}

/// Seeded numbers.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: i32) -> i32 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % limit as u64) as i32
    }
}
