//! `AeadInPlace`, apart from the rest because its method names clash with those of `AeadInOut`.

#![allow(deprecated)]

use aead::{AeadInPlace, KeyInit};

use crate::support::Case;

fn works<A: AeadInPlace + KeyInit>(name: &str) {
    let aead = mrae_tests::aead(name);
    let case @ Case { key, nonce, aad, msg } = &Case::of(&aead, 5, 37);
    let (cipher, nonce) = (A::new_from_slice(key).unwrap(), nonce[..].try_into().unwrap());
    let expected = case.model(&aead);

    let mut buffer = msg.clone();
    cipher.encrypt_in_place(nonce, aad, &mut buffer).unwrap();
    assert_eq!(buffer, expected, "{name}");
    cipher.decrypt_in_place(nonce, aad, &mut buffer).unwrap();
    assert_eq!(&buffer, msg, "{name}");

    let tag = cipher.encrypt_in_place_detached(nonce, aad, &mut buffer).unwrap();
    assert_eq!((&buffer[..], &tag[..]), aead.split(&expected), "{name}");
    cipher.decrypt_in_place_detached(nonce, aad, &mut buffer, &tag).unwrap();
    assert_eq!(&buffer, msg, "{name}");
}

#[test]
fn aead_in_place_works() {
    macro_rules! all {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {$(works::<$type>($name);)+};
    }
    mrae_tests::for_each_aead!(all);
}
