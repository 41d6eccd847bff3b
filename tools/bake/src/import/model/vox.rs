//! MagicaVoxel files: their chunks, and the scene graph that places their models.

use std::path::Path;

use dot_vox::{Dict, DotVoxData, SceneNode};
use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::{Model, voxels};
use crate::files::Files;
use crate::scene::Color;
use crate::{Error, Place, Result};

/// The largest file.
const MAX_FILE_BYTES: u64 = 20 << 20;
/// The most voxels, counting every copy of a model.
const MAX_VOXELS: usize = 1 << 22;
/// The deepest nesting of the scene's nodes.
const MAX_DEPTH: usize = 64;
/// The most nodes, counting every copy.
const MAX_NODES: usize = 1 << 16;

pub(super) fn read(files: &mut Files, path: &Path) -> Result<Model> {
    Files::refuse_over(path, MAX_FILE_BYTES)?;
    let bytes = files.bytes(path)?;
    let models = count_models(&bytes)
        .map_err(|(at, cause)| Error::new(path, cause).at(Place::Named(format!("byte {at}"))))?;
    let file = dot_vox::load_bytes(&bytes)
        .ok()
        .filter(|file| file.models.len() == models);
    let file = file.ok_or_else(|| Error::new(path, "a model in it is damaged"))?;
    let mut walk = Walk {
        file: &file,
        copies: Vec::new(),
        nodes: 0,
        voxels: 0,
    };
    let mut warnings = Vec::new();
    let done = if file.scenes.is_empty() {
        // Before there were scenes, further models were the frames of an animation.
        warnings
            .extend((models > 1).then(|| "took the first of the animation's frames".to_owned()));
        walk.place(0, DAffine3::IDENTITY)
    } else {
        walk.visit(0, DAffine3::IDENTITY, 0)
    };
    done.map_err(|cause| Error::new(path, cause))?;
    let color = |index: usize| {
        file.palette
            .get(index)
            .map_or(Color::default(), |it| Color::from_rgb8([it.r, it.g, it.b]))
    };
    let placed = walk.copies.iter().flat_map(|(model, placement)| {
        let size =
            IVec3::from([model.size.x, model.size.y, model.size.z].map(|it| it.min(256) as i32));
        model.voxels.iter().map(move |voxel| {
            let own = IVec3::from([voxel.x, voxel.y, voxel.z].map(i32::from)) - size / 2;
            let at = placement.transform_point3(own.as_dvec3() + 0.5);
            // Its y runs north.
            (
                (at * DVec3::new(1.0, -1.0, 1.0)).floor().as_ivec3(),
                color(voxel.i.into()),
            )
        })
    });
    let model = voxels::surface(placed).map_err(|cause| Error::new(path, cause))?;
    Ok(Model { warnings, ..model })
}

/// Checks the chunks' framing, which the parser would pass over or recurse into without bound.
fn count_models(bytes: &[u8]) -> Result<usize, (usize, &'static str)> {
    let word = |at: usize| {
        let word = bytes.get(at..).and_then(|rest| rest.first_chunk());
        word.map(|&it| u32::from_le_bytes(it) as usize)
            .ok_or((bytes.len(), "the file ends too soon"))
    };
    if !bytes.starts_with(b"VOX ") || bytes.get(8..12) != Some(b"MAIN") {
        return Err((0, "this is not a MagicaVoxel file"));
    }
    let (mut at, mut models) = (20 + word(12)?, 0);
    let end = at + word(16)?;
    if end > bytes.len() {
        return Err((bytes.len(), "the file ends too soon"));
    }
    while at < end {
        let next = at + 12 + word(at + 4)?;
        if word(at + 8)? != 0 || next > end {
            return Err((at, "this chunk is damaged"));
        }
        models += usize::from(bytes[at..].starts_with(b"XYZI"));
        at = next;
    }
    Ok(models)
}

struct Walk<'a> {
    file: &'a DotVoxData,
    copies: Vec<(&'a dot_vox::Model, DAffine3)>,
    nodes: usize,
    voxels: usize,
}

impl Walk<'_> {
    fn visit(&mut self, node: u32, outer: DAffine3, depth: usize) -> Result<(), String> {
        self.nodes += 1;
        if depth > MAX_DEPTH || self.nodes > MAX_NODES {
            return Err(format!(
                "a scene may have at most {MAX_NODES} nodes, nested {MAX_DEPTH} deep"
            ));
        }
        let hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|it| it == "1");
        match self
            .file
            .scenes
            .get(node as usize)
            .ok_or(format!("there is no node {node}"))?
        {
            SceneNode::Transform {
                attributes,
                frames,
                child,
                layer_id,
            } => {
                let layer = self.file.layers.get(*layer_id as usize);
                if hidden(attributes) || layer.is_some_and(|it| hidden(&it.attributes)) {
                    return Ok(());
                }
                let own = frames
                    .first()
                    .map_or(Some(DAffine3::IDENTITY), |it| transform(&it.attributes));
                let own = own.ok_or(format!("node {node} has a damaged transform"))?;
                self.visit(*child, outer * own, depth + 1)
            }
            SceneNode::Group { children, .. } => children
                .iter()
                .try_for_each(|&it| self.visit(it, outer, depth + 1)),
            SceneNode::Shape { models, .. } => models
                .first()
                .map_or(Ok(()), |it| self.place(it.model_id, outer)),
        }
    }

    fn place(&mut self, number: u32, placement: DAffine3) -> Result<(), String> {
        let model = self
            .file
            .models
            .get(number as usize)
            .ok_or(format!("there is no model {number}"))?;
        self.voxels += model.voxels.len();
        if self.voxels > MAX_VOXELS {
            return Err(format!("a scene may have at most {MAX_VOXELS} voxels"));
        }
        self.copies.push((model, placement));
        Ok(())
    }
}

/// `_t` is a shift. `_r` is a matrix in a byte: two bits each for the columns of the first two
/// rows' ones, then a sign for each row.
fn transform(frame: &Dict) -> Option<DAffine3> {
    let code: u8 = frame
        .get("_r")
        .map_or(Some(0b0100), |it| it.trim().parse().ok())?;
    let (first, second) = (usize::from(code & 3), usize::from(code >> 2 & 3));
    let third = (0..3)
        .find(|&it| it != first && it != second)
        .filter(|_| first != second)?;
    let row = |index: usize, column: usize| {
        Some(
            *DVec3::AXES.get(column)?
                * if code >> (4 + index) & 1 == 1 {
                    -1.0
                } else {
                    1.0
                },
        )
    };
    let turn = DMat3::from_cols(row(0, first)?, row(1, second)?, row(2, third)?).transpose();
    let shift = frame
        .get("_t")
        .map_or("0 0 0", String::as_str)
        .split_whitespace();
    let shift: Vec<f64> = shift
        .map(|it| it.parse::<i16>().ok().map(f64::from))
        .collect::<Option<_>>()?;
    Some(DAffine3::from_mat3_translation(
        turn,
        DVec3::from(*shift.first_chunk()?),
    ))
}
