//! Wiping the stack on which keys were set up.

/// Runs `derivation`, and then overwrites the stack that it used. The `hkdf` and `hmac` crates leave
/// the key and what follows from it there, and so does moving a new cipher into its box. From
/// there they could reach the heap, in the unused bytes of some later value.
pub(crate) fn wiping_the_stack<T>(derivation: impl FnOnce() -> T) -> T {
    /// More than it takes, which a test checks. Unoptimised code has far larger frames.
    const DEPTH: usize = if cfg!(debug_assertions) { 48 << 10 } else { 8 << 10 };
    wiping_so_much_stack::<DEPTH, T>(derivation)
}

/// The same, for a derivation that takes up to `DEPTH` bytes.
pub(crate) fn wiping_so_much_stack<const DEPTH: usize, T>(derivation: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn in_its_own_frame<T>(run: impl FnOnce() -> T) -> T {
        run()
    }
    let result = in_its_own_frame(derivation);
    zeroize::zeroize_stack::<DEPTH>();
    result
}
