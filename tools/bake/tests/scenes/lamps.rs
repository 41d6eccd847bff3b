//! The ambient light, lamps, and colours that glow.

use crate::{Folder, hex, level, scene, view};
use dimetric::space::{Dock, Projection, WorldPos};
use dimetric_bake::internal::import::load;
use dimetric_bake::internal::render::Renderer;
use dimetric_bake::internal::scene::{Color, MAX_COLORS};
use dimetric_bake::{Options, bake_map};

const DUSK: &str = "[light]\nambient = '#404080'\n";

/// A pale floor 6 px high, and more.
fn floor(more: &str) -> String {
    format!("{}material = '#c0c0c0'\n{more}", level(9, 9, 1))
}

/// The colour at points of the ground, in world units, from dock 0.
fn ground<const N: usize>(toml: &str, points: [[i32; 2]; N]) -> [Color; N] {
    let picture = view(&Renderer::new(&scene(toml)), 0);
    points.map(|[x, y]| {
        let at = Projection::dock(Dock::new(0)).project(WorldPos::new(x, y, 6));
        picture.at(at).unwrap().color
    })
}

#[test]
fn the_ambient_light_multiplies_all_but_what_glows() {
    assert_eq!(ground(&floor(DUSK), [[72, 72]]), [hex("#303060")]);
    let glowing = floor(&format!(
        "{DUSK}glow = ['#c0c0c0']\n[[light.lamp]]\nat = [4, 4]"
    ));
    assert_eq!(ground(&glowing, [[72, 72]]), [hex("#c0c0c0")]);
}

#[test]
fn a_lamp_lights_in_its_colour_less_and_less_as_far_as_its_radius() {
    let lamp = |keys| {
        floor(&format!(
            "{DUSK}[[light.lamp]]\nat = [4, 4]\ncolour = '#ff0000'\n{keys}"
        ))
    };
    let points = [72, 104, 118, 138].map(|x| [x, 72]);
    let seen = ground(&lamp("height = 12\nradius = 4"), points);
    let channels = seen.map(Color::channels);
    assert!(
        channels.is_sorted_by(|near, far| near[0] > far[0]),
        "{channels:?}"
    );
    assert!(channels.iter().all(|it| it[1..] == [6, 12]));
    assert_eq!(seen[3], hex("#303060"));
    assert_eq!(ground(&lamp("z = 18\nradius = 4"), points), seen);
    assert_eq!(
        ground(&lamp("height = 90\nradius = 4"), points),
        [seen[3]; 4]
    );
}

#[test]
fn a_wall_stops_a_lamps_light_and_its_own_lantern_does_not() {
    let lamp = format!("{DUSK}[[light.lamp]]\nat = [4, 4]\nheight = 12\n");
    let solid = |keys| format!("[[solid]]\nshape = 'box'\n{keys}\n");
    let wall = solid("at = [5, 3]\nsize = [0.25, 3]\nheight = 20");
    let lantern = solid("centre = [4.5, 4.5]\nsize = [0.3, 0.3]\nz = 15\nheight = 6");
    let [behind, beside] = [[104, 72], [56, 88]];
    let open = ground(&floor(&lamp), [behind, beside]);
    assert_eq!(
        ground(&floor(&format!("{lamp}{lantern}")), [behind, beside]),
        open
    );
    let unlit = ground(&floor(&format!("{DUSK}{wall}")), [behind]);
    assert_eq!(
        ground(&floor(&format!("{lamp}{wall}")), [behind, beside]),
        [unlit[0], open[1]]
    );
    assert_ne!(unlit[0], open[0]);
}

fn coloured_lamps(count: usize) -> String {
    let lamp = |n: usize| {
        let (x, y, colour) = (n % 3 * 3, n / 3 * 3, 0xff_2040 + n * 0x1810);
        format!("[[light.lamp]]\nat = [{x}, {y}]\ncolour = '#{colour:06x}'\n")
    };
    (0..count).map(lamp).collect()
}

#[test]
fn lamps_of_many_colours_still_fit_the_palette() {
    let props = "[[prop]]\nkind = 'tree'\nat = [1, 1]\n[[room]]\nat = [4, 4]\nsize = [2, 2]\n";
    let scene = scene(&format!(
        "{}{DUSK}{}{props}",
        level(9, 9, 1),
        coloured_lamps(8)
    ));
    let renderer = Renderer::new(&scene);
    let colours = std::collections::BTreeSet::from_iter(renderer.inks().iter().flatten());
    assert_eq!(colours.len(), MAX_COLORS);
}

#[test]
fn mistakes_in_lamps_and_glow_are_named() {
    let folder = Folder::new();
    let lamp = |keys| format!("[[light.lamp]]\n{keys}");
    for (more, cause) in [
        (
            lamp("at = [1, 1]\nz = 9\nheight = 9"),
            "only one of `height` and `z`",
        ),
        (lamp("at = [1, 1]\ndeck = true"), "for this lamp"),
        (lamp("at = [1, 1]\nradius = 0"), "from 1 to 16"),
        (coloured_lamps(9), "8 different colours"),
    ] {
        let error = load(folder.write("map.toml", floor(&more))).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
    let path = folder.write("map.toml", floor("[light]\nglow = ['#c0c0c0', '#ff0000']"));
    let baked = bake_map(path, &Options::default().turn_steps(0)).unwrap();
    assert_eq!(
        baked.warnings(),
        ["`glow` lists #ff0000, but nothing on the map has that colour"]
    );

    folder.image("dot.png", [8, 8], |_, _| Some(hex("#00ff00")));
    let sheet = folder.write(
        "dot.toml",
        "image = 'dot.png'\ntransparent = false\nglow = ['#ff0000']",
    );
    let error = dimetric_bake::bake_sheet(sheet).unwrap_err();
    assert!(
        error.cause().contains("no frame has the colour #ff0000"),
        "{error}"
    );
}
