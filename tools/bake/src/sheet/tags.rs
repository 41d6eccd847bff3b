//! Makes animations of a file's tags, joining those that are one action seen from several sides.

use super::timeline::Clip;
use super::views::{self, Lists, ONLY, SEPARATORS};
use indexmap::IndexMap;
use std::ops::RangeInclusive;

/// A named run of frames.
pub(super) struct Tag {
    pub name: String,
    pub span: RangeInclusive<usize>,
    /// Its frames in the order that they play.
    pub frames: Vec<usize>,
    pub looping: bool,
}

impl Tag {
    fn encloses(&self, other: &Self) -> bool {
        self.span.contains(other.span.start()) && self.span.contains(other.span.end())
    }
}

/// The tags that may be views of one action: the number and the view of each.
type Members = Vec<(usize, &'static str)>;

/// A clip for each tag, and before them one for each action that several make.
pub(super) fn clips(tags: &[Tag], warnings: &mut Vec<String>) -> Result<Vec<Clip>, String> {
    let mut actions: IndexMap<String, Members> = IndexMap::new();
    for (number, tag) in tags.iter().enumerate() {
        if let Some((action, view)) = action_of(tag, tags) {
            let members = actions.entry(action.to_lowercase()).or_default();
            members.push((number, view));
        }
    }
    // For each tag: the clip that starts with it, and whether it has one of its own.
    let mut joined: Vec<Option<Clip>> = vec![None; tags.len()];
    let mut has_own = vec![true; tags.len()];
    for (action, members) in &actions {
        let is_taken =
            action.is_empty() && ["idle", "walk"].iter().any(|it| actions.contains_key(*it));
        if is_taken || !is_action(action, members) {
            continue;
        }
        let first = &tags[members[0].0];
        let mut name = match &**action {
            "" if first.frames.len() == 1 => "idle".to_owned(),
            "" => "walk".to_owned(),
            _ => action.clone(),
        };
        // `Walk_front` and `Walk_back` make `Walk`, as it is written, and are no names themselves.
        let classic = |&(number, _): &(usize, &str)| classic_split(&tags[number].name);
        let written = |view| members.iter().filter(|it| it.1 == view).find_map(classic);
        let classic_name = written("front").filter(|_| written("back").is_some());
        if let Some(written) = classic_name {
            name = written.to_owned();
        }
        let namesake = tags
            .iter()
            .position(|tag| tag.name.eq_ignore_ascii_case(&name));
        let is_inside = |outer: usize| members.iter().all(|it| tags[outer].encloses(&tags[it.0]));
        let lists = match namesake {
            Some(other) if !is_inside(other) => Err("another tag has that name".to_owned()),
            _ => join(&name, members, tags, warnings),
        };
        let lists = match lists {
            Ok(lists) => lists,
            Err(cause) => {
                warnings.push(format!("did not join the views of `{name}`: {cause}"));
                continue;
            }
        };
        if let Some(outer) = namesake {
            name.clone_from(&tags[outer].name);
            has_own[outer] = false;
        }
        for member in members {
            let own = &tags[member.0].name;
            let is_repeated = tags.iter().filter(|tag| tag.name == *own).count() > 1;
            let is_classic = classic_name.is_some() && classic(member) == classic_name;
            has_own[member.0] = !is_repeated && !is_classic;
        }
        joined[members[0].0] = Some(Clip {
            name,
            lists,
            looping: first.looping,
        });
    }

    let mut clips: Vec<Clip> = Vec::new();
    for ((tag, joined), has_own) in tags.iter().zip(joined).zip(has_own) {
        let own = has_own.then(|| Clip {
            name: tag.name.clone(),
            lists: Lists::from([(ONLY, tag.frames.clone())]),
            looping: tag.looping,
        });
        for clip in joined.into_iter().chain(own) {
            if clips.iter().any(|other| other.name == clip.name) {
                return Err(format!("two tags are called `{}`", clip.name));
            }
            clips.push(clip);
        }
    }
    Ok(clips)
}

/// Whether tags are views of one action. `get_up` alone is only a name, and `jump_up` and
/// `jump_down` are the halves of a jump.
fn is_action(action: &str, members: &Members) -> bool {
    let is_sideways = members.iter().any(|it| !matches!(it.1, "up" | "down"));
    let has = |view| members.iter().any(|it| it.1 == view);
    match action {
        "idle" | "walk" => true,
        // A tag `down` is also the name of lying dead.
        "" => members.len() > 2 || members.len() == 2 && !has("down"),
        _ => members.len() > 1 && is_sideways,
    }
}

/// The frames of each view, with the shorter drawn out to the longest.
fn join(
    name: &str,
    members: &Members,
    tags: &[Tag],
    warnings: &mut Vec<String>,
) -> Result<Lists, String> {
    let lengths = members.iter().map(|it| tags[it.0].frames.len());
    let (longest, mut lists) = (lengths.max().unwrap_or(1), Lists::new());
    for &(number, view) in members {
        let Tag { frames, .. } = &tags[number];
        let stretched = (0..longest).map(|step| frames[step * frames.len() / longest]);
        if lists.insert(view, stretched.collect()).is_some() {
            return Err(format!("two tags are its `{view}`"));
        } else if frames.len() < longest {
            warnings.push(format!(
                "repeated frames of `{}`, which has {}, to make the {longest} steps of `{name}`",
                tags[number].name,
                frames.len()
            ));
        }
    }
    views::headings(&lists)?;
    Ok(lists)
}

/// The action and the view that a tag names. One that names only a view belongs to the smallest
/// tag around it, if there is one.
fn action_of<'a>(tag: &'a Tag, tags: &'a [Tag]) -> Option<(&'a str, &'static str)> {
    let Some(view) = views::named(&tag.name) else {
        return split(&tag.name);
    };
    let around = (tags.iter()).filter(|it| it.encloses(tag) && views::named(&it.name).is_none());
    let outer = around.min_by_key(|it| it.span.end() - it.span.start());
    Some((outer.map_or("", |outer| &outer.name), view))
}

/// Splits `walk_down_left`, `WalkNE` or `left-walk` into an action and a view.
fn split(name: &str) -> Option<(&str, &'static str)> {
    let letters = name.char_indices().skip(1).zip(name.chars());
    let breaks = letters.filter(|&((_, this), before)| {
        SEPARATORS.contains(&this) || this.is_uppercase() && !before.is_uppercase()
    });
    let halves: Vec<_> = breaks.map(|((at, _), _)| name.split_at(at)).collect();
    let last = (halves.iter()).find_map(|&(action, view)| Some((action, views::named(view)?)));
    let first = || (halves.iter().rev()).find_map(|&(view, it)| Some((it, views::named(view)?)));
    let (action, view) = last.or_else(first)?;
    Some((action.trim_matches(SEPARATORS), view)).filter(|it| !it.0.is_empty())
}

/// The action of a name such as `walk_front`, which ends in one of the five views that face left.
fn classic_split(name: &str) -> Option<&str> {
    let (action, view) = name.rsplit_once(['_', '-', ' '])?;
    let mut views = ["front", "back", "down", "side", "up"].into_iter();
    views
        .any(|it| it.eq_ignore_ascii_case(view))
        .then_some(action)
}
