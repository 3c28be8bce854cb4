//! Requests that always end, with replies of bounded size.

use std::fmt;
use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use ureq::http::header::{AUTHORIZATION, EXPECT};
use ureq::http::{HeaderMap, Response, StatusCode, Uri};
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Body};

const MOST_MEBIBYTES_OF_CALL: u64 = 2048;

#[derive(Clone, Copy)]
pub struct Patience {
    /// For a connection, and for each next byte.
    pub silence: Duration,
    pub whole_request: Duration,
}

/// Its errors never name the address, which may hold a password.
pub struct Service {
    agent: Agent,
    address: String,
}

#[derive(Clone, Copy)]
pub struct Upload<'a> {
    pub media_type: &'static str,
    pub bytes: &'a [u8],
}

pub struct Reply {
    pub status: u16,
    headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// An error of the service as a whole, after which more requests are unlikely to fare better.
#[derive(Debug)]
pub struct Outage(String);

impl Service {
    pub fn at(address: &str, patience: Patience) -> Result<Self> {
        let is_usable =
            |it: Uri| matches!(it.scheme_str(), Some("http" | "https")) && it.query().is_none();
        ensure!(
            address.parse().is_ok_and(is_usable),
            "the API's address must be an http:// or https:// URL with no query"
        );
        // It lacks post-quantum key exchange, but spares each install the large C build of aws-lc.
        #[allow(deprecated)]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(cryptography);
        let tls = tls.root_certs(trusted_authorities());
        let config = Agent::config_builder()
            .user_agent(concat!("covlens/", env!("CARGO_PKG_VERSION")))
            .accept("application/json")
            .http_status_as_error(false)
            .tls_config(tls.build())
            .timeout_connect(Some(patience.silence))
            .timeout_per_read(Some(patience.silence))
            .timeout_global(Some(patience.whole_request));
        Ok(Self {
            agent: config.build().new_agent(),
            address: address.trim_end_matches('/').to_owned(),
        })
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// `None` if there is no such thing.
    pub fn get(&self, route: &str, most_mebibytes: u64) -> Result<Option<String>> {
        let request = self.agent.get(format!("{}{route}", self.address));
        let reply = request.call().map_err(Outage::of)?;
        match reply.status() {
            StatusCode::OK => {}
            StatusCode::NOT_FOUND => return Ok(None),
            status if is_outage(status) => bail!(Outage(format!("the service answers {status}"))),
            status => bail!("the service answers {status}"),
        }
        let bytes = body_of(reply, most_mebibytes)?;
        Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    /// Follows no redirect, so that it reaches no other address.
    pub fn post_json(&self, route: &str, text: &str, most_mebibytes: u64) -> Result<Vec<u8>> {
        let request = self.agent.post(format!("{}{route}", self.address));
        let request = request.config().max_redirects(0).proxy(None).build();
        let reply = request.content_type("application/json").send(text);
        let reply = reply.map_err(Outage::of)?;
        let status = reply.status();
        ensure!(status == StatusCode::OK, "the service answers {status}");
        body_of(reply, most_mebibytes)
    }

    /// Follows no redirect, so that the token goes nowhere else. With a body, it is a POST.
    pub fn call(&self, route: &str, token: &str, body: Option<Upload>) -> Result<Reply> {
        let address = format!("{}{route}", self.address);
        let authorization = format!("Bearer {token}");
        let reply = match body {
            None => {
                let request = self.agent.get(address).config().max_redirects(0).build();
                request.header(AUTHORIZATION, authorization).call()
            }
            Some(body) => {
                let request = self.agent.post(address).config().max_redirects(0).build();
                let request = request.header(AUTHORIZATION, authorization);
                // A server that refuses a large body would otherwise only be heard to hang up.
                let request = request.header(EXPECT, "100-continue");
                request.content_type(body.media_type).send(body.bytes)
            }
        };
        let reply = reply.map_err(Outage::of)?;
        let status = reply.status();
        if is_outage(status) {
            bail!(Outage(format!("the server answers {status}")));
        }
        Ok(Reply {
            status: status.as_u16(),
            headers: reply.headers().clone(),
            body: body_of(reply, MOST_MEBIBYTES_OF_CALL)?,
        })
    }
}

/// A team's server often has a certificate from the team's own authority, which the system knows.
fn trusted_authorities() -> RootCerts {
    let found = rustls_native_certs::load_native_certs().certs;
    RootCerts::from(found.iter().map(|it| Certificate::from_der(it).to_owned()))
}

fn is_outage(status: StatusCode) -> bool {
    matches!(status.as_u16(), 429 | 502..=504)
}

fn body_of(mut reply: Response<Body>, most_mebibytes: u64) -> Result<Vec<u8>> {
    let most_bytes = most_mebibytes << 20;
    let too_large = format!("the reply is larger than {most_mebibytes} MiB");
    let announced = reply.body().content_length().unwrap_or(0);
    ensure!(announced <= most_bytes, too_large);
    let mut bytes = Vec::new();
    let mut body = reply.body_mut().as_reader().take(most_bytes + 1);
    body.read_to_end(&mut bytes).map_err(Outage::of)?;
    ensure!(body.limit() > 0, too_large);
    Ok(bytes)
}

impl Outage {
    fn of(error: impl Into<ureq::Error>) -> Self {
        Self(match error.into() {
            ureq::Error::Timeout(_) => "the request timed out".to_owned(),
            ureq::Error::Io(error) => format!("the connection failed: {error}"),
            ureq::Error::BadUri(_) => "an address is not valid".to_owned(),
            other => format!("the request failed: {other}"),
        })
    }
}

impl fmt::Display for Outage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Outage {}

#[cfg(test)]
mod tests {
    use std::io::{self, BufRead, BufReader, Write};
    use std::net::{TcpListener, TcpStream};
    use std::thread;

    use super::*;

    const SHORT: Duration = Duration::from_millis(200);
    const LONG: Duration = Duration::from_secs(600);

    fn error_from(
        (silence, whole_request): (Duration, Duration),
        reply: fn(&mut TcpStream) -> io::Result<()>,
    ) -> anyhow::Error {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        thread::spawn(move || {
            let (mut stream, _) = listener.accept()?;
            let request = BufReader::new(&stream).lines().map_while(Result::ok);
            request.take_while(|it| !it.is_empty()).for_each(drop);
            reply(&mut stream)
        });
        let patience = Patience {
            silence,
            whole_request,
        };
        let service = Service::at(&address, patience).unwrap();
        service.get("/", 1).unwrap_err()
    }

    #[test]
    fn a_silent_service_times_out() {
        let error = error_from((SHORT, LONG), |it| it.read_exact(&mut [0]));
        assert_eq!(error.to_string(), "the request timed out");
        assert!(error.is::<Outage>());
    }

    #[test]
    fn a_reply_that_trickles_for_ever_times_out() {
        let error = error_from((LONG, SHORT), |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n[")?;
            loop {
                stream.write_all(b" ")?;
                thread::sleep(SHORT / 10);
            }
        });
        assert_eq!(error.to_string(), "the request timed out");
    }

    #[test]
    fn a_reply_past_the_limit_is_refused_whether_or_not_its_size_is_announced() {
        let announced = error_from((LONG, LONG), |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 1048577\r\n\r\n")
        });
        let endless = error_from((LONG, LONG), |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
            io::copy(&mut io::repeat(b' '), stream).map(drop)
        });
        for error in [announced, endless] {
            assert_eq!(error.to_string(), "the reply is larger than 1 MiB");
        }
    }

    #[test]
    fn a_reply_that_is_cut_short_is_an_outage() {
        let error = error_from((LONG, LONG), |stream| {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n[]")
        });
        assert!(error.is::<Outage>(), "{error}");
    }
}
