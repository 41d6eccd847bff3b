//! The console that a test drives.

use std::mem::take;

use crate::ffi::{Console, Event, Totals};
use crate::mailbox::Mailbox;
use crate::{Area, Frame, Frames, Keys, Object, Profile, Recording, Rom, Screen, Symbols, Write};
use crate::{HEIGHT, WIDTH, objects};

const DISPLAY_CONTROL: u32 = 0x0400_0000;
const SPRITES_ON: u16 = 1 << 12;
const HBLANK_ACCESS: u16 = 1 << 5;
const OAM: u32 = 0x0700_0000;
/// IWRAM up to where the stack starts.
const IWRAM: u32 = 0x0300_0000;
const IWRAM_BYTES: usize = 0x7F00;
/// A frame begins with the CPU still asleep, until the interrupt reaches it. That is not rest.
const WAKING_CYCLES: u64 = 32;
/// A runaway ROM makes an error with every instruction.
const MOST_ERRORS: usize = 100;

/// A Game Boy Advance. Nothing runs until a frame is asked for, and every run is the same.
pub struct Gba {
    console: Console,
    rom: Rom,
    totals: Totals,
    history: Vec<Frame>,
    /// What IWRAM held at power-on.
    first_iwram: Vec<u8>,
    screen: Screen,
    log: Vec<String>,
    errors: Vec<String>,
    errors_allowed: bool,
    bios_calls: [u32; 256],
    mailbox: Mailbox,
    writes: Option<Vec<Write>>,
    profile: Option<Profile>,
    recording: Option<Recording>,
}

/// Starting and running.
impl Gba {
    /// Builds the ROM of that name and powers on with it.
    #[track_caller]
    pub fn boot(name: &str) -> Self {
        Self::new(&Rom::named(name))
    }

    /// Powers on. RAM starts full of noise, as a flash cart's quick boot leaves it.
    pub fn new(rom: &Rom) -> Self {
        let mailbox = Mailbox::new(rom.symbols());
        let console = Console::new(rom.image(), mailbox.addresses.clone());
        let mut gba = Self {
            console: console.expect("mGBA refused the ROM"),
            rom: rom.clone(),
            totals: Totals::default(),
            history: Vec::new(),
            first_iwram: Vec::new(),
            screen: Screen::from_pixels(&[0; WIDTH * HEIGHT]),
            log: Vec::new(),
            errors: Vec::new(),
            errors_allowed: false,
            bios_calls: [0; 256],
            mailbox,
            writes: None,
            profile: None,
            recording: None,
        };
        gba.dirty_ram(1);
        gba
    }

    /// Fills RAM and video memory with other noise, before the first frame. Seed 0 clears it.
    pub fn dirty_ram(&mut self, seed: u32) {
        assert!(self.history.is_empty(), "the ROM has already started");
        let mut state = seed.wrapping_mul(0x9e37_79b9);
        let mut noise = || {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            (state >> 16) as u16
        };
        // The last 512 bytes of IWRAM are the BIOS's, which always clears them.
        for address in (0x0200_0000..0x0204_0000).chain(0x0300_0000..0x0300_7e00) {
            self.console.write(address, noise() as u8);
        }
        let video = [
            0x0500_0000..0x0500_0400,
            0x0600_0000..0x0601_8000,
            0x0700_0000..0x0700_0400,
        ];
        for address in video.into_iter().flatten().step_by(2) {
            self.console.write_video(address, noise());
        }
        self.first_iwram = self.read(IWRAM, IWRAM_BYTES);
    }

    /// Runs one frame with `keys` held.
    ///
    /// # Panics
    /// On any of [`Gba::errors`], unless they are allowed.
    #[track_caller]
    pub fn step(&mut self, keys: Keys) -> Frame {
        let before = self.totals;
        self.emulate(keys);
        let screen = Screen::from_mgba(self.console.screen());
        let objects = self.objects();
        let scanline_load = objects::scanline_load(&objects);
        let hblank_access = self.read_u16(DISPLAY_CONTROL) & HBLANK_ACCESS != 0;
        let frame = Frame {
            busy: (self.totals.busy - before.busy) as u32,
            never_idle: self.totals.idle - before.idle <= WAKING_CYCLES,
            changed: screen != self.screen,
            objects: objects.len() as u32,
            scanline_load,
            overloaded: scanline_load > if hblank_access { 954 } else { 1210 },
        };
        if let Some(recording) = &mut self.recording {
            recording.offer(&screen);
        }
        if let Some(profile) = &mut self.profile {
            profile.end_frame(self.totals.busy);
        }
        self.screen = screen;
        self.history.push(frame);
        assert!(
            self.errors_allowed || self.errors.is_empty(),
            "the ROM went wrong:\n  {}\nits log ends:\n  {}",
            self.errors[..self.errors.len().min(10)].join("\n  "),
            self.log[self.log.len().saturating_sub(10)..].join("\n  "),
        );
        frame
    }

    /// Runs `frames` frames with no key held.
    #[track_caller]
    pub fn run(&mut self, frames: usize) -> Frames {
        self.hold(Keys::NONE, frames)
    }

    /// Runs `frames` frames with `keys` held.
    #[track_caller]
    pub fn hold(&mut self, keys: Keys, frames: usize) -> Frames {
        let start = self.frames_run();
        for _ in 0..frames {
            self.step(keys);
        }
        self.frames_since(start)
    }

    /// Holds `keys` for two frames, then nothing for two.
    #[track_caller]
    pub fn tap(&mut self, keys: Keys) -> Frames {
        let start = self.frames_run();
        self.hold(keys, 2);
        self.run(2);
        self.frames_since(start)
    }

    /// Runs with no key held until `done`; panics if that takes more than `limit` frames.
    #[track_caller]
    pub fn run_until(&mut self, limit: usize, mut done: impl FnMut(&Self) -> bool) -> Frames {
        let start = self.frames_run();
        while !done(self) {
            let waited = self.frames_run() - start;
            assert!(waited < limit, "still waiting after {limit} frames");
            self.step(Keys::NONE);
        }
        self.frames_since(start)
    }

    /// Runs until the ROM calls `stopwatch::finish`; panics after `limit` frames.
    #[track_caller]
    pub fn run_to_finish(&mut self, limit: usize) -> Frames {
        self.run_until(limit, |gba| gba.mailbox.finished)
    }

    /// Frames since power-on.
    pub fn frames_run(&self) -> usize {
        self.history.len()
    }

    /// The frames since [`Gba::frames_run`] was `start`.
    pub fn frames_since(&self, start: usize) -> Frames {
        self.history[start..].iter().copied().collect()
    }

    fn emulate(&mut self, keys: Keys) {
        let (frame, trace) = (self.history.len(), self.profile.is_some());
        let mut fail = |text: String| {
            if self.errors.len() < MOST_ERRORS {
                self.errors.push(format!("frame {frame}: {text}"));
            }
        };
        self.totals = (self.console).run_frame(keys.0, trace, |event, busy, memory| match event {
            Event::Write {
                address,
                value,
                size,
                ..
            } if self.mailbox.addresses.contains(&address) => {
                self.mailbox.receive(address, value, size, busy, memory);
            }
            Event::Write {
                address,
                size: length,
                scanline,
                ..
            } => {
                let area = Area::of(address);
                if length == 1 && !area.takes_bytes() {
                    fail(format!("byte write to {area:?} at {address:#010x}"));
                }
                if let Some(writes) = &mut self.writes {
                    let write = Write {
                        frame,
                        scanline,
                        area,
                        address,
                        length,
                    };
                    write.add_to(writes);
                }
            }
            Event::BiosCall(number) => self.bios_calls[usize::from(number)] += 1,
            Event::Instruction(address) => {
                if let Some(profile) = &mut self.profile {
                    profile.begin_instruction(address, busy);
                }
            }
            Event::Log(line) => self.log.push(line),
            Event::Error { text, near } => match self.rom.symbols().at(near) {
                Some(symbol) => fail(format!("{text} (near {near:#010x}, {})", symbol.name)),
                None => fail(format!("{text} (near {near:#010x})")),
            },
        });
    }
}

/// Looking at it.
impl Gba {
    /// The picture of the last frame.
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The enabled sprites, front first.
    pub fn objects(&self) -> Vec<Object> {
        match self.read_u16(DISPLAY_CONTROL) & SPRITES_ON {
            0 => Vec::new(),
            _ => objects::enabled(&self.read(OAM, 1024)),
        }
    }

    /// Bytes of any memory. A write-only register gives what was last written.
    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        self.console.memory().read(address, length)
    }

    /// A halfword of any memory.
    pub fn read_u16(&self, address: u32) -> u16 {
        let bytes = self.read(address, 2);
        u16::from_le_bytes([bytes[0], bytes[1]])
    }

    /// A word of any memory.
    pub fn read_u32(&self, address: u32) -> u32 {
        u32::from(self.read_u16(address)) | u32::from(self.read_u16(address + 2)) << 16
    }

    /// Changes work RAM. Start-up overwrites statics, so run a frame first.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        for (address, &byte) in (address..).zip(bytes) {
            self.console.write(address, byte);
        }
    }

    /// Leaves background `layer` out of the picture. The ROM cannot tell.
    pub fn hide_background(&mut self, layer: u32) {
        self.console.hide_background(layer);
    }

    /// As [`Gba::values`], but there may be none yet.
    pub fn values_so_far(&self, name: &str) -> &[u32] {
        self.mailbox.values.get(name).map_or(&[], Vec::as_slice)
    }

    /// The ROM's symbols.
    pub fn symbols(&self) -> &Symbols {
        self.rom.symbols()
    }

    /// Where a static or a function is; panics if the ROM has none of that name.
    #[track_caller]
    pub fn address_of(&self, name: &str) -> u32 {
        match self.symbols().find(name) {
            Some(symbol) => symbol.address,
            None => panic!("the ROM has no symbol `{name}`"),
        }
    }

    /// The cartridge's 32 KB of save memory, to read or to change.
    pub fn sram(&mut self) -> &mut [u8] {
        (self.console.sram()).expect("the ROM uses another kind of save memory")
    }

    /// The lines of `agb::println!` so far.
    pub fn log(&self) -> &[String] {
        &self.log
    }

    /// The ROM's panic, the accesses that mGBA calls game errors, and byte writes to video memory.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// Leaves [`Gba::screen`] as it is from now on, which makes a long run quicker. The ROM cannot tell.
    pub fn stop_drawing(&mut self) {
        self.console.stop_drawing();
    }

    /// Keeps running after an error.
    pub fn allow_errors(&mut self) {
        self.errors_allowed = true;
    }

    /// How often BIOS function `number` has been called: 0x06 divides, 0x11 unpacks LZ77.
    pub fn bios_calls(&self, number: u8) -> u32 {
        self.bios_calls[usize::from(number)]
    }

    /// The deepest that the stack has been, in bytes.
    pub fn stack_used(&self) -> u32 {
        self.totals.stack_bytes
    }

    /// The bytes below the deepest stack that still hold their noise: the room that was left above
    /// the program and agb's heap in IWRAM, where the mixer keeps its buffers.
    pub fn stack_margin(&self) -> usize {
        let now = self.read(
            IWRAM,
            IWRAM_BYTES.saturating_sub(self.stack_used() as usize),
        );
        let bytes = now.iter().zip(&self.first_iwram).rev();
        bytes.take_while(|(now, first)| now == first).count()
    }

    /// The cycles of each `stopwatch::time` of that name; panics if there has been none.
    #[track_caller]
    pub fn spans(&self, name: &str) -> &[u32] {
        match self.mailbox.spans.get(name) {
            Some(spans) => spans,
            None => panic!("the ROM has timed nothing called `{name}`"),
        }
    }

    /// Each `stopwatch::report` of that name; panics if there has been none.
    #[track_caller]
    pub fn values(&self, name: &str) -> &[u32] {
        match self.mailbox.values.get(name) {
            Some(values) => values,
            None => panic!("the ROM has reported nothing called `{name}`"),
        }
    }

    /// The name and cycles of everything timed so far, by name.
    pub fn all_spans(&self) -> Vec<(&str, &[u32])> {
        let spans = self.mailbox.spans.iter();
        let mut spans: Vec<_> = spans.map(|(name, all)| (&**name, &**all)).collect();
        spans.sort_unstable();
        spans
    }
}

/// Instruments that are off until they are started.
impl Gba {
    /// Keeps the writes to registers and video memory from now on.
    pub fn watch_writes(&mut self) {
        self.writes = Some(Vec::new());
    }

    /// The writes since the watch began or was last asked. It goes on.
    #[track_caller]
    pub fn take_writes(&mut self) -> Vec<Write> {
        take(self.writes.as_mut().expect("call watch_writes first"))
    }

    /// Counts every instruction from now on. Cycle counts stay the same; only the host slows down.
    pub fn start_profile(&mut self) {
        self.profile = Some(Profile::new(self.rom.clone()));
    }

    /// Ends the profile, which slows the emulator, and returns it.
    pub fn take_profile(&mut self) -> Option<Profile> {
        self.profile.take()
    }

    /// The profile since it was last started.
    #[track_caller]
    pub fn profile(&self) -> &Profile {
        self.profile.as_ref().expect("call start_profile first")
    }

    /// Keeps the picture of one frame in `every` from now on.
    pub fn start_recording(&mut self, every: usize) {
        self.recording = Some(Recording::new(every));
    }

    /// Ends the recording.
    #[track_caller]
    pub fn take_recording(&mut self) -> Recording {
        self.recording.take().expect("call start_recording first")
    }
}
