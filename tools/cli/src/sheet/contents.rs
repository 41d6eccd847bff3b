//! A baked sheet read back from its bytes, and the table of what it holds.

use std::collections::HashSet;
use std::fmt;

use dimetric::internal::format::Span;
use dimetric::internal::sheet::{Animation, Header, Palette, Piece, ROLES, Step};
use dimetric_bake::BakedSheet;
use dimetric_bake::internal::Size;

pub struct Contents<'a> {
    blob: &'a [u8],
    pub header: &'a Header,
    pub animations: &'a [Animation],
    pub palettes: &'a [Palette],
}

impl<'a> Contents<'a> {
    pub fn of(sheet: &'a BakedSheet) -> Self {
        let (blob, offset, count) = (sheet.bytes(), 0, 1);
        let header: &[Header] = Span { offset, count }
            .get(blob)
            .expect("the baker wrote it");
        let header = &header[0];
        Self {
            blob,
            header,
            animations: header.animations.get(blob).unwrap_or_default(),
            palettes: header.palettes.get(blob).unwrap_or_default(),
        }
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.text(self.blob).unwrap_or_default()
    }

    /// The steps of each facing.
    pub fn facings(&self, animation: &Animation) -> std::slice::Chunks<'a, Step> {
        let steps: &[Step] = animation.steps.get(self.blob).unwrap_or_default();
        steps.chunks(animation.length.into())
    }

    /// A step's opaque pixels as it is shown: each one's place from the anchor, and palette entry.
    pub fn pixels(&self, step: &Step) -> impl Iterator<Item = ([i32; 2], u8)> {
        let bytes = usize::from(step.size[0]) * usize::from(step.size[1]) / 2;
        let picture = &self.blob[step.pixels as usize + usize::from(step.flipped) * bytes..];
        let of_piece = move |piece: Piece| {
            let across = usize::from(piece.size[0]) / 8;
            (0..piece.tiles() as usize * 64).map(move |n| {
                let entry = picture[piece.first_tile as usize * 32 + n / 2] >> (n % 2 * 4) & 15;
                let within = [n / 64 % across * 8 + n % 8, n / 64 / across * 8 + n / 8 % 8];
                let place = |axis: usize| {
                    i32::from(step.corner[axis])
                        + i32::from(piece.corner[axis])
                        + within[axis] as i32
                };
                ([0, 1].map(place), entry)
            })
        };
        Piece::all(step.size)
            .flat_map(of_piece)
            .filter(|it| it.1 != 0)
    }

    fn row(&self, number: usize, animation: &Animation) -> [String; 6] {
        let steps = self.facings(animation).next().unwrap_or_default();
        let unmirrored = |steps: &[Step]| Vec::from_iter(steps.iter().map(|it| it.pixels));
        let views: HashSet<_> = self.facings(animation).map(unmirrored).collect();
        let is_mirrored = self.facings(animation).any(|it| it[0].flipped != 0);
        let [width, height] = steps[0].size;
        let events: &[Span] = self.header.events.get(self.blob).unwrap_or_default();

        let mut notes = vec![["once", "loops"][usize::from(animation.looping)].to_owned()];
        let roles = ROLES.iter().zip(self.header.roles);
        let roles = roles.filter(|it| usize::from(it.1) == number);
        notes.extend(roles.map(|(role, _)| format!("the engine's {role}")));
        for (index, step) in (0..=u8::MAX).zip(steps) {
            let event = usize::from(step.event).checked_sub(1).map(|it| events[it]);
            notes.extend(event.map(|name| format!("`{}` at {index}", self.text(name))));
        }
        let count = |has: &dyn Fn(u8) -> bool| (0..animation.length).filter(|&it| has(it)).count();
        for (what, count) in [
            ("a hit", count(&|it| animation.hit(self.blob, it).is_some())),
            (
                "a point",
                count(&|it| animation.point(self.blob, it).is_some()),
            ),
        ] {
            notes.extend((count > 0).then(|| format!("{what} in {count}")));
        }
        [
            self.text(animation.name).to_owned(),
            steps.len().to_string(),
            steps
                .iter()
                .map(|it| u32::from(it.ticks))
                .sum::<u32>()
                .to_string(),
            format!(
                "{}{}",
                views.len(),
                if is_mirrored { ", mirrored" } else { "" }
            ),
            match Piece::count(steps[0].size) {
                1 => format!("{width}×{height}"),
                pieces => format!("{width}×{height} in {pieces} objects"),
            },
            notes.join(", "),
        ]
    }
}

impl fmt::Display for Contents<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facings = self.animations.iter().flat_map(|it| self.facings(it));
        let mut seen = HashSet::new();
        let pictures = Vec::from_iter(facings.flatten().filter(|it| seen.insert(it.pixels)));
        let entries = pictures.iter().flat_map(|step| self.pixels(step));
        let colours = entries.map(|it| it.1).max().unwrap_or(0);
        let bytes = |step: &&Step| usize::from(step.size[0]) * usize::from(step.size[1]) / 2;
        let largest = pictures.iter().map(bytes).max().unwrap_or(0);
        let palettes = Vec::from_iter(self.palettes.iter().map(|it| self.text(it.name)));
        writeln!(f, "a sprite sheet")?;
        writeln!(f, "  ROM       {}", Size(self.blob.len()))?;
        writeln!(
            f,
            "  pictures  {}; the largest takes {} of sprite memory",
            pictures.len(),
            Size(largest)
        )?;
        writeln!(f, "  colours   {colours} of 15")?;
        writeln!(f, "  palettes  {}", palettes.join(", "))?;

        let titles = ["animation", "steps", "ticks", "views", "size", ""].map(str::to_owned);
        let rows = self
            .animations
            .iter()
            .enumerate()
            .map(|(n, it)| self.row(n, it));
        let rows = Vec::from_iter([titles].into_iter().chain(rows));
        let widths: [usize; 6] = std::array::from_fn(|column| {
            let lengths = rows.iter().map(|row| row[column].chars().count());
            lengths.max().unwrap_or(0)
        });
        for row in rows {
            let cells = row.iter().zip(widths);
            let line: String = cells
                .map(|(cell, width)| format!("  {cell:width$}"))
                .collect();
            write!(f, "\n{}", line.trim_end())?;
        }
        Ok(())
    }
}
