//! Who is on the map: the player, eleven walkers who wander by found paths, a corpse and items.
//!
//! They start at the map's markers. A map without those gets them on open ground near its middle.

use super::cursor::top_of;
use dimetric::Sheet;
use dimetric::motion::Walker;
use dimetric::path::{MIN_BUDGET, PathFinder, Search};
use dimetric::space::{Cell, Facing, Fx, WorldPos};
use dimetric::{ActorId, Bucket, Error, Importance, Layer, Stage};
/// The sprite sheets.
pub struct Cast {
    pub people: [Sheet<'static>; 3],
    pub shadow: Sheet<'static>,
    pub items: Sheet<'static>,
    pub effects: Sheet<'static>,
    pub cursor: Sheet<'static>,
}

/// For the player's silhouette, in RGB555. The usual one is white, and so is the schoolyard.
const SKY_BLUE: u16 = 0x7EF0;
const WALKERS: usize = 11;
const PALETTES: [&str; 3] = ["red", "green", "gold"];
const ITEMS: [&str; 4] = ["apple", "lantern", "mitten", "snowballs"];
/// How far a walker goes at a time, in cells.
const RANGE: i16 = 5;

pub struct People {
    pub player: ActorId,
    walkers: [ActorId; WALKERS],
    /// The walker to be sent off next.
    next: usize,
    /// Whom the finder is working for.
    searching: Option<ActorId>,
    player_goal: Option<WorldPos>,
    random: Random,
}

impl People {
    pub fn arrive(stage: &mut Stage, cast: &Cast) -> Result<Self, Error> {
        let (map, mut random) = (stage.map(), Random(0x9E37_79B9));
        let (width, height) = map.size();
        let middle = Cell::new(width as i16 / 2, height as i16 / 2);
        let start = map
            .marker("start")
            .map(WorldPos::from)
            .ok()
            .or_else(|| open_ground_near(stage, middle));
        // Looking for ground where there is none goes over the whole map, so once is enough.
        let (has_ground, start) = (start.is_some(), start.unwrap_or(middle.centre(0)));
        let mut place = |stage: &Stage, name: &str, index: usize| {
            let marker = map
                .markers()
                .filter(|marker| marker.name.starts_with(name))
                .nth(index);
            marker
                .map(WorldPos::from)
                .or_else(|| {
                    has_ground.then(|| open_ground_near(stage, random.near(start.cell())))?
                })
                .unwrap_or(start)
        };
        let walker = Walker::for_step(stage.terrain().step_height());

        let player = stage.spawn(&cast.people[0], start)?;
        let mut actor = stage.actor(player)?;
        actor
            .set_walker(walker.with_drop(u8::MAX))
            .set_speed(Fx::ONE);
        actor
            .set_importance(Importance::High)
            .set_silhouette_colour(SKY_BLUE)
            .set_shadow(Some(&cast.shadow))?;
        stage.follow(player);
        stage.snap_camera();

        let mut walkers = [player; WALKERS];
        for (index, id) in walkers.iter_mut().enumerate() {
            *id = stage.spawn(&cast.people[index % 3], place(stage, "walker", index))?;
            let mut actor = stage.actor(*id)?;
            actor
                .set_palette(PALETTES[index % 3])?
                .set_shadow(Some(&cast.shadow))?;
            actor
                .set_walker(walker)
                .set_speed(Fx::from_bits([128, 176, 96][index % 3]));
            actor.set_facing(Facing::ALL[index * 2 % 8]);
        }
        let balloon = stage
            .actor(walkers[1])?
            .attach(&cast.effects, [6, -20], Layer::Behind)?;
        stage.actor(balloon)?.play("balloon")?;

        let corpse = stage.spawn(&cast.people[0], place(stage, "corpse", 0))?;
        stage.actor(corpse)?.set_palette("green")?.lie_down();
        for (index, name) in ITEMS.into_iter().enumerate() {
            let item = stage.spawn(&cast.items, place(stage, "item", index))?;
            stage.actor(item)?.play(name)?.set_bucket(Bucket::Item);
        }
        Ok(Self {
            player,
            walkers,
            next: 0,
            searching: None,
            player_goal: None,
            random,
        })
    }

    /// How many of the twelve are on the move.
    pub fn moving(&self, stage: &Stage) -> usize {
        self.walkers
            .iter()
            .chain([&self.player])
            .filter(|&&id| stage.is_moving(id))
            .count()
    }

    pub fn send_player(&mut self, goal: WorldPos) {
        (self.player_goal, self.searching) = (Some(goal), None);
    }

    /// Works on one search for a part of the frame, or starts the next. The player's comes first.
    pub fn wander(&mut self, stage: &mut Stage, finder: &mut PathFinder) -> Result<(), Error> {
        if let Some(id) = self.searching {
            match finder.resume(stage.terrain(), MIN_BUDGET) {
                Ok(Search::Done) => {
                    let mut actor = stage.actor(id)?;
                    // A player who has been steered away meanwhile is not where the route starts.
                    if let (Ok(route), false) = (finder.route(), actor.is_moving()) {
                        actor.follow(route);
                    }
                    self.searching = None;
                }
                Ok(_) => {}
                // There is no way there, so it stays.
                Err(_) => self.searching = None,
            }
            return Ok(());
        }
        let (id, goal) = match self.player_goal.take() {
            Some(goal) => (stage.actor(self.player)?.stop().id(), Some(goal)),
            None => {
                self.next = (self.next + 1) % WALKERS;
                let actor = stage.actor(self.walkers[self.next])?;
                let (id, cell) = (actor.id(), actor.position().cell());
                (
                    id,
                    (!actor.is_moving())
                        .then(|| open_ground(stage, self.random.near(cell)))
                        .flatten(),
                )
            }
        };
        let actor = stage.actor(id)?;
        let (walker, from) = (actor.walker(), actor.position());
        self.searching = goal
            .and_then(|goal| finder.start(stage.terrain(), walker, from, goal).ok())
            .map(|()| id);
        Ok(())
    }
}

fn open_ground(stage: &Stage, cell: Cell) -> Option<WorldPos> {
    let info = stage.terrain().cell(cell);
    let open = info.deck.is_some()
        || info
            .ground
            .is_some_and(|ground| !ground.blocked && !info.water);
    open.then(|| top_of(stage, cell)).flatten()
}

/// The first open cell in growing squares around `cell`.
fn open_ground_near(stage: &Stage, cell: Cell) -> Option<WorldPos> {
    let ring = |reach: i16| {
        (-reach..=reach).flat_map(move |along| {
            [
                (along, reach),
                (reach, along),
                (along, -reach),
                (-reach, along),
            ]
        })
    };
    (0..70)
        .flat_map(ring)
        .find_map(|(x, y)| open_ground(stage, Cell::new(cell.x + x, cell.y + y)))
}

struct Random(u32);

impl Random {
    /// A cell within [`RANGE`] of `cell`.
    fn near(&mut self, cell: Cell) -> Cell {
        let mut offset = || {
            self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (((self.0 >> 16) * (2 * RANGE as u32 + 1)) >> 16) as i16 - RANGE
        };
        Cell::new(cell.x + offset(), cell.y + offset())
    }
}
