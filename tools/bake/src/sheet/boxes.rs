//! A box's sheet: its model, drawn by the maps' renderer from every angle of the turn.

use super::picture::Picture;
use super::write::{Animation, Art, Beat, MAX_COLOURS, Pose};
use crate::import::BoxModel;
use crate::render::{Renderer, Style};
use crate::scene::Color;
use dimetric::internal::prelude::*;
use dimetric::space::Projection;
use std::collections::BTreeMap;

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
            picture: Picture {
                size: [width as u32, height as u32],
                pixels: (0..width * height).map(pixel).collect(),
            },
            anchor: [-view.origin.x, -view.origin.y],
            flipped: false,
        }
    };
    let mut poses: Vec<Pose> = (0..4 * steps).map(pose).collect();
    fit_palette(&mut poses);
    let idle = Animation {
        name: "idle".into(),
        facings: poses.into_iter().map(|pose| vec![pose]).collect(),
        beats: vec![Beat {
            ticks: 1,
            event: None,
        }],
        reaches: Vec::new(),
        looping: true,
    };
    Art {
        animations: vec![idle],
        box_size: model.size,
        ..Art::default()
    }
}

/// Light multiplies the art's colours. Those that are missed least give way to their nearest.
fn fit_palette(poses: &mut [Pose]) {
    let mut areas: BTreeMap<u16, f64> = BTreeMap::new();
    for &colour in poses
        .iter()
        .flat_map(|pose| pose.picture.pixels.iter().flatten())
    {
        *areas.entry(colour).or_default() += 1.0;
    }
    let nearest = |colour: u16, among: &BTreeMap<u16, f64>| {
        let others = among.keys().filter(|&&other| other != colour);
        let apart = others.map(|&other| (Color(colour).difference(Color(other)), other));
        apart.min().unwrap_or((0, colour))
    };
    while areas.len() > MAX_COLOURS {
        let losses = areas.iter().map(|(&colour, area)| {
            let (difference, heir) = nearest(colour, &areas);
            // The root keeps a small detail from losing its colour to a large face's shades.
            (area.sqrt() * f64::from(difference), colour, heir)
        });
        let mut losses: Vec<_> = losses.collect();
        losses.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A photograph has thousands, too many to take one at a time.
        for &(_, colour, heir) in &losses[..(losses.len() / 32).max(1)] {
            if areas.contains_key(&heir) {
                let area = areas.remove(&colour).unwrap_or_default();
                *areas.entry(heir).or_default() += area;
            }
        }
    }
    for colour in poses
        .iter_mut()
        .flat_map(|pose| pose.picture.pixels.iter_mut().flatten())
    {
        if !areas.contains_key(colour) {
            *colour = nearest(*colour, &areas).1;
        }
    }
}
