//! Our side of the exchange with Python Tink, which `exchange_with_tink.py` leads: `tink FOLDER`.
//!
//! It reads Tink's keysets and ciphertexts there, and answers with its own.

use std::error::Error;
use std::{env, fs};

use futures_lite::future::block_on;
use mrae::keyring::{
    DeterministicKeyring, EncryptedKeyset, KeyType, Keyring, Prefix, PrivateKeyring, PublicKeyring,
    open_envelope, seal_envelope,
};
use mrae::stream::{Party, Reader, Writer};

macro_rules! exchange {
    ($name:literal, $keyring:ident, $encrypt:ident, $decrypt:ident, $key_type:expr, $key_len:literal) => {{
        let read = |file: &str| fs::read(format!("{}.{file}", $name));
        let text = |file: &str| fs::read_to_string(format!("{}.{file}", $name));
        let write = |file: &str, bytes: &[u8]| fs::write(format!("{}.ours.{file}", $name), bytes);
        let master = Keyring::from_cleartext_json(&fs::read_to_string("master.json")?)?;
        let decrypt = |keyset| $keyring::from_encrypted(&keyset, &master, b"keyset");

        let mut keyring = $keyring::from_cleartext_json(&text("json")?)?;
        for other in [
            $keyring::from_cleartext_binary(&read("bin")?)?,
            decrypt(EncryptedKeyset::from_json(&text("encrypted.json")?)?)?,
            decrypt(EncryptedKeyset::from_binary(&read("encrypted.bin")?)?)?,
        ] {
            assert!(*other.to_cleartext_binary() == *read("bin")?);
        }
        for key in keyring.keys() {
            let message = keyring.$decrypt(b"from Tink", &read(&key.id.to_string())?)?;
            assert_eq!(message, read("message")?);
        }

        // The answer has Tink's keys, and new ones with each prefix and each status.
        for prefix in [Prefix::Tink, Prefix::Legacy, Prefix::Raw, Prefix::Crunchy] {
            keyring.import($key_type, prefix, &mrae::generate_key::<$key_len>()?)?;
        }
        let (disabled, _) = (keyring.add()?, keyring.add()?);
        for key in Vec::from_iter(keyring.keys().filter(|key| key.key_type == Some($key_type))) {
            keyring.make_primary(key.id)?;
            write(&key.id.to_string(), &keyring.$encrypt(b"from mrae", &read("message")?)?)?;
        }
        keyring.disable(disabled)?;
        let encrypted = keyring.to_encrypted(&master, b"keyset")?;
        write("json", keyring.to_cleartext_json().as_bytes())?;
        write("bin", &keyring.to_cleartext_binary())?;
        write("encrypted.json", encrypted.to_json().as_bytes())?;
        write("encrypted.bin", &encrypted.to_binary())?;
    }};
}

/// Writes a file for Tink's public keys, and opens the one whose slot Tink made.
fn exchange_public_keys() -> Result<(), Box<dyn Error>> {
    let public = PublicKeyring::from_cleartext_json(&fs::read_to_string("public.json")?)?;
    fs::write(
        "for-tink.mrae",
        Writer::with_slots(Vec::new(), &[Party::Public(&public)], b"from mrae")?.finish()?,
    )?;

    let mut private = PrivateKeyring::from_cleartext_json(&fs::read_to_string("private.json")?)?;
    let file = [fs::read("slots")?, mrae::stream::encrypt(&[7; 32], b"from Tink", b"")?].concat();
    Reader::with_slots(&file[..], &[Party::Private(&private)], b"from Tink")?;

    private.add().and_then(|id| private.make_primary(id))?;
    fs::write("private.ours.json", private.to_cleartext_json().as_bytes())?;
    Ok(fs::write("public.ours.json", private.public().to_cleartext_json().as_bytes())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    env::set_current_dir(env::args().nth(1).ok_or("usage: tink FOLDER")?)?;
    exchange!("randomised", Keyring, seal, open, KeyType::AesGcmSiv, 16);
    exchange!("deterministic", DeterministicKeyring, encrypt, decrypt, KeyType::AesSiv, 64);

    exchange_public_keys()?;

    // The master keyring stands in for the service, on both sides.
    let service = Keyring::from_cleartext_json(&fs::read_to_string("master.json")?)?;
    for name in ["envelope-128", "envelope-256"] {
        let stored = EncryptedKeyset::from_json(&fs::read_to_string(name)?)?;
        let keyring = Keyring::from_cleartext_binary(&block_on(open_envelope(
            &service,
            b"from Tink",
            stored.ciphertext(),
        ))?)?;
        let envelope =
            block_on(seal_envelope(&service, b"from mrae", &keyring.to_cleartext_binary()))?;
        fs::write(format!("{name}.ours"), keyring.package_encrypted(envelope)?.to_json())?;
    }
    Ok(())
}
