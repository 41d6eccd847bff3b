//! What happened on a stage, kept until the game asks.

use super::slots::ActorId;
use crate::Sheet;
use crate::map::format::Span;
use crate::motion::Fall;
use crate::space::Dock;

/// Something that happened on a stage.
///
/// ```
/// use dimetric::Event;
///
/// # let yard = dimetric_bake::bake_map("tests/fixtures/version-1.dmap", &Default::default())?.leak();
/// # let kid = dimetric_bake::bake_sheet("gfx/kid.toml")?.leak();
/// # let mut stage = dimetric::stage!(&yard, sprites: 4)?;
/// let player = stage.spawn(&kid, yard.marker("start")?)?;
/// stage.actor(player)?.jump(12);
/// let mut landings = 0;
/// for _ in 0..60 {
///     stage.tick();
///     while let Some(event) = stage.next_event() {
///         if event == Event::Landed(player) {
///             landings += 1;
///         }
///     }
/// }
/// assert_eq!(landings, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A step with this event in the sheet has started.
    Animation(ActorId, &'static str),
    /// An animation that does not loop has ended.
    Finished(ActorId),
    /// A jump or a fall has ended.
    Landed(ActorId),
    /// The actor has reached the end of its route.
    Arrived(ActorId),
    /// The actor has given up its route: the way is no longer open, or it has been knocked back, or
    /// the map has changed. For `walk_to`, there is no way.
    Stopped(ActorId),
    /// The camera has come to rest.
    Turned(Dock),
    /// The new map is in place and the screen is black: the moment to move and spawn actors.
    MapChanged,
    /// The actor has come down where it cannot walk. It stays there until the game moves it.
    Fell(ActorId, Fall),
    /// The first actor has come to touch the second. Both are solid or touchable. It is not raised
    /// again until they have parted.
    Touched(ActorId, ActorId),
    /// An actor that [watches regions](crate::Actor::watch_regions) has entered one of this name.
    Entered(ActorId, &'static str),
    /// Such an actor has left a region of this name.
    Left(ActorId, &'static str),
    /// The camera has ended the glide that [`Stage::pan_to`](crate::Stage::pan_to) or
    /// [`Stage::pan_to_actor`](crate::Stage::pan_to_actor) began.
    CameraArrived,
}

/// An event as it is queued. Most of a sheet's are never read, so their names are found late.
#[derive(Clone, Copy)]
pub(super) enum Queued {
    Plain(Event),
    Named(ActorId, &'static [u32], u8),
}

/// The newest events.
pub(in crate::stage) struct Events {
    queue: heapless::Deque<Queued, 64>,
    lost: u32,
    /// The names that were read last, by their sheet's address plus their number.
    names: [(usize, &'static str); 4],
}

impl Events {
    pub const fn new() -> Self {
        Self {
            queue: heapless::Deque::new(),
            lost: 0,
            names: [(0, ""); 4],
        }
    }

    pub fn push(&mut self, event: Event) {
        self.queue(Queued::Plain(event));
    }

    #[inline(never)]
    pub(super) fn queue(&mut self, event: Queued) {
        if self.queue.is_full() {
            self.queue.pop_front();
            self.lost = self.lost.wrapping_add(1);
        }
        // There is room now.
        let _ = self.queue.push_back(event);
    }

    /// The oldest event not yet taken.
    pub fn pop(&mut self) -> Option<Event> {
        Some(match self.queue.pop_front()? {
            Queued::Plain(event) => event,
            Queued::Named(actor, words, number) => {
                Event::Animation(actor, self.name_of(words, number))
            }
        })
    }

    /// A crowd raises the same few events again and again, and checking that a name is text is slow.
    #[inline(always)]
    fn name_of(&mut self, words: &'static [u32], number: u8) -> &'static str {
        let key = words.as_ptr().addr() + usize::from(number);
        if let Some(&(_, name)) = self.names.iter().find(|known| known.0 == key) {
            return name;
        }
        let sheet = Sheet::from_words(words);
        let names = sheet.list::<Span>(|header| header.events);
        let name = names
            .get(usize::from(number) - 1)
            .and_then(|name| name.text(sheet.blob))
            .unwrap_or("");
        self.names.rotate_right(1);
        self.names[0] = (key, name);
        name
    }

    /// Counts an event that there was no room to notice.
    pub fn lose_one(&mut self) {
        self.lost = self.lost.wrapping_add(1);
    }

    /// How many events have been dropped because nobody took them in time.
    pub fn lost(&self) -> u32 {
        self.lost
    }
}
