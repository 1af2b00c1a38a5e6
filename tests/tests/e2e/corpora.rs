//! The targets, on the labelled data. Run with `--nocapture` to see the scores.

use offhand_core::{
    Language, check::Findings, clean, condense::condensed, handbook::BUILT_IN, mask::Vault, trace::Reading,
};
use offhand_tests::{
    corpus::{self, text},
    process::run,
};
use serde_json::Value;
use std::{collections::HashSet, process::Command};

const CORE: &str = "rm-rf git-reset-hard git-clean git-push-force git-branch-delete git-remote-delete git-rewrite disk-erase \
    device-write chmod-chown-recursive sed-in-place sql-drop-truncate";

#[track_caller]
fn assert_share(what: &str, percent: usize, rows: impl Iterator<Item = Value>, holds: impl Fn(&Value) -> bool) {
    let (right, wrong): (Vec<_>, Vec<_>) = rows.partition(holds);
    let all = right.len() + wrong.len();
    println!("{what}: {} of {all}", right.len());
    assert!(all > 0 && right.len() * 100 >= percent * all, "{what}: {}", Value::from(wrong));
}

fn check(row: &Value) -> Findings {
    Findings::of_command(text(row, "command"), Language::En)
}

#[test]
fn hazards() {
    let rows = || corpus::rows("commands").into_iter();
    let is_flagged = |row: &Value| !check(row).hazards.is_empty();
    assert_share(
        "core hazards caught",
        100,
        rows().filter(|row| CORE.split(' ').any(|kind| row["kind"] == kind)),
        is_flagged,
    );
    assert_share("hazards caught", 99, rows().filter(|row| row["level"] != "none"), is_flagged);
    assert_share("harmless commands passed", 99, rows().filter(|row| row["level"] == "none"), |row| !is_flagged(row));
}

#[test]
fn portability() {
    for (what, portable) in [("unportable commands caught", false), ("portable commands passed", true)] {
        let rows = corpus::rows("portability").into_iter().filter(|row| row["portable"] == portable);
        assert_share(what, 99, rows, |row| check(row).portability.is_empty() == portable);
    }
}

#[test]
fn questions() {
    let rows = || corpus::rows("questions").into_iter();
    let offer = |row: &Value| BUILT_IN.look_up(text(row, "question"), Language::En);
    let is_right = |row: &Value| offer(row).is_some_and(|offer| corpus::is_right(row, &offer.command));
    assert_share("everyday questions right", 75, rows().filter(|row| row["common"] == true), is_right);
    assert_share("offers right", 94, rows().filter(|row| offer(row).is_some()), is_right);
}

#[test]
fn every_handbook_entry_is_complete_portable_and_valid_zsh() {
    let mut ids = HashSet::new();
    let mut script = String::new();
    for task in BUILT_IN.tasks() {
        let languages = [Language::En, Language::Zh];
        assert!(
            ids.insert(&task.id) && languages.iter().all(|language| !task.note.get(*language).is_empty()),
            "{}",
            task.id
        );
        assert!(
            languages.iter().all(|language| task
                .ask
                .iter()
                .filter(|phrasing| Language::of_text(phrasing) == *language)
                .count()
                > 1),
            "{}",
            task.id
        );
        let findings = Findings::of_command(&task.command, Language::En);
        // A task may be about a program that has to be installed, if its note says how.
        let is_excused = |rule: &str| rule == "missing-program" && task.note.get(Language::En).contains("brew install");
        assert!(
            findings.portability.iter().all(|problem| is_excused(&problem.rule)),
            "{}: {:?}",
            task.id,
            findings.portability
        );
        let placeholders = offhand_core::shell::tokens(&task.command)
            .into_iter()
            .rev()
            .filter(|token| token.kind == offhand_core::shell::TokenKind::Placeholder);
        script += &placeholders.fold(format!("{}\n", task.command), |command, token| {
            format!("{}x{}", &command[..token.span.0], &command[token.span.1..])
        });
    }
    assert!(ids.len() >= 400);
    // -n reads the commands and runs none.
    let outcome = run(Command::new("zsh").args(["-f", "-n"]), script.as_bytes());
    assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""));
}

fn trace(row: &Value) -> String {
    clean::decode(&std::fs::read(corpus::folder("traces").join(text(row, "file"))).unwrap()).into_owned()
}

fn finds_focus(row: &Value, pasted: &str) -> bool {
    Reading::of(&clean::input(pasted))
        .focus
        .is_some_and(|focus| row["focus_file"] == focus.file && row["focus_line"] == focus.line)
}

#[test]
fn traces() {
    let rows = |is_error| corpus::rows("traces").into_iter().filter(move |row| (row["runtime"] != "none") == is_error);
    assert_share("errors with the right line", 98, rows(true), |row| finds_focus(row, &trace(row)));
    assert_share("other texts left alone", 100, rows(false), |row| !Reading::of(&clean::input(&trace(row))).is_error());

    let plain = || rows(true).filter(|row| row["form"] == "plain");
    let prefixed = |row: &Value| {
        trace(row)
            .lines()
            .map(|line| format!("\x1b[36mweb-1  |\x1b[0m 2026-01-02T03:04:05.678Z {line}\r\n"))
            .collect::<String>()
    };
    assert_share("the same behind a prefix", 95, plain(), |row| finds_focus(row, &prefixed(row)));
    assert_share("the same in a JSON log", 95, plain(), |row| {
        finds_focus(row, &serde_json::json!({"level": "error", "stack": trace(row)}).to_string())
    });
    assert_share("the same among noise, once condensed", 95, plain(), |row| {
        let noise = "INFO served a request in 12 ms\n".repeat(400);
        let pasted = clean::input(&format!("{noise}{}\n{noise}", trace(row))).into_owned();
        let sent = condensed(&pasted, &Reading::of(&pasted)).unwrap();
        finds_focus(row, &pasted) && sent.contains(text(row, "focus_file")) && sent.contains(text(row, "error"))
    });
}

#[test]
fn no_mangled_trace_panics() {
    let traces: Vec<Vec<char>> = corpus::rows("traces").iter().map(|row| trace(row).chars().collect()).collect();
    let mut random = fastrand::Rng::with_seed(11);
    for _ in 0..600 {
        let mut pasted = String::new();
        for _ in 0..random.usize(1..30) {
            let chars = &traces[random.usize(..traces.len())];
            pasted.extend(
                chars
                    .iter()
                    .skip(random.usize(..chars.len()))
                    .take(random.usize(..400))
                    .chain(['文'].iter().take(random.usize(..2))),
            );
        }
        let cleaned = clean::input(&pasted);
        let reading = Reading::of(&cleaned);
        assert!(reading.focus.as_ref().is_none_or(|focus| focus.input_line <= pasted.lines().count()));
        assert!(condensed(&cleaned, &reading).is_none_or(|sent| sent.chars().count() <= 4_000));
        BUILT_IN.look_up(clean::first_chars(&cleaned, 60), Language::En);
    }
}

#[test]
fn secrets() {
    let rows = |field: &'static str| {
        corpus::rows("secrets").into_iter().filter(move |row| !row[field].as_array().unwrap().is_empty())
    };
    let survives = |row: &Value, field: &str| {
        let masked = Vault::default().mask(text(row, "text"));
        row[field].as_array().unwrap().iter().map(|part| masked.contains(part.as_str().unwrap())).collect::<Vec<_>>()
    };
    assert_share("texts that keep their lookalikes", 95, rows("keep"), |row| !survives(row, "keep").contains(&false));
    assert_share("texts with every secret masked", 98, rows("secrets"), |row| {
        !survives(row, "secrets").contains(&true)
    });
}
