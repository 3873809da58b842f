//! Giving a file to other parties.

use mrae::stream::{self, ChunkSealer, Error as Fault, Options, Party, Reader, SlotInfo, Slots};
use mrae::{Error, ErrorKind, Key};

use super::{CONTEXT, keyring};
use crate::support::{Kms, run};

#[test]
fn a_slot_is_kept_without_its_secret() -> Result<(), Error> {
    let ([old, new, archive], kms) = ([(); 3].map(|()| keyring()), Kms::new());
    let parties = [Party::Keyring(&old), Party::Service(&kms), Party::Keyring(&archive)];
    let sealer = ChunkSealer::for_parties(&parties, CONTEXT, Options::default())?;
    let file = sealer.seal_part(0, b"text", true)?;

    let (slots, stream) = Slots::split(&file)?;
    let key = slots.open(stream, &parties[..1], CONTEXT)?;
    let others = [(1, SlotInfo::Service), (2, SlotInfo::Keyring(Some(archive.primary())))];
    assert_eq!(key.other_slots(&[Party::Keyring(&new)]), others);
    assert_eq!(key.other_slots(&[Party::Keyring(&archive)]), others[..1]);

    let slots = run(Slots::new_async(&key, &[Party::Keyring(&new), Party::Kept(1)], CONTEXT))?;
    let file = [slots.as_bytes(), stream].concat();
    let read =
        |party| Ok(std::io::read_to_string(Reader::with_slots(&file[..], &[party], CONTEXT)?)?);
    assert_eq!([read(Party::Keyring(&new))?, read(parties[1])?], ["text"; 2]);
    for dropped in [parties[0], parties[2]] {
        assert_eq!(
            read(dropped).map_err(|error: Error| error.kind()),
            Err(ErrorKind::KeyUnavailable)
        );
    }
    assert_eq!(Slots::new(&key, &[Party::Kept(3)], CONTEXT), Err(Fault::UnusableParty(0).into()));
    Ok(())
}

#[test]
fn no_slot_gets_a_long_term_key_or_another_context() -> Result<(), Error> {
    let (long_term, team) = (Key::generate()?, keyring());
    let (bare, parties) = (stream::encrypt(&long_term, CONTEXT, b"")?, &[Party::Keyring(&team)]);
    let key = Slots::split(&bare)?.0.open(&bare, &[Party::Key(&long_term)], CONTEXT)?;
    assert_eq!(Slots::new(&key, parties, CONTEXT), Err(Fault::NoSlots.into()));

    let mut sealer = ChunkSealer::for_parties(parties, CONTEXT, Options::default())?;
    let key = sealer.take_slots()?.open(sealer.header(), parties, CONTEXT)?;
    assert_eq!(Slots::new(&key, parties, b"other"), Err(Fault::WrongKey.into()));
    assert_eq!(sealer.take_slots(), Err(Fault::NoSlots.into()));
    Ok(())
}

#[test]
fn slots_are_taken_out_only_before_the_first_part() -> Result<(), Error> {
    let team = keyring();
    let parties = &[Party::Keyring(&team)];
    let start = || ChunkSealer::for_parties(parties, CONTEXT, Options::default());
    let (mut apart, mut used) = (start()?, start()?);
    let (slots, stream) = (apart.take_slots()?, apart.seal_part(0, b"text", true)?);
    assert_eq!(apart.options().ciphertext_len(4), Ok(stream.len() as u64));
    let key = slots.open(&stream, parties, CONTEXT)?;
    assert_eq!(stream::decrypt(&key, CONTEXT, &stream)?, b"text");

    used.seal_part(0, b"text", true)?;
    assert_eq!(used.take_slots(), Err(Fault::UsedSealer.into()));
    Ok(())
}
