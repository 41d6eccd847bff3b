//! The OBJ, read back as a modelling tool would.

use dimetric_bake::internal::export;
use dimetric_bake::internal::scene::{Color, DVec3};

use crate::{Folder, hex};

#[test]
fn a_model_has_true_proportions_outward_faces_and_its_textures() {
    let folder = Folder::new();
    let (left, right) = (hex("#f01010"), hex("#20e020"));
    folder.image("top.png", [16, 16], |x, y| {
        Some(if x < 8 && y < 8 { left } else { right })
    });
    let scene = folder.scene(
        "step = 49\ngrid.heights = '2'\nmaterials.grass = { top = 'top.png', border = false }",
    );
    let [obj, mtl, atlas] = export::files(&scene, "out/my map.obj".as_ref()).unwrap();
    let (obj, material) = (
        String::from_utf8(obj.1).unwrap(),
        String::from_utf8(mtl.1).unwrap(),
    );
    assert!(mtl.0.ends_with("out/my_map.mtl") && obj.contains("\nmtllib my_map.mtl\n"));
    assert!(atlas.0.ends_with("my_map-atlas.png") && material.contains("map_Kd my_map-atlas.png"));
    let atlas = image::load_from_memory(&atlas.1).unwrap().into_rgba8();

    let rows = |key: &str| -> Vec<Vec<f64>> {
        let number = |word: &str| word.split('/').next().unwrap().parse().unwrap();
        let lines = obj.lines().filter_map(|line| line.strip_prefix(key));
        lines
            .map(|line| line.split(' ').map(number).collect())
            .collect()
    };
    let (points, uvs, faces) = (rows("v "), rows("vt "), rows("f "));
    let point = |index: f64| DVec3::from_slice(&points[index as usize - 1]);
    assert_eq!(faces.len(), 5);
    for face in &faces {
        let [a, b, c] = [0, 1, 2].map(|i| point(face[i]));
        assert!((b - a).cross(c - a).dot(a - DVec3::new(0.5, 2.5, 0.5)) > 0.0);
    }
    // 98 px are five cell lengths of 19.596 px.
    let top = &faces[0];
    assert!(top.iter().all(|&index| (point(index).y - 5.0).abs() < 0.01));
    for &corner in top {
        let inward = |axis: usize| {
            let of = |index: f64| uvs[index as usize - 1][axis];
            (of(corner) + top.iter().map(|&it| of(it)).sum::<f64>() / 4.0) / 2.0
        };
        let x = inward(0) * f64::from(atlas.width());
        let y = (1.0 - inward(1)) * f64::from(atlas.height());
        let [r, g, b, _] = atlas.get_pixel(x as u32, y as u32).0;
        let north_west = point(corner).x + point(corner).z == 0.0;
        assert_eq!(
            Color::from_rgb8([r, g, b]),
            if north_west { left } else { right }
        );
    }
}
