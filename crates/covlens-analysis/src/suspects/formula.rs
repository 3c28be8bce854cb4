//! A user's own locator: arithmetic over how many tests reach a place.

use std::fmt;

use super::locators::Counts;

const MAX_CHARACTERS: usize = 500;
/// Of brackets, signs and powers. Each level takes room on the stack.
const MAX_DEPTH: usize = 50;

type Variable = fn(Counts) -> u32;

const VARIABLES: [(&str, Variable); 6] = [
    ("ef", |it| it.ef),
    ("ep", |it| it.ep),
    ("nf", |it| it.failing - it.ef),
    ("np", |it| it.passing - it.ep),
    ("F", |it| it.failing),
    ("P", |it| it.passing),
];

#[derive(Clone, Copy, Debug)]
enum Function {
    OfOne(fn(f64) -> f64),
    OfTwo(fn(f64, f64) -> f64),
}

const FUNCTIONS: [(&str, Function); 7] = [
    ("sqrt", Function::OfOne(f64::sqrt)),
    ("abs", Function::OfOne(f64::abs)),
    ("log", Function::OfOne(f64::ln)),
    ("exp", Function::OfOne(f64::exp)),
    ("min", Function::OfTwo(f64::min)),
    ("max", Function::OfTwo(f64::max)),
    ("pow", Function::OfTwo(f64::powf)),
];

#[derive(Clone, Debug)]
pub struct Formula(Term);

#[derive(Clone, Debug)]
enum Term {
    Number(f64),
    Variable(Variable),
    OfOne(fn(f64) -> f64, Box<Term>),
    OfTwo(fn(f64, f64) -> f64, Box<Term>, Box<Term>),
}

/// Shows the formula, with a mark under the place.
#[derive(Debug)]
pub struct BadFormula {
    text: String,
    offset: usize,
    complaint: String,
}

impl fmt::Display for BadFormula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = self.text[..self.offset].chars().count() + 1;
        let one_line = self.text.replace(char::is_control, " ");
        writeln!(formatter, "{}, at column {column}:", self.complaint)?;
        write!(formatter, "  {one_line}\n  {:>column$}", "^")
    }
}

impl std::error::Error for BadFormula {}

impl Formula {
    pub fn parse(text: &str) -> Result<Self, BadFormula> {
        if let Some((offset, _)) = text.char_indices().nth(MAX_CHARACTERS) {
            return Err(BadFormula {
                text: text[..offset].to_owned(),
                offset,
                complaint: format!("a formula has at most {MAX_CHARACTERS} characters"),
            });
        }
        let mut parser = Parser {
            text,
            rest: text,
            depth: 0,
        };
        let term = parser.sum()?;
        match parser.rest.is_empty() {
            true => Ok(Self(term)),
            false => Err(parser.complain("expected an operator, or the end")),
        }
    }

    /// What has no value, such as 0/0, counts as 0.
    pub fn value(&self, counts: Counts) -> f64 {
        let value = self.0.value(counts);
        if value.is_nan() { 0.0 } else { value }
    }
}

impl Term {
    fn value(&self, counts: Counts) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(read) => f64::from(read(counts)),
            Self::OfOne(apply, operand) => apply(operand.value(counts)),
            Self::OfTwo(apply, left, right) => apply(left.value(counts), right.value(counts)),
        }
    }

    fn of_two(apply: fn(f64, f64) -> f64, left: Self, right: Self) -> Self {
        Self::OfTwo(apply, Box::new(left), Box::new(right))
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

type Parsed = Result<Term, BadFormula>;

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Parsed {
        let mut term = self.product()?;
        loop {
            if self.takes("+") {
                term = Term::of_two(|a, b| a + b, term, self.product()?);
            } else if self.takes("-") {
                term = Term::of_two(|a, b| a - b, term, self.product()?);
            } else {
                return Ok(term);
            }
        }
    }

    fn product(&mut self) -> Parsed {
        let mut term = self.factor()?;
        loop {
            if self.takes("*") {
                term = Term::of_two(|a, b| a * b, term, self.factor()?);
            } else if self.takes("/") {
                term = Term::of_two(|a, b| a / b, term, self.factor()?);
            } else {
                return Ok(term);
            }
        }
    }

    fn factor(&mut self) -> Parsed {
        if self.depth > MAX_DEPTH {
            return Err(self.complain(format!("a formula nests at most {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let term = self.power();
        self.depth -= 1;
        term
    }

    fn power(&mut self) -> Parsed {
        if self.takes("-") {
            return Ok(Term::OfOne(|it| -it, Box::new(self.factor()?)));
        }
        let base = self.operand()?;
        match self.takes("^") || self.takes("**") {
            true => Ok(Term::of_two(f64::powf, base, self.factor()?)),
            false => Ok(base),
        }
    }

    fn operand(&mut self) -> Parsed {
        if self.takes("(") {
            return self.sum_up_to(")");
        }
        let word = self.next_word();
        if word.is_empty() {
            return Err(self.complain("expected a number, a name or `(`"));
        }
        if let Some(&(_, function)) = FUNCTIONS.iter().find(|(name, _)| *name == word) {
            self.require(word)?;
            self.require("(")?;
            return self.arguments(function);
        }
        let term = match VARIABLES.iter().find(|(name, _)| *name == word) {
            Some(&(_, variable)) => Term::Variable(variable),
            None => Term::Number(self.number(word)?),
        };
        self.require(word)?;
        Ok(term)
    }

    fn arguments(&mut self, function: Function) -> Parsed {
        Ok(match function {
            Function::OfOne(apply) => Term::OfOne(apply, Box::new(self.sum_up_to(")")?)),
            Function::OfTwo(apply) => {
                Term::of_two(apply, self.sum_up_to(",")?, self.sum_up_to(")")?)
            }
        })
    }

    fn sum_up_to(&mut self, end: &str) -> Parsed {
        let term = self.sum()?;
        self.require(end)?;
        Ok(term)
    }

    fn number(&self, word: &str) -> Result<f64, BadFormula> {
        if word.starts_with(starts_number) {
            let complain = |_| self.complain(format!("`{word}` is no number"));
            return word.parse().map_err(complain);
        }
        let variables = VARIABLES.map(|(name, _)| name).join(", ");
        let functions = FUNCTIONS.map(|(name, _)| name).join(", ");
        Err(self.complain(format!(
            "`{word}` is none of the counts {variables}, nor of the functions {functions}"
        )))
    }

    fn next_word(&self) -> &'a str {
        let is_number = self.rest.starts_with(starts_number);
        let mut previous = ' ';
        let length = self.rest.find(|character: char| {
            let signs_exponent = is_number && "eE".contains(previous) && "+-".contains(character);
            previous = character;
            !(character.is_alphanumeric() || "_.".contains(character) || signs_exponent)
        });
        &self.rest[..length.unwrap_or(self.rest.len())]
    }

    fn takes(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        let after = self.rest.strip_prefix(token);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn require(&mut self, token: &str) -> Result<(), BadFormula> {
        match self.takes(token) {
            true => Ok(()),
            false => Err(self.complain(format!("expected `{token}`"))),
        }
    }

    fn complain(&self, complaint: impl Into<String>) -> BadFormula {
        BadFormula {
            text: self.text.to_owned(),
            offset: self.text.len() - self.rest.len(),
            complaint: complaint.into(),
        }
    }
}

fn starts_number(character: char) -> bool {
    character.is_ascii_digit() || character == '.'
}

#[cfg(test)]
mod tests {
    use super::*;

    const COUNTS: Counts = Counts {
        ef: 2,
        ep: 3,
        failing: 7,
        passing: 20,
    };

    #[test]
    fn operators_bind_as_in_mathematics() {
        for (text, expected) in [
            ("ef + ep * nf", 17.0),
            (" np - nf - ef ", 10.0),
            ("P / ef / 5", 2.0),
            ("-ef^2", -4.0),
            ("ef ** ep ** 2", 512.0),
            ("ef^-1 * 1e+1", 5.0),
            ("max(ef, sqrt(F + ef)) - .5", 2.5),
            ("(ef - 2) / (ep - 3)", 0.0),
            ("ef / 0", f64::INFINITY),
        ] {
            let value = Formula::parse(text).unwrap().value(COUNTS);
            assert_eq!(value, expected, "{text}");
        }
    }

    #[test]
    fn a_damaged_formula_is_refused_or_has_a_value() {
        let sound = "max(ef, sqrt(F + 1e+1)) ** -2 / (ep - .5 * np)";
        covlens_fuzz::try_damaged(sound.as_bytes(), 20_000, |text| {
            let formula = Formula::parse(&String::from_utf8_lossy(text));
            formula.map(|it| it.value(COUNTS)).is_ok()
        });
    }

    #[test]
    fn a_complaint_points_at_the_place() {
        for (text, column) in [
            ("", 1),
            ("ef +", 5),
            ("ef / (ep", 9),
            ("ef ep", 4),
            ("ef / EP", 6),
            ("min(ef)", 7),
            ("sqrt ef", 6),
            ("2ef", 1),
            ("ef + inf", 6),
            ("ef × ep", 4),
        ] {
            let complaint = Formula::parse(text).unwrap_err().to_string();
            let mark = format!("\n  {}^", " ".repeat(column - 1));
            assert!(complaint.ends_with(&mark), "{complaint}");
        }
    }

    #[test]
    fn nesting_is_refused_past_its_limit() {
        let nested = |depth| format!("{}ef{}", "(".repeat(depth), ")".repeat(depth));
        let deepest = Formula::parse(&nested(MAX_DEPTH)).unwrap();
        assert_eq!(deepest.value(COUNTS), 2.0);
        let complaint = Formula::parse(&nested(MAX_DEPTH + 1)).unwrap_err();
        assert!(complaint.to_string().contains("nests at most 50 deep"));
    }

    #[test]
    fn any_text_gives_a_number_or_a_complaint() {
        let pieces: Vec<_> = "ef|(|)|-|*|^|,|min(|1|.|e|é| |\n|/".split('|').collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut texts = vec!["(".repeat(MAX_CHARACTERS), "-".repeat(100_000)];
        for _ in 0..5000 {
            let chosen = (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]);
            texts.push(chosen.collect());
        }
        for text in texts {
            match Formula::parse(&text) {
                Ok(formula) => assert!(!formula.value(COUNTS).is_nan(), "{text}"),
                Err(complaint) => assert!(complaint.to_string().ends_with('^'), "{text}"),
            }
        }
    }
}
