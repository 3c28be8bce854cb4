//! The suspects of a failing run, by every locator.

use std::collections::HashMap;

use anyhow::Result;
use covlens_analysis::suspects::{Level, Question, Ranking, Suspect};
use covlens_analysis::words::evidence;
use covlens_model::{Record, Test};
use covlens_site::{Cause, LocatorRanking, RankedPlace, SuspectLine, Suspicion};
use rayon::prelude::*;

use crate::suspecting::locators;
use crate::{Findings, Progress, Project, SuspectsOptions, with_suspects};

const SUSPECTS_OF_CAUSE: usize = 3;

pub fn of(project: &Project, record: &Record, progress: &dyn Progress) -> Result<Suspicion> {
    if !record.tests.iter().any(|it| it.outcome.is_bad()) {
        return Ok(Suspicion::default());
    }
    let options = SuspectsOptions {
        top: usize::MAX,
        will_ask_again: true,
        ..SuspectsOptions::default()
    };
    with_suspects(project, record, &options, progress, |findings| {
        for warning in &findings.warnings {
            project.warn(warning.clone());
        }
        Ok(Suspicion {
            lines: findings
                .rankings
                .overall
                .suspects
                .iter()
                .map(line)
                .collect(),
            causes: causes(record, &findings.rankings.groups),
            rankings: rankings(project, &options, findings)?,
        })
    })
}

fn place(suspect: &Suspect) -> RankedPlace {
    RankedPlace {
        file: suspect.place.file,
        line: suspect.place.line,
        function: suspect.place.function,
        score: suspect.score,
        rank: suspect.rank,
        tied: suspect.tied,
    }
}

fn line(suspect: &Suspect) -> SuspectLine {
    SuspectLine {
        place: place(suspect),
        evidence: evidence::against(suspect),
    }
}

fn causes(record: &Record, groups: &[Ranking]) -> Vec<Cause> {
    let key = |test: &Test| (test.name(), test.occurrence);
    let failing = record
        .tests
        .iter()
        .enumerate()
        .filter(|(_, it)| it.outcome.is_bad());
    let indexes: HashMap<_, _> = failing.map(|(index, it)| (key(it), index)).collect();
    let cause = |group: &Ranking| Cause {
        tests: group.tests.iter().map(|it| indexes[&key(it)]).collect(),
        suspects: group
            .suspects
            .iter()
            .take(SUSPECTS_OF_CAUSE)
            .map(line)
            .collect(),
    };
    groups.iter().map(cause).collect()
}

fn rankings(
    project: &Project,
    options: &SuspectsOptions,
    findings: &Findings,
) -> Result<Vec<LocatorRanking>> {
    let default = locators::chosen(&project.settings, options)?;
    let default_name = default.names.join(" + ");
    let others = locators::all(&project.settings)?.into_iter();
    let others = others.filter(|(name, _)| !name.eq_ignore_ascii_case(&default_name));
    let mut choices = Vec::from_iter(others.map(|(name, it)| (name, vec![it])));
    choices.insert(0, (default_name, default.locators));

    let inquiry = findings.inquiry;
    let rankings = choices.into_par_iter().map(|(locator, locators)| {
        let question = Question {
            locators: &locators,
            level: Level::Function,
            top: usize::MAX,
        };
        let suspects = inquiry.rank(&question, &[]).overall.suspects;
        LocatorRanking {
            locator,
            places: suspects.iter().map(place).collect(),
        }
    });
    Ok(rankings.collect())
}
