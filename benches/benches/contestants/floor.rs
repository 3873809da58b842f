//! The least that AES-256-GCM-SIV can take with AVX-512: its rounds and products alone, with no data.

#![allow(unsafe_code, reason = "only `asm!` keeps instructions whose results are unused")]

use super::Task;

/// `None` on a CPU without these instructions.
pub fn call(job: &str, len: usize) -> Option<Task> {
    #[cfg(target_arch = "x86_64")]
    if job == "floor" && is_available() {
        // SAFETY: the features were found.
        return Some(super::repeat(move || unsafe { rounds_and_products(len) }));
    }
    _ = (job, len);
    None
}

/// VBMI2 marks the CPUs that have VAES on 512 bits.
pub fn is_available() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx512vbmi2")
        && is_x86_feature_detected!("vaes")
        && is_x86_feature_detected!("vpclmulqdq");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// For each register of 64 bytes, 14 rounds and 3 products, with eight registers side by side.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,vaes,vpclmulqdq")]
fn rounds_and_products(len: usize) {
    for _ in 0..len / 512 {
        // SAFETY: it touches only vector registers, and declares them all as changed.
        unsafe {
            std::arch::asm!(
                ".rept 12",
                ".irp i,0,1,2,3; vaesenc zmm\\i, zmm\\i, zmm8; .endr",
                "vpclmulqdq zmm9, zmm8, zmm8, 0",
                ".irp i,4,5,6,7; vaesenc zmm\\i, zmm\\i, zmm8; .endr",
                "vpclmulqdq zmm9, zmm8, zmm8, 0",
                ".endr",
                ".irp i,0,1,2,3,4,5,6,7,0,1,2,3,4,5,6,7; vaesenc zmm\\i, zmm\\i, zmm8; .endr",
                clobber_abi("sysv64"),
                options(nomem, nostack),
            );
        }
    }
    // SAFETY: the same. Without this, later SSE code would be slow.
    unsafe { std::arch::asm!("vzeroupper", clobber_abi("sysv64"), options(nomem, nostack)) };
}
