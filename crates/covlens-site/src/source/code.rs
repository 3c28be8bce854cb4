//! A source as lines of escaped, highlighted HTML.

use std::fmt::Write;

use askama::filters::{Escaper, Html, HtmlSafe};
use covlens_analysis::words::text::is_deceptive;
use covlens_lang::highlighting::{Kind, Lexicon, highlights};

/// Only this module makes one, so it holds nothing that was not escaped.
#[derive(Default)]
pub struct Code(String);

impl HtmlSafe for Code {}

impl std::fmt::Display for Code {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub fn lines(extension: &str, text: &str) -> Vec<Code> {
    let text = text.trim_start_matches('\u{feff}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lexicon = Lexicon::of_file(extension, text.as_bytes());
    let mut lines = vec![Code::default()];
    let mut done = 0;
    for highlight in lexicon.map(|it| highlights(it, &text)).unwrap_or_default() {
        add(&mut lines, &text[done..highlight.bytes.start], None);
        done = highlight.bytes.end;
        add(&mut lines, &text[highlight.bytes], Some(highlight.kind));
    }
    add(&mut lines, &text[done..], None);
    lines.pop_if(|it| it.0.is_empty());
    lines
}

fn add(lines: &mut Vec<Code>, text: &str, kind: Option<Kind>) {
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 {
            lines.push(Code::default());
        }
        let line = lines.last_mut().expect("there is a first line");
        match kind.filter(|_| !part.is_empty()) {
            Some(kind) => line.add_with_class(part, class(kind)),
            None => line.add_text(part),
        }
    }
}

/// Short, since a large site has millions.
fn class(kind: Kind) -> &'static str {
    match kind {
        Kind::Keyword => "k",
        Kind::Text => "s",
        Kind::Number => "n",
        Kind::Comment => "c",
        Kind::Callee => "f",
    }
}

impl Code {
    fn add_with_class(&mut self, text: &str, class: &str) {
        self.0.extend(["<i class=\"", class, "\">"]);
        self.add_text(text);
        self.0 += "</i>";
    }

    fn add_text(&mut self, text: &str) {
        for part in text.split_inclusive(is_deceptive) {
            let last = part.chars().next_back().filter(|&it| is_deceptive(it));
            let plain = &part[..part.len() - last.map_or(0, char::len_utf8)];
            let _ = Html.write_escaped_str(&mut self.0, plain);
            if let Some(last) = last {
                let _ = write!(
                    self.0,
                    "<i class=\"hidden-character\">U+{:04X}</i>",
                    u32::from(last)
                );
            }
        }
    }
}
