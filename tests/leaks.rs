//! A host stage frees its memory. This is a program of its own, because it counts allocations.

use dimetric::{Reserve, host::Renderer};

#[test]
fn a_dropped_stage_leaves_nothing_on_the_heap() {
    let map = dimetric_bake::bake_map("tests/fixtures/version-2.dmap", &Default::default());
    let map = map.unwrap().leak();
    let mut renderer = Box::new(Renderer::new(Reserve::NONE).unwrap());
    let heap = allocation_counter::measure(|| {
        let mut stage = dimetric::stage!(&map, sprites: 64, highlights: 32).unwrap();
        stage.enable_boxes(dimetric::box_memory!()).unwrap();
        stage.tick();
        renderer.draw(&mut stage);
    });
    assert!(heap.bytes_max > 10_000, "{heap:?}");
    assert_eq!(heap.bytes_current, 0);
}
