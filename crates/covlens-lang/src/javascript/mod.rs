//! JavaScript, TypeScript and JSX.
//!
//! The instrumented code is the source's text with probes spliced in. It has one gap, which
//! whoever serves it fills with the file's identity; see `probes`.

mod comments;
mod decisions;
mod exports;
mod expressions;
mod facts;
mod functions;
mod keeping;
mod layout;
mod mutation;
mod nesting;
mod paths;
mod probes;
mod statements;
mod syntax;
#[cfg(test)]
mod tests;
mod tokens;
mod tree;
mod visit;
mod walker;

use std::path::Path;

use covlens_model::facts::Facts;
use covlens_model::{Block, ProjectPath, Tokens};
use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

use crate::highlighting::Lexicon;
use crate::lines::LineIndex;
use crate::unreadable::utf8;
use crate::{Edit, Instrumented, Language, Mode, Switched, Unreadable};

static LEXICON: Lexicon = Lexicon {
    keywords: "abstract as async await break case catch class const continue debugger declare \
               default delete do else enum export extends false finally for from function if \
               implements import in instanceof interface keyof let namespace new null of private \
               protected public readonly return satisfies static super switch this throw true try \
               type typeof undefined var void while with yield",
    long_quotes: &["`"],
    has_patterns_in_slashes: true,
    ..Lexicon::C_LIKE
};

pub(crate) struct JavaScript;

impl Language for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["js", "cjs", "mjs", "jsx", "ts", "cts", "mts", "tsx"]
    }

    fn lexicon(&self) -> &'static Lexicon {
        &LEXICON
    }

    fn interpreter(&self) -> Option<&'static str> {
        Some("node")
    }

    fn is_test_or_generated(&self, root: &Path, path: &ProjectPath) -> bool {
        layout::is_test(root, path)
            || layout::is_tool_setting(root, path)
            || layout::is_built(root, path)
    }

    fn is_built(&self, root: &Path, path: &ProjectPath) -> bool {
        !layout::is_test(root, path) && layout::is_built(root, path)
    }

    fn is_foreign_folder(&self, folder: &Path) -> bool {
        layout::is_foreign_folder(folder)
    }

    fn syntax(&self, extension: &str, source: &[u8]) -> Option<Block> {
        let tree = with_parsed(extension, source, |text, lines, parsed| {
            Ok(tree::build(text, lines, parsed))
        });
        tree.ok()?
    }

    fn tokens(&self, extension: &str, source: &[u8]) -> Result<Tokens, Unreadable> {
        with_parsed(extension, source, tokens::tokens)
    }

    fn facts(&self, extension: &str, source: &[u8]) -> Option<Result<Facts, Unreadable>> {
        Some(with_parsed(extension, source, |text, lines, parsed| {
            facts::of(text, lines, &parsed.program)
        }))
    }

    fn declares_tests(&self, path: &ProjectPath) -> bool {
        layout::declares_tests(path)
    }

    fn instrument(
        &self,
        extension: &str,
        source: &[u8],
        mode: Mode,
    ) -> Result<Instrumented, Unreadable> {
        with_parsed(extension, source, |text, lines, parsed| {
            let walker = walker::Walker::new(text, lines, parsed, mode)?;
            let mut instrumented = walker.program(&parsed.program)?;
            keeping::find(&parsed.program).add_to(&mut instrumented.outline, lines);
            Ok(instrumented)
        })
    }

    fn edits(&self, extension: &str, source: &[u8]) -> Result<Vec<Edit>, Unreadable> {
        with_parsed(extension, source, mutation::edits)
    }

    fn switched(&self, extension: &str, source: &[u8], edits: &[(u32, &Edit)]) -> Switched {
        let switched = with_parsed(extension, source, |text, lines, parsed| {
            Ok(mutation::switched(text, lines, parsed, edits))
        });
        switched.unwrap_or_default()
    }
}

fn with_parsed<T: Send>(
    extension: &str,
    source: &[u8],
    work: impl FnOnce(&str, &LineIndex, &ParserReturn) -> Result<T, Unreadable> + Send,
) -> Result<T, Unreadable> {
    let lines = LineIndex::new(source);
    let text = utf8(source, &lines)?;
    nesting::with_stack_for(source, || {
        let allocator = Allocator::default();
        work(text, &lines, &parse(&allocator, extension, text, &lines)?)
    })
}

/// Whether a file is a module is up to `package.json` and to compilers, so both are tried.
fn parse<'a>(
    allocator: &'a Allocator,
    extension: &str,
    text: &'a str,
    lines: &LineIndex,
) -> Result<ParserReturn<'a>, Unreadable> {
    let dialect = match extension {
        "ts" | "cts" | "mts" => SourceType::ts(),
        "tsx" => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    let parse_as = |source_type| {
        let options = ParseOptions {
            allow_return_outside_function: true,
            ..ParseOptions::default()
        };
        let parser = Parser::new(allocator, text, source_type).with_options(options);
        parser.with_config(TokensParserConfig).parse()
    };

    let first = parse_as(dialect.with_unambiguous(true));
    let Some(error) = first.diagnostics.errors().next() else {
        return Ok(first);
    };
    let others = [dialect.with_module(true), dialect.with_commonjs(true)];
    let mut attempts = others.into_iter().map(parse_as);
    attempts
        .find(|parsed| !parsed.diagnostics.has_errors())
        .ok_or_else(|| Unreadable {
            line: lines.line(error.labels.first().map_or(0, |label| label.offset())),
            reason: match first.is_flow_language {
                true => "written in Flow, which covlens does not read".to_owned(),
                false => format!("syntax error: {}", error.message),
            },
        })
}
