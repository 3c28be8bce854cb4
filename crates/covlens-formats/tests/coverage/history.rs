use covlens_formats::read_snapshot;

use crate::support::*;

#[test]
fn the_name_gives_date_and_commit() {
    let text = fixture_text("devel-cover/summary.json");
    let names = [
        (
            "history/2026-03-09-1A2b3c4.json",
            Some("2026-03-09"),
            Some("1a2b3c4"),
        ),
        (
            "2026-03-09T140500Z-12345678.json",
            Some("2026-03-09T14:05:00Z"),
            Some("12345678"),
        ),
        ("2026-03-09.json", Some("2026-03-09"), None),
        ("2026-13-09-abc1234.json", None, Some("abc1234")),
        ("couverture-été.json", None, None),
    ];
    for (name, date, commit) in names {
        let snapshot = read_snapshot(name, text.as_bytes()).unwrap();
        assert_eq!(snapshot.date.as_deref(), date, "{name}");
        assert_eq!(snapshot.commit.as_deref(), commit, "{name}");
    }
}

#[test]
fn totals_are_of_the_projects_own_files() {
    let statements = |text: &str| {
        read_snapshot("", text.as_bytes())
            .unwrap()
            .totals
            .statements
    };
    let text = fixture_text("devel-cover/summary.json");
    assert_eq!(statements(&text), ratio(7, 9));
    let with_original = text.replace("/usr/share/perl5/Other.pm", "lib/Shop.pm");
    assert_eq!(statements(&with_original), ratio(1, 100));
    let with_none = text.replace("blib/lib/", "/installed/");
    assert_eq!(statements(&with_none), ratio(8, 109));
}

#[test]
fn other_json_is_an_error() {
    let error = read_snapshot("2026-03-09-abc1234.json", &b"{}"[..]).unwrap_err();
    assert!(format!("{error:#}").contains("missing field `summary` at line 1"));
}
