//! Cobertura's XML: a package for each folder, and a class for each file.

use std::collections::BTreeMap;
use std::io::{self, Write};

use covlens_analysis::FileCoverage;
use covlens_model::{Ratio, Totals};

use super::listing::{Function, Listing};
use super::xml::{self, Document};
use super::{Omissions, Subject};

#[derive(Default)]
struct Package<'a> {
    files: Vec<&'a FileCoverage<'a>>,
    totals: Totals,
}

pub fn write(subject: &Subject, out: &mut dyn Write, omissions: &mut Omissions) -> io::Result<()> {
    // Sums come before what they sum, so each file is listed twice rather than kept.
    let mut packages: BTreeMap<&str, Package> = BTreeMap::new();
    let mut totals = Totals::default();
    for &coverage in subject.files {
        if let Some(listing) = xml::listing(coverage, omissions) {
            let package = packages.entry(coverage.file.path.folder()).or_default();
            let of_file = totals_of(&listing);
            package.files.push(coverage);
            package.totals += of_file;
            totals += of_file;
        }
    }

    let lines = totals.lines.unwrap_or_default();
    let branches = totals.branches.unwrap_or_default();
    let mut attributes = rates(totals);
    attributes.extend([
        ("lines-covered", lines.covered.to_string()),
        ("lines-valid", lines.total.to_string()),
        ("branches-covered", branches.covered.to_string()),
        ("branches-valid", branches.total.to_string()),
        ("version", env!("CARGO_PKG_VERSION").to_owned()),
        (
            "timestamp",
            subject.unix_time.saturating_mul(1000).to_string(),
        ),
    ]);
    Document::write(out, "coverage", &attributes, |document| {
        document.parent("sources", &[], |document| {
            document.text("source", &[], &subject.root.to_string_lossy())
        })?;
        document.parent("packages", &[], |document| {
            let mut packages = packages.iter();
            packages.try_for_each(|(folder, it)| write_package(document, folder, it))
        })
    })
}

fn totals_of(listing: &Listing) -> Totals {
    Totals {
        lines: Some(listing.line_ratio()),
        branches: Some(listing.branch_ratio()),
        ..Totals::default()
    }
}

/// The format's DTD requires all three.
fn rates(totals: Totals) -> Vec<(&'static str, String)> {
    let rate = |ratio: Option<Ratio>| {
        let percent = ratio.and_then(Ratio::percent).unwrap_or(100.0);
        format!("{:.6}", percent / 100.0)
    };
    vec![
        ("line-rate", rate(totals.lines)),
        ("branch-rate", rate(totals.branches)),
        ("complexity", "0".to_owned()),
    ]
}

fn write_package(document: &mut Document, folder: &str, package: &Package) -> io::Result<()> {
    let name = match folder {
        "" => ".".to_owned(),
        folder => folder.replace('/', "."),
    };
    let mut attributes = vec![("name", name)];
    attributes.extend(rates(package.totals));
    document.parent("package", &attributes, |document| {
        document.parent("classes", &[], |document| {
            let files = package.files.iter();
            let mut listings = files.filter_map(|it| Listing::of(it, &mut Omissions::default()));
            listings.try_for_each(|it| write_class(document, &it))
        })
    })
}

fn write_class(document: &mut Document, listing: &Listing) -> io::Result<()> {
    let path = &listing.file.path;
    let mut attributes = vec![
        ("name", path.file_name().to_owned()),
        ("filename", path.to_string()),
    ];
    attributes.extend(rates(totals_of(listing)));
    document.parent("class", &attributes, |document| {
        document.parent("methods", &[], |document| {
            let names = listing.unique_function_names(xml::allowed);
            let mut functions = listing.functions.iter().zip(names);
            functions.try_for_each(|(function, name)| write_method(document, function, name))
        })?;
        document.parent("lines", &[], |document| {
            for (&line, &count) in &listing.lines {
                write_line(document, line, count, listing.branches_on(line))?;
            }
            Ok(())
        })
    })
}

/// Readers tell from a method's lines whether it ran, so its one line counts its calls.
fn write_method(document: &mut Document, function: &Function, name: String) -> io::Result<()> {
    let mut attributes = vec![("name", name), ("signature", "()".to_owned())];
    attributes.extend(rates(Totals {
        lines: Some(Ratio::count([function.count > 0])),
        ..Totals::default()
    }));
    document.parent("method", &attributes, |document| {
        document.parent("lines", &[], |document| {
            write_line(document, function.line, function.count, None)
        })
    })
}

fn write_line(
    document: &mut Document,
    line: u32,
    count: u64,
    branches: Option<Ratio>,
) -> io::Result<()> {
    let mut attributes = vec![
        ("number", line.to_string()),
        ("hits", count.to_string()),
        ("branch", branches.is_some().to_string()),
    ];
    if let Some(Ratio { covered, total }) = branches {
        let percent = 100 * covered / total;
        let text = format!("{percent}% ({covered}/{total})");
        attributes.push(("condition-coverage", text));
    }
    document.empty("line", &attributes)
}
