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

const FILES: &[File] = files!(
    "index.html",
    "style.css",
    "icon.svg",
    "main.js",
    "board.js",
    "cards.js",
    "choices.js",
    "dom.js",
    "log.js",
    "paper.js",
    "picker.js",
    "play.js",
    "replay.js",
    "report.js",
    "server.js",
    "summary.js"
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
