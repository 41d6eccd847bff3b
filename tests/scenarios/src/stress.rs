//! Scripts that work a stage hard. The `stress` ROM and the host run the same ones, on maps and
//! sheets that a test bakes and puts in the cartridge.

use dimetric::internal::prelude::*;
use dimetric::space::{Dock, Facing, Fx, Turn, WorldPos, WorldVec};
use dimetric::terrain::Level;
use dimetric::{ActorId, Bucket, Error, Event, Importance, Layer, Map, Reserve, Sheet, Stage};

/// Where the [`Assets`] start, from the start of the cartridge.
pub const ASSETS_OFFSET: usize = 1 << 20;
/// The stage's capacity.
pub const SPRITES: usize = 128;
/// Little enough is left that every limit is met.
pub const RESERVE: Reserve = Reserve::NONE
    .objects(48)
    .sprite_bytes(8192)
    .scanline_cycles(780)
    .palettes(6);

/// How long [`Script::Visit`] stays on a map.
pub const VISIT_FRAMES: u32 = 120;

/// What to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// Everything at once: sprites of every size come, go and leap about, while the camera
    /// scrolls, jumps, turns and changes map. On the console, the game uses all of its own share.
    Chaos,
    /// Scrolling with a few walkers, on a console whose game takes 1.3 frames now and then.
    Late,
    /// No actors, and the camera going 8 px right and 8 down in every frame, then back.
    Scroll,
    /// Twelve walkers pacing, with the camera on one.
    Pace,
    /// Twelve actors put on fresh spots of open ground in every frame, from each dock in turn.
    Scatter,
    /// Nothing, on a console whose game asks agb for one screenblock more than it is promised.
    Greedy,
    /// Twelve actors put anywhere near a small map in every frame, while it turns and its gate swings.
    Swarm,
    /// Each map in turn for [`VISIT_FRAMES`]: a fade, and then a whole circle round twelve actors.
    Visit,
}

impl Script {
    pub const ALL: [Self; 8] = [
        Self::Chaos,
        Self::Late,
        Self::Scroll,
        Self::Pace,
        Self::Scatter,
        Self::Greedy,
        Self::Swarm,
        Self::Visit,
    ];
}

/// A script and what it needs.
pub struct Assets {
    pub script: Script,
    pub maps: heapless::Vec<Map<'static>, 64>,
    pub sheets: heapless::Vec<Sheet<'static>, 16>,
}

impl Assets {
    /// Reads the script's number, then blobs after their lengths, all in words, until a zero.
    pub fn open(mut bytes: &'static [u8]) -> Result<Self, Error> {
        let word = |bytes: &mut &[u8]| {
            bytes.split_off(..4).map_or(0, |word| {
                u32::from_le_bytes([word[0], word[1], word[2], word[3]]) as usize
            })
        };
        let mut assets = Self {
            script: Script::ALL[word(&mut bytes)],
            maps: heapless::Vec::new(),
            sheets: heapless::Vec::new(),
        };
        let full = |capacity| Error::Full {
            what: "blobs",
            capacity,
        };
        while let length @ 1.. = word(&mut bytes) {
            let blob = bytes
                .split_off(..length)
                .ok_or(Error::Invalid("the assets are cut short"))?;
            match Map::from_bytes(blob) {
                Ok(map) => assets.maps.push(map).map_err(|_| full(64))?,
                Err(_) => assets
                    .sheets
                    .push(Sheet::from_bytes(blob)?)
                    .map_err(|_| full(16))?,
            }
        }
        Ok(assets)
    }
}

/// A script under way.
pub struct Run {
    assets: Assets,
    actors: heapless::Vec<ActorId, SPRITES>,
    focus: WorldPos,
    random: u32,
    pub frames: u32,
}

impl Run {
    pub fn new(assets: Assets, stage: &mut Stage) -> Result<Self, Error> {
        let mut run = Self {
            assets,
            actors: heapless::Vec::new(),
            focus: middle(stage),
            random: 0x1234_5679,
            frames: 0,
        };
        // The host cannot tell where the console's beam is, so pictures that are compared go by a count.
        match run.assets.script {
            Script::Chaos => stage.fix_cuts(12),
            Script::Late | Script::Swarm | Script::Visit => stage.fix_cuts(u8::MAX),
            _ => {}
        }

        if matches!(
            run.assets.script,
            Script::Late | Script::Pace | Script::Scatter | Script::Swarm | Script::Visit
        ) {
            for index in 0..12 {
                let at = run.focus + WorldVec::new(index % 4 * 32 - 56, index / 4 * 32 - 24, 0);
                let actor = stage.spawn(&run.assets.sheets[0], on_floor(stage, at))?;
                run.actors.push(actor).ok();
            }
            stage.follow(run.actors[5]);
        }
        Ok(run)
    }

    pub fn actors(&self) -> &[ActorId] {
        &self.actors
    }

    /// Runs a frame's logic.
    pub fn step(&mut self, stage: &mut Stage) -> Result<(), Error> {
        self.frames += 1;
        match self.assets.script {
            Script::Chaos => self.chaos(stage)?,
            Script::Greedy => {}
            Script::Scatter => self.scatter(stage)?,
            Script::Swarm => self.swarm(stage)?,
            Script::Visit => self.visit(stage)?,
            Script::Scroll => {
                let along = ((self.frames % 80) as i32 - 40).abs() - 20;
                stage.look_at(self.focus + WorldVec::new(12 * along, 4 * along, 0));
                stage.snap_camera();
            }
            Script::Late | Script::Pace => {
                for (index, &actor) in (0..).zip(&self.actors) {
                    let way = Facing::ALL[((self.frames / 24 + index) % 4 * 2) as usize];
                    stage.actor(actor)?.walk(way.vector(Fx::ONE));
                }
            }
        }
        stage.tick();
        Ok(())
    }

    fn scatter(&mut self, stage: &mut Stage) -> Result<(), Error> {
        stage.set_dock(Dock::new((self.frames / 40) as u8));
        stage.look_at(self.focus);
        stage.snap_camera();
        for index in 0..self.actors.len() {
            // Where a walker can be: clear of the cell's edges.
            let (cell, along) = (self.near(self.focus, 80).cell(), self.below(5) - 2);
            let spot = cell.centre(0)
                + if index % 2 == 0 {
                    WorldVec::new(along, 0, 0)
                } else {
                    WorldVec::new(0, along, 0)
                };
            let info = stage.terrain().cell(cell);
            if info.ground.is_some_and(|ground| !ground.blocked) && !info.water {
                let spot = on_floor(stage, spot);
                stage
                    .actor(self.actors[index])?
                    .set_position(spot)
                    .set_facing(Facing::ALL[index % 8]);
            }
        }
        Ok(())
    }

    fn swarm(&mut self, stage: &mut Stage) -> Result<(), Error> {
        if self.frames == 12 {
            stage.turn(Turn::Right);
        }
        // A damaged map may have lost its gate.
        let _ = stage.set_switch("gate", ["shut", "open"][self.frames as usize / 4 % 2]);
        stage.look_at(self.near(middle(stage), 40));
        stage.snap_camera();
        for index in 0..self.actors.len() {
            let spot = self.near(middle(stage), 48);
            stage.actor(self.actors[index])?.set_position(WorldPos {
                z: Fx::from_num(index * 2),
                ..spot
            });
        }
        Ok(())
    }

    fn visit(&mut self, stage: &mut Stage) -> Result<(), Error> {
        match self.frames % VISIT_FRAMES {
            1 => {
                let next = (self.frames / VISIT_FRAMES) as usize % self.assets.maps.len();
                stage.change_map(&self.assets.maps[next])?;
            }
            22 => (0..4).for_each(|_| stage.turn(Turn::Right)),
            _ => {}
        }
        if stage.next_event() == Some(Event::MapChanged) {
            for index in 0..self.actors.len() {
                let spot = self.near(middle(stage), if index == 5 { 1 } else { 48 });
                let spot = on_floor(stage, spot);
                stage.actor(self.actors[index])?.set_position(spot);
            }
            stage.snap_camera();
        }
        Ok(())
    }

    fn chaos(&mut self, stage: &mut Stage) -> Result<(), Error> {
        match self.below(60) {
            0 => stage.turn(Turn::Left),
            1 | 2 => stage.turn(Turn::Right),
            3 | 4 => self.focus = self.near(middle(stage), i32::from(stage.map().size().0) * 9),
            5..=8 => _ = stage.set_switch("gate", ["shut", "open"][self.frames as usize % 2]),
            _ => self.focus = self.near(self.focus, 6),
        }
        if self.frames.is_multiple_of(150) {
            stage.change_map(
                &self.assets.maps[self.frames as usize / 150 % self.assets.maps.len()],
            )?;
        }
        stage.look_at(on_floor(stage, self.focus));
        stage.snap_camera();

        // The crowd swells past every limit, then thins out again.
        let wanted = 4 + (self.frames % 200).abs_diff(100) as usize;
        for _ in 0..3 {
            if self.actors.len() > wanted {
                let leaving = self.below(self.actors.len() as i32);
                stage.despawn(self.actors.swap_remove(leaving as usize));
            } else {
                // The stage being full is part of the test.
                let _ = self.add_actor(stage);
            }
        }
        for index in 0..self.actors.len() {
            let (id, dice) = (self.actors[index], self.below(100));
            let near_camera = self.near(self.focus, 100);
            let landing = on_floor(stage, near_camera)
                + WorldVec::new(0, 0, [0, 0, 0, 9, 40, -30, 1100][self.below(7) as usize]);
            let mut actor = stage.actor(id)?;
            match dice {
                0..=7 => actor.set_position(landing),
                8 => actor.set_visible(self.below(4) > 0),
                9 => actor.jump(10),
                10..=39 => actor.steer(self.below(3) - 1, self.below(3) - 1),
                _ => &mut actor,
            };
        }
        Ok(())
    }

    fn add_actor(&mut self, stage: &mut Stage) -> Result<(), Error> {
        let which = self.below(self.assets.sheets.len() as i32);
        let (sheet, at) = (
            self.assets.sheets[which as usize],
            self.near(self.focus, 90),
        );
        let id = stage.spawn(&sheet, on_floor(stage, at))?;
        self.actors.push(id).ok();
        let mut actor = stage.actor(id)?;
        actor.set_bucket(
            [
                Bucket::Corpse,
                Bucket::Item,
                Bucket::Standing,
                Bucket::Standing,
                Bucket::Effect,
            ][self.below(5) as usize],
        );
        actor.set_importance(
            [Importance::Low, Importance::Normal, Importance::High][self.below(3) as usize],
        );
        match self.below(12) {
            0 => _ = actor.set_silhouette(true),
            1 | 2 => _ = actor.set_shadow(Some(&self.assets.sheets[1]))?,
            3 => _ = actor.attach(&self.assets.sheets[1], [5, -9], Layer::Behind)?,
            _ => {}
        }
        Ok(())
    }

    fn below(&mut self, limit: i32) -> i32 {
        self.random = self
            .random
            .wrapping_mul(1_664_525)
            .wrapping_add(1_013_904_223);
        (((self.random >> 16) * limit as u32) >> 16) as i32
    }

    fn near(&mut self, point: WorldPos, reach: i32) -> WorldPos {
        let mut offset = || Fx::from_bits((self.below(2 * reach) - reach) * 256 + self.below(256));
        point
            + WorldVec {
                x: offset(),
                y: offset(),
                z: Fx::ZERO,
            }
    }
}

fn middle(stage: &Stage) -> WorldPos {
    let (width, height) = stage.map().size();
    on_floor(
        stage,
        WorldPos::new(i32::from(width) * 8, i32::from(height) * 8, 0),
    )
}

fn on_floor(stage: &Stage, point: WorldPos) -> WorldPos {
    WorldPos {
        z: stage
            .terrain()
            .floor_at(point, Level::Ground)
            .unwrap_or_default(),
        ..point
    }
}
