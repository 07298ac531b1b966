//! The page's files, which travel inside the binary.

use tokio_tungstenite::tungstenite::http::StatusCode;

use crate::transport::http::Page;

macro_rules! files {
    ($($name:literal),+) => { &[$(($name, include_str!(concat!("page/", $name)))),+] };
}

const FILES: &[(&str, &str)] = files!(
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

pub fn find(path: &str) -> Option<Page> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (_, body) = FILES.iter().find(|(file, _)| *file == name)?;
    let content_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(Page { status: StatusCode::OK, content_type, body: (*body).into() })
}
