//! The test suite. `MRAE_TEST_BACKENDS` narrows it to some back ends and insists on them.

mod backend;
mod batch;
mod contract;
mod dct;
mod facade;
mod frozen;
mod gcm_siv;
mod generic;
#[cfg(feature = "keyring")]
mod keyring;
mod limits;
mod mac_contract;
mod mem;
mod nonces;
mod other_sizes;
mod riv;
mod siv;
#[cfg(feature = "keyring")]
mod slots;
mod stream;
mod support;
mod vectors;
mod zmac;

/// A module of tests for each cipher, such as `aead::aes128_gcm_siv::known_answers`.
mod aead {
    macro_rules! suites {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {$(
            mod $id {
                crate::support::tests_for! { mrae_tests::aead($name);
                    vectors::known_answers,
                    vectors::model_has_the_known_answers,
                    contract::matches_the_model,
                    contract::rejects_and_restores,
                    contract::long_message_is_restored_and_opens,
                    contract::every_byte_counts,
                    contract::empty_inputs_reject_forgeries,
                    contract::short_inputs_are_errors,
                    contract::full_buffer_is_left_alone,
                    contract::stays_inside_its_buffers,
                    contract::debug_is_opaque,
                    contract::allocates_nothing,
                    batch::equals_the_single_calls,
                }
            }
        )+};
    }
    mrae_tests::for_each_aead!(suites);
}

/// The same for each MAC.
mod mac {
    macro_rules! suites {
        ($($id:ident, $name:literal, $type:ty, $model:expr;)+) => {$(
            mod $id {
                crate::support::tests_for! { mrae_tests::mac($name);
                    vectors::known_tags,
                    mac_contract::any_split_gives_the_models_tag,
                    mac_contract::verifies_every_bit,
                    mac_contract::stays_inside_its_buffer,
                    mac_contract::debug_is_opaque,
                }
            }
        )+};
    }
    mrae_tests::for_each_mac!(suites);
}
