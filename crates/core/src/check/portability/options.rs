//! Reads a stock tool's arguments the way its own option parser on macOS does.

use crate::{
    language::embedded,
    shell::{Command, Word},
};
use serde::Deserialize;
use std::{collections::HashMap, sync::LazyLock};

#[derive(Deserialize)]
pub(super) struct Tool {
    short: &'static str,
    long: Vec<&'static str>,
    pub permutes: bool,
    #[serde(default)]
    long_value_optional: Vec<&'static str>,
    #[serde(default)]
    refused: &'static str,
    #[serde(default)]
    since: HashMap<&'static str, &'static str>,
    #[serde(default)]
    dash_number: bool,
    #[serde(default)]
    dash_signal: bool,
    #[serde(default)]
    single_dash_words: Vec<&'static str>,
    short_without_dash: Option<&'static str>,
    #[serde(default)]
    aliases: Vec<&'static str>,
    #[serde(default)]
    pub primaries: Vec<&'static str>,
    #[serde(default)]
    pub keywords: Vec<&'static str>,
}

#[derive(Deserialize)]
pub(crate) struct Absent {
    pub instead: String,
    pub brew: Option<&'static str>,
    pub stock_since: Option<&'static str>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
struct Table {
    tools: HashMap<&'static str, Tool>,
    absent: HashMap<&'static str, Absent>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| embedded(include_str!("../../../data/macos-options.json")));

pub(super) fn tool(program: &str) -> Option<&'static Tool> {
    TABLE.tools.get(program).or_else(|| TABLE.tools.values().find(|tool| tool.aliases.contains(&program)))
}

pub(crate) fn absent(program: &str) -> Option<&'static Absent> {
    TABLE.absent.get(program)
}

pub(super) enum Fault {
    Unknown,
    NeedsValue,
    Since(&'static str),
    AfterOperand,
}

pub(super) struct Given<'a> {
    /// `-i` or `--color`.
    pub name: String,
    pub word: &'a Word,
    pub value: Option<&'a str>,
    /// The value's own word, when it isn't attached.
    pub value_word: Option<&'a Word>,
    pub fault: Option<Fault>,
}

pub(super) struct Invocation<'a> {
    pub command: &'a Command,
    pub options: Vec<Given<'a>>,
    pub operands: Vec<&'a Word>,
}

/// Tools whose operands may start with a dash: another command, an expression or parameters.
const FREE_OPERANDS: [&str; 12] =
    ["env", "xargs", "script", "find", "ifconfig", "route", "seq", "jot", "tr", "basename", "sleep", "cal"];

impl<'a> Invocation<'a> {
    pub fn read(command: &'a Command, tool: Option<&Tool>) -> Self {
        let mut invocation = Self { command, options: Vec::new(), operands: Vec::new() };
        let Some(tool) = tool else {
            invocation.operands.extend(&command.arguments);
            return invocation;
        };
        let program = command.program.as_str();
        let mut words = command.arguments.iter();
        let mut first = true;
        while let Some(word) = words.next() {
            let text = word.text.as_str();
            let dashless = std::mem::take(&mut first)
                && matches!(program, "ps" | "tar")
                && text.chars().all(|c| c.is_ascii_alphabetic());
            let is_number = text.strip_prefix('-').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
            let is_signal =
                text.len() > 3 && text.chars().skip(1).all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
            if text == "--" {
                invocation.operands.extend(words.by_ref());
            } else if dashless {
                invocation.letters(tool, tool.short_without_dash.unwrap_or(tool.short), word, text, &mut words);
            } else if !word.is_option() || is_number && program == "seq" || program == "find" && !is_find_flag(text) {
                invocation.operands.push(word);
                if FREE_OPERANDS.contains(&program) {
                    invocation.operands.extend(words.by_ref());
                }
            } else if text.starts_with("-$")
                || tool.dash_signal && (is_number || is_signal)
                || tool.dash_number && is_number
            {
                continue;
            } else if !(tool.permutes || invocation.operands.is_empty() || program == "tar" && text == "-C") {
                invocation.push(text.split('=').next().unwrap_or(text), word, Some(Fault::AfterOperand));
            } else if let Some(long) = text.strip_prefix("--") {
                invocation.long(tool, word, long, &mut words);
            } else if tool.single_dash_words.iter().any(|known| known.trim_end_matches('=') == &text[1..]) {
                invocation.push(text, word, None).take_value("", &mut words);
            } else {
                invocation.letters(tool, tool.short, word, &text[1..], &mut words);
            }
        }
        for option in invocation.options.iter_mut().filter(|option| option.fault.is_none()) {
            option.fault = tool.since.get(option.name.as_str()).map(|version| Fault::Since(version));
        }
        invocation
    }

    fn push(&mut self, name: &str, word: &'a Word, fault: Option<Fault>) -> &mut Given<'a> {
        self.options.push_mut(Given { name: name.to_owned(), word, value: None, value_word: None, fault })
    }

    fn long(&mut self, tool: &Tool, word: &'a Word, text: &'a str, rest: &mut impl Iterator<Item = &'a Word>) {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let mut prefixed = tool.long.iter().filter(|known| known.starts_with(name));
        let exact = prefixed.clone().find(|known| known.trim_end_matches('=') == name);
        let Some(known) = exact.or_else(|| prefixed.next()) else {
            self.push(&format!("--{name}"), word, Some(Fault::Unknown));
            return;
        };
        let full_name = known.trim_end_matches('=');
        let option = self.push(&format!("--{full_name}"), word, None);
        option.value = value;
        if value.is_none() && known.ends_with('=') && !tool.long_value_optional.contains(&full_name) {
            option.take_value("", rest);
        }
    }

    fn letters(
        &mut self,
        tool: &Tool,
        getopt: &str,
        word: &'a Word,
        letters: &'a str,
        rest: &mut impl Iterator<Item = &'a Word>,
    ) {
        // In `tar czf a.tgz`, each value is a word of its own.
        let values_follow = self.command.program == "tar" && !word.is_option();
        for (index, letter) in letters.char_indices() {
            let known = getopt
                .trim_start_matches('+')
                .split_once(letter)
                .filter(|_| letter != ':' && !tool.refused.contains(letter));
            let option = self.push(&format!("-{letter}"), word, known.is_none().then_some(Fault::Unknown));
            let attached = &letters[index + letter.len_utf8()..];
            match known {
                None => return,
                Some((_, marks)) if marks.starts_with("::") => return,
                Some((_, marks)) if marks.starts_with(':') && values_follow => option.take_value("", rest),
                Some((_, marks)) if marks.starts_with(':') => return option.take_value(attached, rest),
                Some(_) => {}
            }
        }
    }

    pub fn option(&self, name: &str) -> Option<&Given<'a>> {
        self.options.iter().find(|option| option.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&'a str> {
        self.option(name)?.value
    }

    /// The option's word, if its value is known and passes `test`.
    pub fn when(&self, name: &str, test: impl Fn(&str) -> bool) -> Option<&'a Word> {
        let is_known = |option: &Given| !option.value_word.unwrap_or(option.word).dynamic;
        let mut named = self.options.iter().filter(|option| option.name == name && is_known(option));
        named.find(|option| test(option.value.unwrap_or_default())).map(|option| option.word)
    }

    pub fn operand(&self, test: impl Fn(&str) -> bool) -> Option<&'a Word> {
        self.operands.iter().copied().find(|word| test(&word.text))
    }
}

impl<'a> Given<'a> {
    fn take_value(&mut self, attached: &'a str, rest: &mut impl Iterator<Item = &'a Word>) {
        self.value_word = if attached.is_empty() { rest.next() } else { None };
        self.value =
            self.value_word.map(|word| word.text.as_str()).or(Some(attached).filter(|value| !value.is_empty()));
        if self.value.is_none() {
            self.fault = Some(Fault::NeedsValue);
        }
    }
}

fn is_find_flag(word: &str) -> bool {
    word.chars().skip(1).all(|letter| "EHLPXdfsx".contains(letter))
}
