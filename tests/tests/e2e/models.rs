//! What Settings does with local models.

use futures_util::StreamExt;
use offhand_core::{backend::ollama::Ollama, store::config};
use offhand_tests::server::{Response, Server};
use serde_json::{Value, json};

fn ollama_sending(lines: Value) -> (Ollama, Server) {
    let server =
        Server::start(move |_| Response::new(200, lines.as_array().unwrap().iter().map(|line| format!("{line}\n"))));
    (Ollama::new(&config::Ollama { url: server.url.clone(), ..Default::default() }).unwrap(), server)
}

#[tokio::test]
async fn the_picker_offers_only_local_models_that_can_chat() {
    let models = json!([{"name": "a:1"}, {"name": "b:cloud"}, {"name": "c:1", "remote_host": "x"}, {"name": "d:1", "capabilities": ["embedding"]}]);
    assert_eq!(ollama_sending(json!([{"models": models}])).0.models().await.unwrap(), ["a:1"]);
}

#[tokio::test]
async fn a_pull_sums_its_layers_and_is_done_only_on_success() {
    for (last, succeeds) in
        [(json!({"status": "success"}), true), (json!({"error": "no such model"}), false), (json!({}), false)]
    {
        let layer = |digest, completed| json!({"digest": digest, "total": 10, "completed": completed});
        let (ollama, _server) =
            ollama_sending(json!([{"status": "pulling manifest"}, layer("a", 2), layer("a", 10), layer("b", 5), last]));
        let steps: Vec<_> =
            ollama.pull().await.unwrap().map(|step| step.map(|step| (step.completed, step.total))).collect().await;
        assert_eq!(steps[..3], [Ok((2, 10)), Ok((10, 10)), Ok((15, 20))]);
        assert_eq!(steps.iter().all(Result::is_ok), succeeds);
    }
}
