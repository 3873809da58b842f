//! The bytes of key slots, against known answers and a model; and what is refused.

use std::io::Read;

use mrae::keyring::{KeyFault, KeyType, Keyring, Prefix};
use mrae::stream::{self, ChunkSealer, Error as Fault, Options, Party, Reader, SlotInfo, Slots};
use mrae::{Algorithm, Cipher, Error, Key};

use super::{CONTEXT, keyring, message};
use crate::support::{Kms, json, list, number, run, unhex};

/// The model: slots from the kind and the body of each.
fn laid_out(slots: &[(u8, &[u8])]) -> Vec<u8> {
    let mut all = Vec::new();
    for (kind, body) in slots {
        all.extend([&[*kind][..], &(body.len() as u16).to_be_bytes(), body].concat());
    }
    [b"MRAK\x01", &[slots.len() as u8][..], &(all.len() as u16).to_be_bytes(), &all].concat()
}

fn aad(kind: u8) -> Vec<u8> {
    [b"MRAK\x01", &[kind][..], CONTEXT].concat()
}

/// The model of a passphrase's slot.
fn passphrase_body(text: &str, (m, t, p): (u32, u8, u8), salt: &[u8], key: &[u8]) -> Vec<u8> {
    let (params, mut derived) =
        (argon2::Params::new(m, t.into(), p.into(), None).unwrap(), [0; 32]);
    argon2::Argon2::from(params).hash_password_into(text.as_bytes(), salt, &mut derived).unwrap();
    let wrapped = Cipher::new(Algorithm::Aes256GcmSiv, &derived)
        .unwrap()
        .encrypt(&[0; 12], &aad(2), key)
        .unwrap();
    [&m.to_be_bytes()[..], &[t, p], salt, &wrapped].concat()
}

/// A key, and an empty stream under it.
fn stream() -> (Key, Vec<u8>) {
    let key = Key::generate().unwrap();
    let stream = stream::encrypt(&key, CONTEXT, b"").unwrap();
    (key, stream)
}

fn open(slots: &[(u8, &[u8])], stream: &[u8], parties: &[Party<'_>]) -> Result<Key, Error> {
    Slots::split(&laid_out(slots))?.0.open(stream, parties, CONTEXT).map(|key| Key::clone(&key))
}

/// The slots of a new file, and the header of its stream.
fn start(parties: &[Party<'_>]) -> Result<(Slots, Vec<u8>), Error> {
    let mut sealer = ChunkSealer::for_parties(parties, CONTEXT, Options::default())?;
    Ok((sealer.take_slots()?, sealer.header().into()))
}

#[test]
fn every_party_opens_the_known_answers() {
    for case in list(&json!("key-slots")) {
        let texts =
            |field: &str| case[field].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        let keyrings = Vec::from_iter(texts("keysets").map(|name| {
            let text = match name {
                "single.json" => include_str!("../../vectors/tink/single.json"),
                _ => include_str!("../../vectors/tink/kek.json"),
            };
            Keyring::from_cleartext_json(text).unwrap()
        }));
        let parties = Vec::from_iter(
            keyrings.iter().map(Party::Keyring).chain(texts("passphrases").map(Party::Passphrase)),
        );
        assert!(!parties.is_empty());
        let (file, context) = (unhex(&case["file"]), unhex(&case["context"]));
        for party in parties {
            let (slots, stream) = Slots::split(&file).unwrap();
            assert_eq!(
                slots.open(stream, &[party], &context).unwrap()[..],
                unhex(&case["file_key"])
            );
            let mut plaintext = Vec::new();
            Reader::with_slots(&file[..], &[party], &context)
                .unwrap()
                .read_to_end(&mut plaintext)
                .unwrap();
            assert_eq!(plaintext, message(number(&case["msg_len"])));
        }
    }
}

#[test]
fn we_write_what_the_model_writes() {
    let (team, kms) = (keyring(), Kms::new());
    let parties = [Party::Keyring(&team), Party::Passphrase("cre\u{300}me"), Party::Service(&kms)];
    let (slots, header) = start(&parties).unwrap();
    let key = slots.open(&header, &parties, CONTEXT).unwrap();
    let bytes = slots.as_bytes();
    let (first, salt, third) = (&bytes[11..76], &bytes[85..101], &bytes[152..]);
    let second = passphrase_body("cr\u{e8}me", (65536, 3, 4), salt, &key[..]);
    assert_eq!(bytes, laid_out(&[(1, first), (2, &second), (3, third)]));
    assert_eq!(team.open(&aad(1), first).unwrap(), key[..]);
    assert_eq!(kms.keyring.open(&aad(3), third).unwrap(), key[..]);
    assert_eq!(format!("{:?}", parties[1]), "Passphrase(..)");
    assert_eq!(
        format!("{slots:?}"),
        format!("[Keyring(Some({})), Passphrase, Service]", team.primary())
    );
}

#[test]
fn the_longest_slots_and_a_header_fill_the_longest_head() {
    let file = [laid_out(&[(9, &[0; 65_532])]), stream().1].concat();
    let (_, after) = Slots::split(&file[..Slots::MAX_HEAD_LEN]).unwrap();
    assert_eq!(after.len(), stream::HEADER_LEN);
}

#[test]
fn malformed_slots_name_their_cause() {
    let good = laid_out(&[(9, b"ab"), (2, b"")]);
    let changed = |at: usize, byte| [&good[..at], &[byte], &good[at + 1..], &[0]].concat();
    for (bytes, expected) in [
        (b"hi".to_vec(), Fault::NotSlots),
        (changed(3, b'X'), Fault::NotSlots),
        (changed(4, 2), Fault::UnknownSlotsVersion(2)),
        (changed(5, 0), Fault::SlotCount(0)),
        (changed(5, 17), Fault::SlotCount(17)),
        (changed(5, 1), Fault::SlotsLength),
        (changed(5, 3), Fault::SlotsLength),
        (changed(7, 7), Fault::SlotsLength),
        (changed(7, 9), Fault::SlotsLength),
        (changed(10, 200), Fault::SlotsLength),
        (changed(8, 2), Fault::PassphraseSlot),
    ]
    .into_iter()
    .chain((0..good.len()).map(|len| (good[..len].to_vec(), Fault::ShortSlots)))
    {
        assert_eq!(Slots::split(&bytes).unwrap_err(), expected);
        assert_eq!(Error::from(Slots::read(&mut &bytes[..]).unwrap_err()), expected.into());
    }
    assert_eq!(Error::from(Slots::read(&mut &good[..]).unwrap_err()), Fault::ShortHeader.into());
    assert_eq!(stream::decrypt(&[0; 32], b"", &[good, stream().1].concat()), Err(Fault::HasSlots));
}

#[test]
fn a_hostile_cost_is_refused_before_it_is_paid_and_blocks_no_other_party() {
    let ((key, stream), team) = (stream(), keyring());
    let cheap = passphrase_body("word", (16, 1, 2), &[7; 16], &key[..]);
    let (word, for_team) = (Party::Passphrase("word"), team.seal(&aad(1), &key[..]).unwrap());
    assert_eq!(open(&[(2, &cheap)], &stream, &[word]), Ok(key.clone()));

    let costs = [
        ((1 << 20) + 1, 1, 1),
        (u32::MAX, 1, 1),
        (64, 0, 1),
        (64, 17, 1),
        (64, 1, 0),
        (999, 1, 17),
        (15, 1, 2),
    ];
    let costly =
        costs.map(|(m, t, p): (u32, u8, u8)| [&m.to_be_bytes()[..], &[t, p], &cheap[6..]].concat());
    for body in
        costly.into_iter().chain([cheap[..69].to_vec(), [&cheap[..], &[0]].concat(), vec![]])
    {
        let memory = allocation_counter::measure(|| {
            assert_eq!(open(&[(2, &body)], &stream, &[word]), Err(Fault::PassphraseSlot.into()));
        });
        assert!(memory.bytes_max < 1000);
        assert!(
            open(&[(2, &body), (1, &for_team)], &stream, &[word, Party::Keyring(&team)]).is_ok()
        );
    }
}

#[test]
fn under_a_passphrase_or_a_service_another_key_looks_like_a_slot_that_does_not_open() {
    let ((_, stream), kms) = (stream(), Kms::new());
    let expected =
        Error::NoSlotOpens(vec![SlotInfo::Passphrase, SlotInfo::Service, SlotInfo::Unknown(9)]);
    for (text, kind) in [("word", 3), ("other", 1)] {
        let first = passphrase_body(text, (8, 1, 1), &[7; 16], &[1; 32]);
        let second = kms.keyring.seal(&aad(kind), &[1; 32]).unwrap();
        let slots = [(2, &first[..]), (3, &second), (9, b"")];
        assert_eq!(open(&slots, &stream, &[Party::Passphrase("word")]), Err(expected.clone()));
        let (slots, _) = Slots::split(&laid_out(&slots)).unwrap();
        assert_eq!(run(slots.open_with_service(&stream, &kms, CONTEXT)).unwrap_err(), expected);
    }
    assert!(expected.to_string().contains(": a passphrase, a key service, the unknown kind 9"));
}

#[test]
fn a_keyring_tells_why_its_slot_gave_no_key() {
    let ((key, stream), mut team, stranger) = (stream(), keyring(), keyring());
    let (id, good) = (team.primary(), team.seal(&aad(1), &key[..]).unwrap());
    let other_key = team.seal(&aad(1), &[1; 32]).unwrap();
    let other_context = team.seal(b"other", &key[..]).unwrap();
    let with = |keyring: &Keyring, bodies: &[&[u8]]| {
        let slots = Vec::from_iter(bodies.iter().map(|body| (1, *body)));
        open(&slots, &stream, &[Party::Keyring(&stranger), Party::Keyring(keyring)])
    };
    assert_eq!(with(&team, &[&other_context]), Err(Fault::WrongContext(id).into()));
    assert_eq!(with(&team, &[&other_context, &other_key]), Err(Fault::ChangedHeader.into()));
    assert_eq!(with(&team, &[&other_context, &other_key, &good]), Ok(key));
    assert_eq!(
        with(&stranger, &[&good]),
        Err(Error::NoSlotOpens(vec![SlotInfo::Keyring(Some(id))]))
    );

    let new = team.add().unwrap();
    team.make_primary(new).and_then(|()| team.disable(id)).unwrap();
    assert_eq!(with(&team, &[&good]), Err(Error::Key { id, fault: KeyFault::Disabled }));
}

#[test]
fn a_new_passphrase_can_be_typed_again_and_an_old_one_may_be_anything() {
    let (key, stream) = stream();
    let new = |text| start(&[Party::Passphrase(text)]).map(drop);
    for (texts, fault) in [
        (
            &["words\n", " words", "words\r\n", "words\u{a0}", "\u{3000}", "\twords"][..],
            Fault::PassphraseSpace,
        ),
        (
            &["a\tb", "a\nb", "a\0b", "words\u{1b}", "a\u{7f}b", "a\u{85}b"],
            Fault::PassphraseControl,
        ),
        (
            &[
                "words\u{200b}",
                "\u{feff}words",
                "words\u{200e}",
                "\u{ad}w",
                "w\u{3164}",
                "w\u{2800}",
            ],
            Fault::PassphraseInvisible,
        ),
    ] {
        for &text in texts {
            assert_eq!(new(text), Err(fault.into()), "{text:?}");
            let body = passphrase_body(text, (8, 1, 1), &[7; 16], &key[..]);
            assert_eq!(open(&[(2, &body)], &stream, &[Party::Passphrase(text)]), Ok(key.clone()));
        }
    }
    // Persian has a non-joiner inside words, and Hindi ends them in marks that have no width.
    assert_eq!(new("\u{645}\u{6cc}\u{200c}\u{631}\u{648}\u{645} \u{939}\u{948}"), Ok(()));
}

#[test]
fn what_would_not_open_is_not_written() {
    let team = keyring();
    let new = |parties: &[Party<'_>]| start(parties).map(|(slots, _)| slots.list().count());
    assert_eq!(new(&[Party::Keyring(&team); 16]), Ok(16));
    assert_eq!(new(&[Party::Keyring(&team); 17]), Err(Fault::PartyCount(17).into()));
    assert_eq!(new(&[]), Err(Fault::PartyCount(0).into()));
    assert_eq!(new(&[Party::Passphrase("")]), Err(Fault::EmptyPassphrase.into()));
    assert_eq!(new(&[Party::Passphrase("word"); 2]), Err(Fault::SecondPassphrase.into()));
    for party in [Party::Key(&[7; 32]), Party::Kept(0)] {
        assert_eq!(new(&[Party::Keyring(&team), party]), Err(Fault::UnusableParty(1).into()));
    }
}

#[test]
fn each_service_opens_its_own_slot_and_an_outage_is_no_refusal() {
    let (east, west, other) = (keyring(), Kms::new(), Kms::new());
    let parties = [Party::Service(&east), Party::Service(&west)];
    let (slots, header) = start(&parties).unwrap();
    let open = |parties, context| run(slots.open_async(&header, parties, context)).map(drop);
    assert_eq!([open(&parties[..1], CONTEXT), open(&parties[1..], CONTEXT)], [Ok(()), Ok(())]);
    let stranger = [Party::Service(&other)];
    for refused in [open(&stranger, CONTEXT), open(&parties, b"other")] {
        assert_eq!(refused, Err(Error::NoSlotOpens(vec![SlotInfo::Service; 2])));
    }
    west.go_down();
    assert!(matches!(open(&parties[1..], CONTEXT), Err(Error::Service(_))));
    assert!(matches!(start(&parties), Err(Error::Service(_))));
    let down_first = [parties[1], parties[0]];
    assert_eq!(open(&down_first, CONTEXT), Ok(()));
}

#[test]
fn a_bare_stream_opens_by_its_key_or_an_imported_one_while_that_is_enabled() {
    let ((key, stream), mut team) = (stream(), keyring());
    team.import(KeyType::AesGcmSiv, Prefix::Raw, &[1; 16]).unwrap();
    let id = team.import(KeyType::AesGcmSiv, Prefix::Raw, &key).unwrap();
    let open = |party: Party<'_>| Reader::with_slots(&stream[..], &[party], CONTEXT).map(drop);
    assert_eq!([open(Party::Keyring(&team)), open(Party::Key(&key))], [Ok(()), Ok(())]);
    team.disable(id).unwrap();
    assert_eq!(open(Party::Keyring(&team)), Err(Fault::WrongKey.into()));
}
