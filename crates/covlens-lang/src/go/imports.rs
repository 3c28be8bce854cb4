//! Finds the imports that do nothing but lend a name. They come and go with edits inside functions,
//! so they count as part of the code that uses them, and not of the whole package.

use std::collections::{HashMap, HashSet};

use tree_sitter::Node;

use super::syntax;

/// Standard packages that register nothing when they are initialised, as `image/png` does.
const INERT_PACKAGES: [&str; 38] = [
    "bufio",
    "bytes",
    "cmp",
    "context",
    "encoding/base64",
    "encoding/binary",
    "encoding/hex",
    "encoding/json",
    "errors",
    "fmt",
    "io",
    "io/fs",
    "io/ioutil",
    "iter",
    "log",
    "maps",
    "math",
    "math/bits",
    "math/rand",
    "net/url",
    "os",
    "os/exec",
    "path",
    "path/filepath",
    "reflect",
    "regexp",
    "runtime",
    "slices",
    "sort",
    "strconv",
    "strings",
    "sync",
    "sync/atomic",
    "testing",
    "time",
    "unicode",
    "unicode/utf16",
    "unicode/utf8",
];

pub struct InertImports<'a> {
    source: &'a [u8],
    /// The quoted paths, by the names that they lend.
    paths: HashMap<&'a [u8], &'a [u8]>,
}

impl<'a> InertImports<'a> {
    /// Leaves out those that are unused or repeated, since they break the build where they stand.
    pub fn find(source: &'a [u8], root: Node) -> Self {
        let mut paths = HashMap::new();
        let (mut used, mut repeated) = (HashSet::new(), HashSet::new());
        syntax::descend(root, |node, _| {
            let text = source.get(node.byte_range()).unwrap_or_default();
            if is_name(node) {
                used.insert(text);
            } else if node.kind() == "import_spec"
                && let Some(name) = name_if_inert(text)
                && paths.insert(name, text).is_some()
            {
                repeated.insert(name);
            }
            !matches!(node.kind(), "import_spec" | "package_clause")
        });
        paths.retain(|name, _| used.contains(name) && !repeated.contains(name));
        Self { source, paths }
    }

    pub fn include(&self, import: Node) -> bool {
        let text = &self.source[import.byte_range()];
        self.paths.values().any(|&path| path == text)
    }

    /// The path that a token may stand for.
    pub fn path_for(&self, token: Node) -> Option<&'a [u8]> {
        let name = self.source.get(token.byte_range())?;
        self.paths.get(name).copied().filter(|_| is_name(token))
    }
}

fn is_name(node: Node) -> bool {
    matches!(node.kind(), "identifier" | "package_identifier")
}

/// `None` too for an import that is given another name.
fn name_if_inert(import: &[u8]) -> Option<&[u8]> {
    let path = import.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    let is_inert = INERT_PACKAGES.iter().any(|it| it.as_bytes() == path);
    is_inert.then(|| path.rsplit(|&byte| byte == b'/').next())?
}
