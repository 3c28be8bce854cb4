//! Takes a request through admission, its handler, the log and the metrics.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use serde_json::json;

use super::call::{Call, Head, Pass};
use super::limits::MAX_FORM_BYTES;
use super::routes::{Access, Route, routes};
use super::{admission, blocking, replies};
use crate::live::reports;
use crate::refusal::{Refusal, invalid, refuse};
use crate::telemetry::log;
use crate::{App, api, pages};

const WAIT_FOR_FORM: Duration = Duration::from_secs(30);
const WAIT_FOR_UPLOAD: Duration = Duration::from_secs(600);

pub fn router(app: &Arc<App>) -> Router {
    let mut router = Router::new();
    for route in routes().into_iter().map(Arc::new) {
        let method = MethodFilter::try_from(route.method.clone()).expect("it is a usual method");
        let (app, path) = (Arc::clone(app), route.path);
        router = router.route(path, on(method, move |it| answer(app, route, it)));
    }
    let app = Arc::clone(app);
    let unknown = move |request: Request| {
        let route = match request.uri().path().starts_with("/api/") {
            true => api::unknown_route(),
            false => pages::unknown_route(),
        };
        answer(app, Arc::new(route), request)
    };
    router
        .method_not_allowed_fallback(unknown.clone())
        .fallback(unknown)
}

async fn answer(app: Arc<App>, route: Arc<Route>, request: Request) -> Response {
    let started = Instant::now();
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let peer = *(request.extensions().get::<SocketAddr>()).expect("each connection has one");
    let mut caller = None;
    let outcome = handle(&app, &route, peer, request, &mut caller).await;
    let fault = outcome.as_ref().err().filter(|it| !it.is::<Refusal>());
    let fault = fault.map(|it| format!("{it:#}"));
    let response = outcome.unwrap_or_else(|error| replies::failure(&route, &uri, &error));

    if let Some(&replies::Delay(delay)) = response.extensions().get() {
        tokio::time::sleep(delay).await;
    }

    let (status, duration) = (response.status().as_u16(), started.elapsed());
    (app.metrics).count(route.method.as_str(), route.path, status, duration);
    if response.extensions().get::<replies::Routine>().is_some() {
        return replies::guarded(response);
    }
    let fields = json!({
        "method": method.as_str(),
        "path": uri.path(),
        "status": status,
        "duration_ms": duration.as_micros() as f64 / 1000.0,
        "peer": peer.ip(),
        "caller": caller,
        "error": fault,
    });
    log(
        if fault.is_some() { "error" } else { "info" },
        "request",
        fields,
    );
    replies::guarded(response)
}

async fn handle(
    app: &Arc<App>,
    route: &Arc<Route>,
    peer: SocketAddr,
    request: Request,
    caller_name: &mut Option<String>,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let parameters = Path::<HashMap<String, String>>::from_request_parts(&mut parts, &()).await;
    let parameters = parameters.map(|it| it.0);
    if parameters.is_err() && route.path.contains('{') {
        return Err(invalid("the path is not in UTF-8"));
    }
    let head = Head {
        peer: peer.ip(),
        arrived: covlens_model::unix_milliseconds(),
        uri: parts.uri,
        headers: parts.headers,
        parameters: parameters.unwrap_or_default(),
    };

    let shared = (Arc::clone(app), Arc::clone(route));
    let (head, pass, verdict) = blocking(move || {
        let mut pass = Pass::default();
        let verdict = admission::admit(&shared.0, &shared.1, &head, &mut pass);
        Ok((head, pass, verdict))
    })
    .await?;
    *caller_name = pass.caller.as_ref().map(|it| it.name.clone());
    verdict?;

    // Only now, so that a stranger cannot make us hold an upload.
    let (_turn, body) = match route.takes_upload() {
        true => {
            let turn = app.limits.uploads.acquire().await?;
            let body = read(body, app.limits.max_upload_bytes, WAIT_FOR_UPLOAD).await?;
            (Some(turn), body)
        }
        false if route.access == Access::Agent => (
            None,
            read(body, reports::MOST_MEBIBYTES << 20, WAIT_FOR_FORM).await?,
        ),
        false => (None, read(body, MAX_FORM_BYTES, WAIT_FOR_FORM).await?),
    };
    let (app, route) = (Arc::clone(app), Arc::clone(route));
    blocking(move || {
        let mut call = Call {
            db: app.database.connection()?,
            app: &app,
            head: &head,
            pass: &pass,
            body,
        };
        admission::check_proof(&route, &call)?;
        (route.handler)(&mut call)
    })
    .await
}

async fn read(body: Body, max_bytes: usize, patience: Duration) -> Result<Bytes> {
    let too_large = || {
        let message = format!(
            "the body is larger than {} MiB, or cut short",
            max_bytes >> 20
        );
        refuse(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > max_bytes as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(patience, axum::body::to_bytes(body, max_bytes)).await {
        Ok(bytes) => bytes.map_err(|_| too_large()),
        Err(_) => Err(refuse(
            StatusCode::REQUEST_TIMEOUT,
            "the body came too slowly",
        )),
    }
}
