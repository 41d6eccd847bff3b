//! Scenes that take their pixels from one painting.

use dimetric::internal::prelude::*;
use std::collections::BTreeSet;

use dimetric::space::{Projection, ViewPos};
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::preview::wireframe;
use dimetric_bake::internal::render::{Picture, Renderer, Style};
use dimetric_bake::internal::scene::{Color, DVec3, Origin, Scene};

use crate::{Folder, hex, level, piece, view};

const SIZE: [u32; 2] = [240, 200];
const PAINTING: &str = "\n[painting]\nimage = 'painting.png'\norigin = [120, 70]\n";

const HOUSE: &str = r#"
    grid.heights = "2 2 2 2 2 2\n2 2 2 2 2 2\n2 2 2 2 2 2\n2 2 2 2 2 2\n1 1 1 1 1 1\n1 1 1 1 1 1"
    ramp = [{ at = [0, 4], up = "north" }]
    fence = [{ from = [1, 5], to = [4, 5] }]
    solid = [
        { name = "house", shape = "box", at = [1, 1], size = [4, 2], height = 30 },
        { name = "roof", shape = "gable", on = "house", height = 14, overhang = 0.2 },
        { name = "chimney", shape = "box", at = [2, 2.2], size = [0.5, 0.5], z = 44, height = 22 },
        { name = "mound", shape = "dome", at = [4, 4], size = [1.5, 1.5], height = 9, outline = '#458' },
    ]
"#;

/// Paints a scene: `color` is given each covered pixel's piece, world position and normal.
fn paint(folder: &Folder, geometry: &str, color: impl Fn(&str, DVec3, DVec3) -> Color) -> Scene {
    let bare = folder.scene(geometry);
    let picture = view(&Renderer::new(&bare), 0);
    folder.image("painting.png", SIZE, |x, y| {
        let at = ViewPos::new(x - 120, y - 70);
        let pixel = picture.at(at)?;
        let normal = bare.faces[pixel.face as usize].plane().normal;
        Some(color(piece(&bare, pixel), position(0, at, pixel.z), normal))
    });
    folder.scene(&(geometry.to_owned() + PAINTING))
}

fn position(step: u32, at: ViewPos, z: f32) -> DVec3 {
    let point = Projection::at_step(step, 12).unproject(at, dimetric::space::Fx::from_num(z));
    DVec3::from([point.x, point.y, point.z].map(|it| it.to_num::<f64>()))
}

/// Which channel is much the strongest, which no level of light changes.
fn hue(color: Color) -> Option<usize> {
    let channels = color.channels();
    let leads = |i: usize| (0..3).all(|other| other == i || channels[i] > channels[other] + 6);
    (0..3).find(|&i| leads(i))
}

const RED: Option<usize> = Some(0);
const GREEN: Option<usize> = Some(1);

fn turn(scene: &Scene) -> Vec<Picture> {
    let renderer = Renderer::new(scene);
    (0..48).map(|step| view(&renderer, step)).collect()
}

#[test]
fn dock_0_is_the_painting_even_if_that_is_noise() {
    let folder = Folder::new();
    let noise = |x: i32, y: i32| Color(((x * 7919 + y * 104_729 + x * y * 31) % 181 * 181) as u16);
    folder.image("painting.png", SIZE, |x, y| Some(noise(x, y)));
    folder.image("tree.png", [12, 20], |x, y| {
        (x * 2 + y > 9).then_some(Color(1))
    });
    let more = "switch = [{ name = 'door', states = ['shut', 'open'] }]
        prop = [{ kind = 'tree', at = [0, 2] }, { kind = 'fir', at = [5, 2] },
                { kind = 'crate', at = [2, 3], switch = 'door', state = 'shut' },
                { kind = 'rock', at = [2, 3], switch = 'door', state = 'open' }]
        bridge = [{ at = [0, 5], height = 8 }]
        props.fir = [{ shape = 'cross', image = 'tree.png' }]";
    let geometry = HOUSE.to_owned() + more;
    let scene = folder.scene(&(geometry.clone() + PAINTING));
    let (pictures, bare) = (turn(&scene), turn(&folder.scene(&geometry)));
    for (at, pixel) in pictures[0].pixels() {
        assert_eq!(
            pixel.color,
            noise(at.x + 120, at.y + 70),
            "{at:?} of {}",
            piece(&scene, pixel)
        );
    }
    let covered = pictures[0].pixels().count();
    let missed = scene.painting.as_ref().unwrap().missed.len();
    assert!(covered > 12_000 && covered + missed == 240 * 200);
    // Painting takes no pixel from any angle, and adds none.
    for (painted, bare) in pictures.iter().zip(&bare) {
        assert!(
            painted
                .pixels()
                .map(|it| it.0)
                .eq(bare.pixels().map(|it| it.0))
        );
    }
}

#[test]
fn a_chimneys_colour_is_on_no_other_face_and_no_face_is_bare() {
    let scene = paint(&Folder::new(), HOUSE, |piece, at, _| match piece {
        "chimney" => hex("#f01010"),
        _ if at.z as i32 % 4 == 0 => hex("#10b010"),
        _ => hex("#20e020"),
    });
    assert_eq!(scene.warnings, [""; 0]);
    for (step, picture) in turn(&scene).iter().enumerate() {
        for (at, pixel) in picture.pixels().filter(|it| it.1.color != hex("#458")) {
            // Where the painting does not show the fence, it keeps its own wood.
            let name = piece(&scene, pixel);
            let expected = if name == "chimney" { RED } else { GREEN };
            let excused = name == "fence" && pixel.color.channels()[1] > 6;
            assert!(
                hue(pixel.color) == expected || excused,
                "{name} at {at:?}, step {step}"
            );
        }
    }
}

/// The colours seen at any angle on the side of the house that looks towards `outward`.
fn wall_colors(scene: &Scene, outward: DVec3) -> BTreeSet<Color> {
    let mut colors = BTreeSet::new();
    for picture in turn(scene) {
        let on_wall = picture.pixels().filter(|(_, it)| {
            piece(scene, it) == "house" && scene.faces[it.face as usize].plane().normal == outward
        });
        colors.extend(on_wall.map(|it| it.1.color));
    }
    assert!(!colors.is_empty());
    colors
}

#[test]
fn a_door_is_not_repeated_and_the_back_is_in_shade() {
    let scene = paint(&Folder::new(), HOUSE, |piece, at, normal| {
        let door =
            piece == "house" && normal == DVec3::Y && (at.x - 56.0).abs() < 7.0 && at.z < 32.0;
        if door { hex("#f01010") } else { hex("#20e020") }
    });
    assert!(wall_colors(&scene, DVec3::Y).contains(&hex("#f01010")));
    for outward in [-DVec3::Y, DVec3::X, -DVec3::X] {
        assert!(
            wall_colors(&scene, outward)
                .iter()
                .all(|&it| hue(it) == GREEN)
        );
    }
    let green = hex("#20e020").channels()[1];
    assert!(
        wall_colors(&scene, -DVec3::Y)
            .iter()
            .all(|it| it.channels()[1] < green)
    );
}

#[test]
fn a_borrowed_pattern_carries_on_unmirrored_and_a_gap_is_filled_in_step() {
    let geometry = format!(
        "light = {{ sun = [0, 0, 1], shadows = false }}
         solid = [{{ name = 'house', shape = 'box', at = [0, 1], size = [4, 1], height = 24 }},
                  {{ shape = 'box', at = [2, 3], size = [0.4, 0.4], height = 50 }}]\n{}",
        level(4, 4, 0)
    );
    let stripe = |x: f64| Color(1000 * (1 + x as u16 % 3));
    let scene = paint(&Folder::new(), &geometry, |piece, at, _| match piece {
        "house" => stripe(at.x),
        _ => Color(31),
    });
    let renderer = Renderer::new(&scene);
    for (step, outward) in [(12, DVec3::Y), (24, -DVec3::Y)] {
        let picture = view(&renderer, step);
        let wall = picture.pixels().filter(|(_, it)| {
            piece(&scene, it) == "house" && scene.faces[it.face as usize].plane().normal == outward
        });
        let mut count = 0;
        for (at, pixel) in wall {
            let x = position(step, at, pixel.z).x;
            let from_left = if step == 12 { x } else { 64.0 - x };
            assert_eq!(pixel.color, stripe(from_left), "{at:?} at step {step}");
            count += 1;
        }
        assert!(count > 1200);
    }
}

#[test]
fn a_named_donor_a_patch_and_listed_details_are_obeyed() {
    let folder = Folder::new();
    let geometry = |keys: &str| {
        format!(
            "solid = [{{ name = 'house', shape = 'box', at = [0, 0], size = [2, 2], height = 24, {keys} }}]\n{}",
            level(3, 3, 0)
        )
    };
    let two_tone =
        |_: &str, _, normal: DVec3| hex(if normal.x > 0.5 { "#f01010" } else { "#20e020" });
    let back = |scene: &Scene| -> Vec<_> {
        let hues: BTreeSet<_> = wall_colors(scene, -DVec3::Y).into_iter().map(hue).collect();
        hues.into_iter().collect()
    };
    assert_eq!(back(&paint(&folder, &geometry(""), two_tone)), [GREEN]);
    assert_eq!(
        back(&paint(
            &folder,
            &geometry("faces.north.donor = 'east'"),
            two_tone
        )),
        [RED]
    );
    let patched = paint(&folder, &geometry("material = '#1010f0'"), two_tone);
    assert_eq!(back(&patched), [Some(2)]);
    let is_back = |face: &&dimetric_bake::internal::scene::Face| face.plane().normal == -DVec3::Y;
    assert!(
        patched
            .faces
            .iter()
            .filter(is_back)
            .all(|it| it.origin == Origin::Patch)
    );

    let all_of_the_left = geometry("") + PAINTING + "details = [[0, 0, 120, 200]]";
    assert_eq!(back(&folder.scene(&all_of_the_left)), [RED]);
    for (donor, cause) in [
        ("hous.south", "did you mean `house.south`"),
        ("west", "no plain part"),
    ] {
        let text = geometry(&format!("donor = '{donor}'")) + PAINTING;
        let error = load(folder.write("map.toml", text))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("map.toml:1:") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn two_merged_trees_and_a_fence_are_cut_apart_and_leave_no_ghost() {
    let folder = Folder::new();
    // The feet are at (120, 110) and (136, 118) of the painting; the fence starts at (56, 102).
    let in_tree = |x: i32, y: i32, [foot_x, foot_y]: [i32; 2]| {
        (-14..14).contains(&(x - foot_x)) && (-30..0).contains(&(y - foot_y))
    };
    folder.image("painting.png", SIZE, |x, y| {
        let above_fence_foot = 102.0 + (f64::from(x) + 0.5 - 56.0) / 2.0 - (f64::from(y) + 0.5);
        let picket = (56..88).contains(&x) && x % 4 < 2 && (0.0..8.0).contains(&above_fence_foot);
        Some(hex(
            match (
                in_tree(x, y, [136, 118]) || picket,
                in_tree(x, y, [120, 110]),
            ) {
                (true, _) => "#f01010",
                (_, true) => "#20e020",
                _ => "#e0e0e0",
            },
        ))
    });
    let scene = folder.scene(&format!(
        "solid = [
            {{ name = 'far', shape = 'cross', at = [2, 2], trace = [[106, 80], [134, 80], [134, 110], [106, 110]] }},
            {{ name = 'near', shape = 'cross', at = [3, 2], trace = [[122, 84], [150, 84], [150, 118], [122, 118]],
               without = ['#e0e0e0', '#20e020'] }}]
         fence = [{{ from = [0, 4], to = [2, 4], height = 8, without = ['#e0e0e0'] }}]\n{}{PAINTING}",
        level(5, 5, 0)
    ));
    let pictures = turn(&scene);
    for (at, pixel) in pictures.iter().flat_map(Picture::pixels) {
        let expected = match piece(&scene, pixel) {
            "far" => GREEN,
            "near" | "fence" => RED,
            _ => None,
        };
        assert_eq!(
            hue(pixel.color),
            expected,
            "{at:?} of {}",
            piece(&scene, pixel)
        );
    }
    let area = |step: usize, name| {
        pictures[step]
            .pixels()
            .filter(|it| piece(&scene, it.1) == name)
            .count()
    };
    assert!(area(0, "far") < 28 * 30);
    assert_eq!((area(24, "far"), area(12, "fence")), (28 * 30, 16 * 8));
}

#[test]
fn misalignment_is_reported_and_drawn() {
    let folder = Folder::new();
    paint(&folder, HOUSE, |_, _, _| hex("#20e020"));
    let without_chimney = HOUSE.lines().filter(|line| !line.contains("chimney"));
    let scene = folder.scene(&(without_chimney.collect::<Vec<_>>().join("\n") + PAINTING));
    let missed = &scene.painting.as_ref().unwrap().missed;
    assert!(
        missed.len() > 20
            && missed
                .iter()
                .all(|&[x, y]| (108..126).contains(&x) && y < 60)
    );
    assert!(scene.warnings[0].contains(&format!("no face covers {} painted", missed.len())));
    let (drawing, [x, y]) = (wireframe(&scene), missed[0]);
    assert_eq!(drawing.get_pixel(4 * x, 4 * y).0, [255, 0, 255, 255]);
    // The south-east corner of the house, halfway up.
    assert_eq!(
        drawing.get_pixel(4 * (120 + 32), 4 * (70 + 64 - 25)).0,
        [255, 32, 32, 255]
    );

    let shifted = folder.scene(&(HOUSE.to_owned() + &PAINTING.replace("120, 70", "117, 75")));
    assert!(
        shifted
            .warnings
            .iter()
            .any(|it| it.contains("origin = [120, 70]"))
    );
}

#[test]
fn the_origin_picture_is_all_painted_from_dock_0_and_not_from_behind() {
    let scene = paint(
        &Folder::new(),
        &HOUSE.replace(", outline = '#458'", ""),
        |_, _, _| Color(9),
    );
    let renderer = Renderer::new(&scene);
    let hues = |step| -> BTreeSet<_> {
        let picture = renderer
            .render(Projection::at_step(step, 12), Style::Origin)
            .picture;
        let strongest = |color: Color| (0..3).max_by_key(|&i| color.channels()[i]);
        picture
            .pixels()
            .filter_map(|it| strongest(it.1.color))
            .collect()
    };
    assert_eq!(hues(0), BTreeSet::from([1]));
    assert_eq!(hues(24), BTreeSet::from([0, 1, 2]));
}
