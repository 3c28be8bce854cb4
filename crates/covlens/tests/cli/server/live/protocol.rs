//! Reports as any agent may send them.

use std::io::Read;

use super::*;

/// Returns the request line for reports.
fn deployed(server: &Server, database: &Database) -> (Project, String) {
    let project = python_service(server);
    project
        .covlens("instrument --project shop --out ../mirror")
        .exits(0)
        .says("python in a mirror");
    let token = database.ask("SELECT token FROM deployments").remove(0);
    (project, format!("POST /api/v1/hits?token={token}"))
}

fn report(sent: i64, slices: &[(i64, i64, &[u32])]) -> Vec<u8> {
    let slices = slices
        .iter()
        .map(|(from, to, gaps)| json!({ "from": from, "to": to, "gaps": gaps }));
    json!({ "sent": sent, "slices": Value::from_iter(slices) })
        .to_string()
        .into()
}

on_both! {
    fn only_listed_origins_may_report(database) {
        let server = database.serve();
        let (project, line) = deployed(&server, database);
        let from = |origin| server.send(&line, &[("origin", origin)], &report(0, &[(0, 0, &[0])]));
        server.configure("shop", json!({ "origins": ["HTTPS://Shop.example.com:443/", "http://*.test:8080"] }));
        for origin in ["null", "http://shop.example.com", "https://shop.example.com.test", "http://a.b.test:8080"] {
            assert!(!from(origin).is(403, "origin").headers.contains_key("access-control-allow-origin"));
        }
        assert_eq!(covered(&project, "", "lib.py").unwrap(), [0; 0]);
        for origin in ["https://shop.example.com", "http://pay.test:8080"] {
            assert_eq!(from(origin).is(200, "arrived").header("access-control-allow-origin"), origin);
        }
        assert_ne!(covered(&project, "", "lib.py").unwrap(), [0; 0]);
        for wrong in ["*", "shop.example.com", "https://example.com/shop", "https://*"] {
            let settings = json!({ "origins": [wrong] });
            server.call(ADMIN, "PUT /api/v1/projects/shop/settings", settings).is(400, "no origin");
        }
    }

    fn a_bad_report_is_refused_whole(database) {
        let server = database.serve();
        let (project, line) = deployed(&server, database);
        let send = |body: &[u8]| server.send(&line, &[], body);
        send(&report(0, &[(0, 0, &[0]), (0, 0, &[u32::MAX, u32::MAX])])).is(400, "no slot");
        send(&report(0, &[(0, 0, &[0][..]); 1001])).is(400, "at most");
        send(b"{\"sent\": 1").is(400, "cannot use the body");
        assert_eq!(covered(&project, "", "lib.py").unwrap(), [0; 0]);
        send(&report(i64::MIN, &[(i64::MAX, i64::MIN, &[0, 0])])).is(200, "");
    }

    fn an_agent_whose_clock_is_wrong_still_credits_the_right_case(database) {
        let server = database.serve();
        let (_, line) = deployed(&server, database);
        let in_1970 = Instant::now();
        let clock = || in_1970.elapsed().as_millis() as i64;
        let sent = clock();
        let answer = server.send(&line, &[], &report(sent, &[])).json();
        let exchange = json!([sent, answer["arrived"], answer["answered"], clock()]);
        let mut during = 0;
        in_case(&server, "main", "before", || {});
        in_case(&server, "main", "wanted", || during = clock());
        in_case(&server, "main", "after", || {});

        let slices = json!([{ "from": during, "to": during, "gaps": [0, 1, 1, 1, 1, 1, 1, 1] }]);
        let late = json!({ "sent": during, "exchange": exchange, "slices": slices });
        server.send(&line, &[], late.to_string().as_bytes()).is(200, "");
        assert_eq!(cases_at(&server, "main", "lib.py", 2), ["wanted"]);
    }
}

#[test]
fn the_server_follows_no_redirect_from_an_allowed_address() {
    let database = Database::sqlite();
    let server = database.serve();
    let [allowed, other] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let allow = |token: &str, address: &str| {
        server.call(
            token,
            "POST /api/v1/pull-addresses",
            json!({ "address": address }),
        )
    };
    let address = allowed.local_addr().unwrap().to_string();
    allow(&server.token("shop", "admin"), &address).is(403, "admins of the server");
    for wrong in [
        "",
        "file:///etc/hosts",
        &format!("http://name:secret@{address}"),
    ] {
        allow(ADMIN, wrong).is(400, "an address is");
    }
    allow(ADMIN, &address).is(204, "");

    let (mut stream, _) = allowed.accept().unwrap();
    let mut request = Vec::new();
    while !request.ends_with(b"[]") {
        Read::take(&stream, 1).read_to_end(&mut request).unwrap();
    }
    let target = other.local_addr().unwrap();
    write!(
        stream,
        "HTTP/1.1 307 Moved\r\nLocation: http://{target}/\r\nContent-Length: 0\r\n\r\n"
    )
    .unwrap();
    wait_until("the problem is noted", || {
        server.get("/admin").text().contains("answers 307")
    });
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err());
}
