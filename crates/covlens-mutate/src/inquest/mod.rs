//! Tries mutants against failing tests, to see how the failures change.

mod hearing;
mod lineups;

use std::collections::HashSet;
use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;
use covlens_analysis::suspects::Effect;
use covlens_model::TestName;

use crate::parallel::in_parallel;
use crate::roster::Roster;
use crate::staging::with_stages;
use crate::{Candidate, Setting};
use hearing::Hearing;
use lineups::lineups;

pub struct Brief<'a> {
    /// Indexes of the record's failing tests, for each likely cause.
    pub groups: &'a [Vec<u32>],
    pub passing: &'a [u32],
    /// The only one that a fix has to make pass.
    pub suite: Option<&'a str>,
    /// Indexes of the candidates, the most pressing first.
    pub order: &'a [usize],
    /// Whoever sets the venues' `is_stopping` enforces it.
    pub budget: Duration,
}

pub struct Inquest {
    pub effects: Vec<Effect>,
    /// Failing tests that pass by themselves, and so show nothing.
    pub unsteady: Vec<TestName>,
    /// Failing tests that their command does not get to any more.
    pub unrunnable: Vec<TestName>,
}

/// Goes on until all candidates are tried, or the venues say to stop. `step` is called for each.
pub fn inquire(
    setting: &Setting,
    candidates: &[Candidate],
    brief: &Brief,
    step: &(dyn Fn() + Sync),
) -> Result<Inquest> {
    let lineups = lineups(&setting.record.tests, candidates, brief);
    let to_survey = |roster: &Roster, numbers: &HashSet<u32>| {
        let lineups = numbers.iter().map(|&it| &lineups[it as usize]);
        roster.seats(
            lineups
                .flat_map(|it| it.failing.iter().flatten().chain(&it.passing))
                .copied(),
        )
    };
    with_stages(setting, candidates, to_survey, |staged| {
        let hearing = Hearing::new(staged, brief.suite, brief.budget);
        let mut order = brief.order.to_vec();
        order.sort_by_key(|&index| !hearing.is_switchable(index as u32));

        let effects = Mutex::new(Vec::new());
        in_parallel(setting.jobs, &order, |&index| {
            if !hearing.is_over() {
                let effect = hearing.effect((index as u32, &candidates[index]), &lineups[index])?;
                (effects.lock().expect("no panic under this lock")).extend(effect);
                step();
            }
            Ok(())
        })?;
        let mut effects = effects.into_inner().expect("no panic under this lock");
        effects.sort_by_key(|it: &Effect| {
            (it.mutant.path.clone(), it.mutant.span.start, it.mutant.id)
        });
        Ok(Inquest {
            effects,
            unsteady: hearing.unsteady(),
            unrunnable: hearing.unrunnable(),
        })
    })
}
