//! What the windows can call. Each command only translates.

pub mod asking;
pub mod preferences;

use crate::shell::{Push, Shell, locked};
use tauri::{State, Window, ipc::Channel};

#[tauri::command(async)]
pub fn subscribe(window: Window, shell: State<Shell>, channel: Channel<Push>) -> tauri::Result<()> {
    locked(&shell.subscribers).insert(window.label().to_owned(), channel.clone());
    channel.send(shell.state(shell.assistant.overview()))
}

/// Cancels the window's question or download.
#[tauri::command]
pub fn cancel(window: Window, shell: State<Shell>) {
    shell.cancel(window.label());
}
