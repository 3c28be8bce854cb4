//! The letter to the author, which is all that most reports hold. CPAN::Reporter,
//! App::cpanminus::reporter and CPANPLUS list the modules and the environment in it.

pub const NOT_INSTALLED: &str = "n/a";

const PREREQUISITES: [&str; 2] = [
    "Prerequisite modules loaded:",
    "Here is a list of prerequisites you specified",
];
const TOOLCHAIN: [&str; 1] = ["Perl module toolchain versions installed:"];
const VARIABLES: [&str; 1] = ["Environment variables:"];

pub struct Letter<'a> {
    lines: Vec<&'a str>,
}

/// The columns of a table of modules, after the name.
#[derive(Clone, Copy)]
enum Layout {
    OnlyHave,
    /// A need may be a range with spaces in it.
    NeedHave,
    HaveWant,
}

impl<'a> Letter<'a> {
    pub fn of(text: &'a str) -> Self {
        Self {
            lines: text.lines().collect(),
        }
    }

    /// Each module's name and installed version, unchecked.
    pub fn prerequisites(&self) -> Vec<(&'a str, &'a str)> {
        modules(self.section(&PREREQUISITES))
    }

    pub fn toolchain(&self) -> Vec<(&'a str, &'a str)> {
        modules(self.section(&TOOLCHAIN))
    }

    pub fn variables(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let assignments = self.section(&VARIABLES).filter_map(|it| it.split_once('='));
        assignments.map(|(name, value)| (name.trim(), value.trim()))
    }

    /// The indented lines under the last such heading, since the tests' output comes before it.
    fn section(&self, headings: &[&str]) -> impl Iterator<Item = &'a str> {
        let is_heading = |line: &&str| headings.iter().any(|it| line.starts_with(it));
        let heading = self.lines.iter().rposition(is_heading);
        let rest = heading.map_or(&[][..], |index| &self.lines[index + 1..]);
        let is_phase = |line: &str| line.starts_with(char::is_lowercase) && line.ends_with(':');
        let lines = rest.iter().map(|it| it.trim_end());
        let lines = lines.filter(move |it| !it.is_empty() && !is_phase(it));
        lines.take_while(|it| it.starts_with([' ', '\t', '!']))
    }
}

fn modules<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    let mut modules = Vec::new();
    let mut layout = None;
    for line in lines {
        let words = Vec::from_iter(line.split_whitespace());
        match words[..] {
            ["Module", .., "Need", "Have"] => layout = Some(Layout::NeedHave),
            ["Module", .., "Have", "Want"] => layout = Some(Layout::HaveWant),
            ["Module", .., "Have"] => layout = Some(Layout::OnlyHave),
            [rule, ..] if rule.starts_with("---") => {}
            _ => modules.extend(layout.and_then(|it| module(it, &words))),
        }
    }
    modules
}

/// A row with too few cells gives no version, rather than that of another column.
fn module<'a>(layout: Layout, words: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let is_unmet = words.first() == Some(&"!");
    let (name, cells) = words[usize::from(is_unmet)..].split_first()?;
    let have = match (layout, cells) {
        // CPANPLUS has no word for a missing module.
        (Layout::HaveWant, ["0" | "0.0", _, ..]) if is_unmet => NOT_INSTALLED,
        (Layout::OnlyHave, [have])
        | (Layout::NeedHave, [_, .., have])
        | (Layout::HaveWant, [have, _, ..]) => have,
        _ => "",
    };
    Some((name, have))
}
