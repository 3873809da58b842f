//! Making slots: for a new file, or for other parties of one that has been opened.

use alloc::vec::Vec;

use super::layout::{PASSPHRASE, STORED_KEYRING};
use super::{FileKey, Party, Slots};
use crate::base::{Error, stream};
use crate::keyring::service::failure;
use crate::memory::Key;
use crate::streaming::{ChunkSealer, Options};

/// Slots for `parties`, who may keep some of the `old` ones.
async fn wrap(
    key: &Key,
    parties: &[Party<'_>],
    old: &Slots,
    context: &[u8],
) -> Result<Slots, Error> {
    if !Slots::can_have(parties.len()) {
        return Err(stream::Error::PartyCount(parties.len()).into());
    }
    let mut slots = Vec::<(u8, Vec<u8>)>::new();
    for (index, party) in parties.iter().enumerate() {
        let slot = match (party, party.kind()) {
            (_, Some(kind)) => Some((kind, party.wrap(kind, key, context).await?)),
            (Party::Kept(position), _) => {
                old.all().nth(*position).map(|(kind, body)| (kind, body.into()))
            }
            _ => None,
        };
        slots.push(slot.ok_or(stream::Error::UnusableParty(index))?);
    }
    if slots.iter().filter(|slot| slot.0 == PASSPHRASE).count() > 1 {
        return Err(stream::Error::SecondPassphrase.into());
    }
    Slots::join(&slots).ok_or_else(|| failure("the wrapped keys take more than 64 KiB"))
}

/// A file under a fresh key, whatever its context.
pub(super) async fn start_file(
    parties: &[Party<'_>],
    context: &[u8],
    options: Options,
) -> Result<ChunkSealer, Error> {
    let key = Key::generate()?;
    let slots = wrap(&key, parties, &Slots(Vec::new()), context).await?;
    let mut sealer = ChunkSealer::new(&key, context, options)?;
    sealer.replace_slots(&slots.0)?;
    sealer.is_write_only = parties.iter().all(Party::only_writes);
    Ok(sealer)
}

/// Whoever may choose a file's context and content must not be able to write a keyring.
fn check_ordinary(context: &[u8]) -> Result<(), stream::Error> {
    if context.starts_with(STORED_KEYRING) { Err(stream::Error::ReservedContext) } else { Ok(()) }
}

impl ChunkSealer {
    /// Starts a file under a fresh key, with a slot for each of `parties` in front.
    ///
    /// # Errors
    ///
    /// Unless there are 1 to 16 parties; if there is a second passphrase, or one that is refused; if the
    /// context is that of a stored keyring; or if a keyring or a service fails.
    #[inline]
    pub fn for_parties(
        parties: &[Party<'_>],
        context: &[u8],
        options: Options,
    ) -> Result<Self, Error> {
        pollster::block_on(Self::for_parties_async(parties, context, options))
    }

    /// As [`Self::for_parties`], without blocking on a service.
    ///
    /// # Errors
    ///
    /// As `for_parties`.
    pub async fn for_parties_async(
        parties: &[Party<'_>],
        context: &[u8],
        options: Options,
    ) -> Result<Self, Error> {
        check_ordinary(context)?;
        start_file(parties, context, options).await
    }

    /// Takes the slots out of the file, for you to keep elsewhere. **Without them it never opens.**
    ///
    /// # Errors
    ///
    /// If it has none, or has sealed anything.
    pub fn take_slots(&mut self) -> Result<Slots, Error> {
        let slots = Some(self.replace_slots(&[])?).filter(|bytes| !bytes.is_empty());
        Ok(Slots(slots.ok_or(stream::Error::NoSlots)?))
    }
}

impl Slots {
    /// New slots for the file that `key` was found in, for just these `parties`. The stream stays as it
    /// is. Never overwrite a file's only slots in place.
    ///
    /// # Errors
    ///
    /// If the file has no slots, or was opened with another `context`. Otherwise as
    /// [`ChunkSealer::for_parties`].
    pub fn new(key: &FileKey, parties: &[Party<'_>], context: &[u8]) -> Result<Self, Error> {
        pollster::block_on(Self::new_async(key, parties, context))
    }

    /// As [`Self::new`], without blocking on a service.
    ///
    /// # Errors
    ///
    /// As `new`.
    pub async fn new_async(
        key: &FileKey,
        parties: &[Party<'_>],
        context: &[u8],
    ) -> Result<Self, Error> {
        check_ordinary(context)?;
        match (key.slots.0.is_empty(), key.context == context) {
            (true, _) => Err(stream::Error::NoSlots.into()),
            (_, false) => Err(stream::Error::WrongKey.into()),
            _ => wrap(key, parties, &key.slots, context).await,
        }
    }
}
