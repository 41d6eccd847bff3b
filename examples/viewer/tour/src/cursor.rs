//! The cursor that picks a cell to walk to.

use dimetric::space::{Cell, Facing, WorldPos};
use dimetric::terrain::Level;
use dimetric::{ActorId, Bucket, Error, Importance, Layer, Sheet, Stage};

/// Ticks between steps while the D-pad is held.
const REPEAT: u8 = 8;

pub struct Cursor {
    pub sprite: ActorId,
    wait: u8,
}

impl Cursor {
    pub fn raise(stage: &mut Stage, sheet: &Sheet<'static>, at: WorldPos) -> Result<Self, Error> {
        let sprite = stage.spawn(sheet, top_of(stage, at.cell()).unwrap_or(at))?;
        let mut diamond = stage.actor(sprite)?;
        diamond
            .play("cell")?
            .set_bucket(Bucket::Item)
            .set_importance(Importance::High);
        let arrow = diamond.attach(sheet, [0, -30], Layer::InFront)?;
        stage
            .actor(arrow)?
            .play("arrow")?
            .set_bucket(Bucket::Effect)
            .set_silhouette(true);
        stage.follow(sprite);
        Ok(Self { sprite, wait: 0 })
    }

    pub fn steer(&mut self, stage: &mut Stage, x: i32, y: i32) -> Result<(), Error> {
        let Some(facing) = Facing::on_screen(x, y, stage.dock()) else {
            self.wait = 0;
            return Ok(());
        };
        if self.wait > 0 {
            self.wait -= 1;
            return Ok(());
        }
        self.wait = REPEAT;
        let (cell, (across, down)) = (stage.actor(self.sprite)?.position().cell(), facing.step());
        if let Some(next) = top_of(stage, Cell::new(cell.x + across, cell.y + down)) {
            stage.actor(self.sprite)?.set_position(next);
            // Following afresh makes the camera glide there.
            stage.follow(self.sprite);
        }
        Ok(())
    }
}

/// The middle of a cell's highest surface.
pub fn top_of(stage: &Stage, cell: Cell) -> Option<WorldPos> {
    let (terrain, centre) = (stage.terrain(), cell.centre(0));
    let z = terrain
        .floor_at(centre, Level::Deck)
        .or(terrain.floor_at(centre, Level::Ground))?;
    Some(WorldPos { z, ..centre })
}
