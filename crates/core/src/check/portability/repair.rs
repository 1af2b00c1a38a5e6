//! Rewrites what has exactly one right form on a Mac.

use super::{
    options::{self, Fault, Invocation},
    sed,
};
use crate::{
    Language,
    check::Findings,
    shell::{Command, Script, Span, Word},
};

/// Programs with a stock twin that takes the same operands.
const TWINS: &[(&str, &str)] = &[
    ("python", "python3"),
    ("pip", "pip3"),
    ("nproc", "sysctl -n hw.ncpu"),
    ("tac", "tail -r"),
    ("xdg-open", "open"),
    ("ldd", "otool -L"),
    ("pidof", "pgrep -x"),
    ("sha1sum", "shasum"),
    ("sha256sum", "shasum -a 256"),
    ("sha512sum", "shasum -a 512"),
    ("md5sum", "md5 -r"),
];

/// GNU long options, and the letter that means the same on a Mac.
const SPELLINGS: &[(&str, &str, &str)] = &[
    ("du", "--max-depth", "-d"),
    ("du df ls", "--human-readable", "-h"),
    ("du", "--summarize", "-s"),
    ("du df", "--total", "-c"),
    ("mkdir", "--parents", "-p"),
    ("rm cp chmod chown", "--recursive", "-R"),
    ("rm cp mv ln", "--force", "-f"),
    ("ln", "--symbolic", "-s"),
    ("wc", "--lines", "-l"),
    ("sed", "--regexp-extended", "-E"),
    ("sed", "--in-place", "-i ''"),
];

const STAT_FIELDS: &[(&str, &str)] =
    &[("%s", "%z"), ("%n", "%N"), ("%a", "%Lp"), ("%Y", "%m"), ("%U", "%Su"), ("%G", "%Sg"), ("%A", "%Sp")];

/// The command with every sure fix made, or `None` when there is none. Programs that `spared` names are left alone.
pub(crate) fn repaired(text: &str, spared: impl Fn(&str) -> bool) -> Option<String> {
    let problems = Findings::of_command(text, Language::En).portability;
    let script = Script::parse(text);
    let mut edits: Vec<(Span, String)> = Vec::new();
    for command in script.local_commands().filter(|command| !spared(&command.program)) {
        let span = command.span();
        let flagged =
            problems.iter().any(|problem| problem.program == command.program && span.contains(&problem.span.0));
        // Inside quotes, as in sh -c '…', new quotes would need escaping.
        let is_bare = crate::shell::quote::after(&text[..span.start], " ") != " ";
        if flagged && is_bare {
            edits.extend(fixes(command, text));
        }
    }
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    edits.dedup_by(|earlier, later| earlier.0.end > later.0.start || earlier == later);
    let mut result = text.to_owned();
    for (span, replacement) in edits {
        result.replace_range(span, &replacement);
    }
    (Findings::of_command(&result, Language::En).portability.len() < problems.len()).then_some(result)
}

fn after(word: &Word, text: &str) -> (Span, String) {
    (word.span.end..word.span.end, format!(" {text}"))
}

fn fixes(command: &Command, text: &str) -> Vec<(Span, String)> {
    let program = command.program.as_str();
    if let Some((_, twin)) = TWINS.iter().find(|(name, _)| *name == program) {
        let same_options = matches!(program, "python" | "pip") || !command.arguments.iter().any(Word::is_option);
        return same_options.then(|| (command.name.span.clone(), (*twin).to_owned())).into_iter().collect();
    }
    let invocation = Invocation::read(command, options::tool(program));
    let unknown = invocation.options.iter().filter(|option| matches!(option.fault, Some(Fault::Unknown)));
    let respelled = unknown.filter_map(|option| {
        let (.., letter) = SPELLINGS
            .iter()
            .find(|(programs, long, _)| *long == option.name && programs.split(' ').any(|name| name == program))?;
        let value = text[option.word.span.clone()].strip_prefix(&option.name)?.replacen('=', " ", 1);
        (value.is_empty() || program != "sed").then(|| (option.word.span.clone(), format!("{letter}{value}")))
    });
    respelled.chain(reshaped(&invocation, text)).collect()
}

fn reshaped(it: &Invocation, text: &str) -> Option<(Span, String)> {
    let Command { name, arguments, .. } = it.command;
    match (it.command.program.as_str(), &it.operands[..]) {
        ("sed", _) => sed::missing_suffix(it).map(|option| (option.span.clone(), format!("{} ''", option.text))),
        ("paste", []) => Some(after(arguments.last()?, "-")),
        ("find", [first, ..]) if first.is_option() && it.options.is_empty() => Some(after(name, ".")),
        ("base64", [file]) if it.option("-i").is_none() => Some((file.span.start..file.span.start, "-i ".to_owned())),
        ("ps", []) => it
            .when("-u", |user| user == "x")
            .filter(|word| word.text == "-aux")
            .map(|word| (word.span.clone(), "aux".to_owned())),
        ("date", _) => {
            let [option, value, ..] = &arguments[..] else { return None };
            let seconds = value.text.strip_prefix('@').filter(|seconds| seconds.parse::<u64>().is_ok())?;
            (option.text == "-d").then(|| (option.span.start..value.span.end, format!("-r {seconds}")))
        }
        ("stat", _) => {
            let option = arguments.first().filter(|option| option.text.starts_with("-c"))?;
            let last = if option.text == "-c" { arguments.get(1)? } else { option };
            let span = option.span.start..last.span.end;
            let mut pieces = text[span.clone()].strip_prefix("-c")?.split('%');
            let start = format!("-f{}", pieces.next()?);
            let format = pieces.try_fold(start, |format, piece| {
                let (_, field) = STAT_FIELDS.iter().find(|(gnu, _)| piece.starts_with(&gnu[1..]))?;
                Some(format + field + &piece[1..])
            })?;
            Some((span, format))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::repaired;

    #[test]
    fn sure_fixes_are_made() {
        for (given, fixed) in [
            ("sudo sed -Ei 's/a/b/' f", "sudo sed -Ei '' 's/a/b/' f"),
            ("sed -i'' -e s/a/b/ f", "sed -i '' -e s/a/b/ f"),
            ("du -h --max-depth=1 | tac", "du -h -d 1 | tail -r"),
            ("echo \"$(stat -c '%s %n' f)\"", "echo \"$(stat -f '%z %N' f)\""),
            ("find -name a | paste -sd,", "find . -name a | paste -sd, -"),
            ("date -d @1700000000 +%F", "date -r 1700000000 +%F"),
        ] {
            assert_eq!(repaired(given, |_| false).as_deref(), Some(fixed));
        }
    }

    #[test]
    fn anything_else_is_left() {
        for given in ["date -d yesterday", "stat -c %y f", "ssh a sed -i s/a/b/ f", "sh -c 'sed -i s/a/b/ f'", "ls"] {
            assert_eq!(repaired(given, |_| false), None, "{given}");
        }
        assert_eq!(repaired("tac f", |program| program == "tac"), None);
    }
}
