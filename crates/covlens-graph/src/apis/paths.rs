//! Paths of routes and requests, in one spelling.

use covlens_model::graph::Host;

use super::texts::HOLE;

pub fn segments(path: &str) -> impl Iterator<Item = &str> + Clone {
    path.split('/').filter(|it| !it.is_empty())
}

/// With each parameter as `{name}`, and whether the last takes all that follows.
pub fn of_route(written: &str) -> (String, bool) {
    let mut is_open_ended = false;
    let names = split_outside_of_braces(written)
        .into_iter()
        .filter(|it| !it.is_empty() && *it != "{$}");
    let names = names.map(|segment| {
        is_open_ended = segment.starts_with('*')
            || ["...}", "<path:", ":path}", "{*"]
                .iter()
                .any(|it| segment.contains(it));
        with_plain_parameters(segment)
    });
    let mut path = format!("/{}", Vec::from_iter(names).join("/"));
    if path.len() > 1 && (written.ends_with('/') || written.ends_with("/{$}")) {
        path.push('/');
    }
    (path, is_open_ended)
}

/// A pattern within braces may have slashes.
fn split_outside_of_braces(path: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_border = |it: char| {
        depth += i32::from(it == '{') - i32::from(it == '}');
        it == '/' && depth <= 0
    };
    path.split(is_border).collect()
}

fn with_plain_parameters(segment: &str) -> String {
    let name_at = |text: &str| {
        let text = text.trim_start_matches('*');
        text[..text
            .find(|it: char| !it.is_alphanumeric() && it != '_')
            .unwrap_or(text.len())]
            .to_owned()
    };
    let (mut plain, mut rest) = (String::new(), segment);
    while let Some(start) = rest.find([':', '{', '<', '*', HOLE]) {
        let (before, opening, after) = (&rest[..start], rest.as_bytes()[start], &rest[start + 1..]);
        let closed_by = |end: char| {
            after
                .rsplit_once(end)
                .filter(|it| !it.0.contains(['{', '<']) || it.0.contains(':'))
                .or(after.split_once(end))
        };
        let (name, next) = match opening {
            b'{' => closed_by('}').map_or((String::new(), ""), |it| (name_at(it.0), it.1)),
            // Flask names a converter first.
            b'<' => after.split_once('>').map_or((String::new(), ""), |it| {
                (name_at(it.0.rsplit(':').next().unwrap_or_default()), it.1)
            }),
            b':' if !before.ends_with(char::is_alphanumeric) => {
                let name = name_at(after);
                let next = &after[after.find(&name).unwrap_or(0) + name.len()..];
                (
                    name,
                    if next.starts_with('(') {
                        ""
                    } else {
                        next.trim_start_matches(['?', '*', '+'])
                    },
                )
            }
            // A colon within a word is only that, as in `/books:search`.
            b':' => {
                plain.extend([before, ":"]);
                rest = after;
                continue;
            }
            b'*' => (
                Some(name_at(after))
                    .filter(|it| !it.is_empty())
                    .unwrap_or("*".to_owned()),
                "",
            ),
            _ => (String::new(), after),
        };
        plain.extend([before, "{", &name, "}"]);
        rest = next;
    }
    plain + rest
}

/// `None` unless some of its path is known. `hints` are the code of its holes.
pub fn of_request(address: &str, hints: &str) -> Option<(Host, String)> {
    let address = address.split(['?', '#']).next()?;
    let (host, path) = match address.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None if address.starts_with(HOLE) => address.split_once('/')?,
        None => ("", address),
    };
    if host.ends_with(HOLE) && path.is_empty() && !address.ends_with('/') {
        return None;
    }
    let count = segments(path).count();
    let names = segments(path)
        .enumerate()
        .map(|(index, name)| match name.trim_end_matches(HOLE) {
            // What follows the last name is more likely a query than more of it.
            start if index + 1 == count && !start.is_empty() && !start.contains(HOLE) => start,
            _ if name.contains(HOLE) => "{}",
            _ => name,
        });
    let names = Vec::from_iter(names);
    if !names.is_empty() && names.iter().all(|it| *it == "{}") {
        return None;
    }
    let name = host.split(':').next()?.rsplit('@').next()?;
    let is_local = name.is_empty()
        || name == "localhost"
        || name.starts_with(|it: char| it.is_ascii_digit() || it == '[');
    let host = match is_local || name.contains(HOLE) {
        true => Host::Hinted(format!("{hints}{}", name.replace(HOLE, " "))),
        false => Host::Named(name.to_owned()),
    };
    Some((host, format!("/{}", names.join("/"))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_framework_spells_a_parameter_alike() {
        let spellings = [
            ":id",
            ":id?",
            r":id(\d+)",
            "{id}",
            "{id:[0-9/]{1,3}}",
            "<id>",
            "<int:id>",
            "{id...}",
            "*id",
        ];
        for spelling in spellings {
            assert_eq!(
                of_route(&format!("orders//{spelling}")).0,
                "/orders/{id}",
                "{spelling}"
            );
        }
        assert_eq!(
            of_route("/:from-:to/{a}.{b}/books:search/").0,
            "/{from}-{to}/{a}.{b}/books:search/"
        );
        assert_eq!(of_route("/files/*"), ("/files/{*}".to_owned(), true));
        assert_eq!(of_route("/{$}"), ("/".to_owned(), false));
    }

    #[test]
    fn a_request_keeps_what_is_known_of_its_path() {
        let path = |address: &str| of_request(address, "").map(|it| it.1);
        for address in [
            "http://orders:80/a/\0?b=/c",
            "\0/a/\0",
            "\0://\0:\0/a/\0/",
            "/a/\0\0",
        ] {
            assert_eq!(path(address).as_deref(), Some("/a/{}"), "{address:?}");
        }
        for address in ["\0", "\0\0", "http://\0", "http://orders\0", "\0/\0"] {
            assert_eq!(path(address), None, "{address:?}");
        }
    }
}
