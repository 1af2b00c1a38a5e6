//! Whether each backend is ready and, if it isn't, why not and what to do.

use super::Assistant;
use crate::{
    Home, Settings,
    backend::{
        Cause, Failure,
        agy::{self, State},
        endpoint::Endpoint,
        ollama::Ollama,
    },
    heartbeat, limits,
    prompt::Prompt,
    say,
    store::{config::Config, notes, saved},
};
use futures_util::TryStreamExt;
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Condition {
    Ready,
    /// By the user's choice.
    Off,
    Faulty,
}

#[derive(Clone, Debug, Serialize, TS)]
#[ts(export)]
pub struct Health {
    pub name: String,
    pub condition: Condition,
    pub message: String,
    /// The fix is to pull the local model.
    pub can_pull: bool,
}

impl Health {
    pub fn is_faulty(&self) -> bool {
        self.condition == Condition::Faulty
    }

    pub fn is_ready(&self) -> bool {
        self.condition == Condition::Ready
    }

    fn new(name: &str, condition: Condition, message: String) -> Self {
        Self { name: name.to_owned(), condition, message, can_pull: false }
    }

    fn of(name: &str, outcome: Result<String, Failure>, config: &Config) -> Self {
        match outcome {
            Ok(detail) => Self::new(name, Condition::Ready, say!(config.language(), "doctor.ready", detail = detail)),
            Err(failure) => {
                let faulty = Self::new(name, Condition::Faulty, failure.notice(config.language()).message);
                Self { can_pull: failure.cause == Cause::OllamaModelMissing, ..faulty }
            }
        }
    }

    /// Asks the endpoint a fixed question, which holds nothing of the user's.
    pub async fn of_endpoint(config: &Config) -> Option<Self> {
        let endpoint = config.endpoint.as_ref()?;
        if config.cloud().is_none() {
            return Some(Self::new("endpoint", Condition::Off, say!(config.language(), "doctor.local-only")));
        }
        let answered = async {
            let prompt = Prompt { input: "print the working directory".into(), ..Prompt::default() };
            let endpoint = Endpoint::new(endpoint)?;
            endpoint.ask(prompt.for_chat(&[]), None).await?.try_for_each(async |_| Ok(())).await?;
            Ok(endpoint.authority())
        };
        let outcome =
            tokio::time::timeout(limits::HTTP_ANSWER, answered).await.unwrap_or(Err(Cause::EndpointTimeout.into()));
        Some(Self::of("endpoint", outcome, config))
    }

    async fn of_agy(home: &Home, config: &Config, state: State) -> Self {
        let off =
            |key| Self::new("agy", Condition::Off, say!(config.language(), key, config = home.config().display()));
        match config.allowed_agy() {
            Some(agy) if state == State::Running => Self::of("agy", Ok(agy.model.clone()), config),
            Some(agy) => Self::of("agy", agy::probe(home, agy).await.map(|()| agy.model.clone()), config),
            None if config.local_only => off("doctor.local-only"),
            None if config.endpoint.is_some() => off("doctor.endpoint-instead"),
            None => off("doctor.agy-not-accepted"),
        }
    }
}

impl Assistant {
    /// Like [`examine`], but a failure of the real process outweighs a probe that went well.
    pub async fn examine(&self) -> Vec<Health> {
        let (process, config) = (self.agy.process.borrow().clone(), self.settings().config);
        let mut report = examine(&self.home, process.state, false).await;
        let agy = report
            .iter_mut()
            .find(|health| health.name == "agy" && health.is_ready() && process.state != State::Running);
        if let Some((agy, failure)) = agy.zip(process.failure) {
            *agy = Health::of("agy", Err(failure), &config);
        }
        report
    }
}

/// `state` is agy's, if an owner has one. A test question costs money, so the endpoint only gets one if `with_endpoint`.
pub async fn examine(home: &Home, state: State, with_endpoint: bool) -> Vec<Health> {
    let Settings { config, fault } = Settings::load(home);
    let language = config.language();
    let ollama = async { Ollama::new(&config.ollama)?.verify().await.map(|()| config.ollama.model.clone()) };
    let endpoint = async { if with_endpoint { Health::of_endpoint(&config).await } else { None } };
    let (agy, endpoint, ollama) = tokio::join!(Health::of_agy(home, &config, state), endpoint, ollama);

    let files = [fault, saved::Cache::default().load(home).err(), notes::load(home).err()];
    let mut report: Vec<_> =
        files.iter().flatten().map(|fault| Health::new("file", Condition::Faulty, fault.message(language))).collect();
    report.extend([agy].into_iter().chain(endpoint).chain([Health::of("Ollama", ollama, &config)]));
    let tasks = say!(language, "doctor.builtin", tasks = crate::handbook::BUILT_IN.len());
    report.push(Health::of(&say!(language, "source.builtin"), Ok(tasks), &config));
    if state == State::NotRunning && !home.pidfile().exists() && agy::left_behind(home) > 0 {
        report.push(Health::new(
            "clean-up",
            Condition::Faulty,
            say!(language, "doctor.left-behind", ledger = home.ledger().display()),
        ));
    }
    if config.heartbeat {
        let beat = heartbeat::probe(&home.heartbeat());
        report.push(Health::new(
            "heartbeat",
            if beat.is_fresh() { Condition::Ready } else { Condition::Off },
            beat.describe(language),
        ));
    }
    report
}
