//! Nonces, keys and salts, which come straight from the system.

use std::collections::HashSet;

use mrae::Algorithm;
use mrae::aead::Payload;

use crate::support::cipher;

const EMPTY: Payload<'_, '_> = Payload { msg: b"", aad: b"" };

/// A batch moves its nonces about in one buffer, and with short items they lie close.
#[test]
fn no_bytes_are_handed_out_twice() {
    for algorithm in [Algorithm::Aes256GcmSiv, Algorithm::GcmSiv2Key, Algorithm::Mro6] {
        let cipher = cipher(algorithm);
        let batch = cipher.seal_batch((0..1000).map(|_| EMPTY)).unwrap();
        let singles = Vec::from_iter((0..1000).map(|_| cipher.seal(b"", b"").unwrap()));
        let sealed = batch.iter().chain(singles.iter().map(Vec::as_slice));
        let pieces = HashSet::<&[u8]>::from_iter(
            sealed.flat_map(|sealed| sealed[..algorithm.nonce_len()].windows(8)),
        );
        assert_eq!(pieces.len(), 2000 * (algorithm.nonce_len() - 7));
    }
}

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[allow(unsafe_code, reason = "there is no safe way to fork")]
mod forks {
    use std::io::{Read, Write};

    use super::*;

    /// What `draw` gives in a child process made by `fork`.
    fn in_child<const N: usize>(fork: fn() -> i32, draw: impl FnOnce() -> [u8; N]) -> [u8; N] {
        let (mut reader, mut writer) = std::io::pipe().unwrap();
        let child = fork();
        assert!(child >= 0);
        if child == 0 {
            let failed = writer.write_all(&draw()).is_err();
            // SAFETY: this ends the child without running anything of the parent's.
            unsafe { libc::_exit(failed.into()) }
        }
        drop(writer);
        let mut bytes = [0; N];
        reader.read_exact(&mut bytes).unwrap();
        // SAFETY: the status pointer may be null.
        assert_eq!(unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) }, child);
        bytes
    }

    fn fork() -> i32 {
        // SAFETY: the children take no lock that another thread could hold.
        unsafe { libc::fork() }
    }

    /// Runs no `atfork` handler, and so copies memory as silently as a snapshot does.
    fn raw_fork() -> i32 {
        // SAFETY: as above.
        unsafe { libc::syscall(libc::SYS_fork) as i32 }
    }

    /// Whether a silent copy of the process draws what the original does. That is itself a child of
    /// `fork`, so that it has one thread and may allocate.
    fn replays(draw: impl Fn() -> Vec<u8>) -> bool {
        let draw = || -> [u8; 12] { *draw().first_chunk().unwrap() };
        in_child(fork, || {
            draw();
            [(in_child(raw_fork, draw) == draw()).into()]
        }) == [1]
    }

    #[test]
    fn a_silent_copy_of_the_process_draws_its_own() {
        let count = std::cell::Cell::new(0);
        assert!(replays(|| vec![count.replace(count.get() + 1); 12]), "this would show nothing");

        let cipher = cipher(Algorithm::Aes256GcmSiv);
        assert!(!replays(|| cipher.seal(b"", b"").unwrap()));
        assert!(!replays(|| cipher.seal_into(b"", b"", &mut [0; 64]).unwrap().to_vec()));
        assert!(!replays(|| cipher.seal_batch([EMPTY]).unwrap().as_bytes().to_vec()));
        assert!(!replays(|| Algorithm::Mro6.generate_key().unwrap().to_vec()));
        assert!(!replays(|| mrae::stream::encrypt(&[0; 32], b"", b"").unwrap().split_off(8)));
        #[cfg(feature = "keyring")]
        {
            let keyring = mrae::keyring::Keyring::generate().unwrap();
            assert!(!replays(|| keyring.seal(b"", b"").unwrap().split_off(5)));
            assert!(!replays(|| keyring.seal_batch([EMPTY]).unwrap().as_bytes()[5..].to_vec()));
        }
    }
}
