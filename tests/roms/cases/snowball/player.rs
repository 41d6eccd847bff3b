//! Somebody at the console. It presses buttons, and sees what `games/snowball/src/telemetry.rs` shows.

use dimetric::space::Facing;
use dimetric::tactics::Spot;
use dimetric_emulator::{Gba, Keys, Rom};
use snowball_rules::{Attack, Battle, Command, Skill, Special};
use std::sync::LazyLock;

pub static ROM: LazyLock<Rom> = LazyLock::new(|| Rom::named("snowball"));

/// Frames for which the game may go on without asking anything: several turns of the opponent's.
pub const PATIENCE: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prompt {
    None,
    Title,
    Battles,
    Skill,
    Page,
    Orders,
    Look,
    Move,
    Aim,
    Facing,
    Pause,
    Result,
    Question,
    Thinking,
}

/// What the console says of its battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Telemetry {
    pub seed: u32,
    pub commands: usize,
    pub hash: u32,
}

pub struct Player {
    pub gba: Gba,
    /// Held beside whatever is pressed: for four turns of the map, and then let go for long enough
    /// that the highlights are drawn again.
    pub holding: Keys,
    /// The console's hash after each command.
    pub hashes: Vec<u32>,
    /// The most frames in a row that the opponent has thought for.
    pub longest_thought: usize,
    thought: usize,
    prompt_address: u32,
    battle_address: u32,
    camera_address: u32,
}

impl Player {
    /// Powers on with this in the save memory, or with a new cartridge's.
    pub fn power_on(sram: Option<&[u8]>) -> Self {
        let mut player = Self::watching(sram);
        player.gba.stop_drawing();
        player
    }

    /// The same, for a test that looks at the screen.
    pub fn watching(sram: Option<&[u8]>) -> Self {
        let mut gba = Gba::new(&ROM);
        if let Some(sram) = sram {
            gba.sram().copy_from_slice(sram);
        }
        // Until start-up has cleared it, RAM is noise.
        gba.run(10);
        let [prompt_address, battle_address, camera_address] =
            ["SNOWBALL_PROMPT", "SNOWBALL_BATTLE", "SNOWBALL_CAMERA"]
                .map(|name| gba.address_of(name));
        Self {
            gba,
            holding: Keys::NONE,
            hashes: Vec::new(),
            longest_thought: 0,
            thought: 0,
            prompt_address,
            battle_address,
            camera_address,
        }
    }

    pub fn power_cycle(mut self) -> Self {
        Self::power_on(Some(self.gba.sram()))
    }

    pub fn prompt(&self) -> Prompt {
        use Prompt::*;
        let all = [
            None, Title, Battles, Skill, Page, Orders, Look, Move, Aim, Facing, Pause, Result,
            Question, Thinking,
        ];
        all[self.gba.read_u32(self.prompt_address) as usize & 63]
    }

    pub fn selected(&self) -> u32 {
        self.gba.read_u32(self.prompt_address) >> 8
    }

    /// The dock, unless the map is turning; and where the world's origin is on screen.
    pub fn camera(&self) -> (Option<u32>, [i32; 2]) {
        let [dock, x, y] = [0, 4, 8].map(|offset| self.gba.read_u32(self.camera_address + offset));
        ((dock < 4).then_some(dock), [x as i32, y as i32])
    }

    /// Waits until the camera is at rest, and returns the dock.
    pub fn settle(&mut self) -> u32 {
        let mut still = 0;
        for _ in 0..200 {
            let before = self.camera();
            self.wait(1);
            still = if self.camera() == before {
                still + 1
            } else {
                0
            };
            if let (8.., Some(dock)) = (still, before.0) {
                return dock;
            }
        }
        panic!("the camera does not come to rest");
    }

    pub fn telemetry(&self) -> Telemetry {
        let [seed, commands, hash] =
            [0, 4, 8].map(|offset| self.gba.read_u32(self.battle_address + offset));
        Telemetry {
            seed,
            commands: commands as usize,
            hash,
        }
    }

    pub fn step(&mut self, keys: Keys) {
        let is_held = self.gba.frames_run() % 120 < 80;
        self.gba
            .step(if is_held { keys | self.holding } else { keys });
        self.thought = if self.prompt() == Prompt::Thinking {
            self.thought + 1
        } else {
            0
        };
        self.longest_thought = self.longest_thought.max(self.thought);
        let Telemetry { commands, hash, .. } = self.telemetry();
        self.hashes.resize(commands, hash);
    }

    pub fn wait(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.step(Keys::NONE));
    }

    /// Waits until the game asks the player something.
    #[track_caller]
    pub fn asked(&mut self) -> Prompt {
        for _ in 0..PATIENCE {
            match self.prompt() {
                Prompt::None | Prompt::Thinking => self.step(Keys::NONE),
                prompt => return prompt,
            }
        }
        panic!("the game has asked nothing for {PATIENCE} frames");
    }

    /// The same, reading through any dialogue.
    #[track_caller]
    pub fn read_on(&mut self) -> Prompt {
        for _ in 0..20 {
            match self.asked() {
                Prompt::Page => self.press(Keys::A),
                prompt => return prompt,
            }
        }
        panic!("the dialogue does not end");
    }

    pub fn press(&mut self, keys: Keys) {
        self.step(keys);
        self.step(keys);
        self.step(Keys::NONE);
    }

    /// Chooses a row of the menu that must be showing.
    #[track_caller]
    pub fn choose(&mut self, menu: Prompt, row: u32) {
        self.steer(menu, row, |_| Keys::DOWN);
        self.press(Keys::A);
    }

    /// Presses the keys that `towards` gives until `wanted` is selected.
    #[track_caller]
    fn steer(&mut self, prompt: Prompt, wanted: u32, towards: impl Fn(&Self) -> Keys) {
        for _ in 0..100 {
            assert_eq!(self.read_on(), prompt);
            if self.selected() == wanted {
                return;
            }
            self.press(towards(self));
        }
        panic!("{prompt:?} never selects {wanted:#x}");
    }

    /// From the title to the first question of a battle. Without a skill it is for two players.
    pub fn start(&mut self, map: u32, skill: Option<Skill>) {
        self.choose(Prompt::Title, u32::from(skill.is_none()));
        self.choose(Prompt::Battles, map);
        if let Some(skill) = skill {
            self.choose(Prompt::Skill, skill as u32);
        }
        self.asked();
    }

    /// The key that goes north, east, south or west from where the camera now is.
    fn key_for(&self, way: Facing) -> Keys {
        let dock = self.gba.read_u32(self.prompt_address) as usize >> 6 & 3;
        [Keys::UP, Keys::RIGHT, Keys::DOWN, Keys::LEFT][(way as usize / 2 + 4 - dock) % 4]
    }

    fn point_at(&mut self, prompt: Prompt, spot: Spot, from_a_list: bool) {
        let (x, y) = (spot.cell.x as u8, spot.cell.y as u8);
        self.steer(
            prompt,
            u32::from_le_bytes([x, y, spot.level as u8, 0]),
            |player| match player.selected().to_le_bytes() {
                _ if from_a_list => Keys::RIGHT,
                [at, ..] if at != x => {
                    player.key_for(if at < x { Facing::East } else { Facing::West })
                }
                [_, at, ..] if at != y => {
                    player.key_for(if at < y { Facing::South } else { Facing::North })
                }
                _ => Keys::SELECT,
            },
        );
    }

    /// Gives a command to the active unit of `battle`, through the menus.
    pub fn give(&mut self, battle: &Battle, command: Command) {
        self.prepare(battle, command);
        self.press(Keys::A);
    }

    /// All of that but the last press of A.
    pub fn prepare(&mut self, battle: &Battle, command: Command) {
        match command {
            Command::Move(spot) => {
                self.choose(Prompt::Orders, 0);
                self.point_at(Prompt::Move, spot, false);
            }
            Command::Undo => self.steer(Prompt::Orders, 0, |_| Keys::DOWN),
            Command::Attack(attack, spot) => {
                self.choose(Prompt::Orders, if attack == Attack::Throw { 1 } else { 2 });
                let is_lob =
                    attack.special(battle.unit(battle.active()).kind) == Some(Special::Lob);
                self.point_at(Prompt::Aim, spot, !is_lob);
            }
            Command::Scoop => self.steer(Prompt::Orders, 3, |_| Keys::DOWN),
            Command::End(facing) => {
                if self.read_on() == Prompt::Orders {
                    self.choose(Prompt::Orders, 4);
                }
                self.steer(Prompt::Facing, facing as u32, |player| {
                    player.key_for(facing)
                });
            }
        }
    }
}
