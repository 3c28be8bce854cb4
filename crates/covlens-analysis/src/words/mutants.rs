//! Advice on mutants that survive.

use covlens_model::Mutator;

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
