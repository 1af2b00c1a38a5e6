//! Everyday tasks, answered with no model. `docs/handbook.md` has the format and the rules of matching.

mod matcher;
mod slot;
mod words;

use crate::{
    language::{Bilingual, Language, embedded},
    limits,
};
use matcher::{Matcher, Request};
use serde::{Deserialize, Serialize};
use std::{
    borrow::Cow,
    collections::BTreeMap,
    sync::{LazyLock, OnceLock},
};
use words::{Class, Lexicon, Token};

/// More would make the search for the best assignment slow.
const MOST_SLOTS: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Task {
    #[serde(default)]
    pub id: String,
    pub command: String,
    #[serde(default, deserialize_with = "slots")]
    pub slots: BTreeMap<String, String>,
    pub ask: Vec<String>,
    #[serde(default)]
    pub also: String,
    #[serde(default)]
    pub note: Bilingual,
}

fn slots<'de, D: serde::Deserializer<'de>>(source: D) -> Result<BTreeMap<String, String>, D::Error> {
    let slots = BTreeMap::<String, String>::deserialize(source)?;
    match slots.values().find(|written| slot::SlotType::parse(written).is_none()) {
        Some(unknown) => Err(serde::de::Error::custom(format!("unknown slot type `{unknown}`"))),
        None if slots.len() > MOST_SLOTS => Err(serde::de::Error::custom(format!("more than {MOST_SLOTS} slots"))),
        None => Ok(slots),
    }
}

/// A task that is only read and cut into words once a question comes near it.
struct Entry {
    signatures: Cow<'static, [u128]>,
    json: &'static str,
    task: OnceLock<Task>,
    matcher: OnceLock<Matcher>,
}

impl Entry {
    fn task(&self) -> &Task {
        self.task.get_or_init(|| embedded(self.json))
    }

    fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(self.task(), &LEXICON))
    }
}

#[derive(Default)]
pub struct Handbook {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Offer {
    pub id: String,
    pub command: String,
    pub note: String,
}

/// A question and its answer, to show a small model the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    pub question: String,
    pub command: String,
}

static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::new(embedded(include_str!(concat!(env!("OUT_DIR"), "/lexicon.json")))));

static INDEXED: &[(&[u128], &str)] = &include!(concat!(env!("OUT_DIR"), "/handbook.rs"));

pub static BUILT_IN: LazyLock<Handbook> = LazyLock::new(|| {
    let entry = |&(signatures, json): &(&'static [u128], _)| Entry {
        signatures: signatures.into(),
        json,
        task: OnceLock::new(),
        matcher: OnceLock::new(),
    };
    Handbook { entries: INDEXED.iter().map(entry).collect() }
});

fn request(question: &str) -> Option<Request<'_>> {
    let is_short = question.chars().nth(limits::HANDBOOK_QUESTION_CHARS).is_none();
    is_short.then(|| Request { text: question, tokens: LEXICON.tokens(question), lexicon: &LEXICON })
}

impl Handbook {
    pub fn of(tasks: Vec<Task>) -> Self {
        let entry = |task: Task| {
            let signatures = task.ask.iter().map(|phrasing| words::signature(&LEXICON.tokens(phrasing))).collect();
            Entry { signatures, json: "", task: task.into(), matcher: OnceLock::new() }
        };
        Self { entries: tasks.into_iter().map(entry).collect() }
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn tasks(&self) -> impl Iterator<Item = &Task> {
        self.entries.iter().map(Entry::task)
    }

    /// The task that the question asks for, whole and nothing besides.
    pub fn look_up(&self, question: &str, language: Language) -> Option<Offer> {
        let request = request(question)?;
        let signature = words::signature(&request.tokens);
        let near = self.entries.iter().filter(|entry| entry.signatures.iter().any(|own| own & !signature == 0));
        let fitting = near.filter_map(|entry| Some((entry, entry.matcher().fit(&request)?)));
        let (entry, found) = fitting.min_by(|(_, a), (_, b)| b.score.total_cmp(&a.score))?;
        let task = entry.task();
        let command = entry.matcher().fill(&task.command, &found, true);
        Some(Offer { id: task.id.clone(), command, note: task.note.get(language).to_owned() })
    }

    /// The tasks nearest to the question, with its values filled in. The nearest comes last.
    pub fn examples(&self, question: &str, count: usize) -> Vec<Example> {
        let Some(request) = request(question) else { return Vec::new() };
        let said: Vec<_> =
            request.tokens.iter().filter(|token| token.is_content()).map(|token| token.concept.as_str()).collect();
        let rarity = |concept: &str| {
            let holders = self.entries.iter().filter(|entry| entry.matcher().knows(concept)).count();
            (self.entries.len() as f32 / (1 + holders) as f32).ln()
        };
        let weights: Vec<_> = said.iter().map(|concept| rarity(concept)).collect();
        let weight =
            |word: &Token| said.iter().position(|concept| *concept == word.concept).map_or(-2.0, |at| weights[at]);
        let nearest_phrasing = |entry: &Entry| {
            let known: f32 = said
                .iter()
                .zip(&weights)
                .filter(|(concept, _)| entry.matcher().knows(concept))
                .map(|(_, weight)| weight)
                .sum();
            let scores = entry.matcher().phrasings.iter().map(|phrasing| {
                let slots = phrasing.iter().filter(|word| word.class == Class::Slot).count();
                0.7 * known
                    + 0.1 * slots as f32
                    + phrasing.iter().filter(|word| word.is_content()).map(weight).sum::<f32>()
            });
            scores.enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
        };
        let mut ranked: Vec<_> =
            self.entries.iter().filter_map(|entry| Some((entry, nearest_phrasing(entry)?))).collect();
        ranked.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        let examples =
            ranked.into_iter().take(count).filter(|(_, (_, score))| *score > 3.0).map(|(entry, (phrasing, _))| {
                let (task, matcher) = (entry.task(), entry.matcher());
                let found = matcher.loosely(&request);
                Example {
                    question: matcher.fill(&task.ask[phrasing], &found, false),
                    command: matcher.fill(&task.command, &found, true),
                }
            });
        examples.rev().collect()
    }
}
