//! The way in: clean, mask, condense.

use super::{Question, topic::Topic};
use crate::{
    Answer, Language, Notice, builtin,
    check::portability,
    clean, condense,
    handbook::Handbook,
    limits, notice,
    prompt::{self, Prompt},
    store::config::{Config, LanguageChoice},
    trace::{Focus, Reading},
};

/// A question, read once for every backend that may be asked.
pub struct Input {
    /// Cleaned, but whole and unmasked.
    pub text: String,
    pub language: Language,
    pub focus: Option<Focus>,
    pub builtin: Option<Answer>,
    pub prompt: Prompt,
    pub masked: usize,
    pub is_condensed: bool,
    pub names_another_system: bool,
}

/// Why `text`, which came as this many bytes, can't be asked.
pub fn refusal(bytes: usize, text: &str, language: Language) -> Option<Notice> {
    if bytes > limits::INPUT_BYTES {
        Some(notice!(language, "input-too-large", mebibytes = limits::INPUT_BYTES >> 20))
    } else {
        text.lines().all(|line| clean::input(line).trim().is_empty()).then(|| notice!(language, "input-empty"))
    }
}

/// The question's language, as far as the user's own words show it.
pub fn language(text: &str, config: &Config) -> Language {
    let ends = [clean::first_chars(text, 300), clean::last_chars(text, 300)];
    match config.language {
        LanguageChoice::Auto if ends.iter().any(|end| Language::of_text(end) == Language::Zh) => Language::Zh,
        _ => config.language(),
    }
}

impl Input {
    /// Masks if `for_cloud`, and before condensing, so that a cut can't leave half a secret.
    pub fn read(
        question: &Question,
        config: &Config,
        saved: Option<&Handbook>,
        topic: &Topic,
        for_cloud: bool,
    ) -> Self {
        let text = clean::input(&question.text);
        let language = language(&text, config);
        let reading = Reading::of(&text);
        let builtin = builtin::answers(&text, &reading, saved, language).into_iter().next();

        let context = question.context.clone().unwrap_or_default();
        let (before, after) = (clean::input(&context.before), clean::input(&context.after));
        let parts = [&*before, &*text, &*after];
        let ([before, sendable, after], masked) =
            if for_cloud { topic.memory().vault.mask_together(parts) } else { (parts.map(str::to_owned), 0) };
        let condensed = match masked {
            0 => condense::condensed(&sendable, &reading),
            _ => condense::condensed(&sendable, &Reading::of(&sendable)),
        };
        let is_condensed = condensed.is_some();
        let input = condensed.unwrap_or_else(|| sendable.trim_start_matches('\n').trim_end().to_owned());
        let (before, after) = (
            clean::last_chars(&before, limits::SELECTION_CONTEXT_CHARS),
            clean::first_chars(&after, limits::SELECTION_CONTEXT_CHARS),
        );
        topic.memory().vault.note_sent(&[before, &input, after].join(" "));

        let context = question.context.as_ref().map(|_| (before.to_owned(), after.to_owned()));
        // Selected text is seldom a request, even when it is short.
        let kind =
            prompt::expected_kind(input.trim(), reading.is_error()).filter(|_| context.is_none() || reading.is_error());
        let previous = topic.memory().turns().last().map(|turn| turn.exchange.question.clone()).unwrap_or_default();
        let names_another_system = !reading.is_error() && portability::names_another_system(&input, &previous);
        let prompt = Prompt { input, context, kind, ..Prompt::default() };
        let focus = reading.focus;
        Self { text: text.into_owned(), language, focus, builtin, prompt, masked, is_condensed, names_another_system }
    }
}
