//! SonarQube's generic coverage, for `sonar.coverageReportPaths`.

use std::io::{self, Write};

use super::listing::Listing;
use super::xml::{self, Document};
use super::{Omissions, Subject};

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    let version = ("version", "1".to_owned());
    Document::write(out, "coverage", &[version], |document| {
        let files = subject.files.iter();
        for listing in files.filter_map(|it| xml::listing(it, omissions)) {
            let path = ("path", listing.file.path.to_string());
            document.parent("file", &[path], |document| write_lines(document, &listing))?;
        }
        Ok(())
    })
}

fn write_lines(document: &mut Document, listing: &Listing) -> io::Result<()> {
    for (&line, &count) in &listing.lines {
        let mut attributes = vec![
            ("lineNumber", line.to_string()),
            ("covered", (count > 0).to_string()),
        ];
        if let Some(branches) = listing.branches_on(line) {
            attributes.push(("branchesToCover", branches.total.to_string()));
            attributes.push(("coveredBranches", branches.covered.to_string()));
        }
        document.empty("lineToCover", &attributes)?;
    }
    Ok(())
}
