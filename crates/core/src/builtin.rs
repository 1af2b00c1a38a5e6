//! Answers that need no model: the user's own, the handbook's, and the line to read first in an error.

use crate::{
    Answer, Language,
    answer::Source,
    clean,
    handbook::{self, Handbook},
    reply::{Kind, Reply},
    say,
    trace::Reading,
};

/// The best comes first. `text` has been cleaned.
pub fn answers(text: &str, reading: &Reading, saved: Option<&Handbook>, language: Language) -> Vec<Answer> {
    if let Some(diagnosis) = diagnosis(reading, language) {
        return vec![diagnosis];
    }
    let from = |handbook: &Handbook, source: Source| {
        let offer = handbook.look_up(text.trim(), language)?;
        let reply = Reply::command(clean::visible(&offer.command).trim(), &clean::visible(&offer.note));
        Some(Answer::checked(reply, source, language))
    };
    let own_source = Source { label: say!(language, "source.saved"), ..Source::builtin(language) };
    let own = saved.and_then(|saved| from(saved, own_source)).map(|answer| Answer { saved: true, ..answer });
    let ours = from(&handbook::BUILT_IN, Source::builtin(language))
        .filter(|ours| own.as_ref().is_none_or(|own| own.primary != ours.primary));
    own.into_iter().chain(ours).collect()
}

fn diagnosis(reading: &Reading, language: Language) -> Option<Answer> {
    let place = reading.focus.as_ref().map(|focus| format!("{}:{}", focus.file, focus.line));
    let (primary, note) = match (&reading.cause, place) {
        (Some(cause), Some(place)) => (format!("{place} · {cause}"), "builtin.first-line"),
        (None, Some(place)) => (place, "builtin.first-line"),
        (Some(cause), None) => (cause.clone(), "builtin.no-own-frame"),
        (None, None) => return None,
    };
    let reply = Reply { kind: Kind::Diagnosis, primary, note: say!(language, note), reference: None };
    Some(Answer::checked(reply, Source::builtin(language), language).focused(reading.focus.clone()))
}
