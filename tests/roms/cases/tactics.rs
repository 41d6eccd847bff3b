//! Highlights and Snowball's rules on the console, against the same code on the host.
//! `-- --nocapture` prints the figures in `docs/tactics.md` and `docs/snowball-rules.md`.

use scenarios::highlights as script;

use dimetric::Map;
use dimetric::host::Renderer;
use dimetric_bake::{Options, bake_map, bake_sheet};
use dimetric_emulator::{Gba, Keys, Screen};
use snowball_rules::{Battle, Field, Lineup, Opponent, Skill};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn maps() -> [Map<'static>; 4] {
    let bake = |name| {
        bake_map(
            format!("{ROOT}/maps/{name}.toml"),
            &Options::default().turn_steps(0),
        )
    };
    ["schoolyard", "millpond", "hilltop", "glen"].map(|name| bake(name).unwrap().leak())
}

fn worst(name: &str, figures: &[u32]) -> u32 {
    let (mean, worst) = (
        figures.iter().sum::<u32>() / figures.len() as u32,
        *figures.iter().max().unwrap(),
    );
    println!("{name}: mean {mean}, worst {worst}");
    worst
}

#[test]
fn highlights_are_the_same_on_console_and_host_in_every_frame() {
    let (maps, kid) = (
        maps(),
        bake_sheet(format!("{ROOT}/gfx/kid.toml")).unwrap().leak(),
    );
    let mut stage = dimetric::stage!(&maps[0], sprites: 4, highlights: 64).unwrap();
    let mut renderer = Box::new(Renderer::new(script::RESERVE).unwrap());
    let mut gba = Gba::boot("highlights");
    gba.run_until(100, |gba| {
        gba.all_spans().iter().any(|(name, _)| *name == "commit")
    });
    let (mut played, mut compared) = (0, 0);
    while played < 4 * script::ACT - 2 {
        gba.step(Keys::NONE);
        let committed = gba.values("pending").len() as u32;
        if committed <= played {
            continue;
        }
        let mut expected = None;
        while played < committed {
            script::play(&mut stage, played, &maps, &kid).unwrap();
            expected = Some(Screen::from_pixels(renderer.draw(&mut stage)));
            played += 1;
        }
        let wrong = gba.screen().differences(&expected.unwrap());
        assert!(
            wrong.is_empty(),
            "frame {played}: {} pixels, from {:?}",
            wrong.len(),
            wrong[0]
        );
        compared += 1;
    }
    assert!(compared > 4 * script::ACT - 20);
}

#[test]
fn highlights_are_built_within_their_budget_and_written_in_vblank() {
    let mut gba = Gba::boot("highlights");
    gba.watch_writes();
    gba.run_to_finish(1200);
    let writes = gba.take_writes();
    let layer = writes
        .iter()
        .filter(|write| (0x0600_8800..0x0600_A800).contains(&write.address));
    assert!(layer.clone().count() > 100);
    assert_eq!(layer.clone().find(|write| !write.in_vblank()), None);

    let (cycles, pending) = (gba.spans("commit"), gba.values("pending"));
    // Frames in which a map's water moves say nothing about highlights.
    let quiet = |frames: std::ops::Range<usize>| {
        frames
            .filter(|&frame| gba.values("map tiles")[frame] == 0)
            .map(|frame| cycles[frame])
    };
    for lit in (30..cycles.len()).step_by(script::ACT as usize) {
        // From this frame, 61 cells are built while nothing else changes.
        let frames = 1 + pending[lit..lit + 40].iter().sum::<u32>() as usize;
        let [bare, showing] =
            [lit - 4..lit, lit + 36..lit + 40].map(|frames| quiet(frames).min().unwrap());
        let extra: Vec<u32> = quiet(lit..lit + frames).map(|busy| busy - bare).collect();
        println!(
            "{frames} frames to build; {} cycles to show",
            showing - bare
        );
        assert!(worst("building", &extra) < 40_000 && showing - bare < 500);
        assert!(extra.iter().sum::<u32>() < 32_000 * extra.len() as u32 && frames <= 24);
    }
}

#[test]
fn the_opponent_plays_the_same_battles_on_the_console_within_its_budget() {
    let mut gba = Gba::boot("opponent");
    gba.run_to_finish(20_000);
    let (maps, mut hashes) = (maps(), Vec::new());
    for seed in 0..6 {
        let mut buffer = [0; Field::WORDS];
        let field = Field::new(&maps[seed % 3], &mut buffer).unwrap();
        let mut opponent = Opponent::new([Skill::Normal, Skill::Hard][seed / 3]);
        let mut battle = Battle::new(&field, &Lineup::EVEN, seed as u32);
        while battle.winner().is_none() {
            battle
                .apply(&field, opponent.decide(&battle, &field))
                .unwrap();
            hashes.push(battle.hash());
        }
    }
    assert_eq!(gba.values("hash"), hashes);
    for name in ["movement", "targets", "forecast", "order", "apply", "hash"] {
        worst(name, gba.spans(name));
    }
    println!("stack: {}", gba.stack_used());
    let mut steps = gba.spans("think").iter();
    let decision = |&count: &u32| steps.by_ref().take(count as usize).sum();
    let decisions = Vec::from_iter(gba.values("steps").iter().map(decision));
    // It thinks for under a second, even if each frame spares it only 46,000 cycles.
    assert!(worst("decision", &decisions) <= 60 * 46_000);
    assert!(worst("think", gba.spans("think")) <= 24_000);
}
