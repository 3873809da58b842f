//! Turns facts about the build into `cfg` names.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(mrae_arch, values("aarch64", "portable", "x86"))"#);
    println!(r#"cargo::rustc-cfg=mrae_arch="{}""#, architecture());

    // Kernels write `#[cfg_attr(optimised, inline(always))]`. Without optimisation, inlined locals
    // share no stack slots, so a kernel would need most of a megabyte and minutes to compile.
    println!("cargo::rustc-check-cfg=cfg(optimised, overridden)");
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let level = match flags.rsplit_once("opt-level=") {
        Some((_, level)) => level.into(),
        None => env::var("OPT_LEVEL").unwrap_or_default(),
    };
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
    } else {
        "portable"
    }
}

/// As `cfg!(name = "value")` in the crate itself.
fn cfg_is(name: &str, value: &str) -> bool {
    env::var(format!("CARGO_CFG_{name}")).is_ok_and(|all| all.split(',').any(|one| one == value))
}
