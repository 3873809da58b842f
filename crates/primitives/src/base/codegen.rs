//! Hints and macros that steer what the compiler makes, and when.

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

/// As [`unroll!`], but a real loop on a portable target that is optimised for size, and without
/// optimisation, where each copy of the body would have stack slots of its own.
#[cfg(not(compact))]
#[doc(hidden)]
#[macro_export]
macro_rules! repeat {
    ($($loop:tt)+) => {
        $crate::unroll!($($loop)+)
    };
}

/// The numbers must count up by one.
#[cfg(compact)]
#[doc(hidden)]
#[macro_export]
macro_rules! repeat {
    ($i:ident in [$($value:literal),+] $body:block) => {{
        const VALUES: &[usize] = &[$($value),+];
        for $i in VALUES[0]..VALUES[0] + VALUES.len() $body
    }};
}

/// Marks the branch that goes to code for long inputs as unlikely. The compiler then saves registers
/// for that call inside the branch, and not on the path of short inputs, which would notice.
#[cold]
#[inline]
pub fn long_path() {}

/// Marks a function that few programs call. As `#[inline]`, it and the kernels under it are compiled
/// only in a crate that uses them, and cost all others nothing.
#[cfg(not(overridden))]
#[doc(hidden)]
#[macro_export]
macro_rules! on_demand {
    ($($function:item)+) => {$(#[inline] $function)+};
}

/// Except in a debug build that optimises its dependencies: there the user's crate would compile
/// them without optimisation, so they are compiled ahead like everything else.
#[cfg(overridden)]
#[doc(hidden)]
#[macro_export]
macro_rules! on_demand {
    ($($function:item)+) => {$($function)+};
}

/// The alternative to [`on_demand!`], for macros that take either.
#[doc(hidden)]
#[macro_export]
macro_rules! ahead {
    ($($function:item)+) => {$($function)+};
}
