//! `offhand heartbeat` and `offhand gate`.

use crate::{
    FAILED,
    arguments::HeartbeatAction,
    terminal::{self, CAUTION, PLAIN, QUIET},
};
use offhand_core::{
    Home, Language,
    gate::{self, Cli},
    heartbeat, limits, say,
};
use serde_json::json;

pub fn heartbeat(action: HeartbeatAction, home: &Home, language: Language) -> u8 {
    let file = home.heartbeat();
    let changed = match action {
        HeartbeatAction::Write => heartbeat::write(&file),
        HeartbeatAction::Clear => heartbeat::clear(&file),
        HeartbeatAction::Check => return heartbeat::probe(&file).state().1,
        HeartbeatAction::Report { json } => {
            let beat = heartbeat::probe(&file);
            let message = beat.describe(language);
            let report = json!({"state": beat.state().0, "age_seconds": beat.age(), "ttl_seconds": heartbeat::ttl_seconds(), "file": file.to_string_lossy(), "message": message});
            terminal::out(if json { report.to_string() } else { message });
            Ok(())
        }
    };
    changed.map_or_else(
        |error| terminal::fail(say!(language, "file.io", path = file.display(), detail = error), FAILED),
        |()| 0,
    )
}

pub fn gate(cli: Cli, home: &Home) -> u8 {
    let verdict = gate::judge(cli, &terminal::read_stdin(limits::HOOK_PAYLOAD_BYTES).unwrap_or_default(), home);
    verdict.stdout.map(terminal::out);
    verdict.stderr.into_iter().for_each(|reason| terminal::aside(PLAIN, reason));
    verdict.exit_code
}

pub fn print_config(cli: Cli, home: &Home, language: Language) -> u8 {
    let (entry, file) = cli.hook_config();
    terminal::out(format_args!("{entry:#}"));
    terminal::aside(QUIET, say!(language, "gate.paste", file = file));
    if !heartbeat::probe(&home.heartbeat()).is_fresh() {
        terminal::aside(CAUTION, say!(language, "gate.no-heartbeat-yet"));
    }
    0
}
