//! Tells Valgrind which bytes are secret. It then reports each branch and address that depends on
//! them, as it would for uninitialised memory.
//!
//! Outside Valgrind a mark costs a few cycles, so it is always compiled in, and the code that is
//! checked is the code that ships.

/// Marks `bytes` as secret.
#[cfg_attr(optimised, inline(always))]
pub fn mark_secret(bytes: &mut [u8]) {
    request(1, bytes);
}

/// Marks `bytes` as public.
#[cfg_attr(optimised, inline(always))]
pub fn mark_public(bytes: &mut [u8]) {
    request(2, bytes);
}

#[cfg(not(all(target_arch = "x86_64", target_os = "linux", not(miri))))]
#[cfg_attr(optimised, inline(always))]
fn request(_: u64, _: &mut [u8]) {}

/// A client request to Memcheck, in the x86-64 convention.
#[cfg(all(target_arch = "x86_64", target_os = "linux", not(miri)))]
#[cfg_attr(optimised, inline(always))]
fn request(number: u64, bytes: &mut [u8]) {
    let arguments = [0x4d43_0000 + number, bytes.as_mut_ptr() as u64, bytes.len() as u64, 0, 0, 0];
    // SAFETY: the rotations add up to 128 bits, so outside Valgrind nothing changes. Inside, only
    // `rdx` and its record of `bytes` do.
    unsafe {
        core::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") arguments.as_ptr(),
            inout("rdx") 0 => _,
            options(nostack),
        );
    }
}
