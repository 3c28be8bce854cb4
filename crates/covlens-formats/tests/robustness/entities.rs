//! A DTD is never read, and its entities are never expanded.

use std::fs;
use std::path::PathBuf;

use crate::common::{error_of, outcomes, read};

fn url_of_new_file(name: &str, text: &str) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, text).unwrap();
    format!("file://{}", path.display())
}

#[test]
fn a_declared_entity_is_refused_and_not_expanded() {
    let text_file = url_of_new_file("entity.txt", "expanded");
    let dtd = url_of_new_file("entity.dtd", r#"<!ENTITY word "expanded">"#);
    let doctypes = [
        r#"[<!ENTITY part "expanded"><!ENTITY word "&part;&part;">]"#.to_owned(),
        format!(r#"[<!ENTITY word SYSTEM "{text_file}">]"#),
        format!(r#"[<!ENTITY % all SYSTEM "{dtd}"> %all;]"#),
        format!(r#"SYSTEM "{dtd}""#),
    ];
    let cases = [
        r#"<testcase name="&word;"/>"#,
        r#"<testcase name="a"><failure>&word;</failure></testcase>"#,
    ];
    for doctype in &doctypes {
        for case in cases {
            let text = format!("<!DOCTYPE testsuite {doctype}>\n<testsuite>{case}</testsuite>");
            let error = error_of(&text);
            assert!(
                error.contains("line 2") && error.contains("word"),
                "{error}"
            );
            assert!(!error.contains("expanded"), "{error}");
        }
    }
}

#[test]
fn a_dtd_changes_nothing_whether_it_exists_or_not() {
    let defaults = r#"<!ATTLIST testcase classname CDATA "FromTheDtd">"#;
    let dtd = url_of_new_file("defaults.dtd", defaults);
    for url in [format!("{dtd}.absent"), dtd] {
        let body = r#"<testsuite><testcase name="a"/></testsuite>"#;
        let report = read(&format!(r#"<!DOCTYPE testsuite SYSTEM "{url}">{body}"#));
        assert_eq!(outcomes(&report), outcomes(&read(body)));
    }
}
