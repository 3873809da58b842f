//! The `mrae` crate.

use std::collections::HashSet;
use std::io::{self, BufRead, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Deref;

use mrae::aead::TagPosition;
use mrae::aead::rand_core::TryCryptoRng;
use mrae::stream::{self, Options, Reader, Writer};
use mrae::{Algorithm, Cipher, Error, KeyWrap, SecretBytes};

use crate::bounds::{Auto, Keyed, error, value};

#[test]
fn algorithms() {
    use Algorithm::*;
    let released = [
        (Aes128GcmSiv, "aes128-gcm-siv"),
        (Aes256GcmSiv, "aes256-gcm-siv"),
        (GcmSiv1Key, "gcm-siv-1key"),
        (GcmSiv2Key, "gcm-siv-2key"),
        (GcmSiv3Key, "gcm-siv-3key"),
        (Aes128Riv, "aes128-riv"),
        (Aes256Riv, "aes256-riv"),
        (Aes128RivCompact, "aes128-riv-compact"),
        (Aes128ClhashSiv, "aes128-clhash-siv"),
        (Aes128ClhashSivCompact, "aes128-clhash-siv-compact"),
        (Dct, "dct"),
        (DctTag32, "dct-tag32"),
        (DctPsi3, "dct-psi3"),
        (ZaeDeoxys256, "zae-deoxys256"),
        (ZaeDeoxys384, "zae-deoxys384"),
        (ZaeSkinny256, "zae-skinny256"),
        (ZaeSkinny384, "zae-skinny384"),
        (ZaeDeoxysMixed, "zae-deoxys-mixed"),
        (ZaeDeoxysKey256, "zae-deoxys-key256"),
        (Opp4, "opp4"),
        (Opp6, "opp6"),
        (Mro4, "mro4"),
        (Mro6, "mro6"),
        (Mrs4, "mrs4"),
        (Mrs6, "mrs6"),
        (Mrso4, "mrso4"),
        (Mrso6, "mrso6"),
    ];
    const ALL: &[Algorithm] = Algorithm::ALL;
    for (number, (algorithm, name)) in (0..).zip(released) {
        assert_eq!((algorithm as u8, ALL[usize::from(number)]), (number, algorithm));
        assert_eq!((algorithm.name(), &*algorithm.to_string()), (name, name));
        assert_eq!(name.parse(), Ok::<_, Error>(algorithm));
    }
    assert_eq!(HashSet::<&Algorithm>::from_iter(ALL).len(), ALL.len());
    value::<Algorithm>();
}

#[test]
fn facts_in_constants() {
    const A: Algorithm = Algorithm::Aes256GcmSiv;
    const NAME: &str = A.name();
    const SIZES: [usize; 3] = [A.key_len(), A.nonce_len(), A.tag_len()];
    const LIMITS: [u64; 3] =
        [A.min_message_len(), A.max_message_len(), A.max_associated_data_len()];
    const SHAPE: (TagPosition, bool) = (A.tag_position(), A.is_deterministic());
    assert_eq!((NAME, SIZES, LIMITS), ("aes256-gcm-siv", [32, 12, 16], [0, 1 << 36, 1 << 36]));
    assert_eq!(SHAPE, (TagPosition::Postfix, false));
    let tests: [fn(Algorithm) -> bool; 2] =
        [Algorithm::survives_nonce_reuse, Algorithm::is_standard];
    assert_eq!(tests.map(|test| test(A)), [true; 2]);
}

#[test]
fn cipher() {
    type Bytes = Result<Vec<u8>, Error>;
    type Envelope = fn(&Cipher, &[u8], &[u8]) -> Bytes;
    type WithNonce = fn(&Cipher, &[u8], &[u8], &[u8]) -> Bytes;
    type InPlace = fn(&Cipher, &[u8], &[u8], &mut Vec<u8>) -> Result<(), Error>;
    let generate_key: fn() -> Result<[u8; 32], Error> = mrae::generate_key::<32>;
    let new: fn(Algorithm, &[u8]) -> Result<Cipher, Error> = Cipher::new;
    let algorithm: fn(&Cipher) -> Algorithm = Cipher::algorithm;
    let [seal, open]: [Envelope; 2] = [Cipher::seal, Cipher::open];
    let [encrypt, decrypt]: [WithNonce; 2] = [Cipher::encrypt, Cipher::decrypt];
    let in_place: [InPlace; 2] = [Cipher::encrypt_in_place, Cipher::decrypt_in_place];
    fn _with_rng<R: TryCryptoRng + ?Sized>(cipher: &Cipher, rng: &mut R) -> Bytes {
        cipher.seal_with_rng::<R>(rng, b"aad", b"message")
    }
    fn bounds<T: Keyed>() {}
    bounds::<Cipher>();

    let cipher = new(Algorithm::Aes256GcmSiv, &generate_key().unwrap()).unwrap();
    assert_eq!(algorithm(&cipher), Algorithm::Aes256GcmSiv);
    let sealed = seal(&cipher, b"aad", b"message").unwrap();
    let (nonce, ciphertext) = sealed.split_at(12);
    assert_eq!(open(&cipher, b"aad", &sealed).unwrap(), b"message");
    assert_eq!(encrypt(&cipher, nonce, b"aad", b"message").unwrap(), ciphertext);
    let mut buffer = decrypt(&cipher, nonce, b"aad", ciphertext).unwrap();
    for (call, expected) in in_place.into_iter().zip([ciphertext, b"message"]) {
        call(&cipher, nonce, b"aad", &mut buffer).unwrap();
        assert_eq!(buffer, expected);
    }
}

#[test]
fn errors() {
    error::<Error>();
    let a = Algorithm::Dct;
    let errors = [
        Error::Authentication,
        Error::UnknownAlgorithm(String::new()),
        Error::KeyLength(a, 1usize),
        Error::NonceLength(a, 1usize),
        Error::MessageLength(a, 1usize),
        Error::AssociatedDataLength(a, 1usize),
        Error::NoNonce(a),
        Error::Random,
    ];
    assert_eq!(HashSet::from(errors.map(|error| error.to_string())).len(), 8);

    use io::ErrorKind::{FileTooLarge, InvalidData, InvalidInput, Other};
    use stream::Error::*;
    error::<stream::Error>();
    value::<stream::Error>();
    for (error, kind) in [
        (ShortHeader, InvalidData),
        (NotAStream, InvalidData),
        (UnknownVersion(2u8), InvalidData),
        (UnknownAlgorithm(9u8), InvalidData),
        (ChunkSize(9u8), InvalidData),
        (ReservedByte(1u8), InvalidData),
        (WrongKey, InvalidData),
        (Authentication, InvalidData),
        (Truncated, InvalidData),
        (TooLong, FileTooLarge),
        (UnsupportedAlgorithm(a), InvalidInput),
        (Poisoned, Other),
    ] {
        let wrapped = io::Error::from(error);
        assert_eq!((wrapped.kind(), wrapped.downcast().unwrap()), (kind, error));
    }
}

#[test]
fn key_wrap() {
    type Fields<'a> = &'a [&'a [u8]];
    let new: fn(&[u8; 32]) -> KeyWrap = KeyWrap::new;
    let wrap: fn(&KeyWrap, Fields<'_>, &[u8]) -> Vec<u8> = KeyWrap::wrap;
    let unwrap: fn(&KeyWrap, Fields<'_>, &[u8]) -> Result<SecretBytes, Error> = KeyWrap::unwrap;
    fn bounds<K: Keyed, S: Auto + Clone + Deref<Target = [u8]> + zeroize::ZeroizeOnDrop>() {}
    bounds::<KeyWrap, SecretBytes>();

    let key = new(&[1; 32]);
    let secret = unwrap(&key, &[b"field"], &wrap(&key, &[b"field"], b"secret")).unwrap();
    // This infers only while there is one `AsRef`.
    assert_eq!(secret.as_ref().len(), 6);
    assert_eq!(*secret, *b"secret");
}

#[test]
fn streams() {
    type File = Cursor<Vec<u8>>;
    type Key = [u8; 32];
    type WithOptions = fn(File, &Key, &[u8], Options) -> io::Result<Writer<File>>;
    let algorithm: fn(Options, Algorithm) -> Result<Options, stream::Error> = Options::algorithm;
    let chunk_size: fn(Options, u8) -> Result<Options, stream::Error> = Options::chunk_size_log2;
    let _: fn(File, &Key, &[u8]) -> io::Result<Writer<File>> = Writer::new;
    let with_options: WithOptions = Writer::with_options;
    let finish: fn(Writer<File>) -> io::Result<File> = Writer::finish;
    let new: fn(File, &Key, &[u8]) -> io::Result<Reader<File>> = Reader::new;
    let into_inner: fn(Reader<File>) -> File = Reader::into_inner;
    value::<Options>();

    // The types ask nothing of their parameter, and the traits no more than they did.
    fn bounds<R: Auto + Read, W: Auto + Write>() {
        fn check<R: Auto + Read + BufRead, W: Auto + Write, Any: Auto>() {}
        check::<Reader<R>, Writer<W>, (Reader<()>, Writer<()>)>();
    }
    bounds::<&[u8], Vec<u8>>();

    use Algorithm::{Aes128GcmSiv, Aes128Riv, Aes256GcmSiv, Aes256Riv, Mro6};
    for choice in [Aes128GcmSiv, Aes256GcmSiv, Aes128Riv, Aes256Riv, Mro6] {
        let options = chunk_size(algorithm(Options::default(), choice).unwrap(), 10).unwrap();
        let mut writer = with_options(File::default(), &[1; 32], b"context", options).unwrap();
        writer.write_all(b"first\nsecond").and_then(|()| writer.flush()).unwrap();
        let file = File::new(finish(writer).unwrap().into_inner());

        let (mut reader, mut text) = (new(file, &[1; 32], b"context").unwrap(), String::new());
        reader.read_line(&mut text).unwrap();
        reader.seek(SeekFrom::End(-3)).and_then(|_| reader.read_to_string(&mut text)).unwrap();
        assert_eq!(text, "first\nond");
        assert!(into_inner(reader).position() > 0);
    }
}

/// A reader or writer may go out of scope after what it borrows, since neither has a destructor
/// that could look at it.
#[test]
#[allow(clippy::needless_late_init, reason = "the order of the declarations is the test")]
fn streams_may_outlive_their_borrows() {
    let (mut reader, writer);
    let mut file = Vec::new();
    writer = Writer::new(&mut file, &[1; 32], b"").unwrap();
    let _ = &writer;
    let whole = Writer::new(Vec::new(), &[1; 32], b"").unwrap().finish().unwrap();
    reader = Reader::new(&whole[..], &[1; 32], b"").unwrap();
    assert_eq!((reader.read(&mut [0]).unwrap(), file.len()), (0, 72));
}
