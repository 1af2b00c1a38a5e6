//! Any OpenAI-compatible chat API.

use super::{
    Cause, Failure, Piece, Pieces, api_key,
    http::{self, Frame},
};
use crate::{
    reply::{self, Kind},
    store::config,
    surroundings::Surroundings,
};
use futures_util::StreamExt;
use reqwest::{Client, NoProxy, Proxy, Response, StatusCode};
use serde_json::{Value, json};
use std::{
    collections::HashMap,
    net::{Ipv4Addr, Ipv6Addr},
    sync::{LazyLock, Mutex, PoisonError},
};
use url::Url;

/// Settings that some servers refuse, and the words by which a refusal names them.
const OPTIONAL: [(&str, &[&str]); 2] =
    [("response_format", &["response_format", "schema", "structured"]), ("temperature", &["temperature"])];

static REFUSED: LazyLock<Mutex<HashMap<config::Endpoint, Vec<&str>>>> = LazyLock::new(Mutex::default);

pub struct Endpoint {
    config: config::Endpoint,
    url: Url,
}

impl Endpoint {
    pub fn new(config: &config::Endpoint) -> Result<Self, Failure> {
        let base = Url::parse(config.url.trim()).map_err(|error| Cause::EndpointAddress.with(error))?;
        let is_protected = base.scheme() == "https" || base.scheme() == "http" && http::is_loopback(&base);
        if !is_protected || base.password().is_some() {
            return Err(Cause::EndpointAddress.with(format!(
                "{}://{}",
                base.scheme(),
                base.host_str().unwrap_or_default()
            )));
        }
        let url = if base.path().trim_end_matches('/').ends_with("/chat/completions") {
            base
        } else {
            http::join(&base, "chat/completions")
        };
        Ok(Self { config: config.clone(), url })
    }

    pub fn host(&self) -> &str {
        self.url.host_str().unwrap_or_default()
    }

    /// The host with its port, if it has one.
    pub fn authority(&self) -> String {
        self.url.port().map_or_else(|| self.host().to_owned(), |port| format!("{}:{port}", self.host()))
    }

    async fn client(&self) -> reqwest::Result<Client> {
        let builder = http::direct_client();
        if http::is_loopback(&self.url) {
            return builder
                .resolve_to_addrs("localhost", &[(Ipv4Addr::LOCALHOST, 0).into(), (Ipv6Addr::LOCALHOST, 0).into()])
                .build();
        }
        let surroundings = Surroundings::complete().await;
        match surroundings.https_proxy() {
            Some(proxy) => {
                builder.proxy(Proxy::all(proxy)?.no_proxy(NoProxy::from_string(surroundings.no_proxy()))).build()
            }
            None => builder.build(),
        }
    }

    pub async fn ask(&self, messages: Vec<Value>, kind: Option<Kind>) -> Result<Pieces, Failure> {
        let authority = self.authority();
        let key = tokio::task::spawn_blocking(move || api_key::get(&authority)).await.unwrap_or_default();
        // A server may echo the key in its error.
        let redact = {
            let key = key.clone();
            move |text: String| key.as_ref().map_or(text.clone(), |key| text.replace(key, "…"))
        };
        let down = |error: reqwest::Error| {
            Cause::EndpointDown.with(format!(
                "{}: {}",
                self.authority(),
                redact(http::root_cause(&error.without_url()))
            ))
        };
        let client = self.client().await.map_err(down)?;
        let refused = || REFUSED.lock().unwrap_or_else(PoisonError::into_inner);
        let mut left_out = refused().get(&self.config).cloned().unwrap_or_default();
        let response = loop {
            let request = client.post(self.url.clone()).json(&self.request(&messages, kind, &left_out));
            let response = key.iter().fold(request, reqwest::RequestBuilder::bearer_auth).send().await.map_err(down)?;
            let status = response.status();
            if status.is_success() {
                break response;
            }
            let said = redact(http::refusal(response).await);
            let sent = OPTIONAL.iter().filter(|(name, _)| !left_out.contains(name));
            let blamed: Vec<_> = sent
                .filter(|(_, words)| words.iter().any(|word| said.to_lowercase().contains(word)))
                .map(|(name, _)| *name)
                .collect();
            if blamed.is_empty() || !matches!(status.as_u16(), 400 | 422 | 500 | 501) {
                return Err(failure(status, said));
            }
            left_out.extend(blamed);
            refused().insert(self.config.clone(), left_out.clone());
        };
        Ok(pieces(response, redact))
    }

    fn request(&self, messages: &[Value], kind: Option<Kind>, left_out: &[&str]) -> Value {
        let mut schema = reply::schema(kind, false);
        schema["additionalProperties"] = false.into();
        let mut request = json!({
            "model": self.config.model.trim(), "messages": messages, "stream": true, "temperature": 0,
            "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "strict": true, "schema": schema}},
        });
        request
            .as_object_mut()
            .into_iter()
            .for_each(|fields| fields.retain(|name, _| !left_out.contains(&name.as_str())));
        request
    }
}

fn failure(status: StatusCode, said: String) -> Failure {
    match status.as_u16() {
        // What it says may hold part of the key.
        401 | 403 => Cause::EndpointKey.with(format!("HTTP {}", status.as_u16())),
        402 | 429 => Cause::EndpointRateLimit.with(said),
        300..=399 => Cause::EndpointRedirect.into(),
        _ => Cause::EndpointError.with(said),
    }
}

fn pieces(response: Response, redact: impl Fn(String) -> String + Send + 'static) -> Pieces {
    let read = move |line: &str| {
        let data = line.strip_prefix("data:").unwrap_or(line).trim();
        let event: Value = serde_json::from_str(data).unwrap_or_default();
        let choice = &event["choices"][0];
        let ending = match (http::error_in(&event), choice["finish_reason"].as_str()) {
            (Some(error), _) => Some(Err(Cause::EndpointError.with(redact(error)))),
            (_, Some("length")) => Some(Err(Cause::EndpointLength.into())),
            (_, Some(reason @ ("content_filter" | "error"))) => Some(Err(Cause::EndpointCut.with(reason))),
            (_, reason) => (data == "[DONE]" || reason.is_some_and(|reason| !reason.is_empty())).then_some(Ok(())),
        };
        let text = choice["delta"]["content"].as_str().or(choice["message"]["content"].as_str());
        Frame { item: text.map(|text| Piece::Text(text.to_owned())), ending }
    };
    http::frames(response, Cause::EndpointCut, read).boxed()
}
