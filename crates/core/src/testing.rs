//! Help for tests that need file permissions to hold, which they don't for root.

use std::path::Path;

/// While it lives, this thread's file access is an ordinary user's.
pub struct Unprivileged;

impl Unprivileged {
    pub fn in_folder(folder: &Path) -> Self {
        if nix::unistd::getuid().is_root() {
            assert!(std::process::Command::new("chown").args(["-R", "65534"]).arg(folder).status().unwrap().success());
            #[cfg(target_os = "linux")]
            nix::unistd::setfsuid(65534.into());
        }
        Self
    }
}

impl Drop for Unprivileged {
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        nix::unistd::setfsuid(nix::unistd::getuid());
    }
}
