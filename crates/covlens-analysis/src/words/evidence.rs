//! The evidence against a suspect.

use super::figures::counted;
use crate::suspects::{Clue, Counts, Effect, Lead, Shift, Suspect};

/// A line echoes a failure's message at least this much if they share one rare word.
const CLEAR_ECHO: f64 = 1.5;

fn among(count: u32, total: u32, kind: &str) -> String {
    match (count, total) {
        (0, _) => format!("no {kind} test"),
        (1, 1) => format!("the {kind} test"),
        (2, 2) => format!("both {kind} tests"),
        _ if count == total => format!("all {total} {kind} tests"),
        _ => format!("{count} of {total} {kind} tests"),
    }
}

fn tests(counts: Counts) -> String {
    let failing = among(counts.ef, counts.failing, "failing");
    format!(
        "{failing} and {}",
        among(counts.ep, counts.passing, "passing")
    )
}

pub fn against(suspect: &Suspect) -> Vec<String> {
    let mut evidence = vec![match suspect.counts.ef {
        0 => "runs before the failing tests, at import or in shared set-up".to_owned(),
        _ => format!("reached by {}", tests(suspect.counts)),
    }];
    if suspect.is_sole {
        evidence.push("a failing test reaches no other function of the code under test".to_owned());
    }
    if let Some((line, lead)) = &suspect.lead {
        let is_its_own = std::ptr::eq(*line, suspect.place);
        evidence.extend(remarks(lead).into_iter().map(|remark| match is_its_own {
            true => remark,
            false => format!("line {}: {remark}", line.line),
        }));
    }
    evidence
}

fn remarks(lead: &Lead) -> Vec<String> {
    let mut remarks = Vec::new();
    if lead.has_changed {
        remarks.push("changed since the tests last passed".to_owned());
    }
    if lead.crashes > 0 {
        remarks.push(format!(
            "{} came from here",
            counted(lead.crashes as usize, "failure")
        ));
    }
    if lead.calls > 0 {
        remarks.push(format!(
            "on the stack of {}",
            counted(lead.calls as usize, "failure")
        ));
    }
    remarks.extend(lead.turn.map(|(label, counts)| match label {
        Some(label) => format!("its branch `{label}` is taken by {}", tests(counts)),
        None => format!("one of its conditions is evaluated by {}", tests(counts)),
    }));
    if lead.clues.get(Clue::Named) > 0.0 {
        remarks.push("declares a name that an error's message has".to_owned());
    } else if lead.clues.get(Clue::InMessages) >= CLEAR_ECHO {
        remarks.push("shares rare words with the failure's message".to_owned());
    }
    remarks.extend(lead.effect.map(effect));
    remarks
}

fn effect(effect: &Effect) -> String {
    let shifts = || effect.shifts.iter().map(|(_, shift)| *shift);
    let mended = shifts().filter(|it| *it == Shift::Passed).count();
    let mutant = format!("a mutant ({})", effect.mutant.mutator.name());
    let harm = if effect.does_harm {
        ", but breaks a passing test"
    } else {
        ""
    };
    if effect.is_fix {
        format!("{mutant} makes the whole suite pass")
    } else if mended > 0 {
        let tried = effect.shifts.len();
        format!(
            "{mutant} mends {mended} of {} tried{harm}",
            counted(tried, "failing test")
        )
    } else if shifts().any(|it| it != Shift::Same) {
        format!("{mutant} changes the failure{harm}")
    } else {
        "none of the mutants tried here changes the failure".to_owned()
    }
}
