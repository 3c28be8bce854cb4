//! Where things stand in the site. Addresses start at its root.

use covlens_model::{ContentHash, ProjectPath};

pub const FRONT_PAGE: &str = "index.html";
pub const TESTS_PAGE: &str = "tests.html";
pub const BLUEPRINT_PAGE: &str = "blueprint.html";
pub const APIS_PAGE: &str = "apis.html";
pub const CALLS_PAGE: &str = "calls.html";

/// Those that a sink must make before it writes.
pub const FOLDERS: [&str; 3] = ["assets", "data", "files"];

const LONGEST_SLUG: usize = 60;

#[derive(Clone)]
pub struct Link {
    pub text: String,
    /// `None` if there is no page to go to.
    pub address: Option<String>,
}

/// The heatmap that a source page opens with.
#[derive(Clone, Copy, PartialEq)]
pub enum View {
    Coverage,
    Changes,
    Mutants,
    Suspicion,
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Coverage => "coverage",
            Self::Changes => "changes",
            Self::Mutants => "mutants",
            Self::Suspicion => "suspicion",
        }
    }

    pub fn query(self) -> String {
        match self {
            Self::Coverage => String::new(),
            other => format!("?view={}", other.name()),
        }
    }
}

/// It stays the same from build to build, and suits any host and file system, whatever the path.
pub fn source_page(path: &ProjectPath) -> String {
    let plain = |it: char| if it.is_ascii_alphanumeric() { it } else { '-' };
    let slug: String = path.as_str().chars().map(plain).collect();
    let slug = slug[slug.len().saturating_sub(LONGEST_SLUG)..].trim_start_matches('-');
    let hash = ContentHash::of(path.as_str().as_bytes()).to_string();
    format!("files/{slug}-{hash:.12}.html")
}

pub fn download(file_name: &str) -> String {
    format!("data/{file_name}")
}

pub fn test_anchor(index: usize) -> String {
    format!("test-{index}")
}

pub fn test(record: &covlens_model::Record, index: usize) -> Link {
    Link {
        text: record.tests[index].id.clone(),
        address: Some(format!("{TESTS_PAGE}#{}", test_anchor(index))),
    }
}
