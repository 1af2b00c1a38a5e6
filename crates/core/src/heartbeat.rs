//! A file with the time in it, from which other tools learn that the assistant is running. No pid is ever judged.

use crate::{Language, clean, limits, say, store};
use std::{
    fs::{File, Permissions},
    io::{self, Read},
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, SystemTime, UNIX_EPOCH},
};

/// Timers stand still while a Mac sleeps, so the wall clock is read this often to notice that it has woken.
const CLOCK_CHECK: Duration = Duration::from_secs(2);
const LONGEST_FILE: u64 = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Beat {
    Fresh {
        age: u64,
    },
    Stale {
        age: u64,
        overdue: u64,
    },
    Missing,
    Corrupt,
    /// The filesystem can't say.
    Unknown(String),
}

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
}

pub fn ttl_seconds() -> u64 {
    let chosen = std::env::var("OFFHAND_HEARTBEAT_TTL").ok().and_then(|ttl| ttl.trim().parse().ok());
    chosen.filter(|ttl| *ttl > 0).unwrap_or(limits::HEARTBEAT_TTL_SECONDS)
}

pub fn write(file: &Path) -> io::Result<()> {
    // A container may read it as another user.
    store::write_atomically(file, format!("{}\n", now()).as_bytes(), |file| {
        file.set_permissions(Permissions::from_mode(0o644))
    })
}

pub fn clear(file: &Path) -> io::Result<()> {
    std::fs::remove_file(file)
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn read(file: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would block.
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(file)?.take(LONGEST_FILE).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn probe(file: &Path) -> Beat {
    let bytes = match read(file) {
        Ok(bytes) => bytes,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Beat::Missing,
        Err(error) => return Beat::Unknown(error.to_string()),
    };
    let (now, ttl) = (now(), ttl_seconds());
    match clean::decode(&bytes).trim().parse::<u64>() {
        // A container's clock may be a little off.
        Ok(written) if written <= now + limits::HEARTBEAT_TTL_SECONDS && (bytes.len() as u64) < LONGEST_FILE => {
            match now.saturating_sub(written) {
                age if age < ttl => Beat::Fresh { age },
                age => Beat::Stale { age, overdue: age - ttl },
            }
        }
        _ => Beat::Corrupt,
    }
}

impl Beat {
    pub fn is_fresh(&self) -> bool {
        matches!(self, Self::Fresh { .. })
    }

    /// Its name, and the exit code of `heartbeat check`.
    pub fn state(&self) -> (&'static str, u8) {
        match self {
            Self::Fresh { .. } => ("fresh", 0),
            Self::Stale { .. } => ("stale", 3),
            Self::Missing => ("missing", 4),
            Self::Corrupt => ("corrupt", 5),
            Self::Unknown(_) => ("unknown", 6),
        }
    }

    pub fn age(&self) -> Option<u64> {
        if let Self::Fresh { age } | Self::Stale { age, .. } = self { Some(*age) } else { None }
    }

    /// The state, and the way out of it.
    pub fn describe(&self, language: Language) -> String {
        match self {
            Self::Fresh { age } => say!(language, "heartbeat.fresh", age = age),
            Self::Stale { age, overdue } => say!(language, "heartbeat.stale", age = age, overdue = overdue),
            Self::Missing => say!(language, "heartbeat.missing"),
            Self::Corrupt => say!(language, "heartbeat.corrupt"),
            Self::Unknown(detail) => say!(language, "heartbeat.unknown", detail = detail),
        }
    }
}

/// The owner's own beat. Dropping it clears the file.
pub(crate) struct Pulse {
    /// Taken on drop, so that no beat can follow the clearing.
    file: Arc<Mutex<Option<PathBuf>>>,
    timer: tokio::task::JoinHandle<()>,
}

impl Pulse {
    pub fn start(file: PathBuf) -> Self {
        let file = Arc::new(Mutex::new(Some(file)));
        let shared = Arc::clone(&file);
        let beat = move || {
            if let Some(Err(error)) = shared.lock().unwrap_or_else(PoisonError::into_inner).as_deref().map(write) {
                tracing::warn!(%error, "could not write the heartbeat");
            }
            now()
        };
        let mut last = beat();
        let timer = tokio::spawn(async move {
            loop {
                tokio::time::sleep(CLOCK_CHECK).await;
                if now().abs_diff(last) >= limits::HEARTBEAT_PERIOD.as_secs() {
                    last = beat();
                }
            }
        });
        Self { file, timer }
    }
}

impl Drop for Pulse {
    fn drop(&mut self) {
        self.timer.abort();
        self.file.lock().unwrap_or_else(PoisonError::into_inner).take().map(|file| clear(&file));
    }
}
