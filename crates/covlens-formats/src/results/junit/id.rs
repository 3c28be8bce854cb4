//! Works out what the runner itself calls a `<testcase>`.

use anyhow::Result;

use crate::syntax::xml::Element;

/// A suite's name may be repeated for each of its tests, so a longer one is cut.
const SUITE_NAME_CHARACTERS: usize = 500;

pub struct Suite {
    pub name: String,
    may_be_from_node: bool,
}

impl Suite {
    pub fn of(element: &Element) -> Result<Self> {
        let [name, disabled, hostname] = element.attributes(["name", "disabled", "hostname"])?;
        let name = name.unwrap_or_default();
        Ok(Self {
            name: name.trim().chars().take(SUITE_NAME_CHARACTERS).collect(),
            may_be_from_node: disabled.is_some() && hostname.is_some(),
        })
    }
}

/// `suites` are those around the case, outermost first.
pub fn of(case: &Element, suites: &[Suite]) -> Result<String> {
    let values = case.attributes(["classname", "name", "file", "timestamp"])?;
    let [class, name, file, timestamp] = values
        .each_ref()
        .map(|it| it.as_deref().unwrap_or("").trim());
    // unittest's XML runner names the file too, but unlike pytest it dates each case.
    if timestamp.is_empty()
        && let Some(id) = pytest_node_id(file, class, name)
    {
        return Ok(id);
    }
    Ok(match (class, name) {
        ("", "") => {
            let mut names = suites.iter().map(|it| &*it.name);
            let name = names.rfind(|it| !it.is_empty());
            name.unwrap_or("(unnamed)").to_owned()
        }
        (only, "") | ("", only) => only.to_owned(),
        // Node gives every test this class.
        ("test", _) if suites.iter().all(|it| it.may_be_from_node) => {
            let names = suites.iter().map(|it| &*it.name).chain([name]);
            Vec::from_iter(names).join(" > ")
        }
        _ if starts_with_words(name, class) => name.to_owned(),
        _ => format!("{class}.{name}"),
    })
}

/// `None` also for an inherited test, whose `file` is that of the base class.
fn pytest_node_id(file: &str, class: &str, name: &str) -> Option<String> {
    let file = file.replace('\\', "/");
    let module = file.strip_suffix(".py")?.replace('/', ".");
    if class.is_empty() {
        // A module that could not be collected stands as one test.
        return (name == module).then_some(file);
    }
    let classes = class.strip_prefix(&module)?;
    let is_in_module = classes.is_empty() || classes.starts_with('.');
    is_in_module.then(|| format!("{file}{}::{name}", classes.replace('.', "::")))
}

fn starts_with_words(text: &str, words: &str) -> bool {
    let continues_word = |it: char| it.is_alphanumeric() || it == '_';
    let rest = text.strip_prefix(words);
    rest.is_some_and(|it| !it.starts_with(continues_word))
}
