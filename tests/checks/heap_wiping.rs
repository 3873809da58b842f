//! Looks for secrets in every block that the `mrae` crate frees. `scripts/wiping` also runs this with
//! the `zeroize` feature off, since these buffers are wiped whatever the features.

#![allow(unsafe_code, reason = "only an allocator sees a block as it is freed")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::io::{Read, Write};

use mrae::aead::Payload;
use mrae::stream::{AsyncReader, ChunkOpener, EncryptingReader, Reader, Writer};
use mrae::{Algorithm, Cipher, KeyWrap, SecretBatch};

const KEY: &[u8; 32] = &[7; 32];
const MARK: [u8; 16] = *b"a secret message";

thread_local! {
    static SOUGHT: Cell<Option<[u8; 16]>> = const { Cell::new(None) };
    static FOUND: Cell<usize> = const { Cell::new(0) };
}

struct Watching;

// SAFETY: all blocks come from `System` and go back to it. The provided `realloc` calls these two.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let Some(sought) = SOUGHT.get() {
            // SAFETY: the block is still allocated, and was zeroed when it was made.
            let bytes = unsafe { std::slice::from_raw_parts(block, layout.size()) };
            FOUND.set(FOUND.get() + usize::from(bytes.windows(16).any(|window| window == sought)));
        }
        // SAFETY: the caller's promise is passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

/// How many of the blocks that `run` frees hold `sought`.
fn left_behind<T>(sought: [u8; 16], run: impl FnOnce() -> T) -> usize {
    SOUGHT.set(Some(sought));
    drop(black_box(run()));
    SOUGHT.set(None);
    FOUND.take()
}

#[test]
fn the_scan_finds_a_buffer_that_is_not_wiped() {
    assert_eq!(left_behind(MARK, || MARK.to_vec()), 1);
    assert_eq!(left_behind(MARK, || black_box(MARK.to_vec()).clear()), 1);
}

#[test]
fn generated_keys() {
    let key = Algorithm::Aes256GcmSiv.generate_key().unwrap();
    assert_eq!(left_behind(*key.last_chunk().unwrap(), || (key.clone(), key)), 0);
}

#[test]
fn unwrapped_secrets() {
    for count in [1, 2, 1000, 20_000] {
        let wrap = KeyWrap::new(KEY);
        let wrapped = wrap.wrap(&[], &MARK.repeat(count));
        assert_eq!(left_behind(MARK, || wrap.unwrap(&[], &wrapped).unwrap()), 0);
        assert_eq!(left_behind(MARK, || wrap.unwrap(&[b"other"], &wrapped).unwrap_err()), 0);
    }
}

#[test]
fn batches_of_unwrapped_secrets_also_as_they_grow() {
    let (wrap, fields) = (KeyWrap::new(KEY), [b"field"]);
    let wrapped = wrap.wrap(&[b"field"], &MARK);
    let unwrap = || {
        let mut output = SecretBatch::default();
        for count in [5, 100, 1, 20_000] {
            wrap.unwrap_batch_into(std::iter::repeat_n((fields, &*wrapped), count), &mut output);
            assert_eq!(output.get(count - 1), Some(Ok(&MARK[..])));
        }
        (output.clone(), output)
    };
    assert_eq!(left_behind(MARK, unwrap), 0);
}

/// That output is not wiped, so the scan sees all that it held.
#[test]
fn failed_items_leave_no_plaintext_in_a_batch() {
    for &algorithm in Algorithm::ALL {
        let cipher = Cipher::new(algorithm, &vec![7; algorithm.key_len()]).unwrap();
        let nonce = &vec![0; algorithm.nonce_len()][..];
        let msg = &cipher.encrypt(nonce, b"right", [MARK; 3].as_flattened()).unwrap();
        for count in [1, 20] {
            let decrypt =
                |aad| cipher.decrypt_batch((0..count).map(|_| (nonce, Payload { msg, aad })));
            assert_eq!(left_behind(MARK, || decrypt(b"right")), 1);
            assert_eq!(left_behind(MARK, || decrypt(b"wrong")), 0);
        }
    }
}

#[test]
fn keys_that_wait_for_a_header() {
    let keys = [[MARK; 2].as_flattened().try_into().unwrap(); 9];
    // The filter hides their number, so that their buffer has to grow.
    assert_eq!(
        left_behind(MARK, || AsyncReader::with_keys((), keys.iter().filter(|_| true), b"")),
        0
    );
}

#[test]
fn stream_buffers() {
    for count in [1, 100, 5000, 20_000] {
        let (message, mut stream) = (MARK.repeat(count), Vec::new());
        let write = |stream| {
            let mut writer = Writer::new(stream, KEY, b"").unwrap();
            message.chunks(1000).for_each(|piece| writer.write_all(piece).unwrap());
            writer
        };
        let mut unfinished = Vec::new();
        assert_eq!(left_behind(MARK, || write(&mut unfinished)), 0);
        assert_eq!(left_behind(MARK, || write(&mut stream).finish().map(drop).unwrap()), 0);
        let read = || {
            let mut reader = Reader::new(&stream[..], KEY, b"").unwrap();
            while reader.read(&mut [0; 1000]).unwrap() > 0 {}
        };
        assert_eq!(left_behind(MARK, read), 0);

        let pull = || EncryptingReader::new(&message[..], KEY, b"")?.read_exact(&mut [0; 80]);
        assert_eq!(left_behind(MARK, || pull().unwrap()), 0);
        let (opener, cut) =
            (ChunkOpener::new(&stream, KEY, b"").unwrap(), &stream[..stream.len() - 1]);
        assert_eq!(left_behind(MARK, || opener.open_range(1..9, 0, &stream).unwrap()), 0);
        assert_eq!(left_behind(MARK, || opener.open_range(.., 0, cut).unwrap_err()), 0);
    }
}

#[test]
#[cfg(feature = "keyring")]
fn keyrings_in_every_form() {
    use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, KeyType, Keyring, Prefix};

    let life = || {
        let (mut keyring, master) = (Keyring::generate()?, Keyring::generate()?);
        for key_type in [KeyType::AesGcmSiv, KeyType::AesGcm].repeat(20) {
            keyring.import(key_type, Prefix::Raw, [MARK; 2].as_flattened())?;
        }
        let last = keyring.import(KeyType::AesGcm, Prefix::Tink, &MARK)?;
        keyring
            .disable(last)
            .and_then(|()| keyring.enable(last))
            .and_then(|()| keyring.remove(last))?;
        let text = keyring.clone().to_cleartext_json();
        Keyring::from_cleartext_json(&text)?;
        Keyring::from_cleartext_json(&text[..text.len() - 9]).unwrap_err();
        DeterministicKeyring::from_cleartext_json(&text).unwrap_err();
        Keyring::from_cleartext_binary(&keyring.to_cleartext_binary())?;
        EncryptedKeyset::from_binary(&keyring.to_cleartext_binary()).unwrap_err();
        Keyring::from_encrypted(&keyring.to_encrypted(&master, b"")?, &master, b"")?;
        DeterministicKeyring::generate()?.import(
            KeyType::AesSiv,
            Prefix::Raw,
            [MARK; 4].as_flattened(),
        )?;

        let (old, new_key) = (keyring.seal(b"", &MARK)?, keyring.add()?);
        keyring.make_primary(new_key)?;
        keyring.reencrypt(b"", &old).map(|new| (new, text))
    };
    // The same key as it stands in JSON.
    let encoded = *b"IHNlY3JldCBtZXNz";
    let text = life().unwrap().1;
    assert_eq!(left_behind(encoded, || String::from(&*text)), 1);
    assert_eq!(left_behind(MARK, || life().unwrap()), 0);
    assert_eq!(left_behind(encoded, || life().unwrap()), 0);
    let escaped = text.replace('=', "\\u003d");
    assert_eq!(left_behind(encoded, || Keyring::from_cleartext_json(&escaped).unwrap()), 0);
}
