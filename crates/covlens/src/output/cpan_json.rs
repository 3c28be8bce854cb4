use covlens_analysis::cpan::{Cause, Condition, Failure, Tally, Versions};
use covlens_analysis::words::causes as words;
use covlens_engine::cpan::Answer;
use covlens_model::cpan::{Grade, Installed, Report};
use serde_json::{Value, json};

pub fn render(answer: &Answer) -> String {
    let (findings, summary) = (&answer.findings, &answer.findings.summary);
    let counts = Grade::ALL.map(|it| (it.name(), summary.count(it)));
    let failures = findings.failures.iter();
    let answer = json!({
        "schema": 1,
        "dist": summary.dist,
        "version": summary.release.version,
        "fetched": summary.fetched,
        "stale": answer.is_stale,
        "complete": findings.gaps.is_empty(),
        "gaps": findings.gaps,
        "notes": findings.notes,
        "reports": Value::from_iter(counts),
        "causes": findings.causes.iter().map(cause).collect::<Value>(),
        "failures": failures.map(|it| failure(it, &answer.folder)).collect::<Value>(),
    });
    format!("{answer}\n")
}

fn cause(cause: &Cause) -> Value {
    let condition = cause.condition();
    let os = match condition {
        Some(Condition::System(name)) => Some(words::system(name)),
        _ => None,
    };
    let (from, to) = match condition.and_then(Condition::versions) {
        Some(Versions::UpTo(last)) => (None, Some(last)),
        Some(Versions::From(first)) => (Some(first), None),
        Some(Versions::Only(only)) => (Some(only), Some(only)),
        None => (None, None),
    };
    json!({
        "kind": words::kind(cause),
        "title": words::title(cause),
        "confidence": cause.confidence.name(),
        "os": os,
        "module": condition.and_then(Condition::module),
        "from_version": from,
        "to_version": to,
        "passing_version": cause.first_passing,
        "inside": tally(cause.split.inside),
        "outside": condition.map(|_| tally(cause.split.outside)),
        "remarks": words::remarks(cause),
    })
}

fn tally(tally: Tally) -> Value {
    json!({ "failed": tally.failed, "passed": tally.passed })
}

fn failure(failure: &Failure, folder: &str) -> Value {
    let (entry, report) = (&failure.entry, failure.report.as_ref());
    json!({
        "guid": entry.guid,
        "grade": entry.grade,
        "date": entry.date,
        "perl": entry.perl,
        "osname": words::system(&entry.osname),
        "osvers": entry.osvers,
        "platform": entry.platform,
        "cause": failure.cause,
        "locale": report.and_then(|it| it.locale.as_ref()),
        "modules": report.map(modules),
        "failed_tests": report.map(|it| &it.failed_tests),
        "message": report.and_then(|it| it.message.as_ref()),
        "script": failure.script.as_ref().map(|it| format!("{folder}/{}", it.name)),
    })
}

fn modules(report: &Report) -> Value {
    let versions = report.modules.iter().map(|(name, module)| {
        let version = match &module.installed {
            Installed::At(version) => Some(version.as_str()),
            Installed::Unversioned => Some("0"),
            Installed::Missing => None,
        };
        (name.as_str(), version)
    });
    versions.collect()
}
