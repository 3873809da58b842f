//! What a sealer has sealed, so that no chunk gets a second content.
//!
//! Two contents for one chunk would both be authentic, and whoever held both could exchange them.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::num::NonZeroU64;
use core::ops::DerefMut;

use super::Error;

/// 63 bits of a chunk's tag. Without the key, nobody can find other content that gives the same.
type Mark = NonZeroU64;

/// The marks of so many neighbouring chunks share an allocation.
const PAGE_LEN: u64 = 64;
type Pages = BTreeMap<u64, Box<[Option<Mark>; PAGE_LEN as usize]>>;

/// Without `std` there is no lock, and so a ledger stays on one thread.
#[derive(Default)]
pub(super) struct Ledger(
    #[cfg(feature = "std")] std::sync::Mutex<Pages>,
    #[cfg(not(feature = "std"))] core::cell::RefCell<Pages>,
);

impl Ledger {
    fn pages(&self) -> impl DerefMut<Target = Pages> {
        #[cfg(feature = "std")]
        return self.0.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        #[cfg(not(feature = "std"))]
        return self.0.borrow_mut();
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pages().is_empty()
    }

    /// Enters the sealed chunks from number `first` on: all of them, or none if one has changed.
    pub(super) fn enter<'a>(
        &self,
        first: u64,
        chunks: impl Iterator<Item = &'a [u8]> + Clone,
    ) -> Result<(), Error> {
        let marks = (first..)
            .zip(chunks.map(|sealed| {
                Mark::MIN | u64::from_le_bytes(*sealed.last_chunk().expect("a tag"))
            }));
        let mut pages = self.pages();
        for (index, mark) in marks.clone() {
            let earlier =
                pages.get(&(index / PAGE_LEN)).and_then(|page| page[(index % PAGE_LEN) as usize]);
            if earlier.is_some_and(|earlier| earlier != mark) {
                return Err(Error::SourceChanged(index));
            }
        }
        for (index, mark) in marks {
            let page = pages.entry(index / PAGE_LEN).or_insert_with(|| Box::new([None; _]));
            page[(index % PAGE_LEN) as usize] = Some(mark);
        }
        Ok(())
    }
}
