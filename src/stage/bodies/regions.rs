//! The events of those who enter and leave a map's regions.

use super::Bodies;
use crate::space::{WorldPos, round};
use crate::{Event, Map};

impl Bodies<'_> {
    #[inline(never)]
    pub(super) fn watch_regions(&mut self, map: &Map<'static>) {
        for slot in 0..self.grid.members.len() {
            let (number, member) = (self.number(slot), &mut self.grid.members[slot]);
            if !member.watches {
                continue;
            }
            let now = self.actors.sprites[number].position;
            if let Some(before) = member.watched.replace(now)
                && (before.cell() != now.cell() || round(before.z) != round(now.z))
            {
                self.cross(number, [before, now], map);
            }
        }
    }

    /// All leaving comes first, so that a game that keeps one region at a time ends up right.
    #[inline(never)]
    fn cross(&mut self, number: usize, [before, now]: [WorldPos; 2], map: &Map<'static>) {
        let id = self.actors.id_of(number);
        for (inside, outside, event) in [
            (before, now, Event::Left as fn(_, _) -> _),
            (now, before, Event::Entered),
        ] {
            for region in map.regions_over(inside.cell()) {
                if region.holds(inside, self.terrain) && !region.holds(outside, self.terrain) {
                    self.actors.events.push(event(id, region.name));
                }
            }
        }
    }
}
