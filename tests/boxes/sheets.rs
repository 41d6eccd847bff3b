//! Baking box sheets.

use crate::bake;

const SOLID: &str = "[[solid]]\nshape = 'box'\nat = [0, 0]\nheight = 16\n";

#[test]
fn faults_are_named_with_their_place() {
    for (text, expected) in [
        ("box = [16, 16, 16]".into(), "needs a `[[solid]]`"),
        (format!("box = [16, 16, 12]\n{SOLID}"), "outside this box"),
        (format!("box = [40, 40, 16]\n{SOLID}"), "the largest sprite"),
        (format!("box = [16, 16, 0]\n{SOLID}"), "64"),
        (
            format!("box = [16, 16, 16]\nimage = 'a.png'\n{SOLID}"),
            "image",
        ),
        (
            format!("box = [16, 16, 16]\n{SOLID}material = 'wod'"),
            "wod",
        ),
    ] {
        let error = bake(&text).unwrap_err();
        assert!(
            error.cause().contains(expected) && error.place().is_some(),
            "{error}"
        );
    }
}

#[test]
fn a_model_with_many_shades_fits_one_palette() {
    let ball = |(n, material)| {
        format!(
            "[[solid]]\nshape = 'ball'\nat = [0, 0]\nz = {}\nheight = 10\nmaterial = '{material}'\n",
            n * 10
        )
    };
    let balls: String = ["brick", "grass", "water", "sand"]
        .into_iter()
        .enumerate()
        .map(ball)
        .collect();
    let sheet = bake(&format!("box = [16, 16, 40]\n{balls}"))
        .unwrap()
        .leak();
    assert!(sheet.animations().eq(["idle"]));
}
