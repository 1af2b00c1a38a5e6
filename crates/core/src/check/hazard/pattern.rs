//! The pattern language of hazard rules, as `docs/writing-rules.md` describes it.

use crate::shell::{Command, Span};

/// Whether `text` fits `pattern`, in which `*` stands for any text.
pub(crate) fn fits(pattern: &str, text: &str) -> bool {
    if pattern.contains('*') {
        wildmatch::WildMatchPattern::<'*', '\0'>::new_case_insensitive(pattern).matches(text)
    } else {
        pattern.eq_ignore_ascii_case(text)
    }
}

fn fits_any(choices: &str, text: &str) -> bool {
    choices.split('|').any(|choice| fits(choice, text))
}

struct Operand<'a> {
    text: &'a str,
    span: Option<&'a Span>,
    /// It follows an option, and may be that option's value.
    doubtful: bool,
}

struct Flag<'a> {
    /// With no `=value`.
    name: &'a str,
    /// The one-letter options that are joined in it.
    letters: &'a str,
    attached: Option<&'a str>,
    next: Option<&'a str>,
    span: &'a Span,
}

/// A command's arguments, sorted into options and operands.
pub(super) struct Arguments<'a> {
    flags: Vec<Flag<'a>>,
    operands: Vec<Operand<'a>>,
}

impl<'a> Arguments<'a> {
    pub fn of(command: &'a Command, valued_letters: &str) -> Self {
        let mut sorted = Self { flags: Vec::new(), operands: Vec::new() };
        let (mut options_ended, mut doubtful, mut is_value) = (false, false, false);
        for (index, word) in command.arguments.iter().enumerate() {
            let text = word.text.as_str();
            if std::mem::take(&mut is_value) || options_ended || !word.is_option() {
                sorted.operands.push(Operand { text, span: Some(&word.span), doubtful: std::mem::take(&mut doubtful) });
                continue;
            }
            options_ended = text == "--";
            let (name, mut attached) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
            let mut letters =
                &text[1..text[1..].find(|c: char| !c.is_ascii_alphanumeric()).map_or(text.len(), |end| end + 1)];
            if let Some(at) = letters.find(|letter| valued_letters.contains(letter)) {
                letters = &letters[..=at];
                attached = Some(&text[at + 2..]).filter(|value| !value.is_empty());
                is_value = attached.is_none();
            }
            // `-chdir=x` and `-auto-approve` are words, not joined letters.
            if letters.len() > 3 && text[1 + letters.len()..].starts_with(['=', '-']) {
                letters = "";
            }
            doubtful = attached.is_none() && !options_ended;
            let next = command.arguments.get(index + 1).map(|next| next.text.as_str());
            sorted.flags.push(Flag { name, letters, attached, next, span: &word.span });
        }
        if command.fed {
            sorted.operands.push(Operand { text: "{}", span: None, doubtful: false });
        }
        sorted
    }

    fn flag(&self, choice: &str) -> Option<&Span> {
        let (wanted, value) = choice.split_once('=').map_or((choice, None), |(name, value)| (name, Some(value)));
        let letter = wanted.strip_prefix('-').filter(|letter| letter.len() == 1 && *letter != "-" && *letter != "*");
        let found = self.flags.iter().find(|flag| {
            let named = match letter {
                Some(letter) => flag.letters.contains(letter),
                None => flag.name == wanted || wanted.contains('*') && fits(wanted, flag.name),
            };
            let given = flag.attached.or(flag.name.strip_prefix(wanted).filter(|rest| !rest.is_empty()));
            named
                && match value {
                    Some(value) => given.or(flag.next).is_some_and(|given| fits(value, given)),
                    None => !matches!(flag.attached, Some("false" | "none")),
                }
        });
        found.map(|flag| flag.span)
    }

    /// Whether one of the term's choices is here, as an option or as any operand.
    pub fn has(&self, term: &str) -> bool {
        term.split('|').any(|choice| match choice.starts_with('-') && choice != "-" {
            true => self.flag(choice).is_some(),
            false => self.operands.iter().any(|operand| fits(choice, operand.text)),
        })
    }

    /// Matches the terms that follow the program, and returns the words that they name.
    pub fn matching(&self, terms: &[&str]) -> Option<Vec<Span>> {
        let mut words = Vec::new();
        let mut sequence = Vec::new();
        for &term in terms {
            if let Some(absent) = term.strip_prefix('!') {
                (!self.has(absent)).then_some(())?;
            } else if term == "many" {
                self.operands
                    .iter()
                    .any(|operand| operand.span.is_none() || operand.text.contains("**"))
                    .then_some(())?;
            } else if let Some(choices) = term.strip_prefix("only:") {
                let all_fit =
                    self.operands.iter().all(|operand| fits_any(choices, operand.text) && !operand.text.contains(".."));
                (all_fit && !self.operands.is_empty()).then_some(())?;
            } else if term.starts_with('-') && term != "-" {
                words.push(term.split('|').find_map(|choice| self.flag(choice))?.clone());
            } else {
                sequence.push(term);
            }
        }
        follow(&sequence, &self.operands, &mut words).then_some(words)
    }
}

fn follow(terms: &[&str], operands: &[Operand], words: &mut Vec<Span>) -> bool {
    let (anywhere, terms) = terms.strip_prefix(&["..."]).map_or((false, terms), |rest| (true, rest));
    let Some((&term, later_terms)) = terms.split_first() else { return true };
    if term == "$" {
        return anywhere || operands.iter().all(|operand| operand.doubtful);
    }
    for (index, operand) in operands.iter().enumerate() {
        if fits_any(term, operand.text) && follow(later_terms, &operands[index + 1..], words) {
            words.extend(operand.span.filter(|_| term != "*").cloned());
            return true;
        }
        if !anywhere && !operand.doubtful {
            break;
        }
    }
    false
}
