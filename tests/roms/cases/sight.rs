//! What keeps the play in sight: highlights that answer at once and stay through a turn, and
//! silhouettes. `-- --nocapture` prints the figures in `docs/tactics.md` and `docs/stage.md`.

use super::assert_same;
use dimetric::host::Renderer;
use dimetric::{Map, Sheet};
use dimetric_emulator::{Gba, Keys, Rom, Screen};
use scenarios::sight::{self as script, FIRST_WALK, FRAMES, LANES, LIT, TURNS, WALK};

/// The rim and the fill of a blue highlight.
const BLUE: [u16; 2] = [4 | 11 << 5 | 27 << 10, 13 | 21 << 5 | 31 << 10];

/// The script on the host, with this budget for highlights.
fn pictures(map: &Map<'static>, kid: &Sheet<'static>, budget: u32) -> Vec<Screen> {
    let mut stage = dimetric::stage!(map, sprites: 8, highlights: 64).unwrap();
    let mut renderer = Box::new(Renderer::new(script::RESERVE).unwrap());
    let mut actors = Vec::new();
    stage.set_highlight_budget(Some(budget));
    let draw = |frame| {
        script::play(&mut stage, frame, kid, &mut actors).unwrap();
        Screen::from_pixels(renderer.draw(&mut stage))
    };
    (0..FRAMES).map(draw).collect()
}

/// The host's tests check where dots, highlights and silhouettes are. This finds the same pictures on
/// the console, one in each of its frames, so none is late or torn.
#[test]
fn highlights_appear_at_once_and_stay_through_a_turn_with_no_late_frame() {
    let rom = Rom::named("sight");
    let words: &[u32] = bytemuck::pod_collect_to_vec(rom.image()).leak();
    let map = (0..words.len())
        .filter(|&at| words[at] == u32::from_le_bytes(*b"DMAP"))
        .find_map(|at| Map::from_bytes(bytemuck::cast_slice(&words[at..])).ok())
        .unwrap();
    let kid = concat!(env!("CARGO_MANIFEST_DIR"), "/../../gfx/kid.toml");
    let kid = dimetric_bake::bake_sheet(kid).unwrap().leak();
    let [dots, whole] = [0, u32::MAX].map(|budget| pictures(&map, &kid, budget));

    let mut gba = Gba::new(&rom);
    gba.run_until(100, |gba| gba.values_so_far("recut").len() >= 4);
    let first = gba.values("recut").len();
    let (mut lit, mut is_whole) = (vec![0; first], vec![false; first]);
    for frame in first..FRAMES as usize {
        gba.step(Keys::NONE);
        is_whole.push(gba.screen().pixels() != dots[frame].pixels());
        if is_whole[frame] {
            assert_same(
                gba.screen(),
                &whole[frame],
                &format!("frame {frame}"),
                |_, _| true,
            );
        }
        let pixels = gba.screen().pixels().iter();
        lit.push(pixels.filter(|pixel| BLUE.contains(pixel)).count());
    }

    // A dot has 44 pixels. Some are off screen, or under others.
    let (cycles, from) = (gba.spans("commit"), LIT as usize);
    assert!(lit[from - 1] == 0 && lit[from] > 50 * 44, "{}", lit[from]);
    let frames = 1 + is_whole[from..].iter().position(|&it| it).unwrap();
    println!(
        "61 cells are whole in {frames} frames: {:?}",
        &cycles[from - 1..from + frames]
    );
    assert!(frames <= 6 && lit[from + frames - 1] > 2 * lit[from]);
    let turns = TURNS.start as usize..TURNS.end as usize;
    assert!(lit[turns.clone()].iter().all(|&pixels| pixels > 45 * 44));
    println!("the frames of a turn: {:?}", &cycles[turns][..24]);
}

#[test]
fn eight_silhouettes_that_all_move_cost_at_most_30_000_cycles_a_frame() {
    let mut gba = Gba::boot("sight");
    gba.run_to_finish(FRAMES as usize + 100);
    let (cycles, recut) = (gba.spans("commit"), gba.values("recut"));
    let mut worst = Vec::new();
    for (number, lane) in (0..).zip(LANES) {
        let first = (FIRST_WALK + 2 * WALK * number) as usize;
        let plain = first + 1..first + WALK as usize;
        let extra: Vec<u32> = (plain.clone())
            .map(|frame| {
                assert_eq!(recut[frame + WALK as usize], 8, "{lane:?}");
                cycles[frame + WALK as usize] - cycles[frame]
            })
            .collect();
        let mean = extra.iter().sum::<u32>() / extra.len() as u32;
        let (most, cut) = (*extra.iter().max().unwrap(), recut[plain].iter().max());
        println!("{lane:?}: mean {mean}, worst {most}; without silhouettes {cut:?} are cut");
        worst.push(most);
    }
    assert!(worst.iter().all(|&cycles| cycles <= 30_000));
}
