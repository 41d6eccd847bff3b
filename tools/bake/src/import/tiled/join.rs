//! Finds the stamps that are pieces of one thing, in one layer or across several: a house cut into
//! strips, a tree cut into squares, a crown drawn over its trunk.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::IVec2;

use super::art::Art;
use super::collage::{Stamp, bins};
use super::fit::{Candidate, Silhouette};
use super::rect::Rect;
use super::shape::{Form, project};

/// The most pieces of one thing, and the most that are looked at in one square of the index. Both
/// keep a heap of pictures from taking the square of their number.
const MAX_PIECES: usize = 256;
const MAX_NEAR: usize = 64;

/// What is known of a picture that may be a piece.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub art: &'a Art,
    pub outline: &'a Silhouette,
    /// What it would be by itself.
    pub alone: Candidate,
}

/// Stamps that make one thing.
pub(super) struct Group {
    /// In the order of drawing.
    pub members: Vec<usize>,
    /// Whether they only meet side by side, as the sections of a thin wall do too.
    pub is_row: bool,
}

/// The outermost line of a picture's matter on one side, and the matter on it.
struct Edge {
    /// Its x for a left or right edge, and its y for a top or bottom one.
    line: i32,
    /// Each pixel's place along the line, and its colour.
    pixels: Vec<(i32, [u8; 4])>,
    /// Whether the picture is still at its full size there, and not tapering to a natural end.
    abrupt: bool,
}

impl Piece<'_> {
    /// Its first and its last edge across an axis.
    fn edges(&self, axis: usize) -> [Edge; 2] {
        let (rect, inward) = (self.outline.rect, 2 * self.outline.grain() as i32);
        let pixels = |line: i32| -> Vec<(i32, [u8; 4])> {
            let pixel = |along: i32| {
                let at = if axis == 0 {
                    IVec2::new(line, along)
                } else {
                    IVec2::new(along, line)
                };
                let index = self.art.rect.index(at).filter(|_| self.art.is_matter(at))?;
                Some((along, self.art.frames[0][index]))
            };
            (rect.min[1 - axis]..rect.max[1 - axis])
                .filter_map(pixel)
                .collect()
        };
        [(rect.min[axis], inward), (rect.max[axis] - 1, -inward)].map(|(line, inward)| {
            let own = pixels(line);
            Edge {
                line,
                abrupt: own.len() * 10 >= pixels(line + inward).len() * 9,
                pixels: own,
            }
        })
    }

    fn is_tile(&self) -> bool {
        self.alone.shape.is_firm(self.outline.span) && self.alone.is_sure()
    }

    /// Whether it could stand by itself as a part of a wall or a cliff.
    fn stands_alone(&self) -> bool {
        self.alone.shape.is_wall() || self.alone.shape.snug || self.outline.as_ground().is_some()
    }
}

/// Whether `after`, moved by `shift`, goes on where `before` was cut off across `axis`.
fn continues(before: (Piece, &Edge), after: (Piece, &Edge), shift: IVec2, axis: usize) -> bool {
    let ((first, end), (second, start)) = (before, after);
    let span = first.outline.span;
    // A strip of a house may look like a slope, but then the next strip looks like nothing.
    let is_whole =
        |it: Piece| it.is_tile() || it.alone.shape.is_wall() && it.outline.width() > span;
    if (first.is_tile() || second.is_tile()) && (axis == 1 || is_whole(first) && is_whole(second)) {
        return false;
    }
    // A slice may hold only the last pixel or two of a crown, which are like nothing else.
    let is_sliver = |it: Piece| f64::from(it.outline.rect.size()[axis]) <= span / 8.0;
    let cut =
        end.line >= first.art.frame.max[axis] - 2 && start.line <= second.art.frame.min[axis] + 1;
    let near = |it: &(i32, _)| {
        start
            .pixels
            .iter()
            .any(|other| (other.0 + shift[1 - axis] - it.0).abs() <= 1)
    };
    if cut && (is_sliver(first) || is_sliver(second)) && end.pixels.iter().any(near) {
        return true;
    }
    let across = |&(along, color): &(i32, [u8; 4])| {
        let found = start
            .pixels
            .binary_search_by_key(&(along - shift[1 - axis]), |it| it.0);
        let other = start.pixels[found.ok()?].1;
        (0..3)
            .map(|it| usize::from(color[it].abs_diff(other[it])))
            .max()
    };
    let steps: Vec<usize> = end.pixels.iter().filter_map(across).collect();
    let longer = end.pixels.len().max(start.pixels.len());
    let alike = steps.iter().sum::<usize>() <= 40 * steps.len();
    let is_strip = axis == 0 && shift.abs() == IVec2::new(2, 1) * span as i32 / 2;
    if axis == 0 {
        let meets = steps.len() * 4 >= longer * 3 && (end.abrupt || start.abrupt);
        let touches = start.line + shift.x == end.line + 1;
        // The rails of a fence are a few pixels that run into a post, but an image's edge cut them.
        let is_rails = |edge: &Edge, is_at_frame: bool, post: Piece| {
            let goes_on = steps.len() * 2 >= edge.pixels.len() && steps.len() as f64 >= span / 8.0;
            is_at_frame && edge.abrupt && goes_on && alike && post.alone.shape.form == Form::Prop
        };
        let rails = is_rails(end, end.line >= first.art.frame.max.x - 2, second)
            || is_rails(start, start.line <= second.art.frame.min.x + 1, first);
        let apart = first.stands_alone() && second.stands_alone();
        return match is_strip {
            true => touches && (rails || meets && steps.len() as f64 >= span / 3.0),
            false => meets && alike && !apart && steps.len() as f64 >= span / 8.0,
        };
    }
    // Nothing that is drawn from above has a level edge unless the edge of its image cut it.
    let long = steps.len() as f64 >= span * 0.75;
    cut && steps.len() * 2 >= longer && (long || alike && (end.abrupt || start.abrupt))
}

/// Whether one of two pictures was cut off at the side of its image, and runs into the other there.
/// That is too little to tell by, unless the map never has the one without the other.
fn runs_into(before: (Piece, &Edge), after: (Piece, &Edge), shift: IVec2) -> bool {
    let ((first, end), (second, start)) = (before, after);
    let is_cut = end.line >= first.art.frame.max.x - 2 || start.line <= second.art.frame.min.x + 1;
    let is_stray = |it: Piece| it.alone.shape.form == Form::Prop;
    let meets = |it: &(i32, _)| start.pixels.iter().any(|other| other.0 + shift.y == it.0);
    is_cut && (is_stray(first) || is_stray(second)) && end.pixels.iter().any(meets)
}

/// Whether two pictures are drawn in several places, and in each with one shift between them.
fn are_inseparable(first: &BTreeSet<[i32; 2]>, second: &BTreeSet<[i32; 2]>, shift: IVec2) -> bool {
    let shifted = first.iter().map(|&at| (IVec2::from(at) + shift).to_array());
    first.len() > 1 && shifted.eq(second.iter().copied())
}

/// Disjoint sets of stamps, none of which grows past a size.
struct Sets {
    parents: Vec<usize>,
    rects: Vec<Rect>,
    counts: Vec<usize>,
    is_row: Vec<bool>,
    widest: i32,
}

impl Sets {
    fn root(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    fn unite(&mut self, a: usize, b: usize, side_by_side: bool) {
        let (a, b) = (self.root(a), self.root(b));
        let rect = self.rects[a].union(self.rects[b]);
        let count = self.counts[a] + if a == b { 0 } else { self.counts[b] };
        if rect.size().max_element() <= self.widest && count <= MAX_PIECES {
            (self.parents[b], self.rects[a], self.counts[a]) = (a, rect, count);
            self.is_row[a] &= self.is_row[b] && side_by_side;
        }
    }
}

/// `piece` describes a stamp, unless it is never to be joined.
pub(super) fn groups<'a>(
    stamps: &[Stamp],
    piece: impl Fn(&Stamp) -> Option<Piece<'a>>,
    span: f64,
) -> Vec<Group> {
    let pieces: Vec<(Piece, Stamp, usize)> = (stamps.iter().enumerate())
        .filter_map(|(number, stamp)| Some((piece(stamp)?, *stamp, number)))
        .filter(|it| !(it.0.is_tile() && it.0.alone.shape.form == Form::Block))
        .collect();
    let mut sets = Sets {
        parents: (0..pieces.len()).collect(),
        rects: pieces
            .iter()
            .map(|it| it.0.outline.rect.moved(it.1.at))
            .collect(),
        counts: vec![1; pieces.len()],
        is_row: vec![true; pieces.len()],
        widest: 32 * span as i32,
    };
    let rects = sets.rects.clone();
    let mut edges: HashMap<usize, [[Edge; 2]; 2]> = HashMap::new();
    let mut near: HashMap<IVec2, Vec<usize>> = HashMap::new();
    let mut places: HashMap<usize, BTreeSet<[i32; 2]>> = HashMap::new();
    for (index, (piece, stamp, _)) in pieces.iter().enumerate() {
        places.entry(stamp.art).or_default().insert(stamp.at.into());
        edges
            .entry(stamp.art)
            .or_insert_with(|| [0, 1].map(|axis| piece.edges(axis)));
        for bin in bins(rects[index]) {
            let listed = near.entry(bin).or_default();
            listed.extend((listed.len() < MAX_NEAR).then_some(index));
        }
    }
    let mut known: HashMap<_, bool> = HashMap::new();
    let mut has_cut_below = vec![false; pieces.len()];
    for (index, (piece, stamp, _)) in pieces.iter().enumerate() {
        for (axis, edges_across) in edges[&stamp.art].iter().enumerate() {
            let mut beyond = rects[index];
            (beyond.min[axis], beyond.max[axis]) = (beyond.max[axis] - 1, beyond.max[axis] + 1);
            for &next in bins(beyond).filter_map(|it| near.get(&it)).flatten() {
                // Scaling may leave the pixel on a cut to both pictures.
                let abuts = (beyond.min[axis]..beyond.max[axis]).contains(&rects[next].min[axis]);
                let (other, placed, _) = &pieces[next];
                if abuts && placed.art != stamp.art || abuts && axis == 1 && next != index {
                    let start = (*other, &edges[&placed.art][axis][0]);
                    let (end, shift) = ((*piece, &edges_across[1]), placed.at - stamp.at);
                    let goes_on = || {
                        continues(end, start, shift, axis)
                            || axis == 0
                                && runs_into(end, start, shift)
                                && are_inseparable(&places[&stamp.art], &places[&placed.art], shift)
                    };
                    if *known
                        .entry((stamp.art, placed.art, shift, axis))
                        .or_insert_with(goes_on)
                    {
                        sets.unite(index, next, axis == 0);
                        has_cut_below[index] |= axis == 1;
                    }
                }
            }
        }
    }
    for (index, upper) in pieces.iter().enumerate().filter(|it| !has_cut_below[it.0]) {
        let foot = foot(&upper.0, &upper.1);
        let around = Rect::around([foot].into_iter()).grown(2);
        let mut under = bins(around).filter_map(|it| near.get(&it)).flatten();
        if let Some(&post) = under.find(|&&it| rests_on(upper, &pieces[it])) {
            sets.unite(post, index, false);
        }
    }
    let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (index, piece) in pieces.iter().enumerate() {
        members.entry(sets.root(index)).or_default().push(piece.2);
    }
    let group = |(root, members): (usize, Vec<usize>)| Group {
        members,
        is_row: sets.is_row[root],
    };
    members
        .into_iter()
        .filter(|it| it.1.len() > 1)
        .map(group)
        .collect()
}

/// The lowest pixel of a prop, where it is drawn.
fn foot(piece: &Piece, stamp: &Stamp) -> IVec2 {
    let x = project(piece.alone.shape.foot()).x as i32;
    stamp.at + IVec2::new(x, piece.outline.rect.max.y - 1)
}

/// Whether one prop is drawn over another with its foot well up on it. If it stood on the ground
/// there it would be behind the other, so it is a crown on a trunk, or a lamp on a post.
fn rests_on(upper: &(Piece, Stamp, usize), lower: &(Piece, Stamp, usize)) -> bool {
    let span = upper.0.outline.span;
    let (high, low) = (foot(&upper.0, &upper.1), foot(&lower.0, &lower.1));
    let props = [upper, lower].map(|it| it.0.alone.shape.form == Form::Prop);
    let narrow = lower.0.outline.width() <= span && !lower.0.alone.shape.is_wall();
    let around = Rect::around([high - lower.1.at].into_iter()).grown(2);
    props[0]
        && (props[1] || narrow)
        && upper.1.layer > lower.1.layer
        && upper.1.art != lower.1.art
        && f64::from(low.y - high.y) >= span / 4.0
        && f64::from((low.x - high.x).abs()) <= span / 4.0
        && around.pixels().any(|at| lower.0.art.is_matter(at))
}
