#[test]
fn other_json_is_not_taken_for_coverage() {
    let others = [
        r#"{"name": "shop", "version": "1.0.0", "files": ["lib"], "scripts": {"test": "jest"}}"#,
        r#"{"version": "1.0.0", "files": []}"#,
        r#"{"schemaVersion": "1", "files": {"a.js": {"mutants": []}}}"#,
        r#"{"score": 100, "total": 0, "killed": [], "survived": []}"#,
        r#"{"tests": [{"title": "adds"}]}"#,
        r#"{"summary": {"Total": 3}, "meta": {}, "files": {}}"#,
        r#"[{"grade": "pass", "dist": "Shop"}]"#,
        "[]",
    ];
    for text in others {
        let kind = covlens_formats::read(text.as_bytes(), None).map(|it| it.format.kind);
        assert_ne!(kind.ok(), Some(covlens_formats::Kind::Coverage), "{text}");
    }
}
