//! Splits a test's id into JUnit's `classname` and `name`. Only a separator between them is lost.

const GO_PREFIXES: [&str; 4] = ["Test", "Example", "Fuzz", "Benchmark"];

/// The class is empty for an id that has no parts, such as a script's path.
pub fn split(id: &str) -> (&str, &str) {
    let parts = in_go_package(id).or(in_file(id)).or(in_module(id));
    let parts = parts.filter(|(class, name)| !class.is_empty() && !name.is_empty());
    parts.unwrap_or(("", id))
}

/// `example.com/m/pkg.TestX/sub`
fn in_go_package(id: &str) -> Option<(&str, &str)> {
    let mut splits = id
        .match_indices('.')
        .map(|(dot, _)| (&id[..dot], &id[dot + 1..]));
    splits.find(|(package, name)| {
        let function = name.split('/').next().unwrap_or(name);
        !package.contains([':', ' '])
            && is_identifier(function)
            && GO_PREFIXES.iter().any(|it| function.starts_with(it))
    })
}

/// `test_a.py::Class::test[a::b]`, or `a.test.js::suite > title`
fn in_file(id: &str) -> Option<(&str, &str)> {
    let (_, mut name) = id.split_once("::")?;
    while let Some((_, rest)) = name.split_once("::").filter(|it| is_identifier(it.0)) {
        name = rest;
    }
    Some((&id[..id.len() - name.len() - "::".len()], name))
}

/// `package.Class.test (x=1.5)`
fn in_module(id: &str) -> Option<(&str, &str)> {
    let head = id.split([' ', '(', '[']).next()?;
    let (class, _) = head.rsplit_once('.').filter(|_| !head.contains('/'))?;
    Some((class, &id[class.len() + 1..]))
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_alphanumeric() || it == '_')
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_runners_ids_are_split_before_the_tests_own_name() {
        let cases = [
            ("t/test_a.py::test_b", "t/test_a.py", "test_b"),
            ("a.py::TestA::test_b[x::y]", "a.py::TestA", "test_b[x::y]"),
            ("a.Test.js::A > b::c", "a.Test.js", "A > b::c"),
            (
                "example.com/m.TestX/a.b::c",
                "example.com/m",
                "TestX/a.b::c",
            ),
            ("gopkg.in/yaml.v3.ExampleY", "gopkg.in/yaml.v3", "ExampleY"),
            ("t.TestA.test_b (x=1.5)", "t.TestA", "test_b (x=1.5)"),
            ("t/basic.t", "", "t/basic.t"),
            ("adds 1.5 and 2", "", "adds 1.5 and 2"),
            ("a.js::", "", "a.js::"),
        ];
        for (id, class, name) in cases {
            assert_eq!(super::split(id), (class, name));
        }
    }
}
