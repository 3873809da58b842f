//! Looks for secrets in every block that the `mrae` crate frees, and for freed memory in all that it gives out.

#![allow(unsafe_code, reason = "only an allocator sees a block as it is freed")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::io::{Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll};

use mrae::aead::Payload;
use mrae::aead::rand_core::{TryCryptoRng, TryRng};
use mrae::stream::{
    AsyncEncryptingReader, AsyncReader, ChunkOpener, EncryptingReader, Reader, Writer,
};
use mrae::{Algorithm, Cipher, DecryptedBatch, KeyWrap};
use mrae_tests::streams::{Futures, Tokio};

const KEY: &[u8; 32] = &[7; 32];
const MARK: [u8; 16] = *b"a secret message";
/// Fills each new block, and stands for what another part of the program had freed there.
const FREED: u8 = 0xa5;

thread_local! {
    /// By reference: a copy on the stack could get into the unused bytes of a boxed enum, and be found.
    static SOUGHT: Cell<Option<&'static [u8]>> = const { Cell::new(None) };
    static FOUND: Cell<usize> = const { Cell::new(0) };
}

struct Watching;

// SAFETY: all blocks come from `System` and go back to it. The provided `realloc` calls these two.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise is passed on.
        let block = unsafe { System.alloc(layout) };
        if !block.is_null() {
            // SAFETY: the block has that size.
            unsafe { block.write_bytes(FREED, layout.size()) };
        }
        block
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if let Some(sought) = SOUGHT.get() {
            // SAFETY: the block is still allocated, and was filled when it was made.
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
    SOUGHT.set(Some(sought.to_vec().leak()));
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
        let mut output = DecryptedBatch::default();
        for count in [5, 100, 1, 20_000] {
            wrap.unwrap_batch_into(std::iter::repeat_n((fields, &*wrapped), count), &mut output);
            assert_eq!(output.get(count - 1), Some(Ok(&MARK[..])));
        }
        (output.clone(), output)
    };
    assert_eq!(left_behind(MARK, unwrap), 0);
}

#[test]
fn boxed_ciphers() {
    let key = [MARK; 4].concat();
    for &algorithm in Algorithm::ALL {
        let new = || Box::new(Cipher::new(algorithm, &key[..algorithm.key_len()]).unwrap());
        assert_eq!(left_behind(MARK, || (new().clone(), new())), 0, "{algorithm}");
    }
}

#[test]
fn decrypted_batches_also_as_they_grow_and_shrink() {
    let cipher = Cipher::new(Algorithm::Aes256GcmSiv, KEY).unwrap();
    let msg = &cipher.seal(b"", &MARK).unwrap();
    let open = || {
        let mut output = mrae::DecryptedBatch::default();
        for count in [5, 100, 1, 20_000] {
            cipher
                .open_batch_into((0..count).map(|_| Payload { msg, aad: b"" }), &mut output)
                .unwrap();
            assert_eq!(output.get(count - 1), Some(Ok(&MARK[..])));
        }
        output
    };
    assert_eq!(left_behind(MARK, open), 0);
}

/// The caller wipes what it can reach, which is the plaintext up to its length.
fn in_place(encrypt: impl Fn(&mut Vec<u8>), decrypt: impl Fn(&mut Vec<u8>)) -> usize {
    left_behind(MARK, || {
        let mut full = [MARK; 4].concat();
        assert_eq!(full.len(), full.capacity());
        encrypt(&mut full);
        decrypt(&mut full);
        assert!(full == [MARK; 4].as_flattened());
        zeroize::Zeroize::zeroize(&mut full[..]);
    })
}

#[test]
fn buffers_that_grow_or_shrink_in_place() {
    for &algorithm in Algorithm::ALL {
        let cipher = Cipher::new(algorithm, &vec![7; algorithm.key_len()]).unwrap();
        let nonce = &vec![0; algorithm.nonce_len()];
        let found = in_place(
            |buffer| cipher.encrypt_in_place(nonce, b"", buffer).unwrap(),
            |buffer| cipher.decrypt_in_place(nonce, b"", buffer).unwrap(),
        );
        assert_eq!(found, 0, "{algorithm}");
    }

    fn through_the_trait<A: aead::AeadInOut + aead::KeyInit>() -> usize {
        let (cipher, nonce) = (A::new(&Default::default()), &Default::default());
        in_place(
            |buffer| cipher.encrypt_in_place(nonce, b"", buffer).unwrap(),
            |buffer| cipher.decrypt_in_place(nonce, b"", buffer).unwrap(),
        )
    }
    macro_rules! all {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {$(
            assert_eq!(through_the_trait::<$type>(), 0, $name);
        )+};
    }
    mrae_tests::for_each_aead!(all);
}

#[test]
fn keys_that_wait_for_a_header() {
    let keys: [[u8; 32]; 9] = [[MARK; 2].as_flattened().try_into().unwrap(); 9];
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
        let read_to_end = || {
            let mut growing = Vec::new();
            Reader::new(&stream[..], KEY, b"").unwrap().read_to_end(&mut growing).unwrap();
            zeroize::Zeroize::zeroize(&mut growing[..]);
        };
        assert_eq!(left_behind(MARK, read_to_end), 0);

        let pull = || EncryptingReader::new(&message[..], KEY, b"")?.read_exact(&mut [0; 80]);
        assert_eq!(left_behind(MARK, || pull().unwrap()), 0);
        let (opener, cut) =
            (ChunkOpener::new(&stream, KEY, b"").unwrap(), &stream[..stream.len() - 1]);
        assert_eq!(left_behind(MARK, || opener.open_range(1..9, 0, &stream).unwrap()), 0);
        assert_eq!(left_behind(MARK, || opener.open_range(.., 0, cut).unwrap_err()), 0);
    }
}

/// `Read` lets a source use all of the buffer, however little it then reports.
#[test]
fn what_a_source_leaves_behind_its_bytes() {
    struct Scribbler(usize);
    impl Read for Scribbler {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            buffer.chunks_exact_mut(16).for_each(|piece| piece.copy_from_slice(&MARK));
            Ok(std::mem::take(&mut self.0))
        }
    }
    let pull = || EncryptingReader::new(Scribbler(1), KEY, b"")?.read_to_end(&mut Vec::new());
    assert_eq!(left_behind(MARK, || pull().unwrap()), 0);
}

#[test]
#[cfg(feature = "keyring")]
fn keyrings_in_every_form() {
    use mrae::keyring::{DeterministicKeyring, EncryptedKeyset, KeyType, Keyring, Prefix};

    let life = || {
        let (mut keyring, master) = (Keyring::generate()?, Keyring::generate()?);
        for key_type in [KeyType::AesGcmSiv, KeyType::AesGcm, KeyType::XChaCha20Poly1305].repeat(20)
        {
            keyring.import(key_type, Prefix::Raw, [MARK; 2].as_flattened())?;
        }
        let last = keyring.import(KeyType::AesGcm, Prefix::Tink, &MARK)?;
        keyring
            .disable(last)
            .and_then(|()| keyring.enable(last))
            .and_then(|()| keyring.disable(last))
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
        keyring.reencrypt_batch([&old[..], &old[1..]].repeat(20).into_iter().map(Payload::from))?;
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

#[test]
#[cfg(feature = "keyring")]
fn keysets_that_are_cut_or_changed_anywhere() {
    use mrae::keyring::{EncryptedKeyset, KeyType, Keyring, Prefix};

    let mut keyring = Keyring::generate().unwrap();
    for _ in 0..2 {
        keyring.import(KeyType::AesGcmSiv, Prefix::Tink, [MARK; 2].as_flattened()).unwrap();
    }
    fn damaged(whole: &[u8], replacements: &[u8], read: impl Fn(&[u8])) {
        for at in 0..whole.len() {
            read(&whole[..at]);
            for &byte in replacements {
                read(&[&whole[..at], &[byte], &whole[at + 1..]].concat());
            }
        }
    }
    damaged(&keyring.to_cleartext_binary(), &[0, 0x12, 0x54, 0xff], |bytes| {
        let read = || (EncryptedKeyset::from_binary(bytes), Keyring::from_cleartext_binary(bytes));
        assert_eq!(left_behind(MARK, read), 0);
    });

    // In these the key stands where an object, or the name of a field, should.
    let (text, encoded) = (keyring.to_cleartext_json(), *b"IHNlY3JldCBtZXNz");
    let digits = text.split('"').find(|piece| piece.contains("IHNlY3JldCBtZXNz")).unwrap();
    let read = |text: &str| {
        let both = || (EncryptedKeyset::from_json(text), Keyring::from_cleartext_json(text));
        assert_eq!(left_behind(encoded, both), 0, "{text}");
    };
    for shape in [
        "@",
        "{@: 1}",
        r#"{"key": @}"#,
        r#"{"key": [@]}"#,
        r#"{"key": [{"keyData": @}]}"#,
        r#"{"key": [{"keyData": {"typeUrl": @}}]}"#,
    ] {
        read(&shape.replace('@', &format!("\"{digits}\\n\"")));
    }
    damaged(text.as_bytes(), b"\",:{", |bytes| read(str::from_utf8(bytes).unwrap()));
}

#[test]
#[cfg(feature = "keyring")]
fn file_keys_passphrases_and_envelopes() {
    use futures_lite::future::block_on;
    use mrae::keyring::{KeyType, Keyring, Prefix, PrivateKeyring, open_envelope, seal_envelope};
    use mrae::stream::{Party, Slots};

    let life = || {
        let keyring = Keyring::generate()?;
        let passphrase = Party::Passphrase(str::from_utf8(&MARK).unwrap());
        let parties = [Party::Keyring(&keyring), passphrase, Party::Service(&keyring)];
        // Slots take only a key that the library drew, so the marked one comes from slots made by hand.
        let key = [MARK; 2];
        let body = keyring.seal(b"MRAK\x01\x01", key.as_flattened())?;
        let by_hand = [&b"MRAK\x01\x01\0\x44\x01\0\x41"[..], &body].concat();
        let stream = mrae::stream::encrypt(key.as_flattened().try_into().unwrap(), b"", b"")?;
        let key = Slots::split(&by_hand)?.0.open(&stream, &parties, b"")?;
        let slots = Slots::new(&key, &parties, b"")?;
        for party in parties {
            assert!(slots.open(&stream, &[party], b"")?.other_slots(&parties).len() < 2);
        }

        let mut private = PrivateKeyring::generate()?;
        let id = private.import(KeyType::HpkePrivate, Prefix::Tink, [MARK; 2].as_flattened())?;
        private.make_primary(id)?;
        let private =
            PrivateKeyring::from_stored(&private.to_stored(&parties[..1], b"")?, &parties, b"")?;
        let slots = Slots::new(&key, &[Party::Public(&private.public())], b"")?;
        slots.open(&stream, &[Party::Private(&private)], b"")?;
        block_on(open_envelope(&keyring, b"", &block_on(seal_envelope(&keyring, b"", &MARK))?))
    };
    assert_eq!(left_behind(MARK, || life().unwrap()), 0);
}

fn shows_freed_memory(bytes: &[u8]) -> bool {
    bytes.windows(6).any(|window| window == [FREED; 6])
}

#[test]
fn the_marker_shows_in_a_buffer_that_was_not_written() {
    let mut bytes = black_box(Vec::<u8>::with_capacity(16));
    // SAFETY: our allocator has written all of it.
    unsafe { bytes.set_len(16) };
    assert!(shows_freed_memory(&bytes));
}

/// A source, or a generator, that looks at each buffer before it writes to it.
struct Spy<'a>(&'a [u8]);

impl Read for Spy<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        assert!(!shows_freed_memory(buffer));
        self.0.read(buffer)
    }
}

impl tokio::io::AsyncRead for Spy<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut tokio::io::ReadBuf<'_>,
    ) -> Poll<std::io::Result<()>> {
        Poll::Ready(self.read(buffer.initialize_unfilled()).map(|len| buffer.advance(len)))
    }
}

impl futures_io::AsyncRead for Spy<'_> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
        buffer: &mut [u8],
    ) -> Poll<std::io::Result<usize>> {
        Poll::Ready(self.read(buffer))
    }
}

impl TryRng for Spy<'_> {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(0)
    }

    fn try_fill_bytes(&mut self, buffer: &mut [u8]) -> Result<(), Self::Error> {
        assert!(!shows_freed_memory(buffer));
        Ok(())
    }
}

impl TryCryptoRng for Spy<'_> {}

#[test]
fn no_source_is_shown_freed_memory() {
    for len in [0, 100, 5000, 300_000] {
        let message = vec![1; len];
        let stream = mrae::stream::encrypt(KEY, b"", &message).unwrap();
        let reader = || AsyncReader::new(Spy(&stream), KEY, b"");
        let puller = || AsyncEncryptingReader::new(Spy(&message), KEY, b"").unwrap();
        for capacity in [0, 50, len + 7] {
            let all = |reader: &mut dyn Read| {
                let mut output = Vec::with_capacity(capacity);
                reader.read_to_end(&mut output).map(|_| output).unwrap()
            };
            assert!(all(&mut Reader::new(Spy(&stream), KEY, b"").unwrap()) == message);
            assert!(all(&mut Tokio(reader())) == message && all(&mut Futures(reader())) == message);
            for pulled in [
                all(&mut EncryptingReader::new(Spy(&message), KEY, b"").unwrap()),
                all(&mut Tokio(puller())),
                all(&mut Futures(puller())),
            ] {
                assert!(mrae::stream::decrypt(KEY, b"", &pulled).unwrap() == message);
            }
        }
    }
}

#[test]
fn bytes_that_a_source_only_claims_are_zeros() {
    struct Boaster(usize);
    impl Read for Boaster {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let len = self.0.min(buffer.len());
            self.0 -= len;
            Ok(len)
        }
    }
    let mut stream = Vec::new();
    EncryptingReader::new(Boaster(60_000), KEY, b"").unwrap().read_to_end(&mut stream).unwrap();
    assert!(mrae::stream::decrypt(KEY, b"", &stream).unwrap() == [0; 60_000]);
}

#[test]
fn no_generator_and_no_caller_is_shown_freed_memory() {
    let algorithms = Algorithm::ALL.iter().filter(|algorithm| algorithm.nonce_len() > 0);
    for (&algorithm, backend) in
        algorithms.flat_map(|a| mrae_tests::backends().into_iter().map(move |b| (a, b)))
    {
        let cipher =
            Cipher::with_backend(algorithm, &vec![7; algorithm.key_len()], backend).unwrap();
        for len in [16, 700, 5001] {
            let msg = &vec![1; len];
            let sealed = cipher.seal_with_rng(&mut Spy(&[]), b"", msg).unwrap();
            assert!(!shows_freed_memory(&sealed) && cipher.open(b"", &sealed).unwrap() == *msg);
            let items = (0..9).map(|_| Payload { msg, aad: b"" });
            let batch = cipher.seal_batch_with_rng(&mut Spy(&[]), items).unwrap();
            assert!(batch.iter().all(|item| item == sealed));
        }
    }
}

#[test]
fn an_unwritten_output_is_never_given_out() {
    use mrae_primitives::internal::{LazyBytes, append_with};

    let append = |write: fn(LazyBytes<'_>)| {
        std::panic::catch_unwind(|| {
            let mut bytes = Vec::with_capacity(64);
            let done = append_with(&mut bytes, 64, |output| {
                write(output);
                Ok::<_, ()>(())
            });
            done.map(|()| bytes).unwrap()
        })
    };
    assert_eq!(append(|output| assert_eq!(output.into_slice(), [0; 64])).unwrap(), [0; 64]);
    assert_eq!(append(|output| _ = output.for_input(&[1; 64]).get_out()).unwrap(), [0; 64]);
    assert!(append(|mut output| output.put(&[1; 63])).is_err());
    assert!(append(|output| _ = output.for_input(&[1; 64])).is_err());
    let front_only = |output: LazyBytes<'_>| {
        output.split_for_threads(9, |front, _| front.lend(|bytes| _ = bytes.into_slice()));
    };
    assert!(append(front_only).is_err());
}
