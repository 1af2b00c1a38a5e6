//! The models that can answer. Each yields a stream of [`Piece`]s, or a [`Failure`].

pub mod agy;
pub mod api_key;
pub mod endpoint;
mod failure;
mod http;
pub mod ollama;

pub use failure::{Cause, Failure};

use crate::reply::Reply;
use futures_util::stream::BoxStream;

#[derive(Debug)]
pub enum Piece {
    /// More of the reply as the model writes it.
    Text(String),
    /// agy's validated answer, which may differ from its text.
    Result { reply: Reply, seen_by: agy::Generation, is_last_of_process: bool },
}

/// Ends once the reply is whole. Dropping it cancels the question.
pub type Pieces = BoxStream<'static, Result<Piece, Failure>>;
