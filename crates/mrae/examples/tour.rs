//! Encrypts a file with every algorithm: `cargo run --release --example tour [FILE]`.

use std::error::Error;
use std::hint::black_box;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use mrae::zmac::{self, KeyInit, Mac};
use mrae::{Algorithm, Backend, Cipher};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Fixed, since this is only a demonstration. Real keys come from `Algorithm::generate_key`.
fn key(len: usize) -> Vec<u8> {
    (0..len).map(|i| i as u8).collect()
}

/// The fastest of a few runs.
fn speed(len: usize, mut run: impl FnMut() -> Result<Duration>) -> Result<String> {
    let (start, mut best) = (Instant::now(), run()?);
    while start.elapsed() < Duration::from_millis(20) {
        best = best.min(run()?);
    }
    Ok(format!("{:6.2} GB/s", len as f64 / best.as_nanos().max(1) as f64))
}

fn timed<T>(run: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (black_box(run()), start.elapsed())
}

fn cipher(algorithm: Algorithm, data: &[u8]) -> Result<String> {
    let cipher = Cipher::new(algorithm, &key(algorithm.key_len()))?;
    let nonce = &vec![7; algorithm.nonce_len()];
    let mut sealed = match cipher.encrypt(nonce, b"tour", data) {
        Err(error @ mrae::Error::MessageLength(..)) => return Ok(format!("skipped: {error}")),
        result => result?,
    };

    let mut buffer = Vec::with_capacity(sealed.len());
    let seal = speed(data.len(), || {
        data.clone_into(&mut buffer);
        let (result, time) = timed(|| cipher.encrypt_in_place(nonce, b"tour", &mut buffer));
        Ok(result.map(|()| time)?)
    })?;
    let open = speed(data.len(), || {
        buffer.clone_from(&sealed);
        let (result, time) = timed(|| cipher.decrypt_in_place(nonce, b"tour", &mut buffer));
        Ok(result.map(|()| time)?)
    })?;

    sealed[data.len() / 2] ^= 1;
    if buffer != data || cipher.decrypt_in_place(nonce, b"tour", &mut sealed).is_ok() {
        return Err(format!("{algorithm} gave a wrong result").into());
    }
    Ok(format!("encrypt {seal}   decrypt {open}   changed copy refused"))
}

fn mac<M: Mac + KeyInit + Clone>(data: &[u8]) -> Result<String> {
    let keyed = M::new_from_slice(&key(M::key_size()))?;
    let over = |data| keyed.clone().chain_update(data);
    let tag = over(data).finalize().into_bytes();
    let speed = speed(data.len(), || Ok(timed(|| over(data).finalize()).1))?;
    if over(data).verify(&tag).is_err() || over(data).chain_update([0]).verify(&tag).is_ok() {
        return Err("a MAC gave a wrong result".into());
    }
    Ok(format!("tag     {speed}{:25}changed copy refused", ""))
}

fn run() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let (name, data) = match &args[..] {
        [] => ("a built-in sample".into(), b"Never use a nonce twice. Oh well".repeat(2048)),
        [path] if path != "--help" && path != "-h" => {
            let name = path.display().to_string();
            let data =
                std::fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
            (name, data)
        }
        _ => return Err("usage: tour [FILE]".into()),
    };
    let mut out = stdout().lock();
    writeln!(out, "{} bytes of {name}, on the {} back end\n", data.len(), Backend::detect())?;
    for &algorithm in Algorithm::ALL {
        writeln!(out, "{algorithm:27}{}", cipher(algorithm, &data)?)?;
    }
    for (name, mac) in [
        ("zmac-deoxys256", mac::<zmac::ZmacDeoxys256> as fn(&[u8]) -> _),
        ("zmac-deoxys384", mac::<zmac::ZmacDeoxys384>),
        ("zmac-skinny256", mac::<zmac::ZmacSkinny256>),
        ("zmac-skinny384", mac::<zmac::ZmacSkinny384>),
        ("zmac-indexed-deoxys384", mac::<zmac::variants::ZmacIndexedDeoxys384>),
        ("zmac-birthday-deoxys256", mac::<zmac::variants::ZmacBirthdayDeoxys256>),
    ] {
        writeln!(out, "{name:27}{}", mac(&data)?)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("tour: {error}");
    ExitCode::FAILURE
}
