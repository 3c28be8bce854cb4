//! Input that is too large, too frequent or damaged.

use super::*;

const UPLOAD: &str = "POST /api/v1/projects/app/builds";
const HEADER_LENGTH: usize = "covlens build\n".len() + 4;

fn upload(server: &Server, body: &[u8]) -> harness::Reply {
    let authorization = format!("Bearer {ADMIN}");
    let headers = [
        ("authorization", &*authorization),
        ("expect", "100-continue"),
    ];
    server.send(UPLOAD, &headers, body)
}

/// A sound upload, from a build that is removed again.
fn parcel(server: &Server) -> Vec<u8> {
    let project = library(server);
    git(&project, "checkout -qb topic");
    replace(&project, "lib.py", "return 'a'", "return 'A'");
    run_and_push(&project, "--project app");
    let parcel = server.get("/api/v1/projects/app/builds/1/record").body;
    server.admin("DELETE /api/v1/projects/app/builds/1", Value::Null);
    parcel
}

fn repacked(parcel: &[u8], content: &[u8]) -> Vec<u8> {
    [
        &parcel[..HEADER_LENGTH],
        &zstd::encode_all(content, 1).unwrap(),
    ]
    .concat()
}

on_both! {
    fn an_upload_past_a_limit_or_damaged_is_refused_and_leaves_nothing(database) {
        let server = database.serve_with(ADMIN, &["--max-upload", "1"]);
        let parcel = parcel(&server);
        upload(&server, &vec![0; (1 << 20) + 1]).is(413, "larger than 1 MiB");
        upload(&server, &repacked(&parcel, &vec![0; (8 << 20) + 1])).is(413, "more than 8 MiB");
        upload(&server, &parcel[..parcel.len() - 9]).is(400, "cut short");
        upload(&server, b"{}").is(400, "not a build");
        assert_eq!((database.count("builds"), database.count("sources")), (0, 0));

        upload(&server, &parcel).is(200, "created");
        upload(&server, &parcel).is(200, "repeated");
        assert_eq!(database.count("builds"), 1);
    }

    fn a_mangled_upload_is_refused_or_can_be_shown(database) {
        let server = database.serve();
        let parcel = parcel(&server);
        let content = zstd::decode_all(&parcel[HEADER_LENGTH..]).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut stored = 0;
        for _ in 0..150 {
            let mut mangled = content.clone();
            mangled[random.usize(..content.len())] = random.u8(..12);
            let reply = upload(&server, &repacked(&parcel, &mangled));
            assert!([200, 400, 409].contains(&reply.status), "{}", server.log());
            if reply.status == 200 {
                stored += 1;
                let front = reply.json()["build"]["page"].as_str().unwrap().to_owned();
                for page in ["index", "tests", "change", "functions"] {
                    server.get(&front.replace("index", page));
                }
            }
        }
        assert!(stored > 0);
    }

    fn odd_names_are_text_or_are_refused(database) {
        let server = database.serve();
        let name = "a%2Fb%20%27%3B--%25%C3%89";
        server.admin(&format!("PUT /api/v1/projects/{name}"), Value::Null);
        let lower = name.replace("%89", "%A9");
        assert_eq!(server.get(&format!("/api/v1/projects/{lower}")).json()["name"], "a/b ';--%É");
        for odd in ["a%00b", "a%0Ab", "%FF", "%20"] {
            server.call(ADMIN, &format!("PUT /api/v1/projects/{odd}"), Value::Null).is(400, "error");
        }
        let line = format!("GET /api/v1/projects/{name}/builds?commit=%25");
        server.call(ADMIN, &line, Value::Null).is(400, "its hash");
    }

    fn one_callers_flood_spares_the_others(database) {
        let server = database.serve_with(ADMIN, &["--rate-limit", "5"]);
        let token = server.token("shop", "read");
        let mut replies = (0..100).map(|_| server.call(&token, "GET /api/v1/projects", Value::Null));
        let refusal = replies.find(|it| it.status != 200).unwrap().is(429, "too many");
        assert_eq!(refusal.header("retry-after"), "60");
        server.get("/api/v1/projects");
        for _ in 0..10 {
            server.send("GET /healthz", &[], &[]).is(200, "ok");
        }
    }
}
