//! Anyone's permutation under the modes.

/// A permutation of `State`, for the generic modes. [`lfsr`](crate::lfsr) gives that type for each width.
///
/// The modes' proofs treat it as random, so it must have no known structure. Blocks become words in
/// little-endian order.
///
/// ```
/// use mrae_mem_modes::{KeyInit, Mro, Permutation, aead::Aead, lfsr::B1600W64a};
///
/// #[derive(Default)]
/// struct Keccak;
///
/// impl Permutation<[u64; 25]> for Keccak {
///     const ROUNDS: u8 = 12;
///
///     fn permute(&self, state: &mut [u64; 25]) {
///         keccak::Keccak::new().with_p1600::<12>(|permute| permute(state));
///     }
/// }
///
/// let cipher = Mro::<Keccak, B1600W64a>::new(&[7; 32].into());
/// let sealed = cipher.encrypt(&[9; 16].into(), &b"message"[..])?;
/// assert_eq!(cipher.decrypt(&[9; 16].into(), &*sealed)?, b"message");
/// # Ok::<(), mrae_mem_modes::Error>(())
/// ```
pub trait Permutation<State = [u64; 16]> {
    /// The round count `l`, which the modes put into their initial blocks.
    const ROUNDS: u8;

    /// Whether it may commute with rotating the columns of a 4 × 4 matrix of words, as ChaCha and
    /// BLAKE2s do. With [`B512W32`](crate::lfsr::B512W32) that gives away the key, so that one mask
    /// function compiles only if this is `false`.
    const MAY_BE_SYMMETRIC: bool = true;

    /// Applies the permutation.
    fn permute(&self, state: &mut State);

    /// Applies its inverse. Only OPP and MEM need that, to decrypt, which does not compile if you leave
    /// this out:
    ///
    /// ```compile_fail,E0080
    /// # use mrae_mem_modes::{Opp, Permutation, aead::Aead};
    /// struct OneWay;
    ///
    /// impl Permutation for OneWay {
    ///     const ROUNDS: u8 = 1;
    ///     fn permute(&self, _: &mut [u64; 16]) {}
    /// }
    ///
    /// let _ = Opp::new(OneWay, &[7; 32]).decrypt(&[9; 16].into(), &[0; 32][..]);
    /// ```
    fn invert(&self, state: &mut State) {
        let _ = state;
        const { panic!("OPP and MEM need `Permutation::invert` to decrypt") }
    }

    /// Applies it to each of several states. Override this if they are quicker side by side: the
    /// parallel modes give up to eight at once.
    fn permute_each(&self, states: &mut [State]) {
        states.iter_mut().for_each(|state| self.permute(state));
    }

    /// The same for the inverse.
    fn invert_each(&self, states: &mut [State]) {
        states.iter_mut().for_each(|state| self.invert(state));
    }
}

/// Declares a generic type for blocks of `$least` bytes or more. `$wrap` makes its field from a `Keyed`.
macro_rules! over_permutation {
    ($(#[$doc:meta])* $name:ident($field:ty), $wrap:path, at least $least:literal) => {
        $(#[$doc])*
        pub struct $name<P, L = B1024W64>($field);

        mrae_primitives::impl_opaque_debug!($name<P, L>);

        impl<P: Clone, L> Clone for $name<P, L> {
            fn clone(&self) -> Self {
                Self(self.0.clone())
            }
        }

        impl<P: Permutation> $name<P> {
            /// From a public permutation of 1024 bits and a secret key. For other mask functions, use
            /// `KeyInit`.
            pub fn new(permutation: P, key: &[u8; 32]) -> Self {
                Self($wrap(Keyed::new(Gathered::new(permutation), key)))
            }
        }

        impl<P, L: Lfsr> aead::KeySizeUser for $name<P, L> {
            type KeySize = L::KeySize;
        }

        /// Over the permutation's default value. A permutation has no key of its own.
        impl<P, L, const B: usize> aead::KeyInit for $name<P, L>
        where
            P: Permutation<L::State> + Default,
            L: Lfsr<Block = [u8; B]>,
        {
            fn new(key: &aead::Key<Self>) -> Self {
                const { assert!(B >= $least, "the mode's initial blocks do not fit this width") };
                Self($wrap(Keyed::new(Gathered::new(P::default()), key)))
            }
        }

        #[cfg(feature = "zeroize")]
        impl<P, L> mrae_primitives::internal::zeroize::ZeroizeOnDrop for $name<P, L> {}
    };
}
pub(crate) use over_permutation;
