//! Gets a probe between the operands of a `return` and the return itself.
//!
//! Text may only be inserted, so the keyword becomes the start of a variable's name, and
//! `return a, b` reads `return_covlens0, return_covlens1 = a, b; probe; return return_covlens0, …`.

use tree_sitter::Node;

use crate::go::syntax;
use crate::go::walker::Walker;

const KEYWORD: &str = "return";

fn returned_values(count: usize) -> String {
    Vec::from_iter((0..count).map(|index| format!("{KEYWORD}_covlens{index}"))).join(",")
}

impl Walker<'_> {
    /// They get their types from the results, since a parameter may hide the name of a type.
    /// Returns how many there are.
    pub(super) fn declare_returned_values(&mut self, function: Node, offset: u32) -> usize {
        let result = function.child_by_field_name("result");
        let results = result.map_or(Vec::new(), |it| self.name_results(it));
        if !results.is_empty() {
            let values = returned_values(results.len());
            self.insert(offset, format!("{values}:={};", results.join(",")));
        }
        results.len()
    }

    /// Gives a name to each result that lacks one. Returns the names of all.
    fn name_results(&mut self, result: Node) -> Vec<String> {
        if result.kind() != "parameter_list" {
            self.wrap(syntax::range(result), "(_covlensResult0 ", ")");
            return vec!["_covlensResult0".to_owned()];
        }
        let mut names = Vec::new();
        for declaration in syntax::parts(result) {
            let own = syntax::fields(declaration, "name");
            if own.is_empty() {
                names.push(format!("_covlensResult{}", names.len()));
                let text = format!("{} ", names[names.len() - 1]);
                self.insert(syntax::range(declaration).start, text);
            }
            for node in own {
                let mut name = self.name(node);
                if name == "_" {
                    let suffix = format!("covlensResult{}", names.len());
                    self.insert(syntax::range(node).end, &suffix);
                    name += &suffix;
                }
                names.push(name);
            }
        }
        names
    }

    pub(super) fn return_after(&mut self, statement: Node, steps: &str, result_count: usize) {
        let whole = syntax::range(statement);
        let values = returned_values(result_count);
        let Some(without_keyword) = values.strip_prefix(KEYWORD) else {
            // It returns a value from a function without results, which the compiler will say.
            return;
        };
        let keyword = whole.start..whole.start + KEYWORD.len() as u32;
        self.wrap(whole, "", &format!(";{steps}return {values}"));
        self.wrap(keyword, "", &format!("{without_keyword}="));
    }
}
