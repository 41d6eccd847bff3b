//! Rooms, storeys, bodies and the camera: the world of an action game, from its scene to its events.

use dimetric_test_support as support;

mod bodies;
mod camera;
mod crowd;
mod faults;
mod leaps;
mod limits;
mod long_routes;
mod model;
mod queries;
mod reference;
mod rooms;
mod routes;
mod searches;
mod storeys;

use dimetric::space::{Cell, WorldPos, WorldVec};
use dimetric::{Actor, ActorId, Event, Map, Sheet, Stage};
use dimetric_bake::{BakedMap, Options};
use std::sync::LazyLock;

const RED: u16 = 0x001F;
static WALKER: LazyLock<Sheet<'static>> = LazyLock::new(|| support::plain_sheet([16, 32], RED));
static CRATE: LazyLock<Sheet<'static>> = LazyLock::new(|| support::project_sheet("crate"));
static LIFT: LazyLock<Sheet<'static>> = LazyLock::new(|| support::project_sheet("lift"));

fn bake(text: &str) -> dimetric_bake::Result<BakedMap> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scene.toml");
    std::fs::write(&path, text).unwrap();
    dimetric_bake::bake_map(path, &Options::default().turn_steps(0))
}

/// A scene from rows of heights, apart by spaces or lines, and whatever follows its grid.
fn scene(rows: &str, more: &str) -> String {
    let cell = |letter| match letter {
        '#' => "1#".to_owned(),
        '~' => "0~".to_owned(),
        letter => format!("{letter}"),
    };
    let rows = rows
        .split_whitespace()
        .map(|row| Vec::from_iter(row.chars().map(cell)).join(","));
    format!(
        "[grid]\nheights = \"\"\"\n{}\n\"\"\"\n{more}",
        Vec::from_iter(rows).join("\n")
    )
}

/// The rows of a flat square, 6 px high.
fn flat(side: usize) -> String {
    format!("{} ", "1".repeat(side)).repeat(side)
}

fn case(name: &str) -> Map<'static> {
    let path = format!(
        "{}/tests/worlds/cases/{name}.toml",
        env!("CARGO_MANIFEST_DIR")
    );
    dimetric_bake::bake_map(path, &Options::default())
        .unwrap()
        .leak()
}

/// The middle of a cell of the usual ground.
fn at(x: i16, y: i16) -> WorldPos {
    Cell::new(x, y).centre(6)
}

/// A stage with room for everything, and the events that it has raised.
struct World {
    stage: Stage,
    events: Vec<Event>,
}

impl World {
    fn new(rows: &str, more: &str) -> Self {
        Self::on(&bake(&scene(rows, more)).unwrap().leak())
    }

    fn on(map: &Map<'static>) -> Self {
        let mut stage = dimetric::stage!(map, sprites: 128, bodies: 64, routes: 32).unwrap();
        stage.enable_boxes(dimetric::box_memory!()).unwrap();
        Self {
            stage,
            events: Vec::new(),
        }
    }

    fn spawn(&mut self, position: impl Into<WorldPos>) -> ActorId {
        self.stage.spawn(&WALKER, position).unwrap()
    }

    fn solid(&mut self, position: impl Into<WorldPos>) -> ActorId {
        let id = self.spawn(position);
        self.actor(id).set_solid(true).unwrap();
        id
    }

    fn actor(&mut self, id: ActorId) -> Actor<'_> {
        self.stage.actor(id).unwrap()
    }

    fn position(&self, id: ActorId) -> WorldPos {
        self.stage.position(id).unwrap()
    }

    fn run(&mut self, ticks: usize) {
        for _ in 0..ticks {
            self.stage.tick();
            self.events
                .extend(std::iter::from_fn(|| self.stage.next_event()));
        }
    }

    /// Walks an actor a unit a tick in a direction.
    fn walk(&mut self, id: ActorId, [x, y]: [i32; 2], ticks: usize) {
        for _ in 0..ticks {
            self.actor(id).walk(WorldVec::new(x, y, 0));
            self.run(1);
        }
    }

    /// Runs until an event has been raised, and returns how many ticks that took.
    #[track_caller]
    fn wait_for(&mut self, event: Event, most: usize) -> usize {
        for ticks in 0..most {
            if let Some(index) = self.events.iter().position(|&it| it == event) {
                self.events.remove(index);
                return ticks;
            }
            self.run(1);
        }
        panic!(
            "no {event:?} in {:?}; {:?}",
            self.events,
            Vec::from_iter(self.stage.actors())
        );
    }

    fn count(&self, event: Event) -> usize {
        self.events.iter().filter(|&&it| it == event).count()
    }
}
