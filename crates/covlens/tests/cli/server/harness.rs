//! Starts servers on loopback, and talks to them.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, process};

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request};

use crate::support::{COVLENS, Project};

pub const ADMIN: &str = "the-first-admin-token";

pub struct Database {
    pub address: String,
    home: Project,
}

pub struct Server {
    pub url: String,
    pub process: Child,
    home: Project,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Database {
    pub fn sqlite() -> Self {
        let home = Project::with(&[]);
        let address = format!("sqlite://{}/team.db", home.root.display());
        Self { address, home }
    }

    pub fn postgres() -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let cluster = env::var("COVLENS_TEST_POSTGRES").expect("no PostgreSQL: run scripts/test");
        let name = format!(
            "test_{}_{}",
            process::id(),
            COUNT.fetch_add(1, Ordering::Relaxed)
        );
        let mut client = postgres::Client::connect(&cluster, postgres::NoTls).unwrap();
        client
            .batch_execute(&format!("CREATE DATABASE {name}"))
            .unwrap();
        Self {
            address: format!("{}/{name}", cluster.rsplit_once('/').unwrap().0),
            home: Project::with(&[]),
        }
    }

    /// The first column of each row, which has to be text.
    pub fn ask(&self, sql: &str) -> Vec<String> {
        if self.address.starts_with("postgres") {
            let mut client = postgres::Client::connect(&self.address, postgres::NoTls).unwrap();
            return client
                .query(sql, &[])
                .unwrap()
                .iter()
                .map(|it| it.get(0))
                .collect();
        }
        let connection = rusqlite::Connection::open(self.home.root.join("team.db")).unwrap();
        let mut statement = connection.prepare(sql).unwrap();
        let rows = statement.query_map([], |row| row.get(0)).unwrap();
        rows.map(Result::unwrap).collect()
    }

    pub fn count(&self, table: &str) -> usize {
        self.ask(&format!("SELECT '' FROM {table}")).len()
    }

    pub fn serve(&self) -> Server {
        self.serve_with(ADMIN, &[])
    }

    pub fn serve_with(&self, token: &str, flags: &[&str]) -> Server {
        Server::start(token, &[&["--database", &self.address], flags].concat()).0
    }
}

impl Server {
    /// Also returns what it prints after its address.
    pub fn start(token: &str, flags: &[&str]) -> (Self, impl Iterator<Item = String> + use<>) {
        let home = Project::with(&[]);
        let any_port = (!flags.contains(&"--listen")).then_some("--listen=127.0.0.1:0");
        let mut process = (home.command(COVLENS))
            .arg("serve")
            .args(any_port)
            .args(flags)
            .env("COVLENS_TOKEN", token)
            .stdout(Stdio::piped())
            .stderr(File::create(home.root.join("log")).unwrap())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let mut lines = output.lines().map(Result::unwrap);
        let url = lines
            .next()
            .unwrap_or_default()
            .replace("Listening on ", "");
        let server = Self { url, process, home };
        assert!(!server.url.is_empty(), "{}", server.log());
        (server, lines)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.home.root.join("log")).unwrap()
    }

    /// `line` is such as `GET /healthz`.
    pub fn send(&self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> Reply {
        let (method, path) = line.split_once(' ').unwrap();
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url));
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        let config = ureq::Agent::config_builder().http_status_as_error(false);
        let agent = config.max_redirects(0).proxy(None).build().new_agent();
        let reply = match body.is_empty() {
            true => agent.run(request.body(()).unwrap()),
            false => agent.run(request.body(body).unwrap()),
        };
        let (head, mut body) = reply.unwrap().into_parts();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body: body.read_to_vec().unwrap(),
        }
    }

    pub fn call(&self, token: &str, line: &str, body: Value) -> Reply {
        let body = if body.is_null() {
            String::new()
        } else {
            body.to_string()
        };
        let authorization = format!("Bearer {token}");
        self.send(line, &[("authorization", &authorization)], body.as_bytes())
    }

    /// As the admin, and it has to work.
    #[track_caller]
    pub fn admin(&self, line: &str, body: Value) -> Reply {
        let reply = self.call(ADMIN, line, body);
        assert!(
            reply.status < 300,
            "{line}: {} {}",
            reply.status,
            reply.text()
        );
        reply
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.admin(&format!("GET {path}"), Value::Null)
    }

    pub fn builds(&self, project: &str) -> Vec<Value> {
        let answer = self.get(&format!("/api/v1/projects/{project}/builds?limit=200"));
        answer.json()["builds"].as_array().unwrap().clone()
    }

    /// Creates the project too.
    pub fn token(&self, project: &str, role: &str) -> String {
        self.admin(&format!("PUT /api/v1/projects/{project}"), Value::Null);
        let line = format!("POST /api/v1/projects/{project}/tokens");
        let answer = self
            .admin(&line, json!({ "name": role, "role": role }))
            .json();
        answer["token"].as_str().unwrap().to_owned()
    }

    pub fn configure(&self, project: &str, settings: Value) {
        self.admin(
            &format!("PUT /api/v1/projects/{project}/settings"),
            settings,
        );
    }

    pub fn welcomes(&self, mut project: Project) -> Project {
        project.env.insert("COVLENS_SERVER", self.url.clone());
        project.env.insert("COVLENS_TOKEN", ADMIN.to_owned());
        project
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

impl Reply {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    #[track_caller]
    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    #[track_caller]
    pub fn is(self, status: u16, text: &str) -> Self {
        assert_eq!(self.status, status, "{}", self.text());
        assert!(self.text().contains(text), "no {text:?} in {}", self.text());
        self
    }
}
