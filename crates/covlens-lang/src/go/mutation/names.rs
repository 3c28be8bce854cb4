//! Finds what each name refers to, since Go refuses a variable or an import that is not used.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use tree_sitter::Node;

use super::{ancestors, is_field, syntax};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Variable,
    Parameter,
    ConstantOrType,
}

struct Local {
    kind: Kind,
    /// From the end of its declaration to the end of its block.
    scope: Range<usize>,
    reads: Vec<usize>,
}

#[derive(Default)]
pub struct Names<'a> {
    source: &'a str,
    /// Each list is in the order of the text.
    locals: HashMap<&'a str, Vec<Local>>,
    /// Where each name that is no local stands before a dot.
    qualifiers: HashMap<&'a str, Vec<usize>>,
    /// Their own names, or the last parts of their paths.
    imports: Vec<&'a str>,
}

/// What would be left unused without some code.
#[derive(Default)]
pub struct Orphans<'a> {
    pub variables: BTreeSet<&'a str>,
    pub may_include_import: bool,
}

impl<'a> Names<'a> {
    pub fn resolve(source: &'a str, root: Node<'a>) -> Self {
        let mut names = Self {
            source,
            ..Self::default()
        };
        syntax::descend(root, |node, _| {
            match node.kind() {
                "import_spec" => names.import(node),
                "identifier" | "package_identifier" => names.mention(node),
                _ => names.declare(node),
            }
            !matches!(node.kind(), "import_spec" | "package_clause")
        });
        names
    }

    /// Whether an identifier is a function's variable or parameter, and so no constant.
    pub fn is_variable(&self, name: Node) -> bool {
        self.local(name)
            .is_some_and(|it| it.kind != Kind::ConstantOrType)
    }

    pub fn orphans_without(&self, code: Node) -> Orphans<'a> {
        let is_outside = |offset: &usize| !code.byte_range().contains(offset);
        let mut orphans = Orphans::default();
        syntax::descend(code, |node, _| {
            if !matches!(
                node.kind(),
                "identifier" | "package_identifier" | "type_identifier"
            ) {
                return true;
            }
            let name = self.text(node);
            if let Some(local) = self.local(node) {
                let is_from_outside = local.scope.start <= code.start_byte();
                let is_unread = !local.reads.iter().any(is_outside);
                if local.kind == Kind::Variable && is_from_outside && is_unread {
                    orphans.variables.insert(name);
                }
            } else if let Some(uses) = self.qualifiers.get(name) {
                orphans.may_include_import |=
                    !uses.iter().any(is_outside) && self.may_be_import(name);
            }
            orphans.may_include_import |= self.imports.contains(&".");
            true
        });
        orphans
    }

    /// A package need not be called as its path suggests.
    fn may_be_import(&self, name: &str) -> bool {
        let mut imports = self.imports.iter();
        imports.any(|&it| it == name || it != "_" && !self.qualifiers.contains_key(it))
    }

    fn text(&self, node: Node) -> &'a str {
        &self.source[node.byte_range()]
    }

    fn local(&self, name: Node) -> Option<&Local> {
        let mut namesakes = self.locals.get(self.text(name))?.iter();
        namesakes.rfind(|it| it.scope.contains(&name.start_byte()))
    }

    fn import(&mut self, import: Node) {
        let first = self.text(syntax::parts(import)[0]).trim_matches(['"', '`']);
        self.imports.extend(first.rsplit('/').next());
    }

    fn mention(&mut self, name: Node) {
        let (text, offset) = (self.text(name), name.start_byte());
        let mut namesakes = self.locals.get_mut(text).into_iter().flatten();
        match namesakes.rfind(|it| it.scope.contains(&offset)) {
            Some(local) => local.reads.extend(is_surely_read(name).then_some(offset)),
            None if is_qualifier(name) => self.qualifiers.entry(text).or_default().push(offset),
            None => {}
        }
    }

    fn declare(&mut self, node: Node<'a>) {
        let Some((kind, names)) = declared_by(node) else {
            return;
        };
        let Some(scope) = scope_of(node, kind) else {
            return;
        };
        let source = self.source;
        for name in names
            .into_iter()
            .filter(|it| &source[it.byte_range()] != "_")
        {
            let namesakes = self.locals.entry(self.text(name)).or_default();
            // `:=` only assigns to what its own block has declared.
            let is_same = |it: &Local| it.scope.end == scope.end && is_same_block(it, node);
            if !namesakes.iter().any(is_same) {
                let (scope, reads) = (scope.clone(), Vec::new());
                namesakes.push(Local { kind, scope, reads });
            }
        }
    }
}

/// Scopes of nested blocks may end at the same place, as those of an `if` and its body do.
fn is_same_block(earlier: &Local, declaration: Node) -> bool {
    let block = ancestors(declaration).skip(1).find(|&it| opens_scope(it));
    block.is_some_and(|it| it.start_byte() <= earlier.scope.start)
}

fn declared_by(node: Node) -> Option<(Kind, Vec<Node>)> {
    let named = || syntax::fields(node, "name");
    let listed = |field| Some(syntax::parts(node.child_by_field_name(field)?));
    Some(match node.kind() {
        "var_spec" => (Kind::Variable, named()),
        "const_spec" | "type_spec" | "type_alias" => (Kind::ConstantOrType, named()),
        "parameter_declaration" | "variadic_parameter_declaration" => (Kind::Parameter, named()),
        "type_switch_statement" => (Kind::Variable, listed("alias")?),
        "short_var_declaration" | "range_clause" | "receive_statement" => {
            syntax::token(node, ":=")?;
            (Kind::Variable, listed("left")?)
        }
        _ => return None,
    })
}

/// `None` outside of functions.
fn scope_of(declaration: Node, kind: Kind) -> Option<Range<usize>> {
    if kind == Kind::Parameter {
        let function = declaration.parent()?.parent()?;
        return Some(function.child_by_field_name("body")?.byte_range());
    }
    if declaration.kind() == "type_switch_statement" {
        return Some(syntax::token(declaration, "{")?.start_byte()..declaration.end_byte());
    }
    let block = ancestors(declaration).find(|&it| opens_scope(it))?;
    Some(declaration.end_byte()..block.end_byte())
}

fn opens_scope(node: Node) -> bool {
    matches!(node.kind(), "block" | "if_statement" | "for_statement")
        || syntax::has_clauses(node)
        || syntax::is_clause(node)
}

/// Not where it is declared or assigned to, nor as a key, which may name a field.
fn is_surely_read(name: Node) -> bool {
    let is_outermost = |it: &Node| {
        it.parent()
            .is_none_or(|it| it.kind() != "parenthesized_expression")
    };
    let whole = ancestors(name).find(is_outermost).unwrap_or(name);
    whole.parent().is_some_and(|parent| match parent.kind() {
        "expression_list" => !is_field(parent, "left") && !is_field(parent, "alias"),
        "literal_element" => !is_field(parent, "key"),
        kind => !kind.ends_with("_spec") && !kind.ends_with("_declaration"),
    })
}

fn is_qualifier(name: Node) -> bool {
    let parent = name.parent().map(|it| it.kind());
    matches!(parent, Some("selector_expression" | "qualified_type"))
}
