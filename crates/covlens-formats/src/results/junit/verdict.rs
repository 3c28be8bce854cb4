//! Works out how a `<testcase>` ended, from its attributes and its children.

use anyhow::Result;
use covlens_model::Outcome;

use crate::limits;
use crate::syntax::xml::Element;

/// An element that says something of a test's end.
pub struct Remark {
    pub element: String,
    pub message: String,
    meaning: Meaning,
}

enum Meaning {
    Ended(Outcome),
    /// A further try of a test that failed every time.
    Rerun(Outcome),
    /// Node's mark on a test that runs but may fail.
    Todo,
}

impl Remark {
    pub fn of(element: &Element) -> Result<Option<Self>> {
        let meaning = match element.name {
            "failure" => Meaning::Ended(Outcome::Failed),
            "error" => Meaning::Ended(Outcome::Error),
            "flakyFailure" | "flakyError" => Meaning::Ended(Outcome::Flaky),
            "rerunFailure" => Meaning::Rerun(Outcome::Failed),
            "rerunError" => Meaning::Rerun(Outcome::Error),
            "skipped" => match element.attributes(["type"])?[0].as_deref() {
                Some("pytest.xfail") => Meaning::Ended(Outcome::ExpectedFailure),
                Some("todo") => Meaning::Todo,
                _ => Meaning::Ended(Outcome::Skipped),
            },
            _ => return Ok(None),
        };
        // A test may have printed what XML forbids, such as `&#0;`. The text then has to do.
        let [message] = element.attributes(["message"]).unwrap_or_default();
        Ok(Some(Self {
            element: element.name.to_owned(),
            message: message.unwrap_or_default().trim().to_owned(),
            meaning,
        }))
    }

    pub fn add_text(&mut self, text: &str) {
        let text = text.trim();
        // Most runners repeat the message in the text, but far down it would be cut off.
        let start = &text[..text.floor_char_boundary(limits::MESSAGE_CHARACTERS)];
        if text == self.message || start.contains(&self.message) {
            self.message = text.to_owned();
        } else {
            append(&mut self.message, text);
        }
    }
}

#[derive(Default)]
pub struct Verdict {
    by_attributes: Option<Outcome>,
    by_children: Option<Outcome>,
    by_reruns: Option<Outcome>,
    is_todo: bool,
    message: String,
}

impl Verdict {
    pub fn of(case: &Element) -> Result<Self> {
        let words = case.attributes(["status", "result"])?;
        let outcomes = words.iter().flatten().filter_map(|it| outcome_named(it));
        Ok(Self {
            by_attributes: outcomes.max(),
            ..Self::default()
        })
    }

    pub fn add(&mut self, remark: Remark) {
        match remark.meaning {
            Meaning::Ended(outcome) => self.by_children = self.by_children.max(Some(outcome)),
            Meaning::Rerun(outcome) => self.by_reruns = self.by_reruns.max(Some(outcome)),
            Meaning::Todo => self.is_todo = true,
        }
        // Further tries mostly fail in the same words.
        if !self.message.ends_with(&remark.message) {
            append(&mut self.message, &remark.message);
        }
    }

    pub fn outcome(&self) -> Outcome {
        match self.by_children.or(self.by_reruns).or(self.by_attributes) {
            Some(outcome) if outcome.is_bad() && self.is_todo => Outcome::ExpectedFailure,
            Some(outcome) => outcome,
            None => Outcome::Passed,
        }
    }

    pub fn into_message(self) -> Option<String> {
        let has_message = self.outcome() != Outcome::Passed && !self.message.is_empty();
        has_message.then_some(self.message)
    }
}

/// GoogleTest and CTest may say it in `status` or `result` alone.
fn outcome_named(word: &str) -> Option<Outcome> {
    match &*word.to_ascii_lowercase() {
        "notrun" | "disabled" | "skipped" | "suppressed" => Some(Outcome::Skipped),
        "fail" | "failed" => Some(Outcome::Failed),
        "error" => Some(Outcome::Error),
        _ => None,
    }
}

fn append(message: &mut String, text: &str) {
    if !message.is_empty() && !text.is_empty() {
        message.push('\n');
    }
    message.push_str(text);
}
