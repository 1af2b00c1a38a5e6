//! A reply that has been checked: what the panel and the terminal show.

use crate::{
    Language,
    check::{Field, Findings, citation::Unfounded, installed::Installed},
    reply::{Kind, Reply, looks_like_command},
    say,
    shell::{self, Script, Token},
    surroundings::Surroundings,
    trace::Focus,
};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    Agy,
    Endpoint,
    Ollama,
    Builtin,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Source {
    pub backend: Backend,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Notice {
    pub code: String,
    pub message: String,
}

/// `notice!(language, "code", name = value)`, whose message is `notice.<code>` in the catalogues.
#[macro_export]
macro_rules! notice {
    ($language:expr, $code:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Notice { code: $code.to_owned(), message: $crate::say!($language, concat!("notice.", $code) $(, $name = $value)*) }
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export)]
pub struct Answer {
    pub kind: Kind,
    pub primary: String,
    pub note: String,
    pub source: Source,
    pub notices: Vec<Notice>,
    #[serde(flatten)]
    pub findings: Findings,
    /// What a diagnosis cites and the input doesn't hold.
    pub unfounded: Vec<Unfounded>,
    pub focus: Option<Focus>,
    /// How many secrets were kept from the model.
    pub masked: usize,
    /// One of the user's own saved answers.
    pub saved: bool,
    /// That of the question, and of the findings.
    pub language: Language,
    /// What Copy puts on the clipboard.
    pub copyable: String,
    /// For colouring a command.
    pub tokens: Vec<Token>,
}

impl Answer {
    /// Checks all that will be shown, whatever its kind.
    pub fn checked(reply: Reply, source: Source, language: Language) -> Self {
        let Reply { kind, primary, note, .. } = reply;
        let (mut findings, mut notices) = (Findings::default(), Vec::new());
        for (field, text) in [(Field::Primary, &primary), (Field::Note, &note)] {
            let is_command = field == Field::Primary && kind == Kind::Command;
            let mut script =
                if is_command || looks_like_command(text) { Script::parse(text) } else { Script::default() };
            if is_command {
                let lacking = Installed(&Surroundings::so_far().path).lacking(&script);
                notices.extend(lacking.iter().map(|(program, formula)| {
                    notice!(language, "not-installed", program = program, formula = formula)
                }));
            }
            if !(is_command && looks_like_command(text)) {
                script.absorb(Script::in_prose(text));
            }
            findings.add(&script, field, language);
        }
        let tokens = if kind == Kind::Command { shell::tokens(&primary) } else { Vec::new() };
        Self {
            copyable: primary.trim().to_owned(),
            language,
            kind,
            primary,
            note,
            source,
            notices,
            findings,
            unfounded: Vec::new(),
            focus: None,
            masked: 0,
            saved: false,
            tokens,
        }
    }

    /// Adds the line to read first, which is then what Copy takes of a diagnosis.
    pub fn focused(self, focus: Option<Focus>) -> Self {
        let place = focus
            .as_ref()
            .filter(|_| self.kind == Kind::Diagnosis)
            .map(|focus| format!("{}:{}", focus.path, focus.line));
        Self { copyable: place.unwrap_or(self.copyable), focus, ..self }
    }

    /// The same answer with a command that the user has changed.
    pub fn edited(self, command: &str) -> Self {
        let checked = Self::checked(
            Reply::command(&crate::clean::visible(command), &self.note),
            self.source.clone(),
            self.language,
        );
        let kept = self.notices.into_iter().filter(|notice| notice.code != "not-installed");
        Self {
            notices: kept.chain(checked.notices).collect(),
            focus: self.focus,
            masked: self.masked,
            saved: self.saved,
            ..checked
        }
    }
}

impl Source {
    pub fn builtin(language: Language) -> Self {
        Self { backend: Backend::Builtin, label: say!(language, "source.builtin") }
    }
}
