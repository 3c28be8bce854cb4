//! Tells the `KeeperFinder` about statics, the only way for a value to outlast a test.

use ra_ap_syntax::SyntaxKind::*;
use ra_ap_syntax::SyntaxNode;

use super::attributes;
use super::parsing::File;
use super::syntax::{self, range};
use crate::keepers::{KeeperFinder, Target, sounds_like_a_cache};

const FIRST_USE_METHODS: [&str; 5] = [
    "get_or_init",
    "get_or_try_init",
    "call_once",
    "call_once_force",
    "get_or_insert_with",
];

/// Called on a static, these give leave to change it.
const CHANGING_METHODS: [&str; 12] = [
    "lock",
    "try_lock",
    "write",
    "set",
    "store",
    "swap",
    "replace",
    "insert",
    "entry",
    "with",
    "with_borrow_mut",
    "get_or_init",
];

pub fn find<'a>(file: &File<'a>) -> KeeperFinder<'a> {
    let mut scan = Scan {
        file,
        finder: KeeperFinder::default(),
    };
    scan.visit(&file.root);
    scan.finder
}

struct Scan<'f, 'a> {
    file: &'f File<'a>,
    finder: KeeperFinder<'a>,
}

impl<'a> Scan<'_, 'a> {
    fn visit(&mut self, node: &SyntaxNode) {
        match node.kind() {
            FN => self.enter_function(node),
            STATIC => self.lazy_static(node),
            MACRO_CALL => self.statics_in_macro(node),
            METHOD_CALL_EXPR => self.method_call(node),
            BIN_EXPR if syntax::token(node, EQ).is_some() => self.store_through(node, false),
            _ => {}
        }
        node.children().for_each(|it| self.visit(&it));
        if node.kind() == FN {
            self.finder.leave_function();
        }
    }

    fn enter_function(&mut self, function: &SyntaxNode) {
        let bytes = syntax::without_attributes(function);
        self.finder.enter_function(bytes.clone());
        if (attributes::names(function).iter()).any(|it| sounds_like_a_cache(it)) {
            let name = syntax::name(function).unwrap_or_default();
            let first_statement = syntax::body(function).map(|it| syntax::entry(&it));
            self.finder.wrapper(bytes, &name, first_statement);
        }
    }

    /// As in `static TABLE: LazyLock<Table> = LazyLock::new(|| …)`.
    fn lazy_static(&mut self, item: &SyntaxNode) {
        let is_lazy = syntax::code_tokens(item).any(|it| it.text().starts_with("Lazy"));
        if let Some(name) = syntax::name(item).filter(|_| is_lazy) {
            (self.finder).wrapper(range(item), &name, first_statement_of_closure(item));
        }
    }

    /// As `lazy_static!` and `thread_local!` declare them.
    fn statics_in_macro(&mut self, call: &SyntaxNode) {
        let mut words = syntax::code_tokens(call).map(|it| self.file.spelling(&it));
        while words.any(|it| it == "static") {
            if let Some(name) = words.find(|&it| it != "ref") {
                self.finder.wrapper(range(call), name, None);
            }
        }
    }

    fn method_call(&mut self, call: &SyntaxNode) {
        let Some(method) = syntax::child(call, NAME_REF).map(|it| self.file.text(&it)) else {
            return;
        };
        if CHANGING_METHODS.contains(&method) {
            self.store_through(call, method != "get_or_init");
        }
        if FIRST_USE_METHODS.contains(&method) {
            (self.finder).single_value(range(call), first_statement_of_closure(call));
        }
    }

    /// Reports a store if the expression starts with the name of a static.
    fn store_through(&mut self, expression: &SyntaxNode, is_entry: bool) {
        let mut leftmost =
            std::iter::successors(Some(expression.clone()), |it| syntax::operands(it).next());
        let path = leftmost.find(|it| it.kind() == PATH_EXPR);
        let name = path.and_then(|it| it.last_token());
        let name = name.map(|it| self.file.spelling(&it));
        let is_static = |name: &&str| name.len() > 1 && !name.contains(char::is_lowercase);
        if let Some(name) = name.filter(is_static) {
            let offset = range(expression).start;
            self.finder.check_at(name, offset);
            let target = Target {
                root: name,
                field: name,
                is_receiver: false,
                is_entry,
            };
            self.finder.store(target, offset);
        }
    }
}

fn first_statement_of_closure(around: &SyntaxNode) -> Option<u32> {
    let closure = around.descendants().find(|it| it.kind() == CLOSURE_EXPR)?;
    let first = syntax::statements(&syntax::body(&closure)?)
        .into_iter()
        .next()?;
    Some(range(&first).start)
}
