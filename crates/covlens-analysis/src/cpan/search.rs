//! Picks the conditions that together explain the failures: the best one, then the best for the
//! failures that are left, and so on.

use super::candidates::{Candidate, plausible};
use super::condition::{Condition, Run};
use super::evidence::Split;

const MOST_CAUSES: usize = 12;
/// By how much a condition must fit better than a simpler one to take its place.
const CLEAR_LEAD: f64 = 1.0;

pub struct Explanation {
    pub candidate: Candidate,
    /// Other conditions that fit as well, so that the reports cannot tell which is the cause.
    pub rivals: Vec<Condition>,
}

pub fn explanations(runs: &[Run]) -> Vec<Explanation> {
    let mut chosen = Vec::new();
    while chosen.len() < MOST_CAUSES
        && let Some(best) = best(&left_by(&chosen, None, runs))
    {
        chosen.push(best.condition);
    }

    // The first ones were chosen among the failures of the later ones, which may have moved a cliff.
    let mut explanations = Vec::new();
    for _ in 0..chosen.len() {
        let condition = chosen.remove(0);
        let left = left_by(&chosen, Some(&condition), runs);
        if let Some(explanation) = refitted(&condition, &left) {
            chosen.push(explanation.candidate.condition.clone());
            explanations.push(explanation);
        }
    }
    explanations
}

/// Whether only a report that we lack could tell if the condition explains the run.
pub fn leaves_open(condition: &Condition, run: &Run) -> bool {
    condition.needs_report() && condition.holds_for(run).is_none()
}

/// The passes, and the failures that `others` do not explain. Those that they may explain stay
/// only if `own` covers them.
fn left_by<'a>(others: &[Condition], own: Option<&Condition>, runs: &[Run<'a>]) -> Vec<Run<'a>> {
    let is_taken = |run: &Run| {
        let is_open = others.iter().any(|it| leaves_open(it, run));
        others.iter().any(|it| it.covers(run)) || is_open && !own.is_some_and(|it| it.covers(run))
    };
    let left = runs.iter().filter(|it| !it.has_failed() || !is_taken(it));
    left.copied().collect()
}

fn best(runs: &[Run]) -> Option<Candidate> {
    let mut best: Option<Candidate> = None;
    for group in plausible(runs) {
        let replaces_best = |challenger: &Candidate| match &best {
            None => true,
            Some(best) => lead(&challenger.condition, &best.condition, runs) > Some(CLEAR_LEAD),
        };
        best = group.into_iter().find(replaces_best).or(best);
    }
    best
}

/// How much better `challenger` fits the runs that tell of both. `None` unless it covers most
/// failures of `holder`, since otherwise the two are about different things.
fn lead(challenger: &Condition, holder: &Condition, runs: &[Run]) -> Option<f64> {
    let tells = |run: &&Run| challenger.holds_for(run).is_some() && holder.holds_for(run).is_some();
    let common = || runs.iter().filter(tells);
    let contested = Split::by(challenger, common().filter(|it| holder.covers(it)));
    (contested.inside.failed > contested.outside.failed)
        .then(|| Split::by(challenger, common()).fit() - Split::by(holder, common()).fit())
}

fn refitted(condition: &Condition, runs: &[Run]) -> Option<Explanation> {
    let candidates = plausible(runs).concat();
    let is_same_cause = |it: &&Candidate| {
        it.condition.is_variant_of(condition) && lead(&it.condition, condition, runs).is_some()
    };
    let candidate = candidates.iter().find(is_same_cause)?.clone();

    let own = &candidate.condition;
    let mut rivals: Vec<Condition> = Vec::new();
    for Candidate { condition, .. } in candidates {
        // Modules that come with a Perl or a system always go along with it.
        let goes_along = condition.module().is_some() && !own.needs_report();
        let is_new = !rivals
            .iter()
            .chain([own])
            .any(|it| is_alike(it, &condition));
        if is_new && !goes_along && lead(&condition, own, runs) >= Some(0.0) {
            rivals.push(condition);
        }
    }
    Some(Explanation { candidate, rivals })
}

fn is_alike(a: &Condition, b: &Condition) -> bool {
    a.is_variant_of(b) || a.module().is_some() && a.module() == b.module()
}
