//! Logs as lines of JSON, and metrics for Prometheus. Neither holds a secret or a query.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use serde_json::{Value, json};

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    pub uploads: Counter,
}

pub fn log(level: &str, event: &str, fields: Value) {
    let time = jiff::Timestamp::now().to_string();
    let mut line = json!({ "time": time, "level": level, "event": event });
    if let (Value::Object(line), Value::Object(fields)) = (&mut line, fields) {
        line.extend(fields);
    }
    // A closed log must not stop the server.
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("covlens"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.005, 2.0, 12))
            }),
            uploads: Counter::default(),
        };
        let registry = &mut metrics.registry;
        let (requests, durations) = (metrics.requests.clone(), metrics.durations.clone());
        registry.register("http_requests", "Requests answered", requests);
        registry.register("http_request_duration_seconds", "Time to answer", durations);
        registry.register("uploads", "Uploads stored", metrics.uploads.clone());
        metrics
    }

    /// `route` is a pattern, so that callers cannot add labels without end.
    pub fn count(&self, method: &str, route: &str, status: u16, duration: Duration) {
        let mut labels = vec![("method", method.to_owned()), ("route", route.to_owned())];
        (self.durations.get_or_create(&labels)).observe(duration.as_secs_f64());
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }

    pub fn text(&self) -> Result<String> {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)?;
        Ok(text)
    }
}
