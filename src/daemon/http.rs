//! The routes of a listening daemon: `/healthz`, `/metrics`, a service's pages, and WebSockets.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::Router;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::{Next, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use tokio::sync::Semaphore;

use super::metrics::METRICS;
use super::pilot_name::PilotName;
use crate::transport::access::AccessRules;
use crate::transport::listener::Listener;
use crate::transport::{Link, RUNTIME, handshake, limit_blocking_threads, signals, websocket};

const OPENMETRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// On every response but an upgrade.
const HEADERS: [(HeaderName, &str); 5] = [
    // The page loads nothing from elsewhere, and runs no script but its own files.
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::CACHE_CONTROL, "no-store"),
    // An idle connection would count as an unfinished handshake.
    (header::CONNECTION, "close"),
];

/// What a listening command offers.
pub trait Service: Send + Sync + 'static {
    /// Files that anybody may fetch, without the token.
    fn pages(&self) -> Router {
        Router::new()
    }

    /// Serves one WebSocket. It should end soon after [`signals::stop`].
    fn serve(&self, link: Link) -> impl Future<Output = Result<()>> + Send;
}

pub struct ListenOptions {
    pub address: SocketAddr,
    pub access: AccessRules,
    pub max_connections: u32,
    pub max_message_bytes: usize,
}

pub struct HttpServer {
    pub listener: Listener,
    options: ListenOptions,
}

impl HttpServer {
    /// Call it before anything else uses the runtime: it sizes the runtime for this pilot.
    pub fn bind(options: ListenOptions, pilot_name: &str, threads: usize) -> Result<Self> {
        let connections = options.max_connections as usize;
        limit_blocking_threads(match PilotName::parse(pilot_name) {
            // Each connection may wait for its pilot, and for the look-up of that pilot's address.
            Ok(PilotName::Remote(_)) => 2 * connections,
            // The work queue admits `threads` ordinary messages and a large one.
            _ => threads.min(connections) + 1,
        });
        let listener = Listener::bind(options.address, connections)
            .with_context(|| format!("cannot listen on {}", options.address))?;
        Ok(Self { listener, options })
    }

    /// Serves until a signal asks for a stop, and then ends the process.
    pub fn run<S: Service>(self, service: S) -> ! {
        let Self { listener, options } = self;
        let max_connections = options.max_connections;
        let free_places = Arc::new(Semaphore::new(max_connections as usize));
        let router = router(Arc::new(App { service, options, free_places: free_places.clone() }));
        RUNTIME.block_on(async {
            listener.run(router).await;
            let _all_closed = free_places.acquire_many(max_connections).await;
        });
        signals::exit_now(0)
    }
}

struct App<S> {
    service: S,
    options: ListenOptions,
    /// Each open WebSocket holds one.
    free_places: Arc<Semaphore>,
}

fn router<S: Service>(app: Arc<App<S>>) -> Router {
    let metrics = async || ([(header::CONTENT_TYPE, OPENMETRICS)], METRICS.text());
    let not_found =
        async || plain(StatusCode::NOT_FOUND, "open a WebSocket here, or get /healthz or /metrics");
    let private = Router::new()
        .route("/metrics", get(metrics))
        .fallback(not_found)
        .layer(from_fn_with_state(app.clone(), require_token));
    // A request meets the last layer first.
    app.service
        .pages()
        .route("/healthz", get(async || plain(StatusCode::OK, "ok")))
        .merge(private)
        .layer(from_fn_with_state(app.clone(), open_websocket))
        .layer(from_fn_with_state(app, check_method_and_origin))
        .layer(map_response(add_headers))
}

async fn check_method_and_origin<S>(
    State(app): State<Arc<App<S>>>,
    request: Request,
    next: Next,
) -> Response {
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        let refusal = plain(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served");
        return ([(header::ALLOW, "GET, HEAD")], refusal).into_response();
    }
    if !app.options.access.admits_origin(&request) {
        METRICS.count_refusal("origin");
        return plain(
            StatusCode::FORBIDDEN,
            "pages of this origin are refused: see --allow-origin",
        );
    }
    next.run(request).await
}

/// A WebSocket may be opened at any path, so this is a layer and not a route.
async fn open_websocket<S: Service>(
    State(app): State<Arc<App<S>>>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
    request: Request,
    next: Next,
) -> Response {
    let upgrade = match upgrade {
        Ok(upgrade) if handshake::has_sound_key(request.headers()) => upgrade,
        _ if handshake::is_attempted(request.headers()) => {
            return handshake::refusal(request.headers());
        }
        _ => return next.run(request).await,
    };
    if !app.options.access.admits_token(&request) {
        return unauthorized();
    }
    let Ok(place) = app.free_places.clone().try_acquire_owned() else {
        METRICS.count_refusal("limit");
        return plain(StatusCode::SERVICE_UNAVAILABLE, "the limit of --max-connections is reached");
    };
    websocket::accept(upgrade, app.options.max_message_bytes, async move |link| {
        let _place = place;
        let _counted = METRICS.count_connection();
        if let Err(error) = app.service.serve(link).await {
            tracing::debug!("a connection failed: {error:#}");
        }
    })
}

async fn require_token<S>(
    State(app): State<Arc<App<S>>>,
    request: Request,
    next: Next,
) -> Response {
    if app.options.access.admits_token(&request) { next.run(request).await } else { unauthorized() }
}

async fn add_headers(mut response: Response) -> Response {
    if response.status() != StatusCode::SWITCHING_PROTOCOLS {
        let headers = HEADERS.map(|(name, value)| (name, HeaderValue::from_static(value)));
        response.headers_mut().extend(headers);
        if response.headers().contains_key(header::UPGRADE) {
            response.headers_mut().append(header::CONNECTION, HeaderValue::from_static("upgrade"));
        }
    }
    response
}

fn unauthorized() -> Response {
    METRICS.count_refusal("token");
    let advice = "send the token as `Authorization: Bearer`, or as ?token=";
    let challenge = [(header::WWW_AUTHENTICATE, "Bearer")];
    (challenge, plain(StatusCode::UNAUTHORIZED, advice)).into_response()
}

fn plain(status: StatusCode, text: &str) -> Response {
    (status, format!("{text}\n")).into_response()
}
