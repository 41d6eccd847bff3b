//! OBJ models as maps and as props, and the way back from `export`.

use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::export;
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::scene::Color;
use image::{Rgba, RgbaImage};

use crate::kit::*;
use crate::{Folder, assert_says, differences, pixels, plan, view};

/// Pixels in a unit of height.
const UNIT: f64 = 19.595_917_942;

/// A closed box between two corners, given in cells east and south and pixels up.
pub fn cuboid(min: [f64; 3], max: [f64; 3]) -> String {
    let corner = |bits: usize| {
        let [x, y, z] = [0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]);
        format!("v {x} {} {y}\n", z / UNIT)
    };
    let faces = [
        [4, 6, 7, 5],
        [0, 1, 3, 2],
        [0, 4, 5, 1],
        [2, 3, 7, 6],
        [0, 2, 6, 4],
        [1, 5, 7, 3],
    ];
    let face =
        |corners: [i32; 4]| format!("f {}\n", corners.map(|it| (it - 8).to_string()).join(" "));
    (0..8).map(corner).chain(faces.map(face)).collect()
}

#[test]
fn floors_ramps_bridges_posts_and_walls_are_found_in_the_geometry() {
    let (low, high) = (4.0 / UNIT, 16.0 / UNIT);
    let parts = [
        cuboid([0.0; 3], [6.0, 3.0, 4.0]),
        cuboid([0.0, 0.0, 4.0], [1.0, 1.0, 16.0]),
        format!("v 1 {high} 0\nv 1 {high} 1\nv 2 {low} 1\nv 2 {low} 0\nf -4 -3 -2 -1\n"),
        cuboid([4.0, 0.0, 36.0], [6.0, 1.0, 40.0]),
        cuboid([0.55, 2.55, 4.0], [0.7, 2.7, 30.0]),
        cuboid([2.95, 2.0, 4.0], [3.05, 3.0, 30.0]),
    ];
    let scene = Folder::new().load("a.obj", parts.concat());
    assert_eq!(
        plan(&scene),
        ["16 4/W12 4 4 4^40 4^40", "4 4 4 4 4 4", "4# 4 4| 4 4 4"]
    );
}

#[test]
fn a_lone_thing_is_scaled_up_and_given_ground_to_start_on() {
    let scene = Folder::new().load("a.obj", cuboid([-0.5, -0.5, -3.0], [0.5, 0.5, 13.0]));
    assert_eq!((scene.grid.width(), scene.grid.depth()), (10, 10));
    assert_says(&scene.warnings.join("\n"), "scaled the model by 4");
    let start = scene.markers[0].position;
    // On the grass, where dock 0 sees the walker's feet.
    let feet = WorldPos::new(start.x as i32, start.y as i32, 6);
    let feet = Projection::dock(Dock::ALL[0]).project(feet);
    assert_eq!((start.z, view(&scene, 0).at(feet).unwrap().z), (6.0, 6.0));
}

#[test]
fn a_concave_face_keeps_its_notch() {
    let corners = "v 4 0 0\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 3\nv 1 0 3\nv 1 0 1\nv 4 0 1\n";
    let scene = Folder::new().load("a.obj", format!("{corners}f 1 2 3 4 \\\n 5 6 7 8\n"));
    assert_eq!(plan(&scene), ["0 0 0 0", "0 . . .", "0 . . .", "0 0 0 0"]);
    assert_eq!(pixels(&scene, 0).len(), 10 * 256);
}

#[test]
fn textures_are_found_and_laid_the_right_way_up() {
    let folder = Folder::new();
    let colors = [[248, 0, 0], [0, 248, 0], [0, 0, 248], [248, 248, 0]];
    let texel = |x: u32, y: u32| colors[(2 * y + x) as usize];
    let image = RgbaImage::from_fn(2, 2, |x, y| {
        Rgba([texel(x, y)[0], texel(x, y)[1], texel(x, y)[2], 255])
    });
    folder.image("sol carré.png", &image);
    let material = "newmtl a b\r\nillum 0\r\nKd 0.1 0.1 0.1\r\nmap_Kd -s 2 2 1 -clamp on C:\\art\\Sol carré.PNG\r\n";
    folder.write("my set.mtl", material);
    let source = "\u{feff}mtllib my set.mtl\nv 0 0 0\nv 0 0 4,0\nv 4 0 4 # far\nv\t4 0 0\n\
        vt 0 .5\nvt 0 0\nvt .5 0\nvt .5 .5\nusemtl a b\nf 1/1 2/2 3/3 4/4";
    let found = pixels(&folder.load("A.OBJ", source), 0);
    let quarters = [(64, 16), (96, 32), (32, 32), (64, 48)].map(|at| found[&at]);
    assert_eq!(quarters, colors.map(Color::from_rgb8));
}

#[test]
fn a_missing_material_is_reported_and_the_model_is_still_drawn() {
    let source = "mtllib lost.mtl\nusemtl stone\n".to_owned() + &cuboid([0.0; 3], [4.0, 4.0, 4.0]);
    let warnings = Folder::new().load("a.obj", source).warnings.join("\n");
    assert_says(&warnings, "no material library");
    assert_says(&warnings, "\"stone\" is not defined");
}

#[test]
fn a_model_is_a_prop_that_can_be_scaled_turned_and_stood_on() {
    let folder = Folder::new();
    folder.write("parts/bench.obj", cuboid([5.0, 5.0, 9.0], [6.5, 5.5, 14.0]));
    let grid = "grid.heights = '''\n1 1 1 1\n1 1 1 1\n1 1 1 1\n'''\n";
    let scene =
        |keys: &str| format!("{grid}[[prop]]\nkind = 'parts/bench.obj'\nat = [1, 1]\n{keys}");
    assert_eq!(
        plan(&folder.load("a.toml", scene("scale = 2"))),
        ["6 6 6 6", "6# 6# 6# 6", "6 6 6 6"]
    );
    let turned = folder.load("a.toml", scene("scale = 2\nturn = 1\nwalk = 'top'"));
    assert_eq!(plan(&turned), ["6 16 6 6"; 3]);
    assert!(turned.files.iter().any(|file| file.ends_with("bench.obj")));
    assert_says(
        &folder.refusal("a.toml", scene("scale = 100")),
        "outside the map",
    );
    assert_says(
        &folder.refusal("a.toml", scene("").replace("bench", "lost")),
        "a.toml:7:8: there is no model",
    );
}

#[test]
fn export_then_import_gives_the_same_picture() {
    let folder = Folder::new();
    let native = "grid.heights = '''\n3 3 1 1 1\n3 3 1 1 1\n1 1 1 0~ 1\n1 1 1 1 1\n'''
        ramp = [{ at = [2, 0], up = 'west' }]
        fence = [{ from = [0, 3], to = [2, 3] }]
        prop = [{ kind = 'tree', at = [0, 0] }, { kind = 'crate', at = [4, 3] }]
        solid = [{ shape = 'gable', at = [3, 0], size = [2, 1], height = 12, material = 'tiles' }]";
    // The bank that shows through the water is there only from dock 0.
    let tiled = map(
        &(layer("", &[[TUFTED, RAMP_WEST, FLOOR], [SLAB, WATER, FLOOR]])
            + &layer("", &[[0, 0, TREE], [0; 3]])),
    );
    let there_and_back = |name: &str, source: &str| {
        let scene = folder.load(name, source);
        let files = export::files(&scene, &folder.write("out.obj", [])).unwrap();
        for (path, bytes) in &files {
            std::fs::write(path, bytes).unwrap();
        }
        let again = load(&files[0].0).unwrap();
        [0, 1, 2, 3].map(|dock| (pixels(&scene, dock), pixels(&again, dock)))
    };
    for (name, source) in [("a.csv", "2,2,1\n2,1~,3#\n"), ("a.tmx", &tiled)] {
        for (before, after) in there_and_back(name, source) {
            assert_eq!(differences(&before, &after), 0, "{name}");
        }
    }
    // An atlas has one level of light for each texel. On curves and slopes, the edge of a shade
    // can cross a texel.
    for (before, after) in there_and_back("a.toml", native) {
        assert!(before.keys().eq(after.keys()));
        let wrong = differences(&before, &after);
        assert!(
            wrong * 100 < before.len() * 3,
            "{wrong} of {}",
            before.len()
        );
    }
}

#[test]
fn faults_and_limits_name_their_place_and_cause() {
    let (folder, corners) = (Folder::new(), "v 0 0 0\nv 1 0 0\nv 0 0 1\n");
    let faults = [
        (
            format!("{corners}f 1 2 4"),
            "a.obj:4:1: there is no vertex 4; 3 come before",
        ),
        (format!("{corners}f 1/1 2/1 3/1"), "no texture coordinate 1"),
        (format!("{corners}f 1 2"), "3 to 256 corners"),
        ("v 0 nan 0".to_owned(), "a.obj:1:1: `v` needs three numbers"),
        (corners.to_owned(), "nothing to draw"),
        (
            corners.to_owned() + &"f 1 2 3\n".repeat(262_145),
            "at most 262144 triangles",
        ),
        (
            corners.replace('1', "128") + &"f 1 2 3\n".repeat(20),
            "cover at most",
        ),
    ];
    for (source, message) in faults {
        assert_says(&folder.refusal("a.obj", source), message);
    }
}
