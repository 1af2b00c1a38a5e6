//! Groups frames into stacks, and stacks into chains of cause and effect.

use super::{
    Mention, Place, Reading,
    formats::Role,
    headers::{self, Link},
};
use std::collections::VecDeque;

/// Frames further apart than this belong to different stacks. pytest prints whole functions between its frames.
const FRAME_GAP: usize = 80;
const HEADER_DISTANCE: usize = 30;
/// Of failures beyond this many, only the last ones are looked at.
const FAILURES_TRIED: usize = 100;

/// One error with all that wraps it. The root cause comes first.
pub(super) struct Failure {
    stacks: VecDeque<Vec<Mention>>,
}

/// The failures, the most pressing first.
pub(super) fn failures(reading: &Reading) -> Vec<Failure> {
    let mut failures: Vec<Failure> = Vec::new();
    let mut singles = Vec::new();
    let mut previous: Option<Mention> = None;
    let mut joined = Link::Unrelated;
    // Java indents the causes of a suppressed error as deep as that error.
    let mut aside_column = None;
    for &mention in &reading.mentions {
        if matches!(mention.format.role, Role::Diagnostic | Role::Hint) {
            singles.push(Failure { stacks: [vec![mention]].into() });
            continue;
        }
        let link = match previous.replace(mention) {
            Some(previous) => link_between(reading, previous, mention),
            None => Some((Link::Unrelated, 0)),
        };
        let link = link.map(|(link, column)| {
            let is_within_aside = link == Link::Cause && aside_column.is_some_and(|aside| column >= aside);
            aside_column = (link == Link::Aside || is_within_aside).then_some(column);
            joined = if is_within_aside { Link::Aside } else { link };
            joined
        });
        match (link, failures.last_mut().map(|failure| &mut failure.stacks)) {
            _ if joined == Link::Aside => {}
            (Some(Link::Cause), Some(stacks)) => stacks.push_front(vec![mention]),
            (Some(Link::Wrapper), Some(stacks)) => stacks.push_back(vec![mention]),
            (None, Some(stacks)) => {
                let open = if joined == Link::Wrapper { stacks.len() - 1 } else { 0 };
                stacks[open].push(mention);
            }
            _ => failures.push(Failure { stacks: [vec![mention]].into() }),
        }
    }
    failures.append(&mut singles);
    failures.sort_by_cached_key(|failure| (failure.urgency(reading), failure.start()));
    if failures.len() > 2 * FAILURES_TRIED {
        failures.drain(FAILURES_TRIED..failures.len() - FAILURES_TRIED);
    }
    failures
}

/// `None` when both frames are in one stack.
fn link_between(reading: &Reading, previous: Mention, next: Mention) -> Option<(Link, usize)> {
    let family = next.format.family;
    if family != previous.format.family || next.index - previous.index > FRAME_GAP {
        return Some((Link::Unrelated, 0));
    }
    let starts_with_header = matches!(family, "ruby" | "php" | "rust");
    let between = previous.index + 1..next.index + usize::from(starts_with_header);
    // Python follows "During handling…" with "Traceback…", so a real link outranks the start of a stack.
    let links = between.clone().filter_map(|index| headers::link(reading.text(index)));
    if let Some(link) = links.min_by_key(|(link, _)| *link == Link::Unrelated) {
        let is_new_panic = family == "go" && between.clone().any(|index| reading.text(index).contains("panic: "));
        return Some(if is_new_panic { (Link::Unrelated, 0) } else { link });
    }
    if family == "ruby" && reading.text(next.index).contains("': ") {
        // Ruby prints a cause straight under the error that it caused.
        return Some((Link::Cause, 0));
    }
    if family == "native" && between.clone().any(|index| reading.text(index).starts_with("Thread ")) {
        return Some((Link::Unrelated, 0));
    }
    let shows_source = matches!(family, "python" | "pytest" | "go" | "rust");
    let has_header =
        !shows_source && (previous.index + 1..next.index).any(|index| headers::header(reading.text(index)).is_some());
    has_header.then_some((Link::Unrelated, 0))
}

impl Failure {
    fn root(&self) -> &[Mention] {
        &self.stacks[0]
    }

    pub fn role(&self) -> Role {
        self.root()[0].format.role
    }

    fn start(&self) -> usize {
        self.stacks.iter().map(|stack| stack[0].index).min().unwrap_or_default()
    }

    pub fn frames(&self) -> impl Iterator<Item = Mention> {
        self.stacks.iter().flatten().copied()
    }

    /// Lower is more pressing: what ended the program, then other errors, then what was only warned about.
    fn urgency(&self, reading: &Reading) -> u8 {
        let start = self.start();
        let says = |words: &[&str]| {
            (start.saturating_sub(2)..=start).any(|index| words.iter().any(|word| reading.text(index).contains(word)))
        };
        match self.role() {
            // `go test` prints what a test logs just as it prints why it failed.
            Role::Hint if self.root()[0].format.family == "go-test" => {
                let text = reading.text(start);
                if ["want", "got", "expect", "rror", "fail"].iter().any(|word| text.contains(word)) { 3 } else { 4 }
            }
            Role::Hint => 3,
            // A crash report lists every thread.
            Role::Frame if self.root()[0].format.family == "native" => {
                let thread = (start.saturating_sub(FRAME_GAP)..start)
                    .rev()
                    .map(|index| reading.text(index))
                    .find(|text| text.starts_with("Thread "));
                u8::from(thread.is_some_and(|thread| !thread.contains("Crashed")))
            }
            Role::Diagnostic => 0,
            _ if says(&["Exception in thread", "Unhandled", "Uncaught", "FATAL", "panic", "Crashed"]) => 0,
            _ if says(&["WARN", "Warning:", "DEBUG", "Exception ignored"]) && !says(&["ERROR"]) => 2,
            _ => 1,
        }
    }

    pub fn focus<'r>(&self, reading: &'r Reading) -> Option<Place<'r>> {
        let own = self.stacks.iter().flat_map(|stack| {
            let reversed = stack[0].format.role == Role::FrameInnermostLast;
            (0..stack.len()).map(move |at| stack[if reversed { stack.len() - 1 - at } else { at }])
        });
        let mut own = own.filter_map(|mention| reading.place(mention)).filter(|place| place.is_own);
        let innermost = own.next()?;
        if self.root()[0].format.family != "java" {
            return Some(innermost);
        }
        // No list has every library, but the outermost frame shows which organisation is the user's.
        let organisation = |place: &Place| {
            place.symbol.split('.').take(2).filter(|part| part.starts_with(char::is_lowercase)).collect::<String>()
        };
        let others: Vec<_> = own.take(300).collect();
        let entry = others
            .iter()
            .find(|place| place.symbol.ends_with(".main"))
            .map(organisation)
            .filter(|name| !name.is_empty());
        [innermost]
            .into_iter()
            .chain(others)
            .find(|place| entry.as_ref().is_none_or(|entry| organisation(place) == *entry))
    }

    /// The root cause's own words, and their line.
    pub fn cause<'r>(&self, reading: &'r Reading) -> Option<(usize, &'r str)> {
        let (first, last) = (self.root()[0], self.root()[self.root().len() - 1]);
        let header = |index: usize| Some((index, headers::header(reading.text(index))?));
        let above = |distance: usize| (first.index.saturating_sub(distance)..first.index).rev();
        let below = |distance: usize| last.index + 1..reading.lines.len().min(last.index + 1 + distance);
        let message = reading.place(first).map(|place| place.message).filter(|message| !message.is_empty());
        match (first.format.family, self.role()) {
            ("go-test", _)
                if !above(HEADER_DISTANCE)
                    .chain(below(HEADER_DISTANCE))
                    .any(|index| reading.text(index).contains("FAIL")) =>
            {
                None
            }
            _ if message.is_some() => message.map(|message| (first.index, message)),
            ("rust", _) if reading.text(first.index).contains("panicked at") => {
                let margin = reading.text(first.index).find("thread ").unwrap_or_default();
                let index = first.index + 1;
                (index < reading.lines.len()).then(|| (index, reading.text(index).get(margin..).unwrap_or_default()))
            }
            // The line above the arrow says whether this is an error or a warning.
            ("rustc", _) => above(4)
                .find(|index| reading.text(*index).contains(": "))
                .filter(|index| !reading.text(*index).contains("warning"))
                .and_then(header),
            ("python", _) => {
                // The error is the first line that is indented less than the frames.
                let margin = reading.text(last.index).find("File ").unwrap_or_default().saturating_sub(2);
                let outdented = |index| {
                    Some((index, reading.text(index).get(margin..)?))
                        .filter(|(_, text)| text.starts_with(char::is_alphabetic))
                };
                below(8)
                    .find_map(outdented)
                    .map(|(index, text)| {
                        (index, headers::header(text).filter(|_| !text.contains(": ")).unwrap_or(text))
                    })
                    .or_else(|| below(FRAME_GAP).find_map(header))
            }
            ("pytest", _) => {
                let explained = |index| Some((index, reading.text(index).split_once("E   ")?.1.trim()));
                let is_short_form = reading.text(last.index).contains(": in ");
                let block: Vec<_> = match is_short_form {
                    true => below(HEADER_DISTANCE)
                        .map(explained)
                        .skip_while(Option::is_none)
                        .map_while(|line| line)
                        .collect(),
                    false => (last.index.saturating_sub(FRAME_GAP)..last.index)
                        .rev()
                        .map(explained)
                        .skip_while(Option::is_none)
                        .map_while(|line| line)
                        .collect(),
                };
                block.into_iter().min()
            }
            ("go", _) => above(HEADER_DISTANCE).filter_map(header).find(|(_, text)| !text.starts_with("SIG")),
            ("template", _) => above(HEADER_DISTANCE).chain(below(HEADER_DISTANCE)).find_map(header),
            ("bundler", _) => below(3).find_map(header).or(Some((first.index, reading.text(first.index)))),
            (_, Role::Hint) => above(4).chain(below(6)).find_map(header),
            (_, Role::Diagnostic) => Some((first.index, reading.text(first.index))),
            // A crash report's header is far above its threads, and a debugger's last words are only about the signal.
            ("native", _) => above(10 * FRAME_GAP).filter_map(header).min_by_key(|(_, text)| text.starts_with("SIG")),
            _ => above(HEADER_DISTANCE).find_map(|index| {
                let text = reading.text(index);
                // .NET puts the innermost error last on the line.
                let innermost = text.rsplit("---> ").next().and_then(headers::header);
                innermost.or_else(|| Some(text.split_once("Caused by: ")?.1)).map(|header| (index, header))
            }),
        }
    }
}
