//! Memory that a part of a stage has to itself.
//!
//! On the console it is always borrowed from the game. On the host it may be on the heap instead,
//! so that a test's stage is freed when it is dropped.

#[cfg(heap)]
use alloc::boxed::Box;
use core::ops::{Deref, DerefMut};

pub(crate) enum Held<'a, T: ?Sized> {
    Borrowed(&'a mut T),
    #[cfg(heap)]
    Owned(Box<T>),
}

impl<T: ?Sized> Held<'_, T> {
    /// What `Deref` gives, for a `const fn`.
    #[inline(always)]
    pub const fn as_ref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            #[cfg(heap)]
            Self::Owned(value) => value,
        }
    }
}

impl<T: ?Sized> Deref for Held<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.as_ref()
    }
}

impl<T: ?Sized> DerefMut for Held<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Borrowed(value) => value,
            #[cfg(heap)]
            Self::Owned(value) => value,
        }
    }
}
