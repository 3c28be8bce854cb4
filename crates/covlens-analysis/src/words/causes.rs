//! The causes of failures at CPAN Testers, in words.

use std::collections::BTreeMap;

use covlens_model::cpan::{Entry, Grade, Guid, Summary, Version};

use super::figures::counted;
use super::text::first_few;
use crate::cpan::{Cause, Condition, Failure, LocaleTrait, Pattern, Tally, Versions};

const RIVALS_NAMED: usize = 3;

/// For programs.
pub fn kind(cause: &Cause) -> &'static str {
    match &cause.pattern {
        Pattern::Everywhere => "everywhere",
        Pattern::Scattered => "scattered",
        Pattern::Under(Condition::System(_)) => "os",
        Pattern::Under(Condition::Locale(_)) => "locale",
        Pattern::Under(Condition::Perl(Versions::UpTo(_))) => "perl-too-old",
        Pattern::Under(Condition::Perl(_)) => "perl-too-new",
        Pattern::Under(Condition::Module(..) | Condition::MissingModule(_)) => "dependency",
    }
}

pub fn title(cause: &Cause) -> String {
    let Pattern::Under(condition) = &cause.pattern else {
        return match cause.pattern {
            Pattern::Everywhere => "Fails everywhere".to_owned(),
            _ => "Scattered".to_owned(),
        };
    };
    match condition {
        Condition::System(name) => format!("One operating system: {}", system(name)),
        Condition::Locale(locale) => format!("Locale: {}", locales(locale)),
        Condition::Perl(old @ Versions::UpTo(_)) => format!("Perl too old: {}", range(old)),
        Condition::Perl(new) => format!("Perl too new: {}", range(new)),
        Condition::Module(..) | Condition::MissingModule(_) => {
            format!("Dependency: {}", subject(condition))
        }
    }
}

/// The runs on each side of the cause, with a label for each.
pub fn sides(cause: &Cause) -> Vec<(String, Tally)> {
    let (inside, outside) = (cause.split.inside, cause.split.outside);
    let Some(condition) = cause.condition() else {
        return vec![("all machines".to_owned(), inside)];
    };
    let others = match condition {
        Condition::System(_) => "other systems",
        Condition::Perl(_) => "other Perls",
        Condition::Locale(_) => "other locales",
        Condition::Module(..) => "other versions",
        Condition::MissingModule(_) => "installed",
    };
    vec![(subject(condition), inside), (others.to_owned(), outside)]
}

pub fn outcomes(tally: Tally) -> String {
    format!("{} failed, {} passed", tally.failed, tally.passed)
}

/// Sentences on what to do, and on what weakens the evidence.
pub fn remarks(cause: &Cause) -> Vec<String> {
    let mut remarks = Vec::from_iter(advice(cause));
    if !cause.rivals.is_empty() {
        let rivals = first_few(cause.rivals.iter().map(subject), RIVALS_NAMED);
        remarks.push(format!(
            "The reports fit just as well: {}.",
            rivals.join("; ")
        ));
    }
    if cause.spread.has_lone_tester && cause.failures() > 1 {
        remarks.push("One tester sent all of these failures.".to_owned());
    }
    if cause.condition().is_some_and(Condition::needs_report) {
        remarks.push("Only reports that were read in full are counted.".to_owned());
    }
    remarks
}

pub fn commonest_message<'a>(failures: impl Iterator<Item = &'a Failure>) -> Option<&'a str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for message in failures.filter_map(|it| it.report.as_ref()?.message.as_ref()) {
        *counts.entry(message).or_default() += 1;
    }
    let (message, _) = counts.into_iter().max_by_key(|(_, count)| *count)?;
    Some(message)
}

fn advice(cause: &Cause) -> Option<String> {
    let systems = counted(cause.spread.systems, "system");
    let perls = counted(cause.spread.perls, "Perl");
    match &cause.pattern {
        Pattern::Everywhere => Some(format!("Seen on {systems} and {perls}.")),
        Pattern::Scattered => Some(format!(
            "Seen on {systems} and {perls}. Nothing was found that sets these apart from the passes."
        )),
        Pattern::Under(condition) => cliff_notice(condition, cause.first_passing.as_ref()?),
    }
}

fn cliff_notice(condition: &Condition, passing: &Version) -> Option<String> {
    let name = condition.module().map_or("Perl", |it| it.as_str());
    let notice = match condition.versions()? {
        Versions::UpTo(_) => "is the next that passes. Require it, or mend the code",
        Versions::From(_) => "is the last before it that passes. Look at what has changed since",
        Versions::Only(_) => "passes again",
    };
    Some(format!("Version cliff: {name} {passing} {notice}."))
}

fn subject(condition: &Condition) -> String {
    match condition {
        Condition::System(name) => system(name).to_owned(),
        Condition::Perl(versions) => format!("Perl {}", range(versions)),
        Condition::Locale(locale) => locales(locale),
        Condition::Module(name, versions) => format!("{name} {}", range(versions)),
        Condition::MissingModule(name) => format!("{name} missing"),
    }
}

fn range(versions: &Versions) -> String {
    match versions {
        Versions::UpTo(version) => format!("{version} and older"),
        Versions::From(version) => format!("{version} and newer"),
        Versions::Only(version) => version.to_string(),
    }
}

fn locales(locale: &LocaleTrait) -> String {
    match locale {
        LocaleTrait::NotEnglish => "languages other than English".to_owned(),
        LocaleTrait::Language(language) => format!("the language {language}"),
        LocaleTrait::Territory(territory) => territory.clone(),
        LocaleTrait::NotUtf8 => "encodings other than UTF-8".to_owned(),
        LocaleTrait::Utf8 => "the encoding UTF-8".to_owned(),
        LocaleTrait::Plain => "C or POSIX".to_owned(),
        LocaleTrait::NotPlain => "any but C or POSIX".to_owned(),
    }
}

/// As Perl's `$^O` spells it.
pub fn system(osname: &str) -> &str {
    match osname {
        "mswin32" => "MSWin32",
        "vms" => "VMS",
        other => other,
    }
}

/// Such as `9 PASS, 2 FAIL, 0 UNKNOWN, 1 NA`.
pub fn grades(summary: &Summary) -> String {
    let counts = Grade::ALL.map(|it| format!("{} {}", summary.count(it), grade(it)));
    counts.join(", ")
}

pub fn grade(grade: Grade) -> String {
    grade.name().to_uppercase()
}

/// What to say where no report is a failure. Without a pass that is no good news.
pub fn without_failures(summary: &Summary) -> &'static str {
    match summary.count(Grade::Pass) {
        0 => "No tester has run the tests of this release yet.",
        _ => "No tester reports a failure.",
    }
}

pub fn day(entry: &Entry) -> Option<&str> {
    Some(entry.date.as_ref()?.split_once('T')?.0)
}

/// Such as `2026-03-01 12:00 UTC`.
pub fn minute(time: &str) -> String {
    format!("{:.16} UTC", time.replace('T', " "))
}

/// Where people read the report.
pub fn report_address(guid: &Guid) -> String {
    format!("https://www.cpantesters.org/cpan/report/{guid}")
}
