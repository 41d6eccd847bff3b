//! A damaged map on a live stage: an error or a spoilt picture, never a panic.

use super::{Random, grid, support};
use dimetric::host::Renderer;
use dimetric::space::{ScreenPos, Turn, WorldPos};
use dimetric::{Map, Reserve};

#[test]
fn no_damage_that_gets_past_the_checks_panics_a_stage() {
    let things = r#"
        turn_steps = 4
        solid = [{ shape = "box", at = [1, 1], height = 130, switch = "gate", state = "shut" }]
        switch = [{ name = "gate", states = ["shut", "open"] }]
        bridge = [{ at = [0, 2], height = 8 }]
    "#;
    let sound = support::map_from_toml(&format!(
        "{things}{}water = \"\"\"\n...\n...\n..~\n\"\"\"",
        grid(3, |x, y| 1 + x * y)
    ));
    let (kid, mut random, mut opened) = (support::project_sheet("kid"), Random(5), 0);
    let mut renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
    let views = sound.header().views;
    for round in 0..600 {
        let mut words: Vec<u32> = sound
            .as_bytes()
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word))
            .collect();
        // The header, the views' headers, or many words anywhere.
        let (first, count, hits) = [
            (4, 26, 1),
            (views.offset as i32 / 4, 23 * 4, 1),
            (30, words.len() as i32 - 30, 400),
        ][round % 3];
        for _ in 0..hits {
            let at = (first + random.below(count)) as usize;
            words[at] = [
                !0,
                0,
                words[at] ^ 1 << random.below(32),
                words[at].wrapping_add(4),
            ][random.below(4) as usize];
        }
        // Undamaged view headers, or few rounds would get as far as drawing.
        if hits > 1 {
            let headers = views.offset as usize..views.offset as usize + 16 * 23 * 4;
            bytemuck::cast_slice_mut(&mut words)[headers.clone()]
                .copy_from_slice(&sound.as_bytes()[headers]);
        }
        let Ok(map) = Map::from_bytes(bytemuck::cast_slice(words.leak())) else {
            continue;
        };
        let Ok(mut stage) = dimetric::stage!(&map, sprites: 4, cells: (8, 8)) else {
            continue;
        };
        opened += 1;
        let actors = [(8, 8), (24, 8), (8, 40), (40, 40)]
            .map(|(x, y)| stage.spawn(&kid, WorldPos::new(x, y, 6)).unwrap());
        for tick in 0..30 {
            let _ = stage.set_switch("gate", ["shut", "open"][tick / 4 % 2]);
            stage
                .actor(actors[tick % 4])
                .unwrap()
                .steer(1, random.below(3) - 1)
                .jump(8);
            if tick == 13 {
                stage.turn(Turn::Right);
            }
            stage.tick();
            renderer.commit(&mut stage);
            stage.pick(ScreenPos::new(random.below(240), random.below(160)));
        }
    }
    assert!(opened > 300, "{opened}");
}
