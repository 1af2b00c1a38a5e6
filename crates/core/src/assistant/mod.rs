//! The one entry that the app and the CLI call.

mod asking;
mod doctor;
mod events;
mod input;
mod model;
mod output;
mod overview;
mod personal;
mod topic;

pub use doctor::{Health, examine};
pub use events::{Context, Event, Question, Stage, Via};
pub use input::refusal;
pub use overview::{Changes, Overview, Status};
pub use personal::Personal;

use crate::{
    Answer, Home, Language, Notice, Settings,
    backend::{
        Cause, Failure,
        agy::{Agy, State},
        ollama::Ollama,
    },
    builtin, clean,
    heartbeat::Pulse,
    notice,
    store::{
        FileError,
        config::{Cloud, Config, Setting},
        saved,
    },
    surroundings::Surroundings,
    trace::Reading,
};
use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError,
    atomic::{AtomicBool, Ordering},
};
use tokio::sync::watch;
use topic::Topic;

pub struct Assistant {
    home: Home,
    /// Lives on between questions, as the app and `offhand serve` do.
    resident: bool,
    agy: Agy,
    saved: saved::Cache,
    session: Mutex<Session>,
    /// The config as it was last read. Every change that the app should show is signalled here too.
    config: watch::Sender<Config>,
    cloud_failed: AtomicBool,
    warming: tokio::sync::Mutex<()>,
}

/// From the first wake until Stop.
#[derive(Default)]
struct Session {
    topic: Arc<Topic>,
    topic_number: u64,
    is_awake: bool,
    is_closed: bool,
    pulse: Option<Pulse>,
}

impl Assistant {
    /// Starts no child and no timer.
    pub fn new(home: Home, resident: bool) -> Arc<Self> {
        Arc::new(Self {
            agy: Agy::new(home.clone(), resident),
            config: watch::Sender::new(Settings::load(&home).config),
            saved: saved::Cache::default(),
            session: Mutex::default(),
            cloud_failed: AtomicBool::new(false),
            warming: tokio::sync::Mutex::default(),
            home,
            resident,
        })
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    pub fn language(&self) -> Language {
        self.config.borrow().language()
    }

    fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn topic(&self) -> Arc<Topic> {
        Arc::clone(&self.session().topic)
    }

    fn announce_change(&self) {
        self.config.send_modify(|_| {});
    }

    /// Reads the config again, and makes whatever has changed in it count.
    pub fn settings(&self) -> Settings {
        let mut session = self.session();
        let settings = Settings::load(&self.home);
        let config = &settings.config;
        self.config.send_if_modified(|known| {
            match config.allowed_agy() {
                agy if agy == known.allowed_agy() => {}
                Some(_) => self.agy.settings_changed(),
                None => drop(self.agy.stop(Cause::SwitchedOff)),
            }
            std::mem::replace(known, config.clone()) != *config
        });
        self.keep_pulse(&mut session, config);
        settings
    }

    pub fn change(self: &Arc<Self>, setting: Setting) -> Result<(), FileError> {
        let forgotten = matches!(setting, Setting::Endpoint(None)).then(|| self.settings().config.endpoint).flatten();
        Settings::change(&self.home, setting)?;
        forgotten.iter().for_each(personal::forget_key);
        self.settings();
        if self.session().is_awake {
            self.wake();
        }
        Ok(())
    }

    /// Completes once `cloud` is no longer where text may go.
    async fn withdrawal_of(&self, cloud: Cloud<'_>) {
        self.config.subscribe().wait_for(|config| config.cloud() != Some(cloud)).await.ok();
    }

    fn keep_pulse(&self, session: &mut Session, config: &Config) {
        match session.is_awake && self.resident && config.heartbeat {
            true => drop(session.pulse.get_or_insert_with(|| Pulse::start(self.home.heartbeat()))),
            false => session.pulse = None,
        }
    }

    fn mark_awake(&self, config: &Config) {
        let mut session = self.session();
        session.is_awake = !session.is_closed;
        self.keep_pulse(&mut session, config);
        self.announce_change();
    }

    /// Gets ready for a question, as the panel opens. None of the user's text is sent.
    pub fn wake(self: &Arc<Self>) {
        let config = self.settings().config;
        self.mark_awake(&config);
        if config.allowed_agy().is_some() && self.session().is_awake {
            self.agy.wake();
        }
        tokio::spawn(Surroundings::complete());
        // Reads the tables now, so that the first keystroke needn't.
        let assistant = Arc::clone(self);
        tokio::task::spawn_blocking(move || assistant.suggest("kill port 1"));
        tokio::spawn(Arc::clone(self).warm_local_model(config));
    }

    /// Loads the local model if it is the one that will answer.
    async fn warm_local_model(self: Arc<Self>, config: Config) {
        let will_answer = match config.cloud() {
            None => true,
            Some(Cloud::Endpoint(_)) => self.cloud_failed.load(Ordering::Relaxed),
            Some(Cloud::Agy(_)) => {
                let mut process = self.agy.process.clone();
                let settled = process.wait_for(|process| process.state == State::Running || process.failure.is_some());
                let failed = tokio::time::timeout(crate::limits::AGY_START, settled).await;
                failed.is_ok_and(|process| process.is_ok_and(|process| process.state != State::Running))
            }
        };
        let Some(ollama) = Ollama::new(&config.ollama).ok().filter(|_| will_answer && self.session().is_awake) else {
            return;
        };
        let Ok(_only_one) = self.warming.try_lock() else { return };
        // Mid-topic, the server's cache holds more of the next prompt than its fixed part.
        let is_mid_topic = self.topic().memory().turns().next().is_some();
        if !(is_mid_topic && ollama.is_loaded().await) {
            tokio::time::timeout(crate::limits::HTTP_ANSWER, ollama.warm_up()).await.ok();
        }
    }

    /// Returns once agy is ready. Where agy isn't the one to answer, says why.
    pub async fn start(self: &Arc<Self>) -> Result<Option<Notice>, Notice> {
        self.wake();
        let settings = self.settings();
        let (config, language) = (&settings.config, settings.config.language());
        match (settings.fault_notice(), config.allowed_agy()) {
            _ if self.session().is_closed => Err(Failure::from(Cause::Cancelled).notice(language)),
            (Some(fault), _) => Err(fault),
            (_, Some(_)) => self.agy.start().await.map(|()| None).map_err(|failure| failure.notice(language)),
            _ if config.is_first_run() => Ok(Some(notice!(language, "agy-not-accepted"))),
            _ => Ok(Some(notice!(
                language,
                "started-without-agy",
                source = model::Model::preferred(config).source(language).label
            ))),
        }
    }

    fn end_topic(&self, session: &mut Session) {
        session.topic.ended.cancel();
        if !session.is_closed {
            session.topic = Arc::default();
            session.topic_number += 1;
        }
        self.announce_change();
    }

    pub fn new_topic(&self) {
        let mut session = self.session();
        self.end_topic(&mut session);
        self.agy.new_topic();
    }

    /// Returns once agy and its files are gone. The topic ends too, or the next question would write it to disk again.
    pub async fn stop(&self) {
        let stopped = {
            let mut session = self.session();
            (session.is_awake, session.pulse) = (false, None);
            self.end_topic(&mut session);
            self.agy.stop(Cause::Cancelled)
        };
        stopped.await;
    }

    /// Stops for good: every later question is cancelled.
    pub async fn close(&self) {
        self.session().is_closed = true;
        self.stop().await;
    }

    /// The built-in answers for text that is still being typed. No model sees it.
    pub fn suggest(&self, text: &str) -> Vec<Answer> {
        let config = self.config.borrow().clone();
        if input::refusal(text.len(), text, config.language()).is_some() {
            return Vec::new();
        }
        let text = clean::input(text);
        builtin::answers(
            &text,
            &Reading::of(&text),
            self.saved.load(&self.home).ok().as_deref(),
            input::language(&text, &config),
        )
    }
}
