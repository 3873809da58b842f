//! Turns facts about the build into `cfg` names.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(
        r#"cargo::rustc-check-cfg=cfg(mrae_arch, values("aarch64", "portable", "wasm32", "x86"))"#
    );
    println!(r#"cargo::rustc-cfg=mrae_arch="{}""#, architecture());

    println!("cargo::rustc-check-cfg=cfg(words_of_32_bits, short_products)");
    // WebAssembly has short pointers, but computes in 64 bits. Vectors make the soft back end rare.
    let has_long_words = cfg_is("TARGET_POINTER_WIDTH", "64") || cfg_is("TARGET_ARCH", "wasm32");
    if !has_long_words && architecture() == "portable" {
        println!("cargo::rustc-cfg=words_of_32_bits");
    }
    // A Cortex-M0 or M23 has no instruction for a 64-bit product, and that of an M3 ends early.
    let target = env::var("TARGET").unwrap_or_default();
    if ["thumbv6m-", "thumbv7m-", "thumbv8m.base-"].iter().any(|core| target.starts_with(core)) {
        println!("cargo::rustc-cfg=short_products");
    }

    // Kernels write `#[cfg_attr(optimised, inline(always))]`. Without optimisation, inlined locals
    // share no stack slots, so a kernel would need most of a megabyte and minutes to compile.
    println!("cargo::rustc-check-cfg=cfg(optimised, overridden, compact)");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let level = match flags.rsplit_once("opt-level=") {
        Some((_, level)) => level.into(),
        None => env::var("OPT_LEVEL").unwrap_or_default(),
    };
    if level.starts_with('0') || level.starts_with(['s', 'z']) && architecture() == "portable" {
        println!("cargo::rustc-cfg=compact");
    }
    if !level.starts_with('0') {
        println!("cargo::rustc-cfg=optimised");
        // A debug build that optimises its dependencies, for `on_demand!`.
        if env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
            println!("cargo::rustc-cfg=overridden");
        }
    }
}

/// The folder of `src/cpu` that has the back ends for the target.
fn architecture() -> &'static str {
    // Miri cannot run `asm!`.
    if env::var_os("CARGO_CFG_MIRI").is_some() || cfg_is("MRAE_BACKEND", "soft") {
        "portable"
    } else if cfg_is("TARGET_FEATURE", "sse2") {
        "x86"
    } else if cfg_is("TARGET_ARCH", "aarch64")
        && cfg_is("TARGET_FEATURE", "neon")
        && cfg_is("TARGET_ENDIAN", "little")
    {
        "aarch64"
    } else if cfg_is("TARGET_ARCH", "wasm32") && cfg_is("TARGET_FEATURE", "simd128") {
        "wasm32"
    } else {
        "portable"
    }
}

/// As `cfg!(name = "value")` in the crate itself.
fn cfg_is(name: &str, value: &str) -> bool {
    env::var(format!("CARGO_CFG_{name}")).is_ok_and(|all| all.split(',').any(|one| one == value))
}
