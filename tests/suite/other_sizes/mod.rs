//! MEM at every width and ZMAC at any size, through the generic types.

mod mem;
mod zmac;

use aead::AeadInOut;
use aead::array::typenum::Unsigned;
use mrae_primitives::internal::Mode;
use mrae_tests::{Aead, Backend, DynAead, Model};

use crate::support::Case;
use crate::{contract, vectors};

/// A generic type as the contract's tests take it. It chooses its own back end.
fn subject<A: AeadInOut + Mode>(
    name: &'static str,
    key_len: usize,
    model: Model,
    new: fn(&[u8], Backend) -> Box<dyn DynAead>,
) -> Aead {
    let (nonce_len, tag_len) = (A::NonceSize::USIZE, A::TagSize::USIZE);
    Aead {
        name,
        key_len,
        nonce_len,
        tag_len,
        tag_position: A::TAG_POSITION,
        limits: A::LIMITS,
        model,
        new,
    }
}

fn has_the_known_answers(aead: Aead) {
    vectors::model_has_the_known_answers(aead);
    vectors::check(
        aead.name,
        [aead.key_len, aead.nonce_len],
        true,
        |Case { key, nonce, aad, msg }| {
            let cipher = (aead.new)(key, Backend::detect());
            let output = cipher.seal(nonce, aad, msg).unwrap();
            assert!(cipher.open(nonce, aad, &output).as_ref() == Ok(msg), "{} bytes", msg.len());
            output
        },
    );
}

fn keeps_the_contract(aead: Aead) {
    contract::matches_the_model(aead);
    contract::rejects_and_restores(aead);
    contract::long_message_is_restored_and_opens(aead);
}

/// The bytes 0, 1, 2 and so on, from which the single steps are made.
fn counting(len: usize) -> Vec<u8> {
    (0..len).map(|i| i as u8).collect()
}
