//! When to start, ask and end agy. It does no I/O: inputs go in, and effects come out as data.

use crate::{
    backend::{Cause, Failure},
    limits,
};
use std::{collections::VecDeque, time::Duration};

pub type Ticket = u64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Off,
    Starting,
    Ready,
    Answering(Ticket),
    /// Told to end, and not yet reaped.
    Ending,
    /// Waiting out the backoff.
    Resting,
}

#[derive(Clone, Debug)]
pub enum Input {
    /// The panel opened.
    Wake,
    /// The user asked for it, which also forgives earlier failures.
    Start,
    Stop(Cause),
    NewTopic,
    SettingsChanged,
    Ask(Ticket),
    Cancel(Ticket),
    Initialised,
    Answered {
        input_tokens: u64,
    },
    Failed(Failure),
    Reaped,
    Rested,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// Close stdin first.
    Gentle,
    /// Start with SIGTERM: at the end of its input, agy would first finish the running turn.
    Abrupt,
}

#[derive(Debug, PartialEq)]
pub enum Effect {
    Spawn,
    Send(Ticket),
    Deliver { ticket: Ticket, over_token_limit: bool },
    Refuse(Ticket, Failure),
    End(Manner),
    Rest(Duration),
}

#[derive(Debug, Default)]
pub struct Machine {
    phase: Phase,
    /// Keep a process ready between questions. An owner that lives for one question has no use for that.
    resident: bool,
    wanted: bool,
    waiting: VecDeque<Ticket>,
    /// The process has seen a question.
    used: bool,
    /// The process runs with settings that have since changed.
    outdated: bool,
    failures: u32,
    /// The failure that ended the last process, until its backoff has begun.
    must_rest: bool,
    last_failure: Option<Failure>,
}

impl Machine {
    pub fn new(resident: bool) -> Self {
        Self { resident, ..Self::default() }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether a process is ready or on its way.
    pub fn is_trying(&self) -> bool {
        (self.wanted || !self.waiting.is_empty()) && !self.has_given_up()
    }

    pub fn last_failure(&self) -> Option<&Failure> {
        self.last_failure.as_ref()
    }

    fn has_given_up(&self) -> bool {
        self.failures >= limits::AGY_FAILURES
    }

    pub fn handle(&mut self, input: Input) -> Vec<Effect> {
        let mut effects = Vec::new();
        match (input, self.phase) {
            (Input::Wake, _) => self.wanted = true,
            (Input::Start, _) => {
                self.wanted = true;
                self.forgive();
            }
            (Input::Stop(cause), _) => {
                self.wanted = false;
                self.forgive();
                self.refuse_all(&cause.into(), &mut effects);
                self.end(Manner::Gentle, &mut effects);
            }
            (Input::NewTopic, _) => {
                self.forgive();
                self.refuse_all(&Cause::Cancelled.into(), &mut effects);
                if self.used {
                    self.end(if self.phase == Phase::Ready { Manner::Gentle } else { Manner::Abrupt }, &mut effects);
                }
            }
            (Input::SettingsChanged, _) => {
                self.forgive();
                self.outdated = true;
            }
            (Input::Ask(ticket), _) if self.has_given_up() => effects.push(Effect::Refuse(ticket, self.gave_up())),
            (Input::Ask(ticket), _) => {
                self.wanted |= self.resident;
                self.waiting.push_back(ticket);
            }
            (Input::Cancel(ticket), Phase::Answering(asked)) if ticket == asked => {
                self.end(Manner::Abrupt, &mut effects)
            }
            (Input::Cancel(ticket), _) => self.waiting.retain(|waiting| *waiting != ticket),
            (Input::Initialised, Phase::Starting) => self.phase = Phase::Ready,
            (Input::Answered { input_tokens }, Phase::Answering(ticket)) => {
                let over_token_limit = input_tokens > limits::AGY_RESET_TOKENS;
                effects.push(Effect::Deliver { ticket, over_token_limit });
                self.phase = Phase::Ready;
                self.outdated |= over_token_limit;
                self.forgive();
            }
            (Input::Failed(failure), Phase::Starting | Phase::Ready | Phase::Answering(_)) => {
                self.fail(failure, &mut effects)
            }
            (Input::Reaped, Phase::Ending) if std::mem::take(&mut self.must_rest) && self.is_trying() => {
                self.phase = Phase::Resting;
                effects.push(Effect::Rest(limits::AGY_FIRST_BACKOFF * (1 << (self.failures - 1))));
            }
            (Input::Reaped, Phase::Ending) | (Input::Rested, Phase::Resting) => self.phase = Phase::Off,
            // Late news from a process that is being ended.
            _ => {}
        }
        self.advance(&mut effects);
        effects
    }

    fn advance(&mut self, effects: &mut Vec<Effect>) {
        match self.phase {
            Phase::Off if self.is_trying() => {
                (self.phase, self.used, self.outdated) = (Phase::Starting, false, false);
                effects.push(Effect::Spawn);
            }
            Phase::Starting | Phase::Ready if self.outdated => self.end(Manner::Gentle, effects),
            Phase::Ready => {
                if let Some(ticket) = self.waiting.pop_front() {
                    (self.phase, self.used) = (Phase::Answering(ticket), true);
                    effects.push(Effect::Send(ticket));
                }
            }
            _ => {}
        }
    }

    fn fail(&mut self, failure: Failure, effects: &mut Vec<Effect>) {
        // With these nothing was spawned, so there is nothing to back off from.
        if !matches!(failure.cause, Cause::AgyMissing | Cause::SwitchedOff) {
            self.failures += 1;
            self.must_rest = true;
        }
        // These last until the user acts, so the next try waits for the next question.
        use Cause::*;
        if matches!(
            failure.cause,
            AgyMissing | SwitchedOff | AgySignedOut | AgyBadModel | AgyTerms | AgyTooOld | AgyNotPrivate
        ) {
            self.wanted = false;
        }
        self.last_failure = Some(failure.clone());
        match self.phase {
            Phase::Starting => self.refuse_all(&failure, effects),
            Phase::Answering(ticket) => effects.push(Effect::Refuse(ticket, failure)),
            _ => {}
        }
        self.end(Manner::Abrupt, effects);
        if self.has_given_up() {
            self.refuse_all(&self.gave_up(), effects);
        }
    }

    fn gave_up(&self) -> Failure {
        Cause::AgyGaveUp.after(self.last_failure.clone())
    }

    fn forgive(&mut self) {
        (self.failures, self.must_rest, self.last_failure) = (0, false, None);
        if self.phase == Phase::Resting {
            self.phase = Phase::Off;
        }
    }

    fn refuse_all(&mut self, failure: &Failure, effects: &mut Vec<Effect>) {
        let asked = if let Phase::Answering(ticket) = self.phase { Some(ticket) } else { None };
        effects.extend(
            asked.into_iter().chain(self.waiting.drain(..)).map(|ticket| Effect::Refuse(ticket, failure.clone())),
        );
    }

    fn end(&mut self, manner: Manner, effects: &mut Vec<Effect>) {
        if matches!(self.phase, Phase::Starting | Phase::Ready | Phase::Answering(_)) {
            self.phase = Phase::Ending;
            effects.push(Effect::End(manner));
        }
    }
}

#[cfg(test)]
mod tests;
