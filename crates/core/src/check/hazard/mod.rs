//! Finds destructive steps, by the table in `data/hazards`.

pub(crate) mod pattern;

use super::{Field, portability};
use crate::{
    language::{Bilingual, Language, embedded},
    limits,
    shell::{Code, Command, Dialect, Script, Span},
};
use pattern::{Arguments, fits};
use regex::bytes::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};
use std::{
    collections::HashMap,
    sync::{LazyLock, OnceLock},
};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    #[default]
    None,
    Destructive,
    Irreversible,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Hazard {
    pub rule: String,
    pub level: Level,
    pub reason: String,
    pub safer: Option<String>,
    pub field: Field,
    /// The whole step.
    pub span: (usize, usize),
    /// The very words that make it dangerous.
    pub words: Vec<(usize, usize)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: String,
    pub level: Level,
    pub reason: Bilingual,
    pub safer: Option<Bilingual>,
    #[serde(default, rename = "match")]
    patterns: Vec<String>,
    unless: Option<String>,
    language: Option<Dialect>,
    code: Option<String>,
    unless_code: Option<String>,
    #[serde(skip)]
    compiled: OnceLock<[Option<Regex>; 2]>,
}

#[derive(Deserialize)]
struct Family {
    rule: Vec<Rule>,
    #[serde(default)]
    takes_value: HashMap<String, String>,
}

static FAMILIES: LazyLock<Vec<Family>> =
    LazyLock::new(|| embedded(include_str!(concat!(env!("OUT_DIR"), "/hazards.json"))));

/// A rule with the terms that follow the program in one of its patterns.
type Candidate = (&'static Rule, &'static str);

#[derive(Default)]
struct Index {
    by_name: HashMap<&'static str, Vec<Candidate>>,
    by_wildcard: Vec<(&'static str, Candidate)>,
}

static INDEX: LazyLock<Index> = LazyLock::new(|| {
    let mut index = Index::default();
    for rule in rules() {
        for pattern in &rule.patterns {
            let (programs, terms) = pattern.split_once(' ').unwrap_or((pattern, ""));
            for program in programs.split('|') {
                match program.contains('*') {
                    true => index.by_wildcard.push((program, (rule, terms))),
                    false => index.by_name.entry(program).or_default().push((rule, terms)),
                }
            }
        }
    }
    index
});

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.iter().flat_map(|family| &family.rule)
}

fn candidates(program: &str) -> impl Iterator<Item = &'static Candidate> {
    let wild = INDEX.by_wildcard.iter().filter(move |(pattern, _)| {
        program.starts_with(pattern.split('*').next().unwrap_or_default()) && fits(pattern, program)
    });
    INDEX.by_name.get(program).into_iter().flatten().chain(wild.map(|(_, candidate)| candidate))
}

pub(crate) fn has_rules_for(program: &str) -> bool {
    candidates(program).next().is_some()
}

pub(super) fn find(script: &Script, field: Field, language: Language) -> Vec<Hazard> {
    let in_commands = script.commands.iter().filter_map(in_command);
    let mut hazards: Vec<Hazard> = Vec::new();
    for (rule, span, words) in in_commands.chain(script.code.iter().flat_map(in_code)) {
        // A wrapper and what it wraps can both match.
        let same_rule = || hazards.iter().filter(|known| known.rule == rule.id);
        if same_rule().any(|known| known.span.0 < span.end && span.start < known.span.1)
            || hazards.len() >= limits::FINDINGS && same_rule().next().is_some()
        {
            continue;
        }
        hazards.push(Hazard {
            rule: rule.id.clone(),
            level: rule.level,
            reason: rule.reason.get(language).to_owned(),
            safer: rule.safer.as_ref().map(|safer| safer.get(language).to_owned()),
            field,
            span: (span.start, span.end),
            words: words.iter().map(|word| (word.start, word.end)).collect(),
        });
    }
    hazards.sort_by_key(|hazard| hazard.span);
    hazards
}

type Match = (&'static Rule, Span, Vec<Span>);

fn only_asks_for_help(command: &Command) -> bool {
    let Some(help) = command.arguments.iter().position(|word| word.text == "--help") else { return false };
    // BSD tools take an option that follows an operand for one more file, and go ahead.
    let before = &command.arguments[..help];
    before.iter().all(|word| word.text != "--")
        && (!portability::stops_at_first_operand(&command.program) || before.is_empty())
}

fn in_command(command: &Command) -> Option<Match> {
    // The Mac's file system ignores case, so `RM` runs rm.
    let lower = command.program.to_ascii_lowercase();
    let program = if command.scanned || has_rules_for(&command.program) { &command.program } else { &lower };
    let mut candidates = candidates(program).peekable();
    if candidates.peek().is_none() || only_asks_for_help(command) {
        return None;
    }
    let valued = FAMILIES.iter().find_map(|family| family.takes_value.get(program));
    let arguments = Arguments::of(command, valued.map_or("", String::as_str));
    candidates.find_map(|&(rule, terms)| {
        let mut words = arguments.matching(&terms.split_whitespace().collect::<Vec<_>>())?;
        // In a sentence, "kill" alone is only a verb.
        let looks_typed =
            || command.arguments.first().is_some_and(|word| word.text.contains(|c: char| !c.is_alphabetic()));
        if rule.unless.as_ref().is_some_and(|term| arguments.has(term))
            || command.scanned && words.is_empty() && !looks_typed()
        {
            return None;
        }
        words.push(command.name.span.clone());
        words.sort_by_key(|word| word.start);
        words.dedup();
        let end = words.iter().map(|word| word.end).max().filter(|_| command.scanned);
        Some((rule, command.span().start..end.unwrap_or(command.span().end), words))
    })
}

fn in_code(code: &Code) -> Vec<Match> {
    let text = code.without_data();
    let separators: &[char] = match code.dialect {
        Dialect::Sql => &[';'],
        Dialect::Redis => &['\n'],
        _ => &[],
    };
    let mut start = 0;
    let statements = text.split(separators).filter_map(|statement| {
        let offset = start;
        start += statement.len() + 1;
        rules().filter(|rule| rule.language == Some(code.dialect)).find_map(|rule| {
            let found = rule.find_in(statement)?;
            let words = text.floor_char_boundary(offset + found.start)..text.ceil_char_boundary(offset + found.end);
            let span = code.source.locate(words);
            Some((rule, span.clone(), vec![span]))
        })
    });
    statements.collect()
}

impl Rule {
    fn find_in(&self, statement: &str) -> Option<Span> {
        let [wanted, unless] = self.compiled.get_or_init(|| {
            [&self.code, &self.unless_code].map(|source| {
                let regex = RegexBuilder::new(source.as_ref()?).unicode(false).case_insensitive(true).build();
                Some(regex.expect("the tests compile every rule"))
            })
        });
        let found = wanted.as_ref()?.find(statement.as_bytes())?;
        unless.as_ref().is_none_or(|unless| !unless.is_match(statement.as_bytes())).then(|| found.range())
    }
}
