//! The open files that the program inherits.
//!
//! They are used as plain files, since the standard library's streams take a closed one for a sink that
//! accepts all, or a source that is empty.

pub use platform::{inherited, stdin, stdout, widen_pipe};

#[cfg(unix)]
#[allow(
    unsafe_code,
    reason = "no safe call runs before `main`, or takes a descriptor by its number"
)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
    use std::path::Path;

    /// Before `main`, Rust puts `/dev/null` in the place of a standard stream that is closed, and we
    /// would report success. So we do that first, with each opened the wrong way round to make it fail.
    #[ctor::ctor(unsafe)]
    fn keep_closed_streams_failing() {
        for number in 0..=2 {
            // A new file gets the lowest number that is free.
            let null = File::options().write(number == 0).read(number != 0).open("/dev/null");
            std::mem::forget(null.ok().filter(|null| null.as_raw_fd() == number));
        }
    }

    pub fn stdin() -> io::Result<File> {
        Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
    }

    pub fn stdout() -> io::Result<File> {
        Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
    }

    /// A copy of the descriptor that `path` leads to, if it names one, as `/dev/fd/3` does.
    pub fn inherited(path: &Path) -> io::Result<Option<File>> {
        let Some(number) = mrae_staging::descriptor_named_by(path)? else { return Ok(None) };
        // SAFETY: the line above found it open, and no other thread is running that could close it.
        let descriptor = unsafe { BorrowedFd::borrow_raw(number.into()) };
        Ok(Some(descriptor.try_clone_to_owned()?.into()))
    }

    /// Lets a pipe hold whole blocks, so that its two ends wait less for each other.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn widen_pipe(file: &File) {
        #[cfg(target_os = "linux")]
        let _ = nix::fcntl::fcntl(file, nix::fcntl::FcntlArg::F_SETPIPE_SZ(1 << 20));
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::File;
    use std::io;
    use std::os::windows::io::AsHandle;

    pub fn stdin() -> io::Result<File> {
        Ok(io::stdin().as_handle().try_clone_to_owned()?.into())
    }

    pub fn stdout() -> io::Result<File> {
        Ok(io::stdout().as_handle().try_clone_to_owned()?.into())
    }

    pub fn inherited(_: &std::path::Path) -> io::Result<Option<File>> {
        Ok(None)
    }

    pub fn widen_pipe(_: &File) {}
}
