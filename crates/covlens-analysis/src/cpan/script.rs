//! `reproduce-GUID.sh`. Names in it are checked by their types, every value is quoted besides,
//! and a stranger's free text is only ever an argument of `printf`.

use covlens_model::cpan::{Guid, Installed, LOCALE_VARIABLES, Locale, Report, Summary};

use super::condition::Run;
use super::locale_name;
use crate::words::figures::counted;

const OPENING: &str = r#"#!/bin/sh
# Installs the modules that a failing CPAN Tester had, and opens the release in a shell.
# A stranger's report chose these modules, and installing one runs its code: read the list first.

say() { printf '%s\n' "$@"; }

if ! command -v cpanm >/dev/null; then
  say 'This script needs cpanm, from App::cpanminus.' >&2
  exit 127
fi
"#;

/// The variables are those that local::lib sets, and that cpanm heeds.
const OWN_LIBRARY: &str = r#"
# Old modules go to a library of their own, so that yours stay as they are.
own_perl=$(perl -e 'printf "%vd", $^V')
library="${XDG_CACHE_HOME:-$HOME/.cache}/covlens/reproduce/$guid-$own_perl"
export PERL_LOCAL_LIB_ROOT="$library"
export PERL_MM_OPT="INSTALL_BASE=\"$library\""
export PERL_MB_OPT="--install_base \"$library\""
export PERL5LIB="$library/lib/perl5${PERL5LIB:+:$PERL5LIB}"
export PATH="$library/bin:$PATH"
say "Your Perl is $own_perl. Modules go to $library."

missed=0
"#;

const AFTER_PINS: &str = r#"if [ "$missed" -gt 0 ]; then
  say "Modules that could not be pinned, and may differ from the tester's: $missed" >&2
fi
"#;

pub struct Script {
    pub name: String,
    pub text: String,
}

impl Script {
    pub fn name_for(guid: &Guid) -> String {
        format!("reproduce-{guid}.sh")
    }

    /// It takes the full report.
    pub(super) fn of(summary: &Summary, run: &Run) -> Option<Self> {
        let (guid, report) = (run.entry.guid.as_ref()?, run.report?);
        let mut text = format!("{OPENING}\nguid={}\n", quoted(guid.as_str()));
        for line in description(summary, run, report) {
            text += &format!("say {}\n", quoted(&line));
        }
        text += OWN_LIBRARY;
        text += &pins(report);
        text += AFTER_PINS;
        text.extend(report.locale.as_ref().map(locale_settings));
        text += "\nsay 'In the shell that opens, run: cpanm --test-only --verbose .'\n";
        text += &format!("cpanm --look {}\n", quoted(&release_for_cpanm(summary)));
        Some(Self {
            name: Self::name_for(guid),
            text,
        })
    }
}

fn quoted(text: &str) -> String {
    let printable = text.replace(char::is_control, "");
    format!("'{}'", printable.replace('\'', r"'\''"))
}

fn description(summary: &Summary, run: &Run, report: &Report) -> Vec<String> {
    let entry = run.entry;
    let (dist, version) = (&summary.dist, &summary.release.version);
    let perl = entry.perl.as_ref().map_or("unknown", |it| it.as_str());
    let mut lines = vec![
        format!("{}: {dist} {version}", entry.grade.name().to_uppercase()),
        format!("Perl: {perl} {}", entry.platform),
        format!("System: {} {}", entry.osname, entry.osvers),
    ];
    lines.extend(
        report
            .locale
            .iter()
            .map(|it| format!("Locale: {}", locale_name(it))),
    );
    lines.extend(report.failed_tests.iter().map(|it| format!("Failed: {it}")));
    lines.extend(report.message.iter().map(|it| format!("Error: {it}")));
    if report.invalid_modules > 0 {
        let modules = counted(report.invalid_modules, "module");
        lines.push(format!("Left out: {modules} with no valid name or version"));
    }
    if !report.modules.values().any(|it| it.is_prerequisite) {
        lines.push("The report gives no versions of prerequisites.".to_owned());
    }
    lines
}

/// The toolchain comes first, since it builds the rest.
fn pins(report: &Report) -> String {
    let mut modules = Vec::from_iter(&report.modules);
    modules.sort_by_key(|(_, module)| module.is_prerequisite);
    let say = |text: String| format!("say {}\n", quoted(&text));
    let lines = modules
        .iter()
        .map(|(name, module)| match &module.installed {
            Installed::At(version) if version.suffix().is_empty() => {
                let pin = quoted(&format!("{name}@{version}"));
                format!("cpanm --notest {pin} || missed=$((missed + 1))\n")
            }
            Installed::At(version) => {
                say(format!("Not pinned: cpanm cannot ask for {name} {version}"))
            }
            Installed::Unversioned => say(format!("Not pinned: {name} has no version")),
            Installed::Missing => say(format!("Not pinned: {name} was missing or broken")),
        });
    lines.collect()
}

fn locale_settings(locale: &Locale) -> String {
    let mut text = format!("\nunset {}\n", LOCALE_VARIABLES.join(" "));
    for variable in LOCALE_VARIABLES {
        if let Some(name) = locale.get(variable) {
            text += &format!("export {variable}={}\n", quoted(name.as_str()));
        }
    }
    text
}

/// The archive is exact, also for a trial, or where no module has the distribution's name.
fn release_for_cpanm(summary: &Summary) -> String {
    let version = summary.release.version.without_suffix();
    match (&summary.release.archive, summary.dist.main_module()) {
        (Some(archive), _) => archive.to_string(),
        (None, Some(module)) => format!("{module}@{version}"),
        (None, None) => format!("{}@{version}", summary.dist),
    }
}
