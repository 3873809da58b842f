//! The length guards, and messages too long for 32 bits.

use mrae_tests::{Aead, aeads};

/// The longest associated data and message, as `docs/formats/` states them.
fn specified(aead: &Aead) -> (u64, u64) {
    match aead.name {
        name if name.contains("gcm-siv") => (1 << 36, 1 << 36),
        name if name.starts_with("aes128-siv") || name.starts_with("aes256-siv") => {
            (1 << 35, 1 << 35)
        }
        name if name.starts_with("aes") => ((1 << 60) - 17, 1 << 60),
        name if name.starts_with("dct") => (1 << 43, 1 << 43),
        name if name.starts_with("zae") => ((1 << 61) - 1, (1 << 61) - 1),
        _ => (u64::MAX, u64::MAX),
    }
}

#[test]
fn guards_accept_the_limit_and_refuse_one_more() {
    for aead in aeads() {
        let (aad, message) = specified(&aead);
        let shortest = if matches!(aead.name, "dct" | "dct-psi3") { 16 } else { 0 };
        let accepts = |aad: u64, message: u64| {
            Some(aead.limits.check(aad.try_into().ok()?, message.try_into().ok()?).is_ok())
        };
        assert_eq!((aead.limits.max_aad, aead.limits.max_message), (aad, message), "{}", aead.name);
        assert_eq!(accepts(0, shortest), Some(true));
        assert_ne!(accepts(aad, message), Some(false));
        if let (Some(long_aad), Some(long_message)) = (aad.checked_add(1), message.checked_add(1)) {
            assert_ne!(accepts(long_aad, shortest), Some(true));
            assert_ne!(accepts(0, long_message), Some(true));
        }
        assert!(shortest == 0 || accepts(0, shortest - 1) == Some(false));
    }
}

/// Through the real calls, on address space that is never backed by memory. The limits of RIV and
/// ZAE are beyond any address space, but all modes share the code that applies them.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn one_byte_too_many_is_an_error_in_both_directions() {
    use mmap_rs::{MmapFlags, MmapOptions};
    use mrae::{Cipher, Error};

    let options = MmapOptions::new((1 << 43) + MmapOptions::page_size()).unwrap();
    let mut space = options.with_flags(MmapFlags::NO_RESERVE).map_mut().unwrap();
    let mut tested = 0;
    for aead in aeads().iter().filter(|aead| specified(aead).0 <= 1 << 43) {
        let (key, nonce, tag) =
            (vec![1; aead.key_len], vec![2; aead.nonce_len], vec![3; aead.tag_len]);
        let cipher = (aead.new)(&key, mrae_tests::Backend::detect());
        let (long, mut short) = (&mut space[..specified(aead).0 as usize + 1], [4; 32]);
        long[..32].fill(4);
        assert!(cipher.seal_detached(&nonce, &[], long.into()).is_err());
        assert!(cipher.open_detached(&nonce, &[], long.into(), &tag).is_err());
        assert!(cipher.seal_detached(&nonce, long, short[..].as_mut().into()).is_err());
        assert!(cipher.open_detached(&nonce, long, short[..].as_mut().into(), &tag).is_err());
        let mut buffer = short.to_vec();
        assert!(cipher.seal_buffer(&nonce, long, &mut buffer).is_err());
        assert_eq!([&long[..32], &short, &buffer], [[4; 32]; 3]);

        let algorithm = aead.name.parse().unwrap();
        let cipher = Cipher::new(algorithm, &key).unwrap();
        assert_eq!(
            cipher.encrypt(&nonce, &[], long),
            Err(Error::MessageLength(algorithm, long.len()))
        );
        assert_eq!(
            cipher.encrypt(&nonce, long, &short),
            Err(Error::AssociatedDataLength(algorithm, long.len()))
        );
        let forged = Err(Error::Authentication);
        assert_eq!(cipher.decrypt_detached(&nonce, &[], long, &tag), forged);
        assert_eq!(cipher.decrypt_detached(&nonce, long, &mut short, &tag), forged);
        tested += 1;
    }
    assert_eq!(tested, 12);

    let (siv, long) =
        (crate::support::keyed::<mrae_siv::Aes128Siv>(&[1; 32]), &space[..(1 << 35) + 1]);
    assert_eq!(siv.encrypt_fields(&[b"", long], b""), Err(mrae_siv::FieldsError::TooLong));
    assert_eq!(siv.encrypt_fields(&[], long), Err(mrae_siv::FieldsError::TooLong));
}

/// The two fastest back ends must agree, and GCM-SIV must agree with the `aes-gcm-siv` crate.
#[test]
#[ignore = "needs 9 GiB of memory"]
#[cfg(target_pointer_width = "64")]
fn messages_above_4_gib() {
    use crate::support::{Case, keyed};
    use mrae_tests::DynAead;

    const EDGE: usize = 1 << 32;
    let [mut ours, mut theirs] = [(); 2].map(|()| vec![0; EDGE + 4099]);
    for name in [
        "aes256-gcm-siv",
        "gcm-siv-2key",
        "aes128-riv",
        "aes128-siv",
        "dct",
        "zae-deoxys256",
        "opp4",
        "mro4",
        "mrs4",
        "mro-chacha20",
    ] {
        let aead = mrae_tests::aead(name);
        let Case { key, nonce, aad, .. } = Case::of(&aead, 5, 0);
        let mut ciphers =
            mrae_tests::backends().into_iter().map(|backend| (aead.new)(&key, backend));
        let cipher = ciphers.next().unwrap();
        let other: Box<dyn DynAead> = match name {
            "aes256-gcm-siv" => Box::new(keyed::<aes_gcm_siv::Aes256GcmSiv>(&key)),
            _ => ciphers.next().expect("a second back end"),
        };
        let tag = cipher.seal_detached(&nonce, &aad, ours[..].as_mut().into()).unwrap();
        assert_eq!(
            other.seal_detached(&nonce, &aad, theirs[..].as_mut().into()).unwrap(),
            tag,
            "{name}"
        );
        assert!(ours == theirs && ours[1024..2048] != ours[EDGE + 1024..EDGE + 2048], "{name}");

        theirs[EDGE + 77] ^= 1;
        assert!(
            cipher.open_detached(&nonce, &aad, theirs[..].as_mut().into(), &tag).is_err(),
            "{name}"
        );
        cipher.open_detached(&nonce, &aad, ours[..].as_mut().into(), &tag).unwrap();
        theirs.fill(0);
        assert!(ours == theirs, "{name}");
    }
}
