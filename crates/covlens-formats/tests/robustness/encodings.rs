use crate::all_fixtures;
use crate::common::fixture_text;

/// All that the report says.
fn described(bytes: &[u8]) -> String {
    let report = match covlens_formats::read(bytes, None) {
        Ok(report) => report,
        Err(error) => return format!("{error:#}"),
    };
    let parts = report.files.iter().flat_map(|(path, parts)| {
        (parts.iter()).map(move |it| (path, &it.context, it.outline.sketch(), it.counts()))
    });
    let coverage = (report.has_counts, &report.roots, Vec::from_iter(parts));
    let others = (
        &report.results,
        &report.mutated,
        &report.gaps,
        &report.warnings,
    );
    format!("{} {coverage:?} {others:?}", report.format.name)
}

fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(bytes_of).collect()
}

#[test]
fn a_byte_order_mark_line_ends_and_utf16_change_nothing() {
    for (name, text) in all_fixtures() {
        let expected = described(text.as_bytes());
        assert!(
            expected.starts_with(name.split('/').next().unwrap()),
            "{name}: {expected}"
        );
        let crlf = text.replace('\n', "\r\n");
        let forms = [
            ("BOM", format!("\u{feff}{text}").into_bytes()),
            ("UTF-16LE and CRLF", utf16(&crlf, u16::to_le_bytes)),
            ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
            ("CRLF", crlf.into_bytes()),
            ("CR", text.replace('\n', "\r").into_bytes()),
        ];
        for (form, bytes) in forms {
            assert_eq!(described(&bytes), expected, "{name} with {form}");
        }
    }
}

#[test]
fn xml_is_read_in_the_encoding_that_it_declares() {
    let text = fixture_text("cobertura/shop.xml");
    let declaring = |encoding| text.replace("UTF-8", encoding);
    let latin1 = Vec::from_iter(declaring("ISO-8859-1").chars().map(|it| it as u8));
    let forms = [
        latin1,
        utf16(&declaring("UTF-16"), u16::to_le_bytes),
        // .NET declares this for whatever it has first written to a string.
        declaring("utf-16").into_bytes(),
    ];
    for bytes in forms {
        assert_eq!(described(&bytes), described(text.as_bytes()));
    }
}
