//! Answers as version 3 of the CPAN Testers API does, for the distribution Acme-Cart.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

use serde_json::{Value, json};

use super::testers::Run;
use crate::support::wait_until;

pub const UPLOADS: &str = "/upload/dist/Acme-Cart";
pub const SUMMARY: &str = "/summary/Acme-Cart/1.10";

const CHUNK_BYTES: usize = 1500;

pub struct Server {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
pub struct State {
    replies: HashMap<String, (u16, String)>,
    pub requests: Vec<String>,
    /// Requests for reports wait while this is set.
    pub holds_reports: bool,
    pub unanswered: usize,
    pub most_unanswered: usize,
}

pub fn guid(index: usize) -> String {
    format!("{index:08x}-0000-11f0-8000-0123456789ab")
}

pub fn report_route(index: usize) -> String {
    format!("/report/{}", guid(index))
}

pub fn upload(version: &str, day: u32) -> Value {
    json!({
        "dist": "Acme-Cart",
        "version": version,
        "author": "AUTHOR",
        "filename": format!("Acme-Cart-{version}.tar.gz"),
        "released": format!("2026-01-{day:02}T00:00:00Z"),
    })
}

impl Server {
    /// Version 1.10 is the only release. The runs are its reports, oldest first.
    pub fn with(runs: &[Run]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            address: listener.local_addr().unwrap(),
            state: Arc::default(),
        };
        let state = Arc::clone(&server.state);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = Arc::clone(&state);
                thread::spawn(move || serve(stream, &state));
            }
        });
        server.reply(UPLOADS, 200, json!([upload("1.10", 1)]));
        server.publish("1.10", runs);
        server
    }

    pub fn publish(&self, version: &str, runs: &[Run]) {
        let mut rows = Vec::new();
        for (index, run) in runs.iter().enumerate() {
            rows.push(run.row(version, index));
            self.reply(&report_route(index), 200, run.report(version));
        }
        let status = if rows.is_empty() { 404 } else { 200 };
        let route = format!("/summary/Acme-Cart/{version}");
        self.reply(&route, status, Value::from(rows));
    }

    pub fn reply(&self, route: &str, status: u16, body: impl ToString) {
        let reply = (status, body.to_string());
        self.state().replies.insert(format!("/v3{route}"), reply);
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }

    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state().requests)
    }
}

fn serve(mut stream: TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head = Vec::from_iter(lines.take_while(|it| !it.is_empty()));
    let path = head[0].split(' ').nth(1).unwrap();
    let (status, body) = reply_to(path, state);

    let mut reply = Vec::new();
    write!(
        reply,
        "HTTP/1.1 {status} \r\nContent-Type: application/json\r\n"
    )?;
    write!(
        reply,
        "Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n"
    )?;
    for chunk in body.as_bytes().chunks(CHUNK_BYTES).chain([&b""[..]]) {
        write!(reply, "{:x}\r\n", chunk.len())?;
        reply.extend([chunk, b"\r\n"].concat());
    }
    stream.write_all(&reply)
}

fn reply_to(path: &str, state: &Mutex<State>) -> (u16, String) {
    {
        let mut state = state.lock().unwrap();
        state.requests.push(path.to_owned());
        state.unanswered += 1;
        state.most_unanswered = state.most_unanswered.max(state.unanswered);
    }
    let is_held = || path.starts_with("/v3/report/") && state.lock().unwrap().holds_reports;
    wait_until("reports are let through", || !is_held());

    let mut state = state.lock().unwrap();
    state.unanswered -= 1;
    let not_found = json!({ "errors": [{ "message": "Not found", "path": "/" }] });
    let reply = state.replies.get(path).cloned();
    reply.unwrap_or((404, not_found.to_string()))
}
