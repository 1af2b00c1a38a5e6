//! Builds the UI, so that a plain `cargo build` gives a working app.

use std::{fs, process::Command};

/// A window may call only those that its file in `capabilities/` allows.
const COMMANDS: &[&str] = &[
    "ask",
    "cancel",
    "change",
    "close_panel",
    "copy",
    "drag_panel",
    "health",
    "install_cli",
    "local_models",
    "new_topic",
    "open_settings",
    "personal",
    "pin_panel",
    "pull_model",
    "recheck",
    "replace_note",
    "replace_saved",
    "request_accessibility",
    "resize_panel",
    "set_endpoint",
    "set_hotkey",
    "set_launch_at_login",
    "set_running",
    "subscribe",
    "suggest",
    "system",
    "test_endpoint",
];

fn main() {
    for input in
        ["src", "panel.html", "settings.html", "package-lock.json", "vite.config.ts", "../crates/core/data/strings"]
    {
        println!("cargo::rerun-if-changed=../ui/{input}");
    }
    let modified = |file: &str| fs::metadata(format!("../ui/{file}")).and_then(|file| file.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        npm(&["ci", "--include=dev"]);
    }
    npm(&["run", "build"]);
    let manifest = tauri_build::AppManifest::new().commands(COMMANDS);
    tauri_build::try_build(tauri_build::Attributes::new().app_manifest(manifest)).expect("Tauri's build step failed");
}

fn npm(arguments: &[&str]) {
    let status = Command::new("npm").args(arguments).current_dir("../ui").status();
    assert!(status.expect("building the app needs Node.js and npm").success(), "npm {} failed", arguments.join(" "));
}
