//! What each mutator puts in the place of an operator or a constant.

use covlens_model::Mutator;

const BOUNDARIES: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];

const NEGATIONS: [(&str, &str); 12] = [
    ("==", "!="),
    ("!=", "=="),
    ("===", "!=="),
    ("!==", "==="),
    ("<", ">="),
    ("<=", ">"),
    (">", "<="),
    (">=", "<"),
    ("in", "not in"),
    ("not in", "in"),
    ("is", "is not"),
    ("is not", "is"),
];

const LOGICAL: [(&str, &str); 5] = [
    ("&&", "||"),
    ("||", "&&"),
    ("??", "&&"),
    ("and", "or"),
    ("or", "and"),
];

const ARITHMETIC: [(&str, &str); 14] = [
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("//", "*"),
    ("%", "*"),
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "/="),
    ("/=", "*="),
    ("//=", "*="),
    ("%=", "*="),
    ("++", "--"),
    ("--", "++"),
];

const TABLES: [(Mutator, &[(&str, &str)]); 4] = [
    (Mutator::Boundary, &BOUNDARIES),
    (Mutator::NegatedComparison, &NEGATIONS),
    (Mutator::Logical, &LOGICAL),
    (Mutator::Arithmetic, &ARITHMETIC),
];

/// The content of the string that stands in for an empty one. Any other is emptied.
pub const FILLER: &str = "covlens";

pub fn substitutes(operator: &str) -> impl Iterator<Item = (Mutator, &'static str)> {
    TABLES.into_iter().filter_map(move |(mutator, table)| {
        let (_, substitute) = table.iter().find(|(original, _)| *original == operator)?;
        Some((mutator, *substitute))
    })
}

/// The next higher number. `None` for a notation that needs more care than it is worth.
pub fn next_number(literal: &str) -> Option<String> {
    let digits = literal.replace('_', "");
    if let Some(hexadecimal) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        let number = u32::from_str_radix(hexadecimal, 16).ok()?;
        return Some(format!("{:#x}", u64::from(number) + 1));
    }
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let is_octal = whole.len() > 1 && whole.starts_with('0');
    let is_plain = fraction.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    let whole: u32 = if whole.is_empty() {
        0
    } else {
        whole.parse().ok()?
    };
    (is_plain && !is_octal).then(|| format!("{}{fraction}", u64::from(whole) + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_its_kind_and_odd_notations_are_left_alone() {
        let literals = [
            "0", "1_000", "2.50", ".5", "0xff", "017", "1e3", "1.5e3", "3n",
        ];
        let next = literals.map(|it| next_number(it).unwrap_or_default());
        assert_eq!(next, ["1", "1001", "3.50", "1.5", "0x100", "", "", "", ""]);
    }
}
