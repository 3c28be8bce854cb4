//! A machine with jumps and nothing else, which says what paths a program has and takes.

use std::collections::{BTreeSet, HashMap};

pub type Label = usize;

/// Where control goes, after the `finally` clauses on the way. `None` is out of the function.
#[derive(Clone, Default)]
pub struct Route {
    pub through: Vec<Label>,
    pub to: Option<Label>,
}

pub enum Action {
    Nothing,
    /// It may throw, or call the function again.
    Step,
    /// An exception may lead to these from here on.
    Guard(Vec<Label>),
    /// Asks a question, which may throw, and jumps on this answer.
    JumpIf(bool, Label),
    /// Draws a number below 4, and jumps to that entry.
    Dispatch(Vec<Label>),
    Jump(Route),
    Throw,
    EndOfFinally(Label),
}

pub struct Instruction {
    pub line: usize,
    pub action: Action,
    pub on_exception: Route,
}

#[derive(Default)]
pub struct Function {
    pub code: Vec<Instruction>,
    /// The address of each label.
    pub labels: Vec<usize>,
}

/// The addresses of its start, its jump and its target.
pub type Path = (usize, usize, Option<usize>);

/// The generator that the programs have too.
pub struct Dice(pub u32);

impl Dice {
    fn draw(&mut self, count: u32) -> u32 {
        self.0 = (self.0 * 75 + 74) % 65537;
        self.0 / 7 % count
    }
}

struct Thrown;

impl Function {
    fn address(&self, label: Option<Label>) -> Option<usize> {
        label.map(|it| self.labels[it])
    }

    pub fn all_paths(&self) -> BTreeSet<Path> {
        let mut paths = BTreeSet::new();
        let mut seen = BTreeSet::from([0]);
        let mut starts = vec![0];
        while let Some(start) = starts.pop() {
            for (address, instruction) in self.code.iter().enumerate().skip(start) {
                let some = |labels: &[Label]| labels.iter().copied().map(Some).collect();
                let (targets, goes_on): (Vec<_>, _) = match &instruction.action {
                    Action::Nothing | Action::Step => continue,
                    Action::Guard(handlers) => (some(handlers), true),
                    Action::JumpIf(_, label) => (vec![Some(*label)], true),
                    Action::Dispatch(labels) => (some(labels), false),
                    Action::Jump(route) => (vec![route.to], false),
                    Action::Throw | Action::EndOfFinally(_) => (vec![None], false),
                };
                for target in targets.into_iter().map(|it| self.address(it)) {
                    starts.extend(target.filter(|&it| seen.insert(it)));
                    if !matches!(instruction.action, Action::Guard(_)) {
                        paths.insert((start, address, target));
                    }
                }
                if !goes_on {
                    break;
                }
            }
        }
        paths
    }

    pub fn call(&self, depth: u32, dice: &mut Dice, taken: &mut BTreeSet<Path>) {
        let (mut start, mut address) = (0, 0);
        let mut waiting: HashMap<Label, Route> = HashMap::new();
        loop {
            let instruction = &self.code[address];
            let mut route = match self.execute(&instruction.action, depth, dice, taken) {
                Err(Thrown) => instruction.on_exception.clone(),
                Ok(None) => {
                    address += 1;
                    continue;
                }
                Ok(Some(route)) => {
                    taken.insert((start, address, self.address(route.to)));
                    match instruction.action {
                        Action::Throw => instruction.on_exception.clone(),
                        Action::EndOfFinally(own) => waiting[&own].clone(),
                        _ => route,
                    }
                }
            };
            let mut next = route.to;
            if !route.through.is_empty() {
                let finally = route.through.remove(0);
                waiting.insert(finally, route);
                next = Some(finally);
            }
            let Some(next) = self.address(next) else {
                return;
            };
            (start, address) = (next, next);
        }
    }

    /// Returns the jump that is taken, if any.
    fn execute(
        &self,
        action: &Action,
        depth: u32,
        dice: &mut Dice,
        taken: &mut BTreeSet<Path>,
    ) -> Result<Option<Route>, Thrown> {
        let to = |label: Label| Route {
            through: Vec::new(),
            to: Some(label),
        };
        Ok(match action {
            Action::Nothing | Action::Guard(_) => None,
            Action::Step => match dice.draw(10) {
                0 => return Err(Thrown),
                1 if depth == 0 => {
                    self.call(1, dice, taken);
                    None
                }
                _ => None,
            },
            Action::JumpIf(answer, label) => match dice.draw(21) {
                0 => return Err(Thrown),
                number => ((number > 10) == *answer).then(|| to(*label)),
            },
            Action::Dispatch(labels) => Some(to(labels[dice.draw(4) as usize])),
            Action::Jump(route) => Some(route.clone()),
            Action::Throw | Action::EndOfFinally(_) => Some(Route::default()),
        })
    }
}
