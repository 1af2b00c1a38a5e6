//! One question's way down the backends: cloud, local, built-in.

use super::{
    Assistant, Event, Question, Stage, Via,
    input::{self, Input},
    model::Model,
    output::Output,
    topic::{Topic, Turn},
};
use crate::{
    Answer, Notice,
    answer::{Backend, Source},
    backend::{Cause, Failure, Piece, agy::Generation},
    handbook, limits, notice,
    prompt::{self, Example, Exchange, Prompt},
    reply::{Kind, Reply},
    store::{config::Config, notes::SetupNote},
};
use futures_util::StreamExt;
use std::sync::{Arc, atomic::Ordering};
use tokio::sync::mpsc::UnboundedSender;

struct Asking<'a> {
    assistant: &'a Assistant,
    topic: &'a Arc<Topic>,
    events: &'a UnboundedSender<Event>,
    input: Input,
    notes: Vec<SetupNote>,
    notices: Vec<Notice>,
    shown: Option<(Answer, Stage)>,
    seen_by: Option<Generation>,
}

impl Assistant {
    /// Sends the question's events, of which the last is a final answer or a failure. Closing `events` cancels it.
    pub async fn ask(&self, question: Question, events: UnboundedSender<Event>) {
        let settings = self.settings();
        let language = input::language(&question.text, &settings.config);
        if let Some(error) = input::refusal(question.text.len(), &question.text, language) {
            return drop(events.send(Event::Failed { error, is_bad_input: true }));
        }
        if question.new_topic {
            self.new_topic();
        }
        let mut notices = Vec::from_iter(settings.fault_notice());
        let notes = self.notes_for_prompt(language, &mut notices);
        let topic = self.topic();
        let last = tokio::select! {
            biased;
            () = events.closed() => return,
            () = topic.ended.cancelled() => Event::Failed { error: Failure::from(Cause::Cancelled).notice(language), is_bad_input: false },
            last = self.answer(question, settings.config, notes, notices, &topic, &events) => last,
        };
        events.send(last).ok();
        self.announce_change();
    }

    async fn answer(
        &self,
        question: Question,
        config: Config,
        notes: Vec<SetupNote>,
        mut notices: Vec<Notice>,
        topic: &Arc<Topic>,
        events: &UnboundedSender<Event>,
    ) -> Event {
        let (via, language) = (question.via, input::language(&question.text, &config));
        let cloud = config.cloud().filter(|_| via == Via::Auto);
        let saved = self
            .saved
            .load(&self.home)
            .map_err(|fault| notices.push(notice!(language, "saved-invalid", fault = fault.message(language))))
            .ok();
        if via == Via::Auto && config.is_first_run() {
            notices.push(notice!(language, "agy-not-accepted"));
        }
        if via != Via::Builtin {
            self.mark_awake(&config);
        }
        let read = {
            let (config, topic, for_cloud) = (config.clone(), Arc::clone(topic), cloud.is_some());
            tokio::task::spawn_blocking(move || Input::read(&question, &config, saved.as_deref(), &topic, for_cloud))
        };
        let Ok(input) = read.await else {
            return Event::Failed { error: notice!(language, "internal-error"), is_bad_input: false };
        };
        let mut asking =
            Asking { assistant: self, topic, events, input, notes, notices: Vec::new(), shown: None, seen_by: None };
        notices.into_iter().for_each(|notice| asking.notify(notice));

        let local = (via != Via::Builtin).then_some(Model::Local(&config.ollama));
        if local.is_some() && asking.input.is_condensed {
            asking.notify(notice!(
                asking.input.language,
                "condensed",
                chars = asking.input.prompt.input.chars().count()
            ));
        }
        let mut is_local_by_choice = cloud.is_none();
        for model in cloud.map(Model::Cloud).into_iter().chain(local) {
            let outcome = asking.with(model).await;
            if matches!(model, Model::Cloud(_)) {
                self.cloud_failed.store(outcome.is_err(), Ordering::Relaxed);
            }
            match outcome {
                Ok(Output { answer, reply, .. }) => return asking.conclude(answer, &reply, is_local_by_choice),
                Err(failure) if failure.cause == Cause::Cancelled => {
                    return Event::Failed { error: failure.notice(language), is_bad_input: false };
                }
                Err(failure) => {
                    is_local_by_choice |= failure.cause == Cause::SwitchedOff;
                    // What was shown of a stale answer may belong to another question.
                    if failure.cause == Cause::AgyStale && asking.shown.take().is_some() {
                        events.send(Event::Withdrawn).ok();
                    }
                    asking.notify(failure.notice(asking.input.language));
                }
            }
        }
        asking.without_model(via, is_local_by_choice)
    }
}

impl Asking<'_> {
    fn notify(&mut self, notice: Notice) {
        self.events.send(Event::Notice { notice: notice.clone() }).ok();
        self.notices.push(notice);
    }

    fn event(&self, mut answer: Answer, stage: Stage) -> Event {
        answer.notices.splice(0..0, self.notices.iter().cloned());
        Event::Answer { answer: Box::new(answer), stage }
    }

    fn announce_replacement(&mut self, answer: &Answer) {
        if self.shown.take_if(|(shown, _)| shown.primary != answer.primary).is_some() {
            self.notify(notice!(self.input.language, "replaced"));
        }
    }

    fn show(&mut self, answer: Answer, stage: Stage) {
        self.announce_replacement(&answer);
        self.events.send(self.event(answer.clone(), stage)).ok();
        self.shown = Some((answer, stage));
    }

    fn prompt_for(&self, model: Model) -> Prompt {
        let mut memory = self.topic.memory();
        let mut prompt = self.input.prompt.clone();
        let is_local = matches!(model, Model::Local(_));
        for note in self.notes.iter().filter(|note| is_local || note.cloud) {
            prompt.setup.push(if is_local { note.text.clone() } else { memory.vault.mask(&note.text) });
            memory.vault.note_sent(&note.text);
            let seen = SetupNote { cloud: !is_local, ..note.clone() };
            if !memory.notes.contains(&seen) {
                memory.notes.push(seen);
            }
        }
        if is_local && prompt.kind != Some(Kind::Diagnosis) && prompt.kind != Some(Kind::Explanation) {
            prompt.example = match &self.input.builtin {
                Some(known) if self.input.masked == 0 => Some(Example::Known(known.primary.clone())),
                _ => handbook::BUILT_IN.nearest(&prompt.input).map(Example::Like),
            };
        }
        prompt
    }

    async fn with(&mut self, model: Model<'_>) -> Result<Output, Failure> {
        let source = model.source(self.input.language);
        let is_cloud = matches!(model, Model::Cloud(_));
        let asking = Event::Asking {
            source: source.clone(),
            masked: self.input.masked,
            condensed: self.input.is_condensed.then(|| self.input.prompt.input.clone()),
            offer_local_after_ms: is_cloud.then_some(limits::OFFER_LOCAL_AFTER.as_secs() * 1_000),
        };
        self.events.send(asking).ok();
        let mut prompt = self.prompt_for(model);
        let first = self.in_time(model, &source, &prompt).await?;
        let Some(correction) = first.correction.clone() else { return Ok(first) };
        self.notify(notice!(self.input.language, "asked-again"));
        prompt.correction = Some(correction);
        match self.in_time(model, &source, &prompt).await {
            Err(failure) if failure.cause != Cause::Cancelled && self.shown.is_none() => {
                self.notify(failure.notice(self.input.language));
                Ok(first)
            }
            second => second,
        }
    }

    /// One exchange with the model, unless its time runs out or the user takes the cloud away.
    async fn in_time(&mut self, model: Model<'_>, source: &Source, prompt: &Prompt) -> Result<Output, Failure> {
        let assistant = self.assistant;
        // The file may have been edited since the last request.
        assistant.settings();
        let interruption = async {
            match (model, model.deadline()) {
                (Model::Cloud(cloud), Some((deadline, cause))) => {
                    tokio::time::timeout_at(deadline, assistant.withdrawal_of(cloud))
                        .await
                        .map_or(cause, |()| Cause::SwitchedOff)
                }
                (_, Some((deadline, cause))) => {
                    tokio::time::sleep_until(deadline).await;
                    cause
                }
                (_, None) => std::future::pending().await,
            }
        };
        tokio::select! {
            biased;
            cause = interruption => Err(cause.into()),
            outcome = self.exchange(model, source, prompt) => outcome,
        }
    }

    async fn exchange(&mut self, model: Model<'_>, source: &Source, prompt: &Prompt) -> Result<Output, Failure> {
        let (no_answer, too_long) = model.bad_replies();
        let stage = if source.backend == Backend::Agy { Stage::Provisional } else { Stage::Streaming };
        let mut pieces = model.ask(self.assistant, self.topic, prompt).await?;
        let (mut text, mut read_at, mut draft) = (String::new(), 0, None);
        let reply = loop {
            match pieces.next().await.transpose()? {
                None => break Reply::all_in(&text).next(),
                Some(Piece::Result { reply, seen_by, is_last_of_process }) => {
                    self.seen_by = Some(seen_by);
                    if is_last_of_process {
                        self.notify(notice!(self.input.language, "token-reset"));
                    }
                    break Some(reply);
                }
                Some(Piece::Text(more)) => text += &more,
            }
            if text.len() > limits::REPLY_BYTES {
                return Err(too_long.into());
            }
            // Reading a very long reply again after every piece would take quadratic time.
            if text.len() > 8_000 && text.len() < read_at + read_at / 4 {
                continue;
            }
            read_at = text.len();
            let Some(begun) = Reply::begun_in(&text).filter(|begun| draft.as_ref() != Some(begun)) else { continue };
            let Some(output) = Output::of(draft.insert(begun).clone(), source, &self.input, self.topic) else {
                continue;
            };
            if output.correction.is_none() || prompt.correction.is_some() {
                self.show(output.answer, stage);
            } else if stage == Stage::Streaming {
                // It will be asked again, so its note isn't worth waiting for. Only agy finishes, as cancelling it means a restart.
                return Ok(output);
            }
        };
        reply.and_then(|reply| Output::of(reply, source, &self.input, self.topic)).ok_or(no_answer.into())
    }

    /// `reply` is the answer as later prompts may quote it.
    fn conclude(mut self, answer: Answer, reply: &Reply, is_local_by_choice: bool) -> Event {
        self.announce_replacement(&answer);
        let mut memory = self.topic.memory();
        // The local model may have repeated what only it was told.
        let is_local = matches!(answer.source.backend, Backend::Ollama | Backend::Builtin);
        let knows_more = self.notes.iter().any(|note| !note.cloud)
            || self.input.builtin.as_ref().is_some_and(|known| known.saved)
            || memory.turns().any(|turn| turn.is_private);
        let is_private = is_local_by_choice || is_local && knows_more;
        let said = prompt::answer_json(reply.kind, &reply.primary, &reply.note);
        // A built-in answer is made from the unmasked question, so the question alone is remembered.
        let said =
            if answer.source.backend == Backend::Builtin && self.input.masked > 0 { String::new() } else { said };
        let said = if is_local && !is_private { memory.vault.mask(&said) } else { said };
        memory.record(Turn {
            exchange: Exchange { question: self.input.prompt.input.clone(), answer: said },
            is_private,
            seen_by: self.seen_by,
            answered_by: answer.source.backend,
        });
        drop(memory);
        self.event(answer, Stage::Final)
    }

    fn without_model(mut self, via: Via, is_local_by_choice: bool) -> Event {
        let language = self.input.language;
        match (self.input.builtin.clone(), self.shown.clone()) {
            (Some(answer), _) => {
                let reply = Reply { kind: answer.kind, ..Reply::command(&answer.primary, "") };
                self.conclude(answer, &reply, is_local_by_choice)
            }
            (None, Some((shown, Stage::Streaming))) => {
                self.notify(notice!(language, "interrupted"));
                self.event(shown, Stage::Interrupted)
            }
            _ if via == Via::Builtin => {
                Event::Failed { error: notice!(language, "no-builtin-answer"), is_bad_input: false }
            }
            _ => Event::Failed { error: notice!(language, "no-answer"), is_bad_input: false },
        }
    }
}
