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
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use covlens_client::team::CREATED_PROJECT_HEADER;
use serde_json::json;

use super::call::{Call, Head, Pass};
use super::limits::MAX_FORM_BYTES;
use super::routes::{Access, Route, routes};
use super::{admission, blocking, replies};
use crate::live::reports;
use crate::refusal::{Refusal, invalid, refuse};
use crate::telemetry::log;
use crate::{App, api, names, pages};

const WAIT_FOR_FORM: Duration = Duration::from_secs(30);
const WAIT_FOR_UPLOAD: Duration = Duration::from_secs(600);

/// What admission has found that is told even if the request then fails.
#[derive(Default)]
struct Noted {
    caller: Option<String>,
    created_project: Option<String>,
}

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
    let mut noted = Noted::default();
    let outcome = handle(&app, &route, peer, request, &mut noted).await;
    let fault = outcome.as_ref().err().filter(|it| !it.is::<Refusal>());
    let fault = fault.map(|it| format!("{it:#}"));
    let mut response = outcome.unwrap_or_else(|error| replies::failure(&route, &uri, &error));
    if let Some(name) = &noted.created_project {
        response = (
            [(CREATED_PROJECT_HEADER, names::in_address(name))],
            response,
        )
            .into_response();
    }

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
        "caller": noted.caller,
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
    noted: &mut Noted,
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
    noted.caller = pass.caller.as_ref().map(|it| it.name.clone());
    let created = pass.project.as_ref().filter(|_| pass.has_created_project);
    noted.created_project = created.map(|it| it.name.clone());
    verdict?;

    // Only now, so that a stranger cannot make us hold an upload.
    let _turn = match route.takes_upload() {
        true => Some(app.limits.uploads.acquire().await?),
        false => None,
    };
    let (max_bytes, patience) = match route.access {
        _ if route.takes_upload() => (app.limits.max_upload_bytes, WAIT_FOR_UPLOAD),
        Access::Agent => (reports::MOST_MEBIBYTES << 20, WAIT_FOR_FORM),
        _ => (MAX_FORM_BYTES, WAIT_FOR_FORM),
    };
    let body = read(body, max_bytes, patience).await?;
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
