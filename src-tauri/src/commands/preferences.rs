//! The settings window's commands. An error is a message for the user.

use crate::{hotkey, platform, shell::Shell};
use auto_launch::{AutoLaunch, AutoLaunchBuilder};
use futures_util::TryStreamExt;
use offhand_core::{
    assistant::{Health, Personal},
    backend::ollama::{Ollama, PullProgress},
    say,
    store::{
        config::{Endpoint, Setting},
        notes::SetupNote,
        saved::SavedAnswer,
    },
    surroundings,
};
use serde::Serialize;
use std::{error::Error, io};
use tauri::{AppHandle, Manager, State, Window, ipc::Channel};
use ts_rs::TS;

type Outcome<T = ()> = Result<T, String>;

#[derive(Serialize, TS)]
#[ts(export)]
pub struct System {
    launch_at_login: bool,
    /// `None` where reading the selection needs no permission.
    accessibility: Option<bool>,
    can_install_cli: bool,
}

#[tauri::command(async)]
pub fn change(shell: State<Shell>, setting: Setting) -> Outcome {
    shell.assistant.change(setting).map_err(|fault| fault.message(shell.assistant.language()))
}

#[tauri::command]
pub async fn set_running(shell: State<'_, Shell>, running: bool) -> Outcome {
    if running {
        return shell.assistant.start().await.map(drop).map_err(|failure| failure.message);
    }
    shell.assistant.stop().await;
    Ok(())
}

#[tauri::command]
pub async fn health(shell: State<'_, Shell>) -> Outcome<Vec<Health>> {
    Ok(shell.assistant.examine().await)
}

#[tauri::command(async)]
pub fn personal(shell: State<Shell>) -> Personal {
    shell.assistant.personal()
}

#[tauri::command(async)]
pub fn replace_saved(shell: State<Shell>, old: Option<SavedAnswer>, new: Option<SavedAnswer>) -> Outcome<String> {
    shell.assistant.replace_saved(old, new)
}

#[tauri::command(async)]
pub fn replace_note(shell: State<Shell>, old: Option<SetupNote>, new: Option<SetupNote>) -> Outcome {
    shell.assistant.replace_note(old, new)
}

#[tauri::command]
pub async fn local_models(app: AppHandle) -> Vec<String> {
    let config = app.state::<Shell>().assistant.settings().config;
    async { Ollama::new(&config.ollama)?.models().await }.await.unwrap_or_default()
}

#[tauri::command]
pub async fn pull_model(window: Window, channel: Channel<PullProgress>) -> Outcome {
    let shell = window.state::<Shell>();
    let config = shell.assistant.settings().config;
    let pulling = async move {
        let mut progress = Box::pin(Ollama::new(&config.ollama)?.pull().await?);
        while progress.try_next().await?.is_some_and(|step| channel.send(step).is_ok()) {}
        Ok::<_, offhand_core::backend::Failure>(())
    };
    shell
        .run_for(window.label(), pulling)
        .await
        .unwrap_or(Ok(()))
        .map_err(|failure| failure.notice(shell.assistant.language()).message)
}

#[tauri::command(async)]
pub fn set_endpoint(shell: State<Shell>, endpoint: Endpoint, key: String) -> Outcome {
    shell.assistant.set_endpoint(endpoint, &key)
}

#[tauri::command]
pub async fn test_endpoint(app: AppHandle) -> Option<Health> {
    Health::of_endpoint(&app.state::<Shell>().assistant.settings().config).await
}

#[tauri::command]
pub async fn set_hotkey(app: AppHandle, shell: State<'_, Shell>, keys: String) -> Outcome {
    let overview = shell.assistant.overview();
    overview.config_fault.map_or(Ok(()), Err)?;
    hotkey::rebind(&app, keys.clone(), overview.language).await?;
    change(shell.clone(), Setting::Hotkey(keys))?;
    shell.push(&shell.state(shell.assistant.overview()));
    Ok(())
}

fn login_item() -> Result<AutoLaunch, Box<dyn Error>> {
    Ok(AutoLaunchBuilder::new()
        .set_app_name("Offhand")
        .set_app_path(&std::env::current_exe()?.to_string_lossy())
        .build()?)
}

#[tauri::command(async)]
pub fn system() -> System {
    System {
        launch_at_login: login_item().is_ok_and(|item| item.is_enabled().unwrap_or_default()),
        accessibility: platform::accessibility(false),
        can_install_cli: platform::bundled_cli().is_some(),
    }
}

#[tauri::command(async)]
pub fn set_launch_at_login(shell: State<Shell>, on: bool) -> Outcome {
    let changed = login_item().and_then(|item| Ok(if on { item.enable() } else { item.disable() }?));
    changed.map_err(|error| say!(shell.assistant.language(), "settings.login-failed", detail = error))
}

#[tauri::command]
pub fn request_accessibility() {
    platform::accessibility(true);
}

#[tauri::command]
pub async fn install_cli(shell: State<'_, Shell>) -> Outcome<String> {
    let language = shell.assistant.language();
    let linked = async {
        surroundings::link_onto_path(&platform::bundled_cli().ok_or(io::ErrorKind::NotFound)?, shell.assistant.home())
            .await
    };
    match linked.await {
        Ok((link, true)) => Ok(say!(language, "settings.cli-installed", link = link.display())),
        Ok((link, false)) => Ok(say!(language, "settings.cli-off-path", link = link.display())),
        Err(error) => Err(say!(language, "settings.cli-failed", detail = error)),
    }
}
