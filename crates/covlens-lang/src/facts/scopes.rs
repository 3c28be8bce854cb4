//! Variables of a language in which a name is local to all of its scope, wherever it is declared.

use covlens_model::facts::{Name, Node};
use rustc_hash::FxHashMap;

use super::FactsBuilder;

#[derive(Clone, Copy, PartialEq)]
pub enum ScopeKind {
    Function,
    Block,
    /// The functions within it do not see its names.
    Class,
}

#[derive(Default)]
pub struct Scopes(Vec<Scope>);

struct Scope {
    kind: ScopeKind,
    variables: FxHashMap<Name, Variable>,
}

#[derive(Clone, Copy)]
struct Variable {
    node: Node,
    /// `None` until something says.
    is_own: Option<bool>,
}

impl Scopes {
    pub fn open(&mut self, kind: ScopeKind) {
        let variables = FxHashMap::default();
        self.0.push(Scope { kind, variables });
    }

    /// The innermost scope.
    pub fn level(&self) -> usize {
        self.0.len() - 1
    }

    pub fn kind(&self) -> ScopeKind {
        self.0[self.level()].kind
    }

    pub fn level_of_function(&self) -> usize {
        self.0
            .iter()
            .rposition(|it| it.kind != ScopeKind::Block)
            .unwrap_or(0)
    }

    fn variable(&mut self, facts: &mut FactsBuilder, level: usize, name: Name) -> &mut Variable {
        self.0[level]
            .variables
            .entry(name)
            .or_insert_with(|| Variable {
                node: facts.node(),
                is_own: None,
            })
    }

    pub fn mention(&mut self, facts: &mut FactsBuilder, name: &str) -> Node {
        let name = facts.name(name);
        self.variable(facts, self.level(), name).node
    }

    pub fn declare(&mut self, facts: &mut FactsBuilder, level: usize, name: &str) -> Node {
        let name = facts.name(name);
        let variable = self.variable(facts, level, name);
        variable.is_own.get_or_insert(true);
        variable.node
    }

    /// The name is that of an outer scope, even where it is assigned to.
    pub fn disown(&mut self, facts: &mut FactsBuilder, name: &str) {
        let name = facts.name(name);
        let level = self.level();
        self.variable(facts, level, name).is_own = Some(false).filter(|_| level > 0);
    }

    /// Returns the scope's own variables. Of the outermost it also returns those that nothing has
    /// declared, with `false`.
    pub fn close(&mut self, facts: &mut FactsBuilder) -> Vec<(String, Node, bool)> {
        let mut variables = Vec::from_iter(self.0.pop().into_iter().flat_map(|it| it.variables));
        variables.sort_unstable_by_key(|it| it.0);
        let outer = self.0.iter().rposition(|it| it.kind != ScopeKind::Class);
        let mut kept = Vec::new();
        for (name, Variable { node, is_own }) in variables {
            let is_own = is_own == Some(true);
            match outer.filter(|_| !is_own) {
                Some(level) => {
                    let same = self.variable(facts, level, name).node;
                    facts.aliases.insert(node, same);
                }
                None => kept.push((facts.facts.name(name).to_owned(), node, is_own)),
            }
        }
        kept
    }
}
