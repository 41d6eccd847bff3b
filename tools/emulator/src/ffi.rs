//! A safe wrapper around `shim.c`. All of the crate's unsafe code is here.
#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::Once;

use crate::screen::{HEIGHT, WIDTH};

const SRAM_BYTES: usize = 0x8000;

#[repr(C)]
struct RawEvent {
    kind: u32,
    address: u32,
    value: u32,
    size: u32,
    scanline: u32,
    busy: u64,
    text: *const c_char,
}

/// Counts since power-on.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub(crate) struct Totals {
    pub busy: u64,
    pub idle: u64,
    pub stack_bytes: u32,
}

/// Something that the console did.
pub(crate) enum Event {
    /// To a register, video memory or the mailbox.
    Write {
        address: u32,
        value: u32,
        size: u32,
        scanline: u8,
    },
    BiosCall(u8),
    /// The instruction at this address is next. Sent only when tracing.
    Instruction(u32),
    Log(String),
    Error {
        text: String,
        near: u32,
    },
}

unsafe extern "C" {
    fn console_install_logger();
    fn console_new(rom: *const u8, size: usize, mailbox: u32, mailbox_size: u32) -> *mut c_void;
    fn console_free(console: *mut c_void);
    fn console_run_frame(
        console: *mut c_void,
        keys: u32,
        trace: bool,
        listener: unsafe extern "C" fn(*mut c_void, &RawEvent),
        context: *mut c_void,
    ) -> Totals;
    fn console_screen(console: *const c_void) -> *const [u32; WIDTH * HEIGHT];
    fn console_read(console: *const c_void, address: u32) -> u8;
    fn console_hide_background(console: *mut c_void, layer: u32);
    fn console_write_video(console: *mut c_void, address: u32, value: u16);
    fn console_write(console: *mut c_void, address: u32, value: u8);
    fn console_stop_drawing(console: *mut c_void);
    fn console_sram(console: *mut c_void) -> *mut [u8; SRAM_BYTES];
}

/// One mGBA core. The pointer is valid until it is dropped.
pub(crate) struct Console(NonNull<c_void>);

/// The console's memory, readable while a frame runs too.
#[derive(Clone, Copy)]
pub(crate) struct Memory<'a>(&'a Console);

impl Memory<'_> {
    pub fn read(self, address: u32, length: usize) -> Vec<u8> {
        // SAFETY: the console is alive, and the shim reads any address without side effects.
        let byte =
            |offset| unsafe { console_read(self.0.0.as_ptr(), address.wrapping_add(offset)) };
        (0..length as u32).map(byte).collect()
    }
}

type Listener<'a> = &'a mut dyn FnMut(&RawEvent);

/// # Safety
/// `context` must point to a `Listener` that nothing else is using.
unsafe extern "C" fn forward(context: *mut c_void, event: &RawEvent) {
    // SAFETY: the caller's promise.
    let listener = unsafe { &mut *context.cast::<Listener>() };
    listener(event);
}

fn decode(raw: &RawEvent) -> Event {
    // SAFETY: for the two kinds that use it, the shim passes a C string that outlives the call.
    let text = || unsafe { CStr::from_ptr(raw.text) }.to_string_lossy().into();
    match raw.kind {
        0 => Event::Write {
            address: raw.address,
            value: raw.value,
            size: raw.size,
            scanline: raw.scanline as u8,
        },
        1 => Event::BiosCall(raw.value as u8),
        2 => Event::Instruction(raw.address),
        3 => Event::Log(text()),
        _ => Event::Error {
            text: text(),
            near: raw.address,
        },
    }
}

impl Console {
    /// Powers on. Writes within `mailbox` become events.
    pub fn new(rom: &[u8], mailbox: Range<u32>) -> Option<Self> {
        static LOGGER: Once = Once::new();
        // SAFETY: sets a global once, before any core exists to read it.
        LOGGER.call_once(|| unsafe { console_install_logger() });
        let size = mailbox.len() as u32;
        // SAFETY: the shim copies `rom.len()` bytes and keeps no pointer to them.
        NonNull::new(unsafe { console_new(rom.as_ptr(), rom.len(), mailbox.start, size) }).map(Self)
    }

    /// Runs a frame. `on_event` also gets the busy cycles since power-on, and must not panic.
    pub fn run_frame(
        &mut self,
        keys: u16,
        trace: bool,
        mut on_event: impl FnMut(Event, u64, Memory),
    ) -> Totals {
        let memory = self.memory();
        let mut listener: Listener = &mut |raw| on_event(decode(raw), raw.busy, memory);
        let context = (&raw mut listener).cast();
        // SAFETY: `context` is what `forward` expects, and is used only during this call.
        unsafe { console_run_frame(self.0.as_ptr(), keys.into(), trace, forward, context) }
    }

    /// Pixels as 0x00BBGGRR.
    pub fn screen(&self) -> &[u32; WIDTH * HEIGHT] {
        // SAFETY: the buffer lives in the console and changes only in `run_frame`, under `&mut`.
        unsafe { &*console_screen(self.0.as_ptr()) }
    }

    pub fn stop_drawing(&mut self) {
        // SAFETY: the console is alive.
        unsafe { console_stop_drawing(self.0.as_ptr()) }
    }

    pub fn memory(&self) -> Memory<'_> {
        Memory(self)
    }

    pub fn hide_background(&mut self, layer: u32) {
        // SAFETY: the console is alive, and mGBA ignores a layer that it does not have.
        unsafe { console_hide_background(self.0.as_ptr(), layer) }
    }

    pub fn write_video(&mut self, address: u32, value: u16) {
        assert!(
            matches!(address >> 24, 5..=7),
            "{address:#x} is not in video memory"
        );
        // SAFETY: the console is alive, and mGBA wraps addresses within each video memory.
        unsafe { console_write_video(self.0.as_ptr(), address, value) }
    }

    pub fn write(&mut self, address: u32, value: u8) {
        assert!(
            matches!(address >> 24, 2 | 3),
            "{address:#x} is not in work RAM"
        );
        // SAFETY: the console is alive, and mGBA wraps addresses within work RAM.
        unsafe { console_write(self.0.as_ptr(), address, value) }
    }

    pub fn sram(&mut self) -> Option<&mut [u8; SRAM_BYTES]> {
        // SAFETY: null, or that many bytes which the console owns and touches only under `&mut`.
        unsafe { console_sram(self.0.as_ptr()).as_mut() }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        // SAFETY: the pointer came from `console_new`, and is not used again.
        unsafe { console_free(self.0.as_ptr()) }
    }
}
