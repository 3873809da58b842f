//! Outputs that are zeroed only if they have to be.
//!
//! Zeroing a new buffer is one more pass over the data, and costs AES-GCM-SIV about 7%. But until it is
//! written, the buffer holds whatever was freed there. So the types here keep such bytes to themselves.
//! Whoever asks for them gets them zeroed, and only this crate's keystream loops may overwrite them as
//! they are. A count of the bytes that are still unwritten shows that no part was dropped or forgotten.

use core::cell::Cell;

use crate::base::Buf;

/// Part of an output, which may not have been written yet.
#[derive(Default)]
#[allow(missing_debug_implementations)]
pub struct LazyBytes<'a> {
    bytes: &'a mut [u8],
    /// The whole output's count of unwritten bytes, if these are among them.
    unwritten: Option<&'a Cell<usize>>,
}

/// Records that `len` bytes have been written, unless they had been before.
#[inline(always)]
fn settle(unwritten: &mut Option<&Cell<usize>>, len: usize) {
    if let Some(count) = unwritten.take() {
        count.set(count.get() - len);
    }
}

impl<'a> From<&'a mut [u8]> for LazyBytes<'a> {
    #[inline]
    fn from(bytes: &'a mut [u8]) -> Self {
        Self { bytes, unwritten: None }
    }
}

impl<'a> LazyBytes<'a> {
    /// The number of bytes.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// Takes the first `len` bytes away.
    ///
    /// # Panics
    ///
    /// If there are fewer.
    #[inline]
    pub fn take(&mut self, len: usize) -> Self {
        let bytes = self.bytes.split_off_mut(..len).expect("room in the output");
        Self { bytes, unwritten: self.unwritten }
    }

    /// The bytes, with zeros if they were unwritten.
    #[inline]
    pub fn into_slice(mut self) -> &'a mut [u8] {
        match (self.unwritten, self.bytes.len()) {
            (None, _) => {}
            // The usual tag, which is too short to repay a call of `memset`.
            (Some(_), 16) => self.bytes.copy_from_slice(&[0; 16]),
            (Some(_), _) => self.bytes.fill(0),
        }
        settle(&mut self.unwritten, self.bytes.len());
        self.bytes
    }

    /// Writes `data` to the first bytes, and takes those away.
    #[inline]
    pub fn put(&mut self, data: &[u8]) {
        self.take(data.len()).bytes.copy_from_slice(data);
        settle(&mut { self.unwritten }, data.len());
    }

    /// These bytes as the output for an `input` of the same length.
    #[inline]
    pub fn for_input(self, input: &'a [u8]) -> LazyBuf<'a> {
        let buf = Buf::new(input, self.bytes).expect("equal lengths");
        LazyBuf { buf, unwritten: self.unwritten }
    }

    /// Lends `run` the first `len` bytes and the rest, in a form that can go to other threads.
    pub fn split_for_threads(mut self, len: usize, run: impl FnOnce(Sendable<'_>, Sendable<'_>)) {
        let [mut is_front_written, mut is_back_written] = [self.unwritten.is_none(); 2];
        let (front, back) = self.bytes.split_at_mut(len);
        run(
            Sendable { bytes: front, is_written: &mut is_front_written },
            Sendable { bytes: back, is_written: &mut is_back_written },
        );
        if is_front_written && is_back_written {
            settle(&mut self.unwritten, self.bytes.len());
        }
    }
}

/// [`LazyBytes`] on their way to another thread, which keeps a count of its own.
#[allow(missing_debug_implementations)]
pub struct Sendable<'a> {
    bytes: &'a mut [u8],
    is_written: &'a mut bool,
}

impl Sendable<'_> {
    /// Lends the bytes to `write`.
    #[inline(always)]
    pub fn lend<R>(self, write: impl FnOnce(LazyBytes<'_>) -> R) -> R {
        let count = Cell::new(if *self.is_written { 0 } else { self.bytes.len() });
        let unwritten = (!*self.is_written).then_some(&count);
        let result = write(LazyBytes { bytes: self.bytes, unwritten });
        *self.is_written = count.get() == 0;
        result
    }
}

/// A [`Buf`] whose output may not have been written yet.
#[allow(missing_debug_implementations)]
pub struct LazyBuf<'a> {
    buf: Buf<'a>,
    unwritten: Option<&'a Cell<usize>>,
}

impl<'a> From<Buf<'a>> for LazyBuf<'a> {
    #[inline(always)]
    fn from(buf: Buf<'a>) -> Self {
        Self { buf, unwritten: None }
    }
}

impl<'a> From<&'a mut [u8]> for LazyBuf<'a> {
    #[inline(always)]
    fn from(in_place: &'a mut [u8]) -> Self {
        Buf::from(in_place).into()
    }
}

impl<'a> From<&'a mut LazyBuf<'_>> for Buf<'a> {
    #[inline(always)]
    fn from(lazy: &'a mut LazyBuf<'_>) -> Self {
        lazy.as_buf()
    }
}

impl LazyBuf<'_> {
    /// The number of bytes.
    #[inline(always)]
    #[expect(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.buf.len()
    }

    /// The input.
    #[inline(always)]
    pub fn get_in(&self) -> &[u8] {
        self.buf.get_in()
    }

    /// The output, with zeros if it was unwritten.
    #[inline(always)]
    pub fn get_out(&mut self) -> &mut [u8] {
        self.as_buf().into_out()
    }

    /// Both of those.
    #[inline(always)]
    pub fn as_buf(&mut self) -> Buf<'_> {
        if self.unwritten.is_some() {
            self.zero();
        }
        self.buf.reborrow()
    }

    #[cold]
    fn zero(&mut self) {
        self.overwrite(|mut buf| buf.get_out().fill(0));
    }

    /// Runs a `kernel` of this crate. It must write every byte of the output, and let no code of
    /// another crate see a byte before it has been written.
    #[inline(always)]
    pub(crate) fn overwrite<R>(&mut self, kernel: impl FnOnce(Buf<'_>) -> R) -> R {
        let result = kernel(self.buf.reborrow());
        settle(&mut self.unwritten, self.buf.len());
        result
    }

    /// The same for a kernel that goes on where its last call stopped, and tells whether it is done.
    #[inline(always)]
    pub(crate) fn overwrite_in_turns(&mut self, kernel: impl FnOnce(Buf<'_>) -> bool) {
        if kernel(self.buf.reborrow()) {
            settle(&mut self.unwritten, self.buf.len());
        }
    }
}

/// Lengthens `vec` by `len` bytes, within its capacity, if `write` succeeds in writing them. If it
/// fails, what it wrote is wiped.
///
/// # Panics
///
/// If the capacity is too small, or `write` succeeds and has left a byte unwritten.
#[cfg(feature = "alloc")]
#[inline(always)]
pub fn append_with<E>(
    vec: &mut alloc::vec::Vec<u8>,
    len: usize,
    write: impl FnOnce(LazyBytes<'_>) -> Result<(), E>,
) -> Result<(), E> {
    let (bytes, mut is_written) = (frozen(&mut vec.spare_capacity_mut()[..len]), false);
    if let Err(error) = (Sendable { bytes, is_written: &mut is_written }).lend(write) {
        crate::base::wipe_if_enabled(bytes, 0);
        return Err(error);
    }
    assert!(is_written, "part of an output was not written");
    // SAFETY: these bytes lie within the capacity, and `frozen` has initialised them.
    unsafe { vec.set_len(vec.len() + len) };
    Ok(())
}

/// Gives each byte some fixed value, so that kernels can take the room as a plain slice.
#[cfg(feature = "alloc")]
#[inline]
fn frozen(room: &mut [core::mem::MaybeUninit<u8>]) -> &mut [u8] {
    #[cfg(any(mrae_arch = "x86", mrae_arch = "aarch64"))]
    {
        /// No system has smaller pages.
        const PAGE: usize = 4096;
        // An allocator may have told the system that it can take a page back, whose bytes would then
        // turn to zeros at any time. A write withdraws that offer.
        for page in room.chunks_mut(PAGE) {
            page[0].write(0);
        }
        if let Some(last) = room.last_mut() {
            last.write(0);
        }
        // SAFETY: the template is only a comment. The compiler must assume that it wrote any bytes to
        // `room`, and that is what the memory holds: some bytes, which stay as they are.
        unsafe {
            core::arch::asm!("/* {} */", in(reg) room.as_mut_ptr(), options(nostack, preserves_flags))
        }
    }
    #[cfg(not(any(mrae_arch = "x86", mrae_arch = "aarch64")))]
    room.fill(core::mem::MaybeUninit::new(0));

    // SAFETY: all of `room` has just been initialised, and `MaybeUninit<u8>` has the layout of `u8`.
    unsafe { core::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), room.len()) }
}
