//! Outlines: the outermost pixels of a thing's own silhouette, so 1 px wide at every angle and size.
//!
//! They stay pixels of the thing, with its height and its piece. Whatever hides the thing hides
//! its outline, and a ray cast against the faces need not know of them.

use std::collections::BTreeMap;

use dimetric::space::ViewPos;

use super::Picture;
use crate::geometry::Camera;
use crate::scene::Scene;

/// The pixels of `picture`, which shows `faces`, that are outline, each with its outline's number.
pub(crate) fn outline_pixels(
    scene: &Scene,
    faces: &[usize],
    camera: Camera,
    picture: &Picture,
) -> Vec<(ViewPos, usize)> {
    let mut things: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for &index in faces {
        if let Some(outline) = scene.faces[index].outline {
            things.entry(outline).or_default().push(index);
        }
    }
    let mut found = Vec::new();
    for (outline, faces) in things {
        let mut alone = Picture::around(faces.iter().map(|&index| &scene.faces[index]), camera);
        for index in faces {
            alone.draw(scene, index, camera, |_, _| {});
        }
        for (at, _) in alone.pixels() {
            let outside = |(x, y)| alone.at(ViewPos::new(at.x + x, at.y + y)).is_none();
            let seen = picture.at(at).map(|it| &scene.faces[it.face as usize]);
            if seen.is_some_and(|face| face.outline == Some(outline))
                && [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().any(outside)
            {
                found.push((at, outline));
            }
        }
    }
    found
}
