//! Lines of tab-separated fields, in both directions.

/// With its line end.
pub fn line(fields: &[&str]) -> String {
    Vec::from_iter(fields.iter().map(|it| escaped(it))).join("\t") + "\n"
}

/// For fields that need not be Unicode, such as a path.
pub fn push_line(text: &mut Vec<u8>, fields: &[&[u8]]) {
    for (index, field) in fields.iter().enumerate() {
        if index > 0 {
            text.push(b'\t');
        }
        push_escaped(text, field);
    }
    text.push(b'\n');
}

pub fn escaped(text: &str) -> String {
    let mut bytes = Vec::new();
    push_escaped(&mut bytes, text.as_bytes());
    String::from_utf8(bytes).expect("only ASCII is replaced")
}

fn push_escaped(text: &mut Vec<u8>, field: &[u8]) {
    for &byte in field {
        match byte {
            b'\\' => text.extend(b"\\\\"),
            b'\t' => text.extend(b"\\t"),
            b'\n' => text.extend(b"\\n"),
            other => text.push(other),
        }
    }
}

pub fn unescape(field: &str) -> String {
    let pieces = field.split("\\\\");
    let pieces = pieces.map(|piece| piece.replace("\\t", "\t").replace("\\n", "\n"));
    pieces.collect::<Vec<_>>().join("\\")
}
