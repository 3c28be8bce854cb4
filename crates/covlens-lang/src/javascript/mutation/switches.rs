//! The code in which any one edit can be switched on.
//!
//! It asks the runtime `on(number, differs)` at each mutant, and calls `on()` in each round of a
//! loop. `differs` is false if the mutant would give the same value this time. Operators are applied
//! by functions that the file declares, so that what they throw belongs to its own realm.
//!
//! A function whose text is run elsewhere throws. Its tests then get cold trials, as they must.

use std::collections::{BTreeMap, HashMap};

use covlens_model::Mutator;
use oxc_ast::ast::Program;
use oxc_span::Span;

use super::finder::{Found, Site, Switch};
use crate::javascript::probes::{CONNECTION, function_name};
use crate::javascript::syntax::bytes_of;
use crate::mutation::operators::substitutes;
use crate::splice::Edits;

const NO_MUTANT: &str = "-1";

/// `switches` has outer ones first.
pub fn code(text: &str, program: &Program, found: &Found, switches: &[(u32, &Site)]) -> Vec<u8> {
    let mut writer = Writer {
        text,
        on: function_name(text),
        edits: Edits::default(),
        helpers: BTreeMap::new(),
    };
    if program.source_type.is_typescript() {
        writer.turn_off_type_checks(program);
    }
    for &offset in &found.open_seams {
        writer.edits.insert(offset, ";".to_owned());
    }
    for &body in &found.loop_bodies {
        writer.wrap(body, format!("{{{}();", writer.on), "}");
    }

    let mut operators: HashMap<(Span, Mutator), u32> = HashMap::new();
    for (number, site) in switches {
        if let Switch::Operator { token } = site.switch {
            operators.insert((token, site.mutator), *number);
        }
    }
    for (number, site) in switches {
        writer.switch(*number, site, &mut operators);
    }
    writer.finish()
}

struct Writer<'s> {
    text: &'s str,
    on: String,
    edits: Edits<String>,
    /// The parameters and body of each function that the switches call, with its name.
    helpers: BTreeMap<String, String>,
}

impl Writer<'_> {
    fn turn_off_type_checks(&mut self, program: &Program) {
        let (offset, comment) = match &program.hashbang {
            Some(line) => (line.span.end, "\n// @ts-nocheck"),
            None if self.text.starts_with('\u{feff}') => (3, "// @ts-nocheck\n"),
            None => (0, "// @ts-nocheck\n"),
        };
        self.edits.insert(offset, comment.to_owned());
    }

    fn wrap(&mut self, span: Span, before: String, after: impl Into<String>) {
        self.edits.wrap(bytes_of(span), before, after.into());
    }

    /// Gives the name of a hoisted function with this definition.
    fn helper(&mut self, definition: String) -> String {
        let next = format!("{}_{}", self.on, self.helpers.len());
        self.helpers.entry(definition).or_insert(next).clone()
    }

    /// A variable that is read right after it is set, so that all switches can share it.
    fn held(&self) -> String {
        format!("{}_held", self.on)
    }

    fn switch(&mut self, number: u32, site: &Site, operators: &mut HashMap<(Span, Mutator), u32>) {
        let (on, held, node) = (self.on.clone(), self.held(), site.node);
        match site.switch {
            Switch::Alternative(ref text) => {
                self.wrap(node, format!("({on}({number})?{text}:("), "))")
            }
            Switch::Removal => self.wrap(node, format!("{{if(!{on}({number}))"), "}"),
            Switch::Negation => {
                let negate = self.helper(format!("(n,a){{return {on}(n)?!a:a}}"));
                self.wrap(node, format!("({negate}({number},("), ")))");
            }
            Switch::Bypass { receiver } => {
                let hold = self.helper(format!("(n,a){{{held}=a;return {on}(n)}}"));
                self.wrap(node, "(".to_owned(), ")");
                self.wrap(
                    receiver,
                    format!("{hold}({number},"),
                    format!(")?{held}:{held}"),
                );
            }
            Switch::ShortCircuit { token } => self.short_circuit(number, node, token),
            Switch::Operator { token } => self.operator(node, token, operators),
        }
    }

    fn short_circuit(&mut self, number: u32, node: Span, token: Span) {
        let (on, held) = (&self.on, self.held());
        let needs_right = match token.source_text(self.text) {
            "&&" => format!("{on}(n)?!a:a"),
            "||" => format!("{on}(n)?a:!a"),
            _ => format!("{on}(n,a==null||!!a)?a:a==null"),
        };
        let decide = self.helper(format!("(n,a){{{held}=a;return {needs_right}}}"));
        self.wrap(node, format!("({decide}({number},"), format!(":{held})"));
        self.edits.replace(bytes_of(token), ")?".to_owned());
    }

    /// One call serves all mutants of the operator, and takes them from `numbers`.
    fn operator(&mut self, node: Span, token: Span, numbers: &mut HashMap<(Span, Mutator), u32>) {
        let operator = token.source_text(self.text);
        let (mut parameters, mut arguments, mut choices) =
            (String::new(), Vec::new(), String::new());
        for (index, (mutator, substitute)) in substitutes(operator).enumerate() {
            let differs = difference(mutator, operator, substitute);
            parameters += &format!("n{index},");
            choices += &format!("{}(n{index},{differs})?a{substitute}b:", self.on);
            arguments.push(numbers.remove(&(token, mutator)));
        }
        if arguments.iter().all(Option::is_none) {
            return;
        }
        let apply = self.helper(format!("({parameters}a,b){{return {choices}a{operator}b}}"));
        let spelled =
            |number: &Option<u32>| number.map_or(NO_MUTANT.to_owned(), |it| it.to_string());
        let arguments: Vec<String> = arguments.iter().map(spelled).collect();
        self.wrap(node, format!("({apply}({},", arguments.join(",")), "))");
        self.edits.replace(bytes_of(token), ",".to_owned());
    }

    /// Hoisted functions exist even when an import cycle calls into a module that has not begun.
    fn finish(mut self) -> Vec<u8> {
        let (on, held) = (&self.on, self.held());
        let mut ending =
            format!("\n;var {held};function {on}(n,d){{return({on}={CONNECTION})(n,d)}}");
        for (definition, name) in &self.helpers {
            ending += &format!("function {name}{definition}");
        }
        self.edits.insert(self.text.len() as u32, ending);
        self.edits.apply(self.text.as_bytes())
    }
}

/// Whether the two operators may give different values. Only numbers are tried, since converting
/// anything else can run code or throw. Zeros may differ in their sign.
fn difference(mutator: Mutator, operator: &str, substitute: &str) -> String {
    let differs = format!("(a{operator}b)!==(a{substitute}b)");
    let unless_numbers = "typeof a!=\"number\"||typeof b!=\"number\"";
    match mutator {
        Mutator::Boundary => format!("{unless_numbers}||{differs}"),
        Mutator::Arithmetic => format!("{unless_numbers}||{differs}||a{operator}b===0"),
        _ => "true".to_owned(),
    }
}
