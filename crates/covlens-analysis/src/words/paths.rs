//! Says what a test must bring about to take a path.

use covlens_model::{CodePath, Flow, Jump, JumpKind, StartKind};

/// Such as `on entry, the condition at line 2 is true, and the one at line 4 is false`.
pub fn describe(flow: &Flow, path: &CodePath) -> String {
    let mut words = vec![start(flow, path)];
    let passed = flow.jumps_passed_by(path);
    for alike in passed.chunk_by(|a, b| a.kind == b.kind) {
        words.extend(passing(alike));
    }
    let (start, jump) = (flow.start_of(path), flow.jump_of(path));
    let has_had_turns = start.kind == StartKind::NextTurn && start.first_jump == path.jump;
    let ending = match jump.kind {
        JumpKind::LoopEnds if !has_had_turns => {
            format!("the loop at line {} takes no turn", jump.line)
        }
        _ => taking(jump),
    };
    let link = if words.len() > 1 { "then " } else { "" };
    format!("{}, {link}{ending}", words.join(", "))
}

fn start(flow: &Flow, path: &CodePath) -> String {
    let start = flow.start_of(path);
    let line = start.line;
    let mut arrivals = flow.jumps.iter().filter(|it| it.target == Some(path.start));
    match (start.kind, arrivals.next(), arrivals.next()) {
        (StartKind::Entry, ..) => "on entry".to_owned(),
        (StartKind::NextTurn, ..) => format!("after a turn of the loop at line {line}"),
        (StartKind::Handler, ..) => format!("after an exception leads to line {line}"),
        (StartKind::Finally, ..) => format!("in the `finally` at line {line}"),
        (StartKind::Target, Some(only), None) => format!("after {}", taking(only)),
        (StartKind::Target, ..) => format!("after a jump to line {line}"),
    }
}

/// For jumps of one kind that are not taken.
fn passing(jumps: &[Jump]) -> Option<String> {
    let lines = Vec::from_iter(jumps.iter().map(|it| it.line.to_string())).join(", ");
    Some(match (jumps[0].kind, jumps.len()) {
        (JumpKind::IfFalse, 1) => format!("the condition at line {lines} is true"),
        (JumpKind::IfFalse, _) => format!("the conditions at lines {lines} are true"),
        (JumpKind::LoopEnds, 1) => format!("the loop at line {lines} takes a turn"),
        (JumpKind::LoopEnds, _) => format!("the loops at lines {lines} take a turn"),
        (JumpKind::LoopRepeats, 1) => format!("the loop ends at line {lines}"),
        (JumpKind::LoopRepeats, _) => format!("the loops end at lines {lines}"),
        _ => return None,
    })
}

fn taking(jump: &Jump) -> String {
    let line = jump.line;
    match jump.kind {
        JumpKind::IfFalse => format!("the condition at line {line} is false"),
        JumpKind::LoopEnds => format!("the loop at line {line} ends"),
        JumpKind::LoopRepeats => format!("the loop repeats from line {line}"),
        JumpKind::Case { line } => format!("the case at line {line} matches"),
        JumpKind::NoCase => format!("no case matches at line {line}"),
        JumpKind::Skip => format!("the block runs to its end at line {line}"),
        JumpKind::NextTurn => format!("the turn runs to its end at line {line}"),
        JumpKind::Break => format!("line {line} breaks"),
        JumpKind::Continue => format!("line {line} continues"),
        JumpKind::Goto => format!("line {line} goes to its label"),
        JumpKind::Return => format!("line {line} returns"),
        JumpKind::Throw => format!("line {line} throws"),
        JumpKind::EndOfFinally => format!("the `finally` runs to its end at line {line}"),
        JumpKind::EndOfFunction => format!("the function runs to its end at line {line}"),
    }
}
