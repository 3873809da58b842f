//! Loops that are written out.

/// A `for` loop over literals that is unrolled whatever the optimiser thinks of its size.
#[doc(hidden)]
#[macro_export]
macro_rules! unroll {
    ($i:ident in [$($value:literal),+] $body:block) => {$(
        #[allow(unused_assignments, reason = "the last round need not hand anything on")]
        {
            let $i: usize = $value;
            $body
        }
    )+};
}
