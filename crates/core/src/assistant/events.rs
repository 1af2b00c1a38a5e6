//! What goes into the assistant, and what comes out.

use crate::{Answer, Notice, answer::Source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    #[default]
    Auto,
    Local,
    Builtin,
}

/// What stood on both sides of a selection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Context {
    pub before: String,
    pub after: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Question {
    pub text: String,
    pub context: Option<Context>,
    pub via: Via,
    pub new_topic: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Complete and checked, but agy's result may still differ.
    Provisional,
    /// The primary is settled, and the note is arriving.
    Streaming,
    /// The last event: the stream broke and nothing else could answer.
    Interrupted,
    /// The last event.
    Final,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
#[ts(export)]
pub enum Event {
    /// The question is on its way to a model.
    Asking {
        source: Source,
        masked: usize,
        /// Exactly what is sent, when that isn't the whole input.
        condensed: Option<String>,
        /// When to offer a local answer instead.
        offer_local_after_ms: Option<u64>,
    },
    Notice {
        notice: Notice,
    },
    Answer {
        answer: Box<Answer>,
        stage: Stage,
    },
    /// The provisional answer must no longer be shown.
    Withdrawn,
    /// The last event.
    Failed {
        error: Notice,
        is_bad_input: bool,
    },
}
