//! The way out: tidy, repair, unmask, check.

use super::{input::Input, topic::Topic};
use crate::{
    Answer, Language,
    answer::Source,
    check::{Field, Findings, citation, installed::Installed, portability},
    notice, prompt,
    reply::{Kind, Reply},
    surroundings::Surroundings,
};

pub struct Output {
    pub answer: Answer,
    /// As the model knows it, with secrets still masked.
    pub reply: Reply,
    /// What to tell the model, if its command won't run on a Mac.
    pub correction: Option<String>,
}

impl Output {
    /// `None` when nothing is left of the reply.
    pub fn of(reply: Reply, source: &Source, input: &Input, topic: &Topic) -> Option<Self> {
        let language = input.language;
        let mut reply = reply.tidied(input.prompt.kind)?;
        let (mut notices, mut correction) = (Vec::new(), None);
        if reply.kind == Kind::Command && !input.names_another_system {
            let installed = Installed(&Surroundings::so_far().path);
            let problems = |command: &str| {
                let problems = Findings::of_command(command, Language::En).portability.into_iter();
                problems
                    .filter(|problem| !installed.has_own(&problem.program))
                    .map(|problem| problem.message)
                    .collect::<Vec<_>>()
            };
            let mut remaining = problems(&reply.primary);
            if let Some(repaired) = remaining
                .first()
                .and_then(|_| portability::repaired(&reply.primary, |program| installed.has_own(program)))
            {
                notices.push(notice!(language, "repaired", original = crate::clean::excerpt(&reply.primary)));
                reply.primary = repaired;
                remaining = problems(&reply.primary);
            }
            correction = (!remaining.is_empty()).then(|| prompt::correction(&reply.primary, &remaining.join(" ")));
        }

        let memory = topic.memory();
        let mut unmask = |text: &str, is_command| {
            memory.vault.unmask(text, is_command).unwrap_or_else(|host| {
                notices.push(notice!(language, "secret-withheld", host = crate::clean::excerpt(&host)));
                text.to_owned()
            })
        };
        let (primary, note) = (unmask(&reply.primary, reply.kind == Kind::Command), unmask(&reply.note, false));
        let mut answer = Answer::checked(Reply { primary, note, ..reply.clone() }, source.clone(), language);
        if input.names_another_system {
            answer.findings.portability.clear();
            answer.notices.clear();
        }
        if answer.kind == Kind::Diagnosis {
            let context = input.prompt.context.iter().flat_map(|(before, after)| [before, after]);
            let inputs: Vec<_> = memory
                .turns()
                .map(|turn| &turn.exchange.question)
                .chain(context)
                .chain([&input.text])
                .map(String::as_str)
                .collect();
            for (field, text) in [(Field::Primary, &answer.primary), (Field::Note, &answer.note)] {
                answer.unfounded.extend(citation::unfounded(text, field, &inputs));
            }
            notices.extend(
                answer.unfounded.iter().map(|cited| notice!(language, "citation-not-found", cited = cited.text)),
            );
        }
        notices.dedup();
        answer.notices.splice(0..0, notices);
        Some(Self { answer: Answer { masked: input.masked, ..answer }.focused(input.focus.clone()), reply, correction })
    }
}
