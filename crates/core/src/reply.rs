//! A model's reply: the one schema, reading it while it streams, and tidying what models add to a command.

use crate::{clean, language::is_han, shell::Script};
use jiter::{JsonValue, PartialMode};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

/// Prose can hold braces too, so this many are tried as the object's start.
const STARTS_TRIED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Command,
    Diagnosis,
    Explanation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    pub kind: Kind,
    pub primary: String,
    pub note: String,
    pub reference: Option<String>,
}

/// `kind` narrows the choice, and `with_reference` adds agy's guard against stale answers.
pub fn schema(kind: Option<Kind>, with_reference: bool) -> Value {
    let kinds = kind.map_or(vec![Kind::Command, Kind::Diagnosis, Kind::Explanation], |kind| vec![kind]);
    let mut properties = serde_json::Map::new();
    properties.insert("kind".into(), json!({"type": "string", "enum": kinds}));
    for name in ["primary", "note"].into_iter().chain(with_reference.then_some("ref")) {
        properties.insert(name.into(), json!({"type": "string"}));
    }
    json!({"type": "object", "properties": properties, "required": properties.keys().collect::<Vec<_>>()})
}

impl Reply {
    pub fn command(command: &str, note: &str) -> Self {
        Self { kind: Kind::Command, primary: command.to_owned(), note: note.to_owned(), reference: None }
    }

    fn from_fields(field: impl Fn(&str) -> Option<String>) -> Option<Self> {
        let primary = field("primary").filter(|primary| !primary.trim().is_empty())?;
        let named = field("kind").and_then(|kind| serde_json::from_value(kind.trim().to_lowercase().into()).ok());
        let kind = named.unwrap_or(if looks_like_command(&primary) { Kind::Command } else { Kind::Explanation });
        Some(Self { kind, primary, note: field("note").unwrap_or_default(), reference: field("ref") })
    }

    pub fn from_object(object: &Value) -> Option<Self> {
        Self::from_fields(|name| Some(object.get(name)?.as_str()?.to_owned()))
    }

    /// Each whole reply in `text`, which may wrap them in prose or a fence.
    pub fn all_in(text: &str) -> impl Iterator<Item = Self> {
        starts(after_thinking(text))
            .filter_map(|rest| Self::from_object(&serde_json::Deserializer::from_str(rest).into_iter().next()?.ok()?))
    }

    /// The reply so far, once its `primary` is complete.
    pub fn begun_in(text: &str) -> Option<Self> {
        let text = after_thinking(text);
        starts(text).next().and_then(|rest| {
            // An object in the middle of a sentence may yet turn out to be a draft.
            let before = text[..text.len() - rest.len()].trim_end();
            (before.is_empty() || before.ends_with("```") || before.ends_with("```json")).then_some(())?;
            let field = |mode, name: &str| match JsonValue::parse_with_config(rest.as_bytes(), false, mode).ok()? {
                JsonValue::Object(fields) => match fields.iter().find(|(key, _)| key == name)? {
                    (_, JsonValue::Str(value)) => Some(value.to_string()),
                    _ => None,
                },
                _ => None,
            };
            let mut reply = Self::from_fields(|name| field(PartialMode::On, name))?;
            if reply.note.is_empty() {
                reply.note = whole_words(&field(PartialMode::TrailingStrings, "note").unwrap_or_default()).to_owned();
            }
            Some(reply)
        })
    }

    /// Corrects the kind where the input made it clear, and leaves a command that can be pasted as it is.
    pub fn tidied(self, expected: Option<Kind>) -> Option<Self> {
        let (primary, mut note) = (clean::visible(&self.primary), clean::visible(&self.note).trim().to_owned());
        let (code, prose) = split_code(primary.trim());
        let (command, comments) = without_comments(&without_prompts(&code));
        let kind = match (expected, self.kind) {
            (Some(Kind::Command), _) if looks_like_command(&command) && !reads_as_sentence(&command) => Kind::Command,
            (Some(Kind::Diagnosis), Kind::Explanation) => Kind::Diagnosis,
            (_, kind) => kind,
        };
        let primary = if kind == Kind::Command {
            let asides = prose.into_iter().chain(comments.iter().map(String::as_str)).chain([note.as_str()]);
            note = asides.map(str::trim).filter(|aside| !aside.is_empty()).collect::<Vec<_>>().join(" ");
            command
        } else if prose.is_empty() {
            code.trim().to_owned()
        } else {
            primary.trim().to_owned()
        };
        (!primary.is_empty()).then_some(Self { kind, primary, note, ..self })
    }
}

/// What follows the model's thinking aloud, which is no answer. Some builds print only its closing tag.
fn after_thinking(text: &str) -> &str {
    match text.trim_start() {
        object if object.starts_with('{') => object,
        text => {
            text.split_once("</think>").map_or(if text.starts_with("<think>") { "" } else { text }, |(_, rest)| rest)
        }
    }
}

fn starts(text: &str) -> impl Iterator<Item = &str> {
    let objects = text.match_indices('{').map(|(at, _)| &text[at..]);
    objects.filter(|rest| rest[1..].trim_start().starts_with('"')).take(STARTS_TRIED)
}

/// A note that is still arriving, without its unfinished word or unfinished code.
fn whole_words(note: &str) -> &str {
    let note = note.trim_end_matches(|c: char| c.is_ascii_graphic());
    match note.rfind('`') {
        Some(opening) if note.matches('`').count() % 2 == 1 => &note[..opening],
        _ => note,
    }
}

/// The code in fences or in backticks, and the prose around it.
fn split_code(text: &str) -> (String, Vec<&str>) {
    let pieces: Vec<_> = text.split("```").collect();
    let before = pieces[0];
    // Only at the start of a line, or after a lead-in: a command may well hold three backticks in a string.
    let opens_fence = before.is_empty()
        || before.trim_end().ends_with([':', '：'])
        || before.ends_with('\n') && !looks_like_command(before);
    if pieces.len() > 1 && opens_fence {
        let blocks = pieces.iter().skip(1).step_by(2).map(|block| match block.split_once('\n') {
            Some((tag, code)) if tag.trim_end().chars().all(char::is_alphanumeric) && !code.trim().is_empty() => {
                code.trim()
            }
            _ => block.trim(),
        });
        let prose = pieces.iter().copied().step_by(2).filter(|prose| !prose.trim().is_empty());
        return (blocks.collect::<Vec<_>>().join("\n"), prose.collect());
    }
    let is_lead_in = |words: &str| {
        ["", "run", "use", "try", "运行", "执行", "使用"]
            .contains(&words.trim().trim_end_matches([':', '：']).to_lowercase().as_str())
    };
    match text.split('`').collect::<Vec<_>>()[..] {
        [before, code, "" | "." | "。"] if is_lead_in(before) => (code.to_owned(), Vec::new()),
        _ => (text.to_owned(), Vec::new()),
    }
}

/// Whether text that starts like a command goes on like a sentence, as in "rm bypasses the Trash, so it is gone".
fn reads_as_sentence(text: &str) -> bool {
    let unquoted: String = text.split(['"', '\'']).step_by(2).collect();
    let is_small_word = |word: &str| {
        "the is are was has of it so that because cannot no not your".split(' ').any(|small| small == word)
    };
    let is_chinese = unquoted.split(' ').nth(1).is_some_and(|word| word.chars().filter(|c| is_han(*c)).count() > 4);
    unquoted.contains(", ") || unquoted.contains('，') || is_chinese || unquoted.split(' ').any(is_small_word)
}

fn without_prompts(code: &str) -> String {
    fn unnumbered(line: &str) -> Option<&str> {
        line.starts_with(|c: char| c.is_ascii_digit())
            .then(|| line.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". "))?
    }
    fn unprompted(line: &str) -> Option<&str> {
        ["$ ", "% ", "❯ ", "➜ "].iter().find_map(|sign| line.strip_prefix(sign)).or_else(|| unnumbered(line))
    }
    let code = code.trim();
    let mut lines = code.lines().filter(|line| !line.starts_with('#'));
    // In a heredoc or a string, a later line that starts like this is data.
    if lines.next().and_then(unprompted).is_none() {
        return code.to_owned();
    }
    code.lines().map(|line| unprompted(line).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

/// Interactive zsh would pass a comment to the command as arguments.
fn without_comments(command: &str) -> (String, Vec<String>) {
    let mut spans = if command.contains('#') { Script::parse(command).comments } else { Vec::new() };
    spans.sort_by_key(|span| span.start);
    let (mut rest, mut comments, mut copied) = (String::new(), Vec::new(), 0);
    for span in spans {
        let Some(before) = command.get(copied..span.start) else { continue };
        rest += before.trim_end_matches([' ', '\t']);
        let is_whole_line = rest.is_empty() || rest.ends_with('\n');
        copied = command.len().min(span.end + usize::from(is_whole_line));
        comments.extend(
            Some(&command[span])
                .filter(|comment| !comment.starts_with("#!"))
                .map(|comment| comment.trim_start_matches('#').to_owned()),
        );
    }
    ((rest + &command[copied..]).trim().to_owned(), comments)
}

pub(crate) fn looks_like_command(text: &str) -> bool {
    let text = text.lines().find(|line| !line.starts_with('#')).unwrap_or_default().trim();
    let first = text.split_whitespace().next().unwrap_or_default();
    let starts_sentence = "the this that these it you your a an use run try to there no yes i we in first just please"
        .split(' ')
        .any(|word| word == first);
    let ends_sentence = text.ends_with(['。', '？'])
        || text.strip_suffix(['.', '?']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let is_program =
        first.starts_with(|c: char| c.is_ascii_lowercase() || "./~({[\\$:".contains(c)) || first.contains('=');
    is_program && first.is_ascii() && !starts_sentence && !ends_sentence
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tidy(kind: Kind, primary: &str) -> (Kind, String, String) {
        let reply = Reply { kind, ..Reply::command(primary, "N.") }.tidied(Some(Kind::Command)).unwrap();
        (reply.kind, reply.primary, reply.note)
    }

    #[test]
    fn wrappings_come_off_a_command() {
        for wrapped in [
            "```bash\nls -l\n```",
            "`ls -l`",
            "$ ls -l\n",
            "1. ls -l",
            "ls\u{200b} -l\x1b[0m",
            "```\n% ls -l```",
            "Run `ls -l`.",
        ] {
            assert_eq!(tidy(Kind::Diagnosis, wrapped), (Kind::Command, "ls -l".into(), "N.".into()), "{wrapped}");
        }
    }

    #[test]
    fn comments_move_to_the_note_and_data_stays() {
        let (_, primary, note) = tidy(Kind::Command, "# first\ncd a # there\necho '#1' $# a#b");
        assert_eq!((primary.as_str(), note.as_str()), ("cd a\necho '#1' $# a#b", "first there N."));
        for kept in ["cat <<E\n# title\n$ x\nE", "echo `date`", "grep '```' a.md"] {
            assert_eq!(tidy(Kind::Command, kept).1, kept);
        }
        assert_eq!(tidy(Kind::Explanation, "It cannot be undone.").0, Kind::Explanation);
    }

    #[test]
    fn a_sentence_is_never_made_into_a_command() {
        for sentence in [
            "Do not run `git gc`.",
            "千万不要运行 `git gc`。",
            "rm bypasses the Trash, so it is gone",
            "git 无法恢复未提交的修改",
        ] {
            assert_eq!(tidy(Kind::Explanation, sentence), (Kind::Explanation, sentence.into(), "N.".into()));
        }
        assert_eq!(tidy(Kind::Command, "DROP TABLE `users`").1, "DROP TABLE `users`");
        assert_eq!(
            tidy(Kind::Command, "```zsh\ncd a\n```\nthen\n```\nls\n```"),
            (Kind::Command, "cd a\nls".into(), "then N.".into())
        );
    }

    #[test]
    fn a_draft_in_the_models_thinking_is_no_answer() {
        let text = r#"Maybe {"kind":"command","primary":"rm a"} but no.</think> {"kind":"command","primary":"ls"}"#;
        assert!(
            text.char_indices().filter_map(|(at, _)| Reply::begun_in(&text[..at])).all(|reply| reply.primary == "ls")
        );
        assert_eq!(Reply::all_in(text).next().unwrap().primary, "ls");
    }

    #[test]
    fn a_primary_never_shows_half_written() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let primary: String = "x"
                .chars()
                .chain((0..random.usize(..12)).filter_map(|_| random.choice(Vec::from_iter("a \"\\{}\n文😀".chars()))))
                .collect();
            let object = json!({"kind": "command", "primary": primary, "note": "see `rm a` here"});
            let text = format!("Sure {{ok}}:\n```json\n{object:#}\n```");
            let seen: Vec<_> = text.char_indices().filter_map(|(at, _)| Reply::begun_in(&text[..at])).collect();
            assert!(
                seen.len() > 10
                    && seen.iter().all(|reply| reply.primary == primary && reply.note.matches('`').count() % 2 == 0)
            );
            assert_eq!(Reply::all_in(&text).next().unwrap().primary, primary);
        }
    }

    #[test]
    fn the_schema_keeps_its_order() {
        assert_eq!(schema(None, true)["required"], json!(["kind", "primary", "note", "ref"]));
    }
}
