//! The models in the order they are tried, and what each may be told.

use super::{Assistant, topic::Topic};
use crate::{
    Language,
    answer::{Backend, Source},
    backend::{Cause, Failure, Pieces, agy, endpoint::Endpoint, ollama::Ollama},
    limits,
    prompt::Prompt,
    say,
    store::config::{self, Cloud, Config},
};
use std::sync::Arc;
use tokio::time::Instant;

#[derive(Clone, Copy)]
pub enum Model<'c> {
    Cloud(Cloud<'c>),
    Local(&'c config::Ollama),
}

impl<'c> Model<'c> {
    /// Where a question goes first.
    pub fn preferred(config: &'c Config) -> Self {
        config.cloud().map_or(Self::Local(&config.ollama), Self::Cloud)
    }

    pub fn source(self, language: Language) -> Source {
        let (backend, parts) = match self {
            Self::Cloud(Cloud::Agy(config)) => (
                Backend::Agy,
                vec!["agy".to_owned(), config.model.clone(), agy::effort(config).unwrap_or_default().to_owned()],
            ),
            Self::Cloud(Cloud::Endpoint(config)) => {
                let host =
                    Endpoint::new(config).map_or_else(|_| "endpoint".to_owned(), |endpoint| endpoint.authority());
                (Backend::Endpoint, vec![host, config.model.clone()])
            }
            Self::Local(config) => (Backend::Ollama, vec![say!(language, "source.local"), config.model.clone()]),
        };
        Source { backend, label: crate::clean::excerpt(parts.join(" · ").trim_end_matches([' ', '·'])) }
    }

    /// When to stop waiting, and why. The supervisor keeps agy's time.
    pub fn deadline(self) -> Option<(Instant, Cause)> {
        let cause = match self {
            Self::Cloud(Cloud::Agy(_)) => return None,
            Self::Cloud(Cloud::Endpoint(_)) => Cause::EndpointTimeout,
            Self::Local(_) => Cause::OllamaTimeout,
        };
        Some((Instant::now() + limits::HTTP_ANSWER, cause))
    }

    /// The causes for a reply that holds no answer, and for one that is too long.
    pub fn bad_replies(self) -> (Cause, Cause) {
        match self {
            Self::Cloud(Cloud::Agy(_)) => (Cause::AgyNoAnswer, Cause::AgyOversized),
            Self::Cloud(Cloud::Endpoint(_)) => (Cause::EndpointNoAnswer, Cause::EndpointLength),
            Self::Local(_) => (Cause::OllamaNoAnswer, Cause::OllamaLength),
        }
    }

    pub async fn ask(self, assistant: &Assistant, topic: &Arc<Topic>, prompt: &Prompt) -> Result<Pieces, Failure> {
        match self {
            Self::Cloud(Cloud::Agy(_)) => {
                let (topic, prompt) = (Arc::clone(topic), prompt.clone());
                Ok(assistant.agy.ask(Box::new(move |generation, reference| {
                    (!topic.ended.is_cancelled())
                        .then(|| prompt.for_agy(&topic.memory().for_agy(generation), reference))
                })))
            }
            Self::Cloud(Cloud::Endpoint(config)) => {
                let messages = prompt.for_chat(&topic.memory().for_endpoint());
                Endpoint::new(config)?.ask(messages, prompt.kind).await
            }
            Self::Local(config) => {
                let messages = prompt.for_chat(&topic.memory().for_local());
                Ollama::new(config)?.ask(messages, prompt.kind).await
            }
        }
    }
}
