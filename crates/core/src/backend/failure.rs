//! Why a backend gave no answer.

use crate::{Language, Notice, clean, say};
use serde::Serialize;

/// Its message, which says the cause and the fix, is `failure.<code>` in the catalogues.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Cancelled,
    SwitchedOff,
    AgyMissing,
    AgySignedOut,
    AgyQuota,
    AgyBadModel,
    AgyTerms,
    AgySpawn,
    AgyTooOld,
    AgyNotPrivate,
    AgyState,
    AgySlowStart,
    AgyDied,
    AgyError,
    AgyTimeout,
    AgyNoAnswer,
    AgyStale,
    AgyTool,
    AgyOversized,
    AgyGaveUp,
    OllamaAddress,
    OllamaNotLoopback,
    OllamaCloudModel,
    OllamaDown,
    OllamaModelMissing,
    OllamaRedirect,
    OllamaError,
    OllamaTimeout,
    OllamaCut,
    OllamaLength,
    OllamaNoAnswer,
    EndpointAddress,
    EndpointDown,
    EndpointKey,
    EndpointRateLimit,
    EndpointRedirect,
    EndpointError,
    EndpointTimeout,
    EndpointCut,
    EndpointLength,
    EndpointNoAnswer,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", self.notice(Language::En).message)]
pub struct Failure {
    pub cause: Cause,
    /// May quote another program, so it is shown but never logged.
    detail: String,
    /// The failure that led to this one.
    earlier: Option<Box<Failure>>,
}

impl Cause {
    pub fn with(self, detail: impl ToString) -> Failure {
        Failure { cause: self, detail: clean::excerpt(&detail.to_string()), earlier: None }
    }

    pub fn after(self, earlier: Option<Failure>) -> Failure {
        Failure { earlier: earlier.map(Box::new), ..self.into() }
    }
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        cause.with("")
    }
}

impl Failure {
    pub fn notice(&self, language: Language) -> Notice {
        let code =
            serde_json::to_value(self.cause).ok().and_then(|code| Some(code.as_str()?.to_owned())).unwrap_or_default();
        let detail =
            self.earlier.as_ref().map_or_else(|| self.detail.clone(), |earlier| earlier.notice(language).message);
        let message =
            say!(language, &format!("failure.{code}"), detail = detail).replace(" ()", "").replace("（）", "");
        Notice { code, message }
    }
}
