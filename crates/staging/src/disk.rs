//! Making writes durable, on disks that offer only some of the calls for it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

/// Whether an error says that the file system lacks a call, and not that the call went wrong.
#[must_use]
pub fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = {
        use rustix::io::Errno;
        [Errno::INVAL, Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY].map(Errno::raw_os_error)
    };
    // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    #[cfg(not(unix))]
    let codes = [1, 50];
    error.kind() == ErrorKind::Unsupported
        || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

/// Whether it keeps its bytes at positions, as a file or a disk does and a pipe or a terminal does not.
#[must_use]
pub fn is_stored(file: &File) -> bool {
    #[cfg(unix)]
    return file.metadata().is_ok_and(|info| {
        info.is_file() || std::os::unix::fs::FileTypeExt::is_block_device(&info.file_type())
    });
    // A pipe's metadata looks like a file's there, and seeking in it succeeds.
    #[cfg(windows)]
    return winapi_util::file::typ(file).is_ok_and(|kind| kind.is_disk());
}

fn sync_if_supported(file: &File) -> io::Result<()> {
    let result = file.sync_all();
    // macOS asks the drive itself to flush, which network disks refuse. They may still take a plain sync.
    #[cfg(target_vendor = "apple")]
    let result = match result {
        Err(error) if is_unsupported(&error) => rustix::fs::fsync(file).map_err(io::Error::from),
        other => other,
    };
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Makes what was written to `file` as durable as its disk allows.
///
/// # Errors
///
/// If the disk reports a failure.
pub fn sync(file: &File) -> io::Result<()> {
    if is_stored(file) { sync_if_supported(file) } else { Ok(()) }
}

/// A new name is safe from a power cut only once its folder is.
#[cfg(unix)]
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder).and_then(|folder| sync_if_supported(&folder)) {
        // We may write to a folder that we cannot open.
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            rustix::fs::sync();
            Ok(())
        }
        // Some systems sync only what is open for writing, which a folder never is.
        Err(error) if error.raw_os_error() == Some(rustix::io::Errno::BADF.raw_os_error()) => {
            Ok(())
        }
        result => result,
    }
}

#[cfg(not(unix))]
pub(crate) fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}
