//! Re-encrypting in bulk.

use aead::Payload;
use mrae::Column;
use mrae::keyring::{DeterministicKeyring, KeyType, Keyring, Prefix};

use crate::support::bytes;

macro_rules! verdicts_are_those_of_the_single_call {
    ($test:ident, $keyring:ident, $encrypt:ident, $decrypt:ident, $key_type:expr, $key_len:literal) => {
        #[test]
        fn $test() {
            let mut keyring = $keyring::generate().unwrap();
            let raw = keyring.import($key_type, Prefix::Raw, &[1; $key_len]).unwrap();
            let ids = [keyring.primary(), raw, keyring.add().unwrap(), keyring.add().unwrap()];
            let texts = Vec::from_iter((0..300usize).map(|i| bytes(i.to_le_bytes(), i * i % 700)));
            let places = Vec::from_iter((0..300).map(|i| format!("row {i}")));
            let values = Vec::from_iter((0..300).map(|i| {
                keyring.make_primary(ids[i % 4]).unwrap();
                let mut value = keyring.$encrypt(places[i].as_bytes(), &texts[i]).unwrap();
                value[7] ^= u8::from(i % 7 == 0);
                (i % 11 > 0).then_some(value)
            }));
            keyring.make_primary(ids[0]).and_then(|()| keyring.disable(ids[3])).unwrap();

            for primary in &ids[..3] {
                keyring.make_primary(*primary).unwrap();
                let column = values.iter().map(Option::as_ref).collect();
                let by_column =
                    keyring.reencrypt_column(Column::from_iter(&places), column).unwrap();
                let present = (0..300).filter_map(|i| {
                    Some(Payload { msg: values[i].as_ref()?, aad: places[i].as_bytes() })
                });
                let by_item = keyring.reencrypt_batch(present).unwrap();
                let mut by_item = by_item.iter();
                assert_eq!(by_column.iter().len(), 300);
                assert_eq!(format!("{by_column:?}"), "ReencryptedBatch { len: 300, .. }");
                for (i, verdict) in by_column.iter().enumerate() {
                    let Some(value) = &values[i] else {
                        assert_eq!(verdict, Ok(None));
                        continue;
                    };
                    let open = |new: &[u8]| {
                        let place = places[i].as_bytes();
                        let is_current = keyring.reencrypt(place, new).unwrap().is_none();
                        (is_current, keyring.$decrypt(place, new).unwrap())
                    };
                    let expected = keyring
                        .reencrypt(places[i].as_bytes(), value)
                        .map(|new| new.map(|new| open(&new)));
                    for verdict in [verdict, by_item.next().unwrap()] {
                        assert_eq!(verdict.map(|new| new.map(open)), expected);
                    }
                    assert_eq!(expected.is_err(), i % 7 == 0 || i % 4 == 3);
                    if let Ok(new) = expected {
                        assert_eq!(new.is_none(), ids[i % 4] == *primary);
                        assert!(new.is_none_or(|new| new == (true, texts[i].clone())));
                    }
                }
            }
            assert_eq!(keyring.reencrypt_batch([]).unwrap().iter().len(), 0);
        }
    };
}

verdicts_are_those_of_the_single_call!(randomised, Keyring, seal, open, KeyType::AesGcmSiv, 32);
verdicts_are_those_of_the_single_call!(
    deterministic,
    DeterministicKeyring,
    encrypt,
    decrypt,
    KeyType::AesSiv,
    64
);
