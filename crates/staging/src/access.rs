//! Who may read a file that replaces another.

use std::fs::File;
use std::io;

/// Gives `new` the owner of `old`, and its mode up to `most`. Only the owner may read unless the group is kept too.
///
/// If root rotates a service's keys, the service must still be able to read them.
///
/// # Errors
///
/// If the owner cannot be kept.
#[cfg(unix)]
pub fn keep_access(old: &File, new: &File, most: u32) -> io::Result<()> {
    use std::fs::Permissions;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};

    // Disks with one owner and mode for all files refuse these calls, and need none of them.
    let (wanted, found) = (old.metadata()?, new.metadata()?);
    let has_group = found.gid() == wanted.gid() || fchown(new, None, Some(wanted.gid())).is_ok();
    let mode = wanted.mode() & if has_group && keep_access_list(old, new) { most } else { 0o600 };
    if let Err(error) = new.set_permissions(Permissions::from_mode(mode))
        && !crate::is_unsupported(&error)
        && error.kind() != io::ErrorKind::PermissionDenied
    {
        return Err(error);
    }
    if found.uid() != wanted.uid() {
        fchown(new, Some(wanted.uid()), None).map_err(|error| {
            io::Error::other(format!("its owner cannot be kept: {error}; run this as its owner"))
        })?;
    }
    Ok(())
}

/// The same where files have no such modes.
///
/// # Errors
///
/// None.
#[cfg(not(unix))]
pub fn keep_access(_: &File, _: &File, _: u32) -> io::Result<()> {
    Ok(())
}

/// Tells whether both now have one access list, or none. With a list, the group's bits of the mode
/// stand for all whom it names, so the same mode without it would let other people read.
#[cfg(target_os = "linux")]
fn keep_access_list(old: &File, new: &File) -> bool {
    use rustix::fs::{XattrFlags, fgetxattr, fremovexattr, fsetxattr};
    use rustix::io::Errno;

    const NAME: &str = "system.posix_acl_access";
    let mut list = vec![0; 1 << 16];
    match fgetxattr(old, NAME, &mut list[..]) {
        Ok(len) => fsetxattr(new, NAME, &list[..len], XattrFlags::empty()).is_ok(),
        // The new file may have inherited one from its folder.
        Err(Errno::NODATA) => matches!(fremovexattr(new, NAME), Ok(()) | Err(Errno::NODATA)),
        Err(error) => error == Errno::NOTSUP,
    }
}

#[cfg(all(unix, not(target_os = "linux")))]
fn keep_access_list(_: &File, _: &File) -> bool {
    true
}
