//! Where Offhand's files are, and how they are written.

pub mod config;
mod document;
pub mod notes;
pub mod saved;

pub use document::FileError;

use std::{
    fs::{self, DirBuilder},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

/// The shortest limit on a socket's path, which is that of macOS.
const SOCKET_PATH_BYTES: usize = 103;

#[derive(Clone, Debug)]
pub struct Home {
    root: PathBuf,
    user: PathBuf,
}

impl Home {
    pub fn from_environment() -> Self {
        let user = std::env::home_dir().unwrap_or_default();
        let root = std::env::var_os("OFFHAND_HOME")
            .filter(|root| !root.is_empty())
            .map_or_else(|| user.join(".offhand"), PathBuf::from);
        Self::new(&root, &user)
    }

    pub fn new(root: &Path, user: &Path) -> Self {
        // agy silently ignores a relative state directory.
        Self { root: std::path::absolute(root).unwrap_or_else(|_| root.to_owned()), user: user.to_owned() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn user(&self) -> &Path {
        &self.user
    }

    pub fn config(&self) -> PathBuf {
        self.root.join("config.toml")
    }

    pub fn saved(&self) -> PathBuf {
        self.root.join("saved.toml")
    }

    pub fn notes(&self) -> PathBuf {
        self.root.join("notes.toml")
    }

    pub fn lock(&self) -> PathBuf {
        self.root.join("lock")
    }

    pub fn socket(&self) -> PathBuf {
        let beside = self.root.join("socket");
        if beside.as_os_str().len() <= SOCKET_PATH_BYTES {
            return beside;
        }
        let hash = self
            .root
            .as_os_str()
            .as_encoded_bytes()
            .iter()
            .fold(0u64, |hash, byte| hash.wrapping_mul(131).wrapping_add(u64::from(*byte)));
        format!("/tmp/offhand-{}-{hash:x}.socket", nix::unistd::getuid()).into()
    }

    pub fn heartbeat(&self) -> PathBuf {
        std::env::var_os("OFFHAND_HEARTBEAT_FILE")
            .filter(|file| !file.is_empty())
            .map_or_else(|| self.root.join("heartbeat"), PathBuf::from)
    }

    pub fn pidfile(&self) -> PathBuf {
        self.root.join("agy.pid")
    }

    pub fn ledger(&self) -> PathBuf {
        self.root.join("owned-conversations.json")
    }

    pub fn workspace(&self) -> PathBuf {
        self.root.join("workspace")
    }

    /// Spotlight skips a folder with this ending.
    pub fn private_agy(&self) -> PathBuf {
        self.root.join("agy.noindex")
    }

    pub fn users_agy(&self) -> PathBuf {
        self.user.join(".gemini")
    }
}

pub(crate) fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Replaces the file by rename, so that a reader sees all of the old or all of the new.
pub(crate) fn write_atomically(
    path: &Path,
    bytes: &[u8],
    prepare: impl FnOnce(&fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    create_private_folder(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    prepare(file.as_file())?;
    Ok(file.persist(path).map(drop)?)
}

/// Removes a file or a whole folder, and a link but never what it points to. What is already gone is fine.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    let removed = path
        .symlink_metadata()
        .and_then(|entry| if entry.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) });
    removed.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
