//! A scene's `[[light.lamp]]` tables.

use glam::DVec2;

use super::places::Which;
use crate::Result;
use crate::import::builder::Builder;
use crate::import::schema::Document;
use crate::scene::{CELL, Color, Lamp, MAX_LAMP_COLORS};

/// Candlelight.
const COLOUR: Color = Color::from_rgb8([0xff, 0xd0, 0x88]);
/// In pixels.
const HEIGHT: f64 = 20.0;
/// In cells.
const RADIUS: f64 = 3.0;

impl Builder<'_> {
    /// It comes after the floors that they stand over.
    pub(in crate::import) fn add_lamps(&mut self, document: &Document) -> Result<()> {
        for lamp in document.light.iter().flat_map(|light| &light.lamp) {
            let span = lamp.at.span();
            if lamp.z.is_some() && lamp.height.is_some() {
                return Err(self
                    .text
                    .error(span, "give a lamp only one of `height` and `z`"));
            }
            let which = self.which(lamp.deck, &lamp.level, &lamp.storey)?;
            let (which, z) = (which.unwrap_or(Which::Lowest), lamp.z.map(|z| z.0));
            let at = DVec2::from(lamp.at.get_ref().get());
            let floor = self.height_of(at, z, which, "this lamp", span.clone())?;
            let z = z.unwrap_or(floor + lamp.height.map_or(HEIGHT, |it| it.0));
            self.scene.light.lamps.push(Lamp {
                position: ((at + 0.5) * CELL).extend(z),
                color: lamp.colour.map_or(COLOUR, |it| it.0),
                radius: lamp.radius.map_or(RADIUS, |it| it.0) * CELL,
            });
            if self.scene.light.lamp_colors().len() > MAX_LAMP_COLORS {
                let cause = format!("a map's lamps may have {MAX_LAMP_COLORS} different colours");
                return Err(self.text.error(span, cause));
            }
        }
        Ok(())
    }
}
