//! One process owns the assistant, by holding a lock. Only that process sweeps, cleans and listens.

mod socket;

pub use socket::{Connection, Request, Response, Show};

use crate::{Assistant, Home, Language, backend::agy::sweep, say, store};
use nix::sys::signal::{SigHandler, Signal};
use serde::{Deserialize, Serialize};
use std::{
    fs::{self, File, Permissions, TryLockError},
    io::{self, Write},
    os::unix::fs::{OpenOptionsExt, PermissionsExt},
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{net::UnixListener, task::JoinHandle};

const RETRY: Duration = Duration::from_millis(10);
/// A long-lived owner is without its socket only while it starts or quits.
const SOCKET_WAIT: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    App,
    Serve,
    /// Owns the assistant for one question. Others wait for it.
    Ask,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Holder {
    pub role: Role,
    pub pid: u32,
}

impl Holder {
    fn of(home: &Home) -> Option<Self> {
        serde_json::from_slice(&fs::read(home.lock()).ok()?).ok()
    }

    pub fn describe(self, language: Language) -> String {
        say!(language, if self.role == Role::App { "owner.app" } else { "owner.serve" }, pid = self.pid)
    }
}

pub enum Claim {
    Owned(Owner),
    Held(Holder, Connection),
}

pub struct Owner {
    pub assistant: Arc<Assistant>,
    /// Bound when the lock is taken, so that callers queue until `listen`.
    socket: Option<UnixListener>,
    listener: Option<JoinHandle<()>>,
    _lock: File,
}

impl Owner {
    /// Takes the lock, or finds who has it. What an earlier owner left is swept first.
    pub async fn claim(home: &Home, role: Role) -> io::Result<Claim> {
        store::create_private_folder(home.root())?;
        // It may have been made by hand. A shared folder such as /tmp, or the user's own home, is left as it is.
        if home.root() != home.user() && home.root().metadata()?.permissions().mode() & 0o1000 == 0 {
            fs::set_permissions(home.root(), Permissions::from_mode(0o700)).ok();
        }
        let mut lock = File::options().write(true).create(true).truncate(false).mode(0o600).open(home.lock())?;
        let mut patient_since = Instant::now();
        while let Err(error) = lock.try_lock() {
            if let TryLockError::Error(error) = error {
                return Err(error);
            }
            match (Holder::of(home), Connection::open(home).await) {
                (Some(holder), Some(connection)) => return Ok(Claim::Held(holder, connection)),
                (Some(Holder { role: Role::Ask, .. }), _) => patient_since = Instant::now(),
                _ if patient_since.elapsed() > SOCKET_WAIT => return Err(io::ErrorKind::ResourceBusy.into()),
                _ => {}
            }
            tokio::time::sleep(RETRY).await;
        }
        lock.set_len(0)?;
        lock.write_all(&serde_json::to_vec(&Holder { role, pid: std::process::id() })?)?;
        if let Some(Err(error)) = sweep::is_due(home).then(|| sweep::sweep(home)) {
            tracing::warn!(%error, "could not clean up after the last owner");
        }
        store::remove(&home.socket())?;
        let socket = (role != Role::Ask).then(|| bind(home)).transpose()?;
        Ok(Claim::Owned(Self {
            assistant: Assistant::new(home.clone(), role != Role::Ask),
            socket,
            listener: None,
            _lock: lock,
        }))
    }

    /// Whether an owner crashed and nobody has cleaned up since. It never waits for one that is alive.
    pub fn is_sweep_due(home: &Home) -> bool {
        sweep::is_due(home) && File::open(home.lock()).map_or(true, |lock| lock.try_lock().is_ok())
    }

    pub fn listen(&mut self, show: Show) {
        let (Some(socket), assistant) = (self.socket.take(), Arc::clone(&self.assistant)) else { return };
        self.listener = Some(tokio::spawn(async move {
            loop {
                match socket.accept().await.and_then(|(stream, _)| Connection::new(stream)) {
                    Ok(connection) => drop(tokio::spawn(connection.serve(Arc::clone(&assistant), show.clone()))),
                    Err(_) => tokio::time::sleep(RETRY).await,
                }
            }
        }));
    }

    /// Returns once nothing of ours is running or left on disk.
    pub async fn quit(self) {
        self.listener.iter().for_each(JoinHandle::abort);
        store::remove(&self.assistant.home().socket()).ok();
        self.assistant.close().await;
    }
}

fn bind(home: &Home) -> io::Result<UnixListener> {
    let socket = UnixListener::bind(home.socket())?;
    fs::set_permissions(home.socket(), Permissions::from_mode(0o600))?;
    Ok(socket)
}

/// Listens from now on for Ctrl-C, a logout or a `kill`. The future gives the signal's number.
pub fn termination() -> io::Result<impl Future<Output = i32>> {
    use tokio::signal::unix::{SignalKind, signal};
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    // Under nohup a hang-up is ignored, and should stay so.
    // SAFETY: ignoring a signal installs no handler.
    let is_nohup = unsafe { nix::sys::signal::signal(Signal::SIGHUP, SigHandler::SigIgn) }
        .is_ok_and(|old| matches!(old, SigHandler::SigIgn));
    let waits = kinds.into_iter().filter(|kind| !is_nohup || *kind != SignalKind::hangup()).map(|kind| {
        let mut signals = signal(kind)?;
        Ok(Box::pin(async move { signals.recv().await.map_or(0, |()| kind.as_raw_value()) }))
    });
    let waits = waits.collect::<io::Result<Vec<_>>>()?;
    Ok(async { futures_util::future::select_all(waits).await.0 })
}
