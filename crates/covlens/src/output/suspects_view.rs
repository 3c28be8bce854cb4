//! Suspects for the terminal.

use covlens_analysis::suspects::{COMBINED, Ranking, Suspect};
use covlens_analysis::words::evidence;
use covlens_analysis::words::figures::counted;
use covlens_analysis::words::text::and_more;
use covlens_engine::Findings;
use covlens_model::Test;

use super::mutants_view::{edit_rows, shortened};
use super::suspects_words::{self as words, Texts};
use super::terminal::{FAINT, STRONG, inert, styled};

const TESTS_SHOWN: usize = 3;
const LINES_SHOWN: u32 = 3;

pub fn render(findings: &Findings) -> String {
    let texts = Texts::of(findings);
    let (overall, groups) = (&findings.rankings.overall, &findings.rankings.groups);
    if overall.suspects.is_empty() {
        return String::new();
    }
    let mut sections = Vec::new();
    // A formula's values are about all failing tests together.
    if findings.locators != [COMBINED] {
        sections.push(ranking("Suspects", overall, findings, &texts));
    } else if let [only] = &groups[..] {
        sections.push(ranking("Suspects", only, findings, &texts));
    }
    if groups.len() > 1 {
        for (number, group) in (1..).zip(groups) {
            let title = format!("Likely cause {number} of {}: suspects", groups.len());
            sections.push(ranking(&title, group, findings, &texts));
        }
    }
    for mutant in words::fixes(findings) {
        let place = inert(&format!("{}:{}", mutant.path, mutant.span.start.line));
        let mut rows = vec![styled(
            STRONG,
            format!("Possible fix at {place}: the whole suite passes with it"),
        )];
        let (old, new) = texts.edit(mutant);
        rows.extend(edit_rows(&old, &new));
        rows.push(format!("  covlens mutate --show {} | patch -p1", mutant.id));
        sections.push(rows);
    }
    let sections = sections.iter().map(|rows| rows.join("\n") + "\n");
    Vec::from_iter(sections).join("\n")
}

fn ranking(title: &str, ranking: &Ranking, findings: &Findings, texts: &Texts) -> Vec<String> {
    let tests = counted(ranking.tests.len(), "failing test");
    let locators = inert(&findings.locators.join(", "));
    let mut rows = vec![styled(
        STRONG,
        format!("{title} for {tests}, by {locators}"),
    )];
    rows.extend(ranking.tests.iter().take(TESTS_SHOWN).copied().map(failure));
    rows.extend(and_more(ranking.tests.len(), TESTS_SHOWN).map(|it| format!("  {it}")));
    for suspect in &ranking.suspects {
        rows.push(String::new());
        rows.push(heading(suspect, texts));
        rows.extend(source(suspect, texts));
        let evidence = evidence::against(suspect).into_iter();
        rows.extend(evidence.map(|it| format!("     - {}", inert(&it))));
    }
    if ranking.suspects.is_empty() {
        rows.push("  These reach no code under test.".to_owned());
    }
    rows.extend(rest_of_tie(&ranking.suspects).map(|it| format!("\n{it}")));
    rows
}

fn failure(test: &Test) -> String {
    let message = test.message.as_ref().and_then(|it| it.lines().next());
    let message = message.map(|it| styled(FAINT, format!("  <- {}", shortened(it))));
    format!("  {}{}", shortened(&test.id), message.unwrap_or_default())
}

fn heading(suspect: &Suspect, texts: &Texts) -> String {
    let place = suspect.place;
    let (mark, tie) = match suspect.tied {
        1 => ('.', String::new()),
        tied => ('=', format!(", tied with {}", counted(tied - 1, "other"))),
    };
    let location = styled(
        STRONG,
        inert(&format!("{}:{}", texts.path(place), place.line)),
    );
    let function = texts
        .function(place)
        .map(|it| format!(" in {}", shortened(it)));
    let score = match suspect.score {
        f64::MAX => "infinite".to_owned(),
        f64::MIN => "minus infinite".to_owned(),
        score => format!("{score:.3}"),
    };
    let figures = styled(FAINT, format!("score {score}{tie}"));
    format!(
        "{:>3}{mark} {location}{}  {figures}",
        suspect.rank,
        function.unwrap_or_default()
    )
}

/// A function's first lines, and its likeliest one.
fn source(suspect: &Suspect, texts: &Texts) -> Vec<String> {
    let place = suspect.place;
    let last = place.end_line.min(place.line + LINES_SHOWN - 1);
    let likeliest = suspect.lead.as_ref().map(|(line, _)| line.line);
    let numbers = (place.line..=last).chain(likeliest.filter(|&it| it > last));
    let rows = numbers.filter_map(|number| {
        let margin = styled(FAINT, format!("{number:>9} |"));
        Some(format!(
            "{margin} {}",
            shortened(&texts.line(place, number)?)
        ))
    });
    rows.collect()
}

fn rest_of_tie(shown: &[Suspect]) -> Option<String> {
    let last = shown.last()?;
    let hidden = last.rank - 1 + last.tied - shown.len();
    (hidden > 0).then(|| format!("     and {hidden} more with the same score"))
}

/// For the end of a run. `None` if there is nothing to say.
pub fn briefly(findings: &Findings) -> Option<String> {
    let texts = Texts::of(findings);
    let suspects = &findings.rankings.overall.suspects;
    let mut rows = vec!["top suspects; `covlens suspects` has the evidence".to_owned()];
    for suspect in suspects {
        let line = texts
            .line(suspect.place, suspect.place.line)
            .unwrap_or_default();
        let heading = anstream::adapter::strip_str(&heading(suspect, &texts)).to_string();
        rows.push(format!("{heading}\n       {}", shortened(line.trim())));
    }
    rows.extend(rest_of_tie(suspects));
    (!suspects.is_empty()).then(|| rows.join("\n"))
}
