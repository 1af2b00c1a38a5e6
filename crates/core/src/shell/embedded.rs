//! Code that a command hands to a shell, an interpreter or a database.

use super::{
    Command, RUN_OUTPUT, Word,
    tree::{Input, Reader, Scope},
    wrappers::{listed, option_value},
};
use regex::Regex;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Sql,
    Mongo,
    Redis,
    Script,
    Applescript,
}

#[derive(Debug)]
pub struct Code {
    pub dialect: Dialect,
    pub source: Word,
}

const SHELLS: &str = "sh bash zsh dash ksh fish ash csh tcsh source .";
const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus cqlsh usql \
    clickhouse clickhouse-client cockroach snowsql snow trino presto beeline hive spark-sql bq turso wrangler influx \
    cypher-shell sqlite-utils isql supabase pscale dolt drush prisma";
/// Subcommands and options by which other tools take SQL.
const SQL_WORDS: &str = "pg:psql query dbconsole postgres start-query-execution execute-statement execute-sql ddl";
const INTERPRETERS: &str = "python node nodejs ruby perl php deno bun tsx ts-node swift lua Rscript rails";
const REDIS_VALUED: &str = "-h -p -a -n -u -s -r -i --user --pass --pattern --cacert --cert --key --count";

/// A call that hands its string, or list of strings, to a shell or a database.
static SHELL_CALL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?:execute(?:script)?|query|system|[pP]open|subprocess\.[a-z_]+|exec(?:File)?(?:Sync)?|spawn(?:Sync)?|shell_exec|do shell script|do script)",
        r#"[( ]+f?(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|\[([^\]]*)\])"#
    ))
    .expect("valid pattern")
});

impl Code {
    /// The code with comments and the insides of string literals turned into spaces.
    pub fn without_data(&self) -> String {
        let (quotes, comment): (&[u8], &[u8]) = match self.dialect {
            Dialect::Sql => (b"'", b"--"),
            Dialect::Mongo => (b"'\"`", b"//"),
            Dialect::Script => (b"'\"`", b"# "),
            Dialect::Redis | Dialect::Applescript => return self.source.text.clone(),
        };
        let mut bytes = self.source.text.clone().into_bytes();
        let mut closing = None;
        let (mut escaped, mut after_star) = (false, false);
        for index in 0..bytes.len() {
            let byte = bytes[index];
            match closing {
                Some(b'/') if byte == b'/' && !after_star => bytes[index] = b' ',
                Some(end) if byte == end && !escaped => closing = None,
                Some(_) => bytes[index] = b' ',
                // MySQL runs what is in /*! … */.
                None if self.dialect == Dialect::Sql && bytes[index..].starts_with(b"/* ") => closing = Some(b'/'),
                None if bytes[index..].starts_with(comment) => closing = Some(b'\n'),
                // A lone apostrophe opens nothing, or it would hide all that follows.
                None if quotes.contains(&byte) && bytes[index + 1..].contains(&byte) => closing = Some(byte),
                None => {}
            }
            after_star = byte == b'*';
            escaped = byte == b'\\' && !escaped && self.dialect != Dialect::Sql;
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// The dialect of a statement that was given bare, with no client around it.
pub(super) fn bare_statement(first: &str, second: &str) -> Option<Dialect> {
    let names_object = listed("table database schema from index view", &second.to_ascii_lowercase());
    let verb = if names_object { first.to_ascii_uppercase() } else { first.to_owned() };
    if listed("DROP TRUNCATE DELETE UPDATE ALTER", &verb) {
        Some(Dialect::Sql)
    } else if listed("FLUSHALL FLUSHDB", first) {
        Some(Dialect::Redis)
    } else {
        first.starts_with("db.").then_some(Dialect::Mongo)
    }
}

/// An argument without the `-e` or `--execute=` that is attached to it.
fn without_option(word: &Word) -> Word {
    match word.text.split_once('=') {
        Some((name, _)) if name.starts_with("--") && !name.contains(' ') => word.after(name.len() + 1),
        _ if word.is_option() && !word.text.starts_with("--") => {
            word.after(word.text.find(['c', 'e', 'q', 'Q']).map_or(0, |at| at + 1))
        }
        _ => word.clone(),
    }
}

impl Reader {
    pub(super) fn embedded(&mut self, command: &Command, scope: &Scope) {
        let program = command.program.as_str();
        let arguments = &command.arguments[..];
        let unversioned = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let statements = || arguments.iter().filter(|word| word.text.contains([' ', '(', '\n'])).map(without_option);

        if listed(SHELLS, program) {
            self.shell(command, scope);
        } else if listed("heroku wp fly flyctl aws gcloud rails", program)
            && arguments.iter().any(|word| listed(SQL_WORDS, &word.text))
        {
            self.code(Dialect::Sql, statements(), scope);
        } else if listed("awk gawk", program) {
            statements().filter(|text| text.text.contains("system")).for_each(|text| self.shell_calls(&text, scope));
        } else if listed(INTERPRETERS, unversioned) {
            self.interpreter(command, scope);
        } else if listed(SQL_CLIENTS, program) && !command.has("--dry_run") {
            self.code(Dialect::Sql, statements(), scope);
        } else if listed("mongo mongosh", program) {
            self.code(Dialect::Mongo, statements(), scope);
        } else if program == "osascript" {
            self.code(Dialect::Applescript, Word::joined(&statements().collect::<Vec<_>>()), scope);
        } else if listed("redis-cli valkey-cli keydb-cli", program) {
            let is_value = |at: usize| at > 0 && listed(REDIS_VALUED, &arguments[at - 1].text);
            let start = (0..arguments.len()).find(|&at| !arguments[at].is_option() && !is_value(at));
            self.code(Dialect::Redis, start.and_then(|start| Word::joined(&arguments[start..])), scope);
        } else if let Some(producer) =
            command.name.producer().filter(|_| command.name.text.trim_end().ends_with([')', '`']))
        {
            self.runs_output(producer, command.span(), scope);
        } else if let Some(dialect) = bare_statement(program, arguments.first().map_or("", |word| &word.text)) {
            self.code(dialect, whole(command), scope);
        } else if command.name.dynamic && command.name.text.contains(' ') && !command.name.text.contains('$') {
            whole(command).iter().for_each(|text| self.read(text, scope));
        } else if program.starts_with(|c: char| !c.is_ascii_lowercase() && c != ':') && !command.name.text.contains('/')
        {
            // No program is called "Run" or "先执行": this is a sentence.
            whole(command).iter().for_each(|text| super::scan::scan(text, &mut self.script));
        }
    }

    fn code(&mut self, dialect: Dialect, given: impl IntoIterator<Item = Word>, scope: &Scope) {
        for source in given.into_iter().chain(scope.input.texts.iter().cloned()) {
            let may_call_shell = ["system", "open", "subprocess", "exec", "spawn", " script", "query"]
                .iter()
                .any(|call| source.text.contains(call));
            if matches!(dialect, Dialect::Script | Dialect::Applescript) && may_call_shell {
                self.shell_calls(&source, scope);
            }
            self.script.code.push(Code { dialect, source });
        }
    }

    fn shell_calls(&mut self, source: &Word, scope: &Scope) {
        for call in SHELL_CALL.captures_iter(&source.text) {
            let Some(argument) = call.iter().skip(1).flatten().next() else { continue };
            let mut text = source.slice(argument.range());
            if call.get(4).is_some() {
                text.text = text.text.replace(',', " ");
            }
            self.read(&text, &Scope { input: Input::default(), ..*scope });
        }
    }

    fn shell(&mut self, command: &Command, scope: &Scope) {
        let mut letters = String::new();
        let mut arguments = command.arguments.iter();
        let operand = loop {
            match arguments.next() {
                Some(word) if word.text.starts_with("--") => letters.extend((word.text == "--command").then_some('c')),
                Some(word) if word.text.starts_with('-') => {
                    letters += &word.text;
                    if word.text.ends_with('o') {
                        arguments.next();
                    }
                }
                operand => break operand,
            }
        };
        match operand {
            _ if letters.contains('n') => {}
            Some(text) if letters.contains('c') => self.read(text, scope),
            Some(file) if !letters.contains('s') && file.text != "/dev/stdin" => {
                file.producer().iter().for_each(|producer| self.runs_output(producer, command.span(), scope));
            }
            _ => self.read_input_as_shell(command, scope),
        }
    }

    pub(super) fn read_input_as_shell(&mut self, command: &Command, scope: &Scope) {
        for text in &scope.input.texts {
            self.read(text, &Scope { input: Input::default(), ..*scope });
        }
        self.runs_input(command, scope);
    }

    fn interpreter(&mut self, command: &Command, scope: &Scope) {
        let arguments = &command.arguments[..];
        let inline = arguments.windows(2).filter(|pair| {
            let option = pair[0].text.as_str();
            let joined = pair[0].is_option()
                && option.len() < 8
                && !option.starts_with("--")
                && option.ends_with(['c', 'e', 'E']);
            joined
                || listed("--eval --print eval runner", option)
                || listed("-p -r", option) && pair[1].text.contains('(')
        });
        let inline: Vec<_> = inline.map(|pair| pair[1].clone()).collect();
        let operand = arguments.iter().position(|word| !word.is_option());
        if !inline.is_empty() {
            for producer in inline.iter().filter_map(Word::producer) {
                self.runs_output(producer, command.span(), scope);
            }
            self.code(Dialect::Script, inline, &Scope { input: Input::default(), ..*scope });
        } else if let Some(start) = operand.filter(|&at| arguments[at].text != "-") {
            match arguments[start].producer() {
                Some(producer) => self.runs_output(producer, command.span(), scope),
                // A module or a script is a program of its own: `python -m pip`, `php artisan`.
                None if option_value(arguments, "-m").is_some()
                    || arguments[start].text.contains('.')
                    || command.has("artisan") =>
                {
                    self.run(&arguments[start..], &Scope { remote: true, ..scope.clone() }, command.fed);
                }
                None => {}
            }
        } else {
            self.code(Dialect::Script, None, scope);
            self.runs_input(command, scope);
        }
    }

    fn runs_input(&mut self, command: &Command, scope: &Scope) {
        for producer in &scope.input.producers {
            let name = producer.text.rsplit('/').next().unwrap_or_default();
            self.runs_output(name, producer.span.start.min(command.span().start)..command.span().end, scope);
        }
    }

    fn runs_output(&mut self, producer: &str, span: super::Span, scope: &Scope) {
        let operand = Word::invented(producer, span.clone());
        self.script.commands.push(Command::new(Word::invented(RUN_OUTPUT, span), vec![operand], scope.remote));
    }
}

fn whole(command: &Command) -> Option<Word> {
    Word::joined(&[std::slice::from_ref(&command.name), &command.arguments].concat())
}
