//! `saved.toml`: the user's own answers, in the handbook's format.

use super::{
    FileError, Home,
    document::{self, Source},
};
use crate::handbook::{Handbook, Task};
use serde::{Deserialize, Serialize};
use std::{
    os::unix::fs::MetadataExt,
    sync::{Arc, Mutex, PoisonError},
};
use ts_rs::TS;

/// What the app shows and edits of an entry. The entry's other keys are kept.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct SavedAnswer {
    pub question: String,
    pub command: String,
}

impl From<&Task> for SavedAnswer {
    fn from(task: &Task) -> Self {
        Self { question: task.ask.first().cloned().unwrap_or_default(), command: task.command.clone() }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "version")]
    _version: i64,
    #[serde(default)]
    task: Vec<Task>,
}

type Loaded = Result<Arc<Handbook>, FileError>;
/// Inode, size and time of change.
type Stamp = Option<(u64, u64, i64, i64)>;

/// Reads the file again only once it has changed.
#[derive(Default)]
pub struct Cache(Mutex<Option<(Stamp, Loaded)>>);

impl Cache {
    pub fn load(&self, home: &Home) -> Loaded {
        let stamp = home.saved().metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()));
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.take_if(|(known, _)| *known != stamp);
        let read = || Ok(Arc::new(Handbook::of(Source::read_versioned(&home.saved())?.parse::<File>()?.task)));
        cached.get_or_insert_with(|| (stamp, read())).1.clone()
    }
}

/// Adds, changes or deletes an answer. Saving a question again replaces its command.
pub fn replace(home: &Home, old: Option<&SavedAnswer>, new: Option<&SavedAnswer>) -> Result<(), FileError> {
    let path = home.saved();
    document::edit(&path, Source::read_versioned, |file: File, document| {
        let mut answers = file.task.iter().map(SavedAnswer::from);
        let index = match old {
            Some(old) => Some(answers.position(|answer| answer == *old).ok_or_else(|| FileError::changed(&path))?),
            None => answers.position(|answer| new.is_some_and(|new| new.question == answer.question)),
        };
        let entries = document::entries(document, "task");
        match new {
            Some(new) => {
                let other_phrasings = index.iter().flat_map(|index| file.task[*index].ask.iter().skip(1));
                let entry = document::entry(entries, index);
                document::set(
                    entry,
                    "ask",
                    toml_edit::Array::from_iter([&new.question].into_iter().chain(other_phrasings)),
                );
                document::set(entry, "command", &new.command);
            }
            None => drop(index.map(|index| entries.remove(index))),
        }
        Ok(())
    })
}
