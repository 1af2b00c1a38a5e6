//! All of Offhand's behaviour. The app and the CLI hand an [`Assistant`] a [`Question`] and render its [`Event`]s.
//!
//! Data flows one way: [`clean`] → [`mask`] → [`condense`] → [`prompt`] → [`backend`] → [`reply`] → [`answer`], which
//! unmasks the reply and runs each [`check`]. [`builtin`] answers from [`trace`] and the [`handbook`] with no model.

pub mod answer;
pub mod assistant;
pub mod backend;
pub mod builtin;
pub mod check;
pub mod clean;
pub mod condense;
pub mod gate;
pub mod handbook;
pub mod heartbeat;
pub mod language;
pub mod limits;
pub mod mask;
pub mod owner;
pub mod prompt;
pub mod reply;
pub mod shell;
pub mod store;
pub mod surroundings;
#[cfg(test)]
mod testing;
pub mod trace;

pub use answer::{Answer, Notice};
pub use assistant::{Assistant, Event, Question, Stage, Via};
pub use language::Language;
pub use store::{Home, config::Settings};

/// Sets the process up: takes the API key out of the environment, and sends diagnostics to stderr if `OFFHAND_LOG` asks.
///
/// # Safety
/// No other thread may be running yet.
pub unsafe fn initialise() {
    // SAFETY: passed on to the caller.
    unsafe { backend::api_key::take_from_environment() };
    if let Some(level) = std::env::var_os("OFFHAND_LOG").filter(|level| !level.is_empty()) {
        use tracing_subscriber::{filter::Targets, prelude::*};
        let level = level.to_string_lossy().parse().unwrap_or(tracing::Level::DEBUG);
        // Only our own events, which never hold a question or an answer.
        let ours = Targets::new().with_target("offhand", level);
        tracing_subscriber::registry()
            .with(tracing_subscriber::fmt::layer().with_writer(std::io::stderr))
            .with(ours)
            .init();
    }
}
