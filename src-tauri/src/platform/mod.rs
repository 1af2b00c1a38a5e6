//! The few things that differ between macOS and Linux. They carry out decisions made elsewhere.

#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(not(target_os = "macos"), path = "linux.rs")]
mod native;

pub use native::*;

use std::path::PathBuf;

/// The CLI beside the app's own executable, unless a package manager has put both on the PATH.
pub fn bundled_cli() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.with_file_name("offhand"))
        .filter(|cli| cli.is_file() && !cli.starts_with("/usr/bin"))
}
