//! The per-thread buffer that `Cipher::seal` takes its nonces from.

use std::collections::HashSet;
use std::sync::mpsc::{Sender, channel};

use mrae::{Algorithm, Cipher};

fn cipher(algorithm: Algorithm) -> Cipher {
    Cipher::new(algorithm, &algorithm.generate_key().unwrap()).unwrap()
}

/// The first 12 bytes of a fresh nonce. It allocates nothing, so a forked child may call it.
fn nonce(cipher: &Cipher) -> [u8; 12] {
    *cipher.seal_into(b"", b"", &mut [0; 64]).unwrap().first_chunk().unwrap()
}

/// With nonces of three lengths, refills come at uneven places.
#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn no_bytes_are_handed_out_twice() {
    let ciphers = [Algorithm::Aes256GcmSiv, Algorithm::GcmSiv2Key, Algorithm::Mro6].map(cipher);
    let draw = || Vec::from_iter(ciphers.iter().cycle().take(2000).map(nonce));
    let nonces = std::thread::scope(|scope| {
        [scope.spawn(draw), scope.spawn(draw)].map(|thread| thread.join().unwrap()).concat()
    });
    let pieces = HashSet::<&[u8]>::from_iter(nonces.iter().flat_map(|nonce| nonce.windows(8)));
    assert_eq!(pieces.len(), 4000 * 5);
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn seal_works_in_a_thread_local_destructor() {
    struct SealsOnDrop(Sender<[u8; 12]>);
    impl Drop for SealsOnDrop {
        fn drop(&mut self) {
            self.0.send(nonce(&cipher(Algorithm::Aes256GcmSiv))).unwrap();
        }
    }
    thread_local!(static LAST: std::cell::OnceCell<SealsOnDrop> = const { std::cell::OnceCell::new() });

    // The destructor may be the first to seal, or be registered before or after the first seal.
    let (sender, receiver) = channel();
    for [before, after] in [[false, false], [true, false], [false, true]] {
        let sender = sender.clone();
        let seal = |wanted: bool| wanted.then(|| nonce(&cipher(Algorithm::Aes256GcmSiv)));
        let thread = std::thread::spawn(move || {
            seal(before);
            LAST.with(|last| _ = last.set(SealsOnDrop(sender)));
            seal(after);
        });
        thread.join().unwrap();
    }
    drop(sender);
    assert_eq!(HashSet::<_>::from_iter(receiver).len(), 3);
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

    #[test]
    fn children_and_grandchildren_draw_their_own_nonces() {
        let cipher = cipher(Algorithm::Aes256GcmSiv);
        let mut seen = HashSet::from([nonce(&cipher)]);
        for _ in 0..3 {
            let family: [u8; 36] = in_child(fork, || {
                let nonces = [nonce(&cipher), in_child(fork, || nonce(&cipher)), nonce(&cipher)];
                nonces.as_flattened().try_into().unwrap()
            });
            seen.extend(family.as_chunks().0);
            seen.insert(nonce(&cipher));
        }
        assert_eq!(seen.len(), 1 + 3 * 4);
    }

    #[test]
    fn a_silent_copy_replays_only_what_survives_it() {
        let [gcm_siv, opp4, opp6] =
            [Algorithm::Aes256GcmSiv, Algorithm::Opp4, Algorithm::Opp6].map(cipher);
        let replays = |draw: &dyn Fn() -> [u8; 12]| {
            nonce(&gcm_siv);
            in_child(raw_fork, draw) == draw()
        };
        assert!(replays(&|| nonce(&gcm_siv)), "the buffer is not in use, so this shows nothing");
        assert!(!replays(&|| nonce(&opp4)) && !replays(&|| nonce(&opp6)));
        assert!(!replays(&|| mrae::generate_key().unwrap()));

        // These allocate, which is safe only after a `fork` that tells the allocator. So they go in
        // such a child, which has one thread, and the silent copy is made of that.
        let alone = |draw: &dyn Fn() -> [u8; 12]| in_child(fork, || [replays(draw).into()]) == [1];
        assert!(alone(&|| gcm_siv.seal(b"", b"").unwrap()[..12].try_into().unwrap()));
        assert!(!alone(&|| Algorithm::Mro6.generate_key().unwrap()[..12].try_into().unwrap()));
        assert!(!alone(&|| {
            let mut header = Vec::new();
            drop(mrae::stream::Writer::new(&mut header, &[0; 32], b"").unwrap());
            header[8..20].try_into().unwrap()
        }));
    }
}
