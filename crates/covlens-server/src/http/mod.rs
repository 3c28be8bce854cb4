//! Connections, and the one way that every request takes. All async code is here.

mod admission;
pub mod call;
mod dispatching;
pub mod limits;
pub mod replies;
pub mod routes;

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use axum::Extension;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use serde_json::json;
use tokio::net::TcpListener;
use tower_layer::Layer;

use crate::telemetry::log;
use crate::{App, retention};

const WAIT_FOR_HEADERS: Duration = Duration::from_secs(30);
const WAIT_AT_SHUTDOWN: Duration = Duration::from_secs(20);
const PAUSE_AFTER_FAILED_ACCEPT: Duration = Duration::from_millis(200);
const BETWEEN_LOOKS_FOR_STOP: Duration = Duration::from_millis(50);
const BETWEEN_SWEEPS: Duration = Duration::from_secs(3600);
const MAX_HEADER_BYTES: usize = 64 << 10;

pub async fn serve(app: Arc<App>, listener: std::net::TcpListener) -> Result<()> {
    listener.set_nonblocking(true)?;
    let listener = TcpListener::from_std(listener)?;
    let mut stopping = pin!(until_set(covlens_system::status_on_stop()?));
    let address = listener.local_addr()?.to_string();
    log("info", "listening", json!({ "address": address }));
    tokio::spawn(sweep_regularly(Arc::clone(&app)));

    let router = dispatching::router(&app);
    let connections = GracefulShutdown::new();
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new());
    http.header_read_timeout(WAIT_FOR_HEADERS);
    http.max_buf_size(MAX_HEADER_BYTES);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stopping => break,
        };
        match accepted {
            Ok((stream, peer)) => {
                stream.set_nodelay(true).ok();
                let service = TowerToHyperService::new(Extension(peer).layer(router.clone()));
                tokio::spawn(
                    connections.watch(http.serve_connection(TokioIo::new(stream), service)),
                );
            }
            Err(error) => {
                log("error", "accept", json!({ "error": error.to_string() }));
                tokio::time::sleep(PAUSE_AFTER_FAILED_ACCEPT).await;
            }
        }
    }
    drop(listener);
    let has_drained = tokio::time::timeout(WAIT_AT_SHUTDOWN, connections.shutdown()).await;
    log("info", "stopped", json!({ "drained": has_drained.is_ok() }));
    Ok(())
}

async fn until_set(status: Arc<AtomicUsize>) {
    while status.load(Ordering::Relaxed) == 0 {
        tokio::time::sleep(BETWEEN_LOOKS_FOR_STOP).await;
    }
}

async fn sweep_regularly(app: Arc<App>) {
    loop {
        app.limits.forget_idle_callers();
        let app = Arc::clone(&app);
        let swept = blocking(move || retention::sweep(&mut *app.database.connection()?));
        if let Err(error) = swept.await {
            log(
                "error",
                "retention",
                json!({ "error": format!("{error:#}") }),
            );
        }
        tokio::time::sleep(BETWEEN_SWEEPS).await;
    }
}

/// A panic becomes an error.
async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}
