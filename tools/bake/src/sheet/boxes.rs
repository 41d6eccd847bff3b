//! A box's sheet: its model, drawn by the maps' renderer from every angle of the turn.

use super::colours;
use super::picture::Picture;
use super::write::{Animation, Art, Beat, Pose};
use crate::import::BoxModel;
use crate::render::{Renderer, Style};
use dimetric::internal::prelude::*;
use dimetric::space::Projection;
use std::rc::Rc;

pub(super) fn art(model: &BoxModel) -> Art {
    let (renderer, steps) = (Renderer::new(&model.scene), u32::from(model.turn_steps));
    let pose = |step| {
        let view = renderer
            .render(Projection::at_step(step, steps), Style::Lit)
            .picture;
        // The spare column makes it no sprite's size, so that it is trimmed to the least that will do.
        let (width, height) = (view.width + 1, view.height);
        let pixel = |n| view.get(n % width, n / width).map(|pixel| pixel.color.0);
        Pose {
            picture: Rc::new(Picture {
                size: [width as u32, height as u32],
                pixels: (0..width * height).map(pixel).collect(),
            }),
            anchor: [-view.origin.x, -view.origin.y],
            flipped: false,
        }
    };
    let idle = Animation {
        name: "idle".into(),
        facings: (0..4 * steps).map(|step| vec![pose(step)]).collect(),
        beats: vec![Beat {
            ticks: 1,
            event: None,
        }],
        reaches: Vec::new(),
        looping: true,
    };
    let mut art = Art {
        animations: vec![idle],
        box_size: model.size,
        glow: renderer.glowing().iter().map(|colour| colour.0).collect(),
        ..Art::default()
    };
    // Light multiplies the art's colours, so to lose some is expected.
    let kept = Vec::from_iter(model.scene.light.glow.iter().map(|colour| colour.0));
    colours::reduce(&mut art, &kept);
    art
}
