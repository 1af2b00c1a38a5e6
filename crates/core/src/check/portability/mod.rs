//! Finds options and programs that a stock Mac lacks. The result never depends on this machine.

mod options;
mod repair;
mod sed;
mod values;

pub(crate) use options::absent;
pub(crate) use repair::repaired;

use super::Field;
use crate::{
    clean,
    language::Language,
    limits, say,
    shell::{Command, Script, Word},
};
use options::{Fault, Invocation};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Problem {
    pub rule: String,
    pub program: String,
    pub message: String,
    pub field: Field,
    pub span: (usize, usize),
}

/// Linux programs that the published table doesn't list.
const LINUX_ONLY: &str = "apk aptitude zypper rpm dpkg-query apt-cache add-apt-repository update-alternatives flatpak \
    firewall-cmd nft ip6tables ifup ifdown iw ionice taskset chrt lsns nsenter unshare losetup mkswap swapoff fsck.ext4 \
    mkfs.ext4 mkfs.vfat mkfs.xfs e2fsck resize2fs udevadm loginctl localectl systemd-analyze chkconfig gpasswd chage \
    readelf ltrace xdotool gsettings sensors acpi arping iotop pidstat sar slabtop rmmod insmod runuser";

pub(super) fn stops_at_first_operand(program: &str) -> bool {
    options::tool(program).is_some_and(|tool| !tool.permutes) || program == "dd"
}

/// Whether the question is about a system other than this Mac. A follow-up is about the same one as the question before.
pub(crate) fn names_another_system(question: &str, previous: &str) -> bool {
    let question = question.to_lowercase();
    let follows_up = "too,also,same,instead,there,也,同样,那"
        .split(',')
        .any(|word| clean::occurrences(&question, word).next().is_some());
    let question = if follows_up { format!("{question} {}", previous.to_lowercase()) } else { question };
    let names = |list: &str| {
        list.split(',').any(|name| {
            // ubuntu@host is an account, and the command still runs here.
            clean::occurrences(&question, name).any(|at| !question[at + name.len()..].starts_with(['@', ':', '-', '/']))
        })
    };
    names(
        "linux,ubuntu,debian,centos,rhel,red hat,fedora,alpine,archlinux,suse,raspberry pi,wsl,on windows,in windows,for windows,在 windows,在windows,powershell,freebsd,gnu,树莓派",
    ) && !names("mac,macos,macbook,osx,bsd,苹果")
}

pub(super) fn find(script: &Script, field: Field, language: Language) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut report = |rule: &str, program: &str, word: &Word, message: String| {
        let span = (word.span.start, word.span.end);
        if problems.len() < limits::FINDINGS && problems.iter().all(|known: &Problem| known.span != span) {
            problems.push(Problem { rule: rule.to_owned(), program: program.to_owned(), message, field, span });
        }
    };
    let mut in_environment = false;
    for command in script.local_commands().filter(|command| is_stock_path(command)) {
        let program = command.program.as_str();
        let brings_python = command.arguments.iter().any(|word| word.text.ends_with("activate"))
            || matches!(program, "uv" | "poetry" | "pipenv" | "conda" | "pyenv" | "pdm");
        in_environment |= brings_python;
        let installed_here = || {
            script
                .commands
                .iter()
                .any(|other| other.program == "brew" && other.has("install") && other.span().end < command.span().start)
        };
        if let Some(message) = missing_program(program, language) {
            if !(in_environment && matches!(program, "python" | "pip") || installed_here()) {
                report("missing-program", program, &command.name, message);
            }
            continue;
        }
        let invocation = Invocation::read(command, options::tool(program));
        // A trap explains more than the unknown option that may come with it.
        let traps = values::traps(&invocation);
        for (rule, word) in &traps {
            report(
                rule,
                program,
                word,
                say!(language, &format!("trap.{rule}"), program = program, word = clean::excerpt(&word.text)),
            );
        }
        for option in &invocation.options {
            let (rule, version) = match option.fault {
                Some(Fault::Unknown) => ("unknown-option", ""),
                Some(Fault::NeedsValue) if !command.fed => ("option-needs-value", ""),
                Some(Fault::AfterOperand) if traps.is_empty() => ("option-after-operand", ""),
                Some(Fault::Since(version)) => ("newer-option", version),
                _ => continue,
            };
            let name = clean::excerpt(&option.name);
            report(
                rule,
                program,
                option.word,
                say!(language, &format!("portability.{rule}"), program = program, option = name, version = version),
            );
        }
    }
    for pair in script
        .local_commands()
        .collect::<Vec<_>>()
        .windows(2)
        .filter(|pair| pair[0].program == "netstat" && pair[1].program.ends_with("grep"))
    {
        let is_port = |word: &&Word| {
            word.text.strip_prefix(':').is_some_and(|port| port.starts_with(|c: char| c.is_ascii_digit()))
        };
        pair[1]
            .arguments
            .iter()
            .filter(is_port)
            .for_each(|word| report("netstat-port", "netstat", word, say!(language, "trap.netstat-port")));
    }
    for word in script.redirected.iter().filter(|word| values::is_linux_path(&word.text)) {
        report("linux-path", "", word, say!(language, "trap.linux-path", word = clean::excerpt(&word.text)));
    }
    problems
}

/// A program in any other folder is the user's own.
fn is_stock_path(command: &Command) -> bool {
    command
        .name
        .text
        .rsplit_once('/')
        .is_none_or(|(folder, _)| matches!(folder, "/bin" | "/usr/bin" | "/sbin" | "/usr/sbin"))
}

fn missing_program(program: &str, language: Language) -> Option<String> {
    let Some(absent) = absent(program) else {
        let is_linux = LINUX_ONLY.contains(program) && LINUX_ONLY.split(' ').any(|name| name == program);
        return is_linux.then(|| say!(language, "portability.linux-program", program = program));
    };
    let mut message = match absent.stock_since {
        Some(version) => {
            say!(language, "portability.newer-program", program = program, version = version, instead = absent.instead)
        }
        None => say!(language, "portability.missing-program", program = program, instead = absent.instead),
    };
    message.extend(absent.brew.map(|formula| say!(language, "portability.brew", formula = formula)));
    Some(message)
}
