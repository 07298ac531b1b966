//! The page's files, which are embedded in the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

struct File {
    name: &'static str,
    body: &'static str,
}

macro_rules! files {
    ($($name:literal),+) => {
        &[$(File { name: $name, body: include_str!(concat!("page/", $name)) }),+]
    };
}

#[rustfmt::skip]
const FILES: &[File] = files!(
    "archive.js", "board.js", "cards.css", "cards.js", "charts.css", "choices.js", "combat.js",
    "dom.js", "duel-board.js", "duel-form.js", "duel.js", "faces.js", "game.css", "gauntlet.js",
    "icon.svg", "incidents.js", "index.html", "inference.js", "layout.js", "lists.js",
    "log-events.js", "log-file.js", "log.js", "main.js", "paper.js", "picker.js", "play-form.js",
    "play.js", "plays-so-far.js", "replay.js", "report.js", "review.js", "run.js", "saves.js",
    "server.js", "sitting.js", "speed.js", "spots.js", "statistics.js", "storage.js", "story.js",
    "style.css", "summary.js", "text.js", "token.js", "viewer.js", "words.js", "batches.js"
);

pub fn router() -> Router {
    let mut router = Router::new();
    for File { name, body } in FILES {
        let handler = get(([(CONTENT_TYPE, content_type(name))], *body));
        if *name == "index.html" {
            router = router.route("/", handler.clone());
        }
        router = router.route(&format!("/{name}"), handler);
    }
    router
}

fn content_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    }
}
