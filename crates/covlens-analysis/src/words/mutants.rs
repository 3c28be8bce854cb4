//! Verdicts on mutants, and advice on those that survive.

use covlens_model::{MutantStatus, Mutator, Verdict};

/// As other tools' reports have it, whose names we share.
pub fn status(verdict: &Verdict) -> MutantStatus {
    match verdict {
        Verdict::Killed { .. } => MutantStatus::Killed,
        Verdict::TimedOut { .. } => MutantStatus::Timeout,
        Verdict::Survived => MutantStatus::Survived,
        Verdict::NotCovered => MutantStatus::NoCoverage,
        Verdict::DidNotCompile { .. } => MutantStatus::CompileError,
        Verdict::Skipped { .. } => MutantStatus::Ignored,
        Verdict::Pending => MutantStatus::Pending,
    }
}

/// What there is to say beyond the status.
pub fn reason(verdict: &Verdict) -> Option<String> {
    match verdict {
        Verdict::Killed { message, .. } | Verdict::DidNotCompile { message } => {
            Some(message.clone())
        }
        Verdict::TimedOut { limit, .. } => Some(format!("it ran into the limit on {limit}")),
        Verdict::Skipped { reason, .. } => Some(reason.clone()),
        Verdict::Survived | Verdict::NotCovered | Verdict::Pending => None,
    }
}

/// What a test would have to do to notice such a mutant.
pub fn hint(mutator: Mutator) -> &'static str {
    match mutator {
        Mutator::Boundary => "test a case in which both sides are equal",
        Mutator::NegatedComparison | Mutator::InvertedCondition => {
            "assert on something that depends on which way this goes"
        }
        Mutator::Logical => "test a case in which just one side holds, and assert on the outcome",
        Mutator::Arithmetic => "assert on the exact result, with operands other than 0 and 1",
        Mutator::Constant => "assert on something that this exact value decides",
        Mutator::NegatedReturn | Mutator::EmptiedReturn => "assert on what this returns",
        Mutator::RemovedStatement => "assert on the effect of this statement",
        Mutator::RemovedCall => "assert on the effect of this call",
    }
}
