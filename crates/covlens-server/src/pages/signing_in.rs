use anyhow::Result;
use askama::Template;
use axum::http::StatusCode;
use axum::http::header::SET_COOKIE;
use axum::response::Response;
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use serde::Deserialize;

use super::{get, post, show};
use crate::accounts::{Identity, people, sessions, tokens};
use crate::http::call::Call;
use crate::http::replies::{see_other, with_status};
use crate::http::routes::{Access, Route};

#[derive(Template)]
#[template(path = "sign_in.html")]
struct Page<'a> {
    form: &'a Form,
    problem: Option<&'a str>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    name: String,
    password: String,
    token: String,
    /// The page that was wanted.
    next: String,
}

pub fn routes() -> Vec<Route> {
    vec![
        get("/sign-in", Access::Open, ask),
        post("/sign-in", Access::Open, sign_in),
        post("/sign-out", Access::Known, sign_out),
    ]
}

fn ask(call: &mut Call) -> Result<Response> {
    let form = &call.query()?;
    show(
        call,
        "Sign in",
        &[],
        &Page {
            form,
            problem: None,
        },
    )
}

fn sign_in(call: &mut Call) -> Result<Response> {
    let form: &Form = &call.form()?;
    call.app.limits.count_guess(&form.name, call.head.peer)?;
    let (identity, problem) = match form.token.is_empty() {
        true => (
            people::with_password(&mut call.db, &form.name, &form.password)?,
            "the name or the password is wrong",
        ),
        false => (
            tokens::caller_with(&mut call.db, &form.token)?.map(|it| it.identity),
            "the token is wrong or revoked",
        ),
    };
    let Some(identity) = identity else {
        let problem = Some(problem);
        let page = show(call, "Sign in", &[], &Page { form, problem })?;
        return Ok(with_status(StatusCode::FORBIDDEN, page));
    };
    enter(
        call,
        identity,
        if is_ours(&form.next) { &form.next } else { "/" },
    )
}

/// A browser takes `//host` and `/\host` for another site.
fn is_ours(address: &str) -> bool {
    let is_plain = address
        .bytes()
        .all(|it| it.is_ascii_graphic() && it != b'\\');
    is_plain && address.starts_with('/') && !address.starts_with("//")
}

/// Begins a session in the place of any that the browser has.
pub fn enter(call: &mut Call, identity: Identity, address: &str) -> Result<Response> {
    leave(call)?;
    let secret = sessions::begin(&mut call.db, identity)?;
    with_cookie(
        call,
        see_other(address)?,
        secret,
        sessions::LIFETIME_SECONDS,
    )
}

fn sign_out(call: &mut Call) -> Result<Response> {
    leave(call)?;
    with_cookie(call, see_other("/sign-in")?, String::new(), 0)
}

fn leave(call: &mut Call) -> Result<()> {
    let session = call.pass.session.as_ref();
    session.map_or(Ok(()), |it| sessions::end(&mut call.db, it))
}

fn with_cookie(
    call: &Call,
    mut response: Response,
    secret: String,
    seconds: i64,
) -> Result<Response> {
    // Behind a proxy, only the browser knows that it speaks HTTPS.
    let origin = call.head.header("origin").unwrap_or_default();
    let cookie = Cookie::build((sessions::COOKIE, secret))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(origin.starts_with("https:"))
        .max_age(Duration::seconds(seconds));
    let value = cookie.to_string().parse()?;
    response.headers_mut().insert(SET_COOKIE, value);
    Ok(response)
}
