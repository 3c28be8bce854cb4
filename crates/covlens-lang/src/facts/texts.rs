//! Strings, as far as they may be the address of a route or a request.

use covlens_model::facts::{Action, NOTHING, Node, Part};

use super::FactsBuilder;

const LONGEST: usize = 300;
const VERBS: [&str; 7] = ["get", "post", "put", "patch", "delete", "head", "options"];
const OTHER_ROUTING_WORDS: [&str; 5] = ["any", "group", "handle", "route", "mount"];

/// Whether any string is worth keeping as an argument of a method with this name.
pub fn is_routing_word(name: &str) -> bool {
    (VERBS.iter().chain(&OTHER_ROUTING_WORDS)).any(|it| name.eq_ignore_ascii_case(it))
}

impl FactsBuilder {
    pub fn text(&mut self, text: &str) -> Node {
        let is_address = text.contains('/') && text.split(' ').count() <= 2 && !text.contains('\n');
        match is_address || VERBS.iter().any(|it| text.eq_ignore_ascii_case(it)) {
            true => self.any_text(text),
            false => NOTHING,
        }
    }

    pub fn any_text(&mut self, text: &str) -> Node {
        if text.len() > LONGEST {
            return NOTHING;
        }
        let name = self.name(text);
        self.make(Action::Text(name))
    }

    pub fn literal_part(&mut self, text: &str) -> Part {
        Part::Literal(self.name(&text[..text.floor_char_boundary(LONGEST)]))
    }

    pub fn value_part(&mut self, node: Node, code: &str) -> Part {
        Part::Value(node, self.name(&code[..code.floor_char_boundary(60)]))
    }

    /// Prose gives `NOTHING`, and so does a sum that has nothing in it.
    pub fn join(&mut self, parts: Vec<Part>) -> Node {
        let literals = parts.iter().filter_map(|it| match it {
            Part::Literal(name) => Some(self.facts.name(*name)),
            Part::Value(..) => None,
        });
        let is_prose = literals
            .clone()
            .map(|it| it.matches([' ', '\n']).count())
            .sum::<usize>()
            > 1;
        let has_value = parts
            .iter()
            .any(|it| matches!(it, Part::Value(node, _) if *node != NOTHING));
        if is_prose || !(has_value || literals.clone().any(|it| it.contains('/'))) {
            return NOTHING;
        }
        self.facts.joins.push(parts);
        self.make(Action::Join(self.facts.joins.len() as u32 - 1))
    }

    /// With a slash between each two.
    pub fn join_as_path(&mut self, parts: &[Part]) -> Node {
        let slash = self.literal_part("/");
        let parts = parts.iter().flat_map(|&it| [slash, it]).skip(1);
        self.join(parts.collect())
    }

    /// `template` has places such as `%s` or `{name}`, as `opening` says, which `values` fill in turn.
    pub fn format(&mut self, template: &str, opening: char, values: &[Part]) -> Node {
        let is_closing = |it: char| {
            if opening == '{' {
                it == '}'
            } else {
                it.is_ascii_alphabetic()
            }
        };
        let mut pieces = template.split(opening);
        let mut parts = vec![self.literal_part(pieces.next().unwrap_or_default())];
        for (index, piece) in pieces.enumerate() {
            parts.push(
                values
                    .get(index)
                    .copied()
                    .unwrap_or_else(|| self.value_part(NOTHING, "")),
            );
            parts.push(self.literal_part(piece.split_once(is_closing).map_or("", |it| it.1)));
        }
        self.join(parts)
    }
}
