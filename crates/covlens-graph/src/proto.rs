//! The services that a `.proto` file declares.

use covlens_analysis::text_lines;
use covlens_model::{ContentHash, ProjectPath};

#[derive(Clone)]
pub struct ProtoFile {
    pub path: ProjectPath,
    pub source: ContentHash,
    /// Its outermost messages and enums, each with its first line and its last.
    pub messages: Vec<(String, [u32; 2])>,
    pub(crate) services: Vec<Service>,
}

#[derive(Clone)]
pub(crate) struct Service {
    pub package: String,
    pub name: String,
    /// Each with its first line and its last.
    pub methods: Vec<(String, [u32; 2])>,
}

impl Service {
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.package, self.name)
            .trim_start_matches('.')
            .to_owned()
    }
}

impl ProtoFile {
    pub fn read(path: ProjectPath, bytes: &[u8]) -> Self {
        let text =
            String::from_utf8_lossy(&Vec::from_iter(text_lines(bytes)).join(&b'\n')).into_owned();
        let tokens = tokens(&text);
        let (mut package, mut services, mut depth) = ("", Vec::<Service>::new(), 0_usize);
        let (mut is_in_service, mut messages, mut open_message) = (false, Vec::new(), None);
        for (index, &(token, line)) in tokens.iter().enumerate() {
            let name = tokens.get(index + 1).map_or("", |it| it.0);
            let starts_statement = index == 0 || matches!(tokens[index - 1].0, ";" | "{" | "}");
            match (token, depth) {
                ("{", _) => depth += 1,
                ("}", _) => {
                    depth = depth.saturating_sub(1);
                    is_in_service &= depth > 0;
                    let closed = open_message.take_if(|_| depth == 0);
                    messages.extend(closed.map(|(name, first)| (name, [first, line])));
                }
                ("package", 0) if starts_statement => package = name,
                ("message" | "enum", 0) if starts_statement => {
                    open_message = Some((name.to_owned(), line))
                }
                ("service", 0) if starts_statement => {
                    is_in_service = true;
                    services.push(Service {
                        package: String::new(),
                        name: name.to_owned(),
                        methods: Vec::new(),
                    });
                }
                ("rpc", 1) if starts_statement && is_in_service => {
                    let end = tokens[index..].iter().find(|it| matches!(it.0, ";" | "{"));
                    let lines = [line, end.map_or(line, |it| it.1)];
                    services
                        .last_mut()
                        .into_iter()
                        .for_each(|it| it.methods.push((name.to_owned(), lines)));
                }
                _ => {}
            }
        }
        services
            .iter_mut()
            .for_each(|it| it.package = package.to_owned());
        let source = ContentHash::of(bytes);
        Self {
            path,
            source,
            messages,
            services,
        }
    }
}

/// Names and punctuation, each with its line. Comments and strings are left out.
fn tokens(text: &str) -> Vec<(&str, u32)> {
    let is_of_name = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '.';
    let (mut tokens, mut rest, mut line) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        let up_to = |end: &str, from: usize| {
            rest[from..]
                .find(end)
                .map_or(rest.len(), |it| from + it + end.len())
        };
        let length = match first {
            _ if rest.starts_with("//") => up_to("\n", 2),
            _ if rest.starts_with("/*") => up_to("*/", 2),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closing = rest[1..].find(|it| {
                    let closes = !is_escaped && it == first;
                    is_escaped = !is_escaped && it == '\\';
                    closes
                });
                closing.map_or(rest.len(), |it| it + 2)
            }
            _ if is_of_name(first) => rest.find(|it| !is_of_name(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        if is_of_name(first) || ";{}".contains(first) {
            tokens.push((token, line));
        }
        line += token.matches('\n').count() as u32;
        rest = after;
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_file_is_read_as_far_as_it_goes() {
        let sound = "package shop.v1; /* a */ message Order { Item item = 1 [a = \"}\"]; message Item {} }\n\
            service Orders { // b\n rpc Create(stream Order) returns (.shop.Order) { option (a) = { b: 'c' }; } }";
        let path = ProjectPath::try_from("a.proto".to_owned()).unwrap();
        covlens_fuzz::try_damaged(sound.as_bytes(), 10_000, |text| {
            !ProtoFile::read(path.clone(), text).services.is_empty()
        });
    }
}
