//! Hostile key slots never cause a panic, and give no key but the file's.

#![no_main]

use std::sync::LazyLock;

use mrae::Key;
use mrae::keyring::{Keyring, PrivateKeyring};
use mrae::stream::{ChunkSealer, Options, Party, Slots};
use mrae_fuzz::{Choices, mutate};

static KEYRING: LazyLock<Keyring> = LazyLock::new(|| {
    Keyring::from_cleartext_json(include_str!("../../tests/vectors/tink/multi.json")).unwrap()
});

static PRIVATE: LazyLock<PrivateKeyring> = LazyLock::new(|| PrivateKeyring::generate().unwrap());

/// A file's key and the file. Its last slot is for a passphrase, at the least cost.
static FILE: LazyLock<(Key, Vec<u8>)> = LazyLock::new(|| {
    let parties = [Party::Keyring(&KEYRING), Party::Private(&PRIVATE)];
    let mut sealer = ChunkSealer::for_parties(&parties, b"", Options::default()).unwrap();
    let slots = sealer.take_slots().unwrap();
    let key = Key::clone(&slots.open(sealer.header(), &parties, b"").unwrap());
    let mut slots = slots.as_bytes().to_vec();
    slots.extend([&[2, 0, 70, 0, 0, 0, 8, 1, 1][..], &[7; 64]].concat());
    let len = (slots.len() - 8) as u16;
    slots.splice(5..8, [3].into_iter().chain(len.to_be_bytes()));
    let file = [slots, sealer.seal_part(0, b"text", true).unwrap()].concat();
    (key, file)
});

/// Whether the passphrase's slot asks for so much, within the limits, that fuzzing would crawl.
fn is_slow(mut slots: &[u8]) -> bool {
    while let [kind, high, low, rest @ ..] = slots {
        let (body, rest) = rest.split_at(u16::from_be_bytes([*high, *low]).into());
        if let (2, Some(memory)) = (kind, body.first_chunk()) {
            return (257..=1 << 20).contains(&u32::from_be_bytes(*memory));
        }
        slots = rest;
    }
    false
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (mut edits, (key, mut file)) = (Choices(data), FILE.clone());
    for _ in 0..edits.below(4) {
        mutate(&mut file, &mut edits);
    }
    let (start, len) = (edits.below(file.len() + 1), edits.below(100));
    let end = file.len().min(start + edits.below(100));
    file.splice(start..end, edits.take(len).iter().copied());

    let read = Slots::read(&mut &file[..]);
    let Ok((slots, stream)) = Slots::split(&file) else { return assert!(read.is_err()) };
    assert!(read.ok() == stream.first_chunk().map(|header| (slots.clone(), *header)));
    let stated_count = slots.as_bytes().get(5).map_or(0, |&count| count.into());
    assert!(file.starts_with(slots.as_bytes()) && slots.list().count() == stated_count);

    let parties =
        [Party::Keyring(&KEYRING), Party::Private(&PRIVATE), Party::Passphrase("a guess")];
    let parties = &parties[..if is_slow(slots.as_bytes().get(8..).unwrap_or(&[])) { 2 } else { 3 }];
    assert!(Keyring::from_stored(&file, parties, b"").is_err());
    match slots.open(stream, parties, b"") {
        Ok(found) => assert!(*found == key),
        Err(error) => assert!(file != FILE.1, "{error}"),
    }
});
