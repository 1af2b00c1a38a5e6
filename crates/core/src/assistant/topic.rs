//! What follow-ups refer to. It lives in memory only, and New topic replaces it whole.

use crate::{
    answer::Backend, backend::agy::Generation, limits, mask::Vault, prompt::Exchange, store::notes::SetupNote,
};
use std::{
    collections::VecDeque,
    sync::{Mutex, MutexGuard, PoisonError},
};
use tokio_util::sync::CancellationToken;

pub struct Turn {
    /// Masked, unless the turn is private.
    pub exchange: Exchange,
    /// Kept local by choice, or drawn from something that was. It never goes to a cloud.
    pub is_private: bool,
    pub seen_by: Option<Generation>,
    pub answered_by: Backend,
}

#[derive(Default)]
pub struct Memory {
    turns: VecDeque<Turn>,
    pub vault: Vault,
    /// The setup notes that a model has seen.
    pub notes: Vec<SetupNote>,
}

#[derive(Default)]
pub struct Topic {
    memory: Mutex<Memory>,
    /// Cancels the topic's open questions.
    pub ended: CancellationToken,
}

impl Topic {
    pub fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Memory {
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.turns.iter()
    }

    pub fn record(&mut self, turn: Turn) {
        self.turns.push_back(turn);
        let bytes = |turns: &VecDeque<Turn>| {
            turns.iter().map(|turn| turn.exchange.question.len() + turn.exchange.answer.len()).sum::<usize>()
        };
        while self.turns.len() > limits::TOPIC_TURNS || bytes(&self.turns) > limits::TOPIC_BYTES {
            self.turns.pop_front();
        }
    }

    fn newest_that_fit<'t>(turns: impl DoubleEndedIterator<Item = &'t Turn>, reader: Backend) -> Vec<Exchange> {
        let mut chars = 0;
        let fits = |turn: &&Turn| {
            // A chat API remembers nothing, so a follow-up to a long error needs that error again.
            let Exchange { question, answer } = &turn.exchange;
            let is_own_last = chars == 0
                && turn.answered_by == reader
                && reader != Backend::Agy
                && question.len() + answer.len() <= limits::FOLLOWED_UP_BYTES;
            chars += question.chars().count() + answer.chars().count();
            chars <= limits::REPLAYED_CHARS || is_own_last
        };
        let mut exchanges: Vec<_> = turns.rev().take_while(fits).map(|turn| turn.exchange.clone()).collect();
        exchanges.reverse();
        exchanges
    }

    pub fn for_local(&self) -> Vec<Exchange> {
        Self::newest_that_fit(self.turns.iter(), Backend::Ollama)
    }

    pub fn for_endpoint(&self) -> Vec<Exchange> {
        Self::newest_that_fit(self.turns.iter().filter(|turn| !turn.is_private), Backend::Endpoint)
    }

    /// The turns that this process hasn't seen. From now on it has.
    pub fn for_agy(&mut self, generation: Generation) -> Vec<Exchange> {
        let unseen = Self::newest_that_fit(
            self.turns.iter().filter(|turn| !turn.is_private && turn.seen_by != Some(generation)),
            Backend::Agy,
        );
        self.turns.iter_mut().for_each(|turn| turn.seen_by = Some(generation));
        unseen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turn(question: String, is_private: bool) -> Turn {
        Turn {
            exchange: Exchange { question, answer: "a".into() },
            is_private,
            seen_by: None,
            answered_by: Backend::Ollama,
        }
    }

    #[test]
    fn history_is_bounded_in_turns_and_bytes() {
        let mut memory = Memory::default();
        (0..30).for_each(|index| memory.record(turn(index.to_string(), false)));
        assert_eq!((memory.turns.len(), memory.turns[0].exchange.question.as_str()), (20, "10"));
        (0..30).for_each(|_| memory.record(turn("文".repeat(4_000), false)));
        assert_eq!(memory.turns.len(), 16);
    }

    #[test]
    fn only_the_newest_whole_turns_are_replayed_and_no_private_one_to_a_cloud() {
        let mut memory = Memory::default();
        for (letter, is_private) in [("a", false), ("b", false), ("c", true), ("d", false)] {
            memory.record(turn(letter.repeat(999), is_private));
        }
        let letters =
            |exchanges: Vec<Exchange>| exchanges.iter().map(|exchange| &exchange.question[..1]).collect::<String>();
        assert_eq!((letters(memory.for_local()), letters(memory.for_endpoint())), ("cd".into(), "bd".into()));
        memory.record(turn("e".repeat(4_000), false));
        assert_eq!((letters(memory.for_local()), letters(memory.for_endpoint())), ("e".into(), String::new()));
    }
}
