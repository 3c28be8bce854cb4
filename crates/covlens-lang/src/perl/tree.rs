//! Reports a file's statements and tokens, leaving out layout, comments and POD.

use covlens_model::Block;
use tree_sitter::Node;

use super::parsing::File;
use super::syntax;
use crate::nodes::range;
use crate::tree::{Role, TreeBuilder};

/// These hold up to the end of their block, and change nothing else.
const LEXICAL_PRAGMAS: [&str; 2] = ["strict", "warnings"];

pub fn build(file: &File) -> Block {
    let mut reporter = Reporter {
        file,
        tree: TreeBuilder::default(),
        function_depth: 0,
        compiled_in_functions: Vec::new(),
    };
    reporter.statements(file.root());
    let Reporter {
        mut tree,
        compiled_in_functions,
        ..
    } = reporter;
    // These act when the file is loaded, so they are reported at its top level too.
    if !compiled_in_functions.is_empty() {
        let end = file.source.len() as u32;
        tree.token(end..end, compiled_in_functions);
    }
    tree.finish(&file.lines, file.source.len())
}

struct Reporter<'a> {
    file: &'a File<'a>,
    tree: TreeBuilder<'a>,
    function_depth: usize,
    compiled_in_functions: Vec<u8>,
}

impl Reporter<'_> {
    fn statements(&mut self, block: Node) {
        for child in block.children(&mut block.walk()) {
            match child.kind() {
                "{" | "}" | ";" | "pod" => {}
                "comment" => self.comment(child),
                "heredoc_content" => self.node(child),
                "eof_marker" | "data_section" if !self.reads_its_end() => {}
                _ => self.statement(child),
            }
        }
    }

    /// Otherwise what follows `__END__` is only documentation.
    fn reads_its_end(&self) -> bool {
        let has = |word: &&str| memchr::memmem::find(self.file.source, word.as_bytes()).is_some();
        ["DATA", "AutoLoader"].iter().any(has)
    }

    /// Perl obeys the switches in the first line, and `# line`.
    fn comment(&mut self, comment: Node) {
        let text = self.file.text(comment).trim_end();
        let is_line_directive = (text.trim_start_matches(['#', ' ']).strip_prefix("line "))
            .is_some_and(|rest| rest.starts_with(|it: char| it.is_ascii_digit()));
        if is_line_directive || (text.starts_with("#!") && self.file.line(comment) == 1) {
            self.tree.token(range(comment), text.as_bytes());
        }
    }

    fn statement(&mut self, statement: Node) {
        if statement.kind() == "statement_label" {
            // A label is a statement of its own, since the outline's statement starts after it.
            for part in syntax::parts(statement) {
                self.statement(part);
            }
            return;
        }
        self.tree.part(range(statement), Role::PLAIN_STATEMENT);
        if statement.kind() == "identifier" {
            let label = self.file.text(statement).to_owned();
            self.tree.part(range(statement), Role::Binding(label));
        }
        if self.function_depth > 0 {
            self.note_compile_time_effect(statement);
        }
        self.node(statement);
    }

    fn note_compile_time_effect(&mut self, statement: Node) {
        let module = syntax::field(statement, "module").map_or("", |it| self.file.text(it));
        let effect = match statement.kind() {
            "use_statement" if LEXICAL_PRAGMAS.contains(&module) => None,
            "use_statement" | "use_version_statement" | "phaser_statement" | "format_statement" => {
                Some(statement)
            }
            "subroutine_declaration_statement" | "package_statement" => {
                syntax::field(statement, "name")
            }
            _ => None,
        };
        if let Some(effect) = effect {
            syntax::tokens(effect, |token| {
                self.compiled_in_functions.extend(self.file.bytes(token));
                self.compiled_in_functions.push(0);
            });
        }
    }

    fn node(&mut self, node: Node) {
        match node.kind() {
            "pod" | ";" => {}
            "comment" => self.comment(node),
            "block" | "block_statement" => {
                self.tree.part(range(node), Role::Block);
                self.statements(node);
            }
            "elsif" => {
                self.tree.part(range(node), Role::Block);
                self.tree.part(range(node), Role::PLAIN_STATEMENT);
                self.children(node);
            }
            _ if syntax::is_token(node) => self.token(node),
            _ => {
                (self.tree).part(range(node), Role::Shape(node.kind_id().into()));
                self.children(node);
            }
        }
    }

    fn token(&mut self, node: Node) {
        let lines = self.file.bytes(node).split(|&byte| byte == b'\n');
        let lines = Vec::from_iter(lines.map(|it| it.strip_suffix(b"\r").unwrap_or(it)));
        self.tree.token(range(node), lines.join(&b'\n'));
    }

    fn children(&mut self, parent: Node) {
        let body = syntax::field(parent, "body").filter(|_| syntax::is_function(parent));
        for child in parent.children(&mut parent.walk()) {
            if Some(child) != body {
                self.node(child);
            } else if self.file.is_unparsed(child) {
                self.token(child);
            } else if self.file.may_be_inlined(parent, child) {
                self.node(child);
            } else {
                self.tree.part(range(child), Role::FunctionBody);
                self.function_depth += 1;
                self.statements(child);
                self.function_depth -= 1;
            }
        }
    }
}
