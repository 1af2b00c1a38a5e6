//! The assistant's state, for the menu bar, the windows and `offhand status`.

use super::{Assistant, model::Model};
use crate::{
    Language, Settings,
    answer::Source,
    backend::agy::{Process, State},
    store::config::Config,
};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;

/// Of agy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Status {
    pub state: State,
    pub pid: Option<u32>,
    pub uptime_seconds: Option<u64>,
    pub local_only: bool,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Overview {
    pub status: Status,
    /// Of the assistant, whichever backend answers.
    pub state: State,
    pub is_first_run: bool,
    pub language: Language,
    /// Where a question would go now.
    pub destination: Source,
    pub config: Config,
    pub config_fault: Option<String>,
    /// Changes when the topic is forgotten.
    pub topic: u64,
}

pub struct Changes {
    process: watch::Receiver<Process>,
    config: watch::Receiver<Config>,
}

impl Changes {
    /// Completes when the overview may have changed. `false` once the assistant is gone.
    pub async fn next(&mut self) -> bool {
        tokio::select! {
            changed = self.process.changed() => changed.is_ok(),
            changed = self.config.changed() => changed.is_ok(),
        }
    }
}

impl Assistant {
    pub fn changes(&self) -> Changes {
        Changes { process: self.agy.process.clone(), config: self.config.subscribe() }
    }

    pub fn overview(&self) -> Overview {
        let Settings { config, fault } = self.settings();
        let Process { state, spawned, .. } = self.agy.process.borrow().clone();
        let (session, language) = (self.session(), config.language());
        Overview {
            status: Status {
                state,
                pid: spawned.map(|(pid, _)| pid),
                uptime_seconds: spawned.map(|(_, since)| since.elapsed().as_secs()),
                local_only: config.local_only,
            },
            state: if config.allowed_agy().is_none() && session.is_awake { State::Running } else { state },
            is_first_run: config.is_first_run(),
            language,
            destination: Model::preferred(&config).source(language),
            config_fault: fault.map(|fault| fault.message(language)),
            topic: session.topic_number,
            config,
        }
    }
}
