//! Judges how a test has ended, by the rules of Rust's own harness.

use std::any::Any;
use std::cell::RefCell;
use std::{panic, thread};

use standard::{ShouldPanic, TestDesc};

thread_local! {
    static LAST_PANIC: RefCell<Option<(String, u32)>> = const { RefCell::new(None) };
}

pub struct Failure {
    pub message: String,
    /// The file and line of the panic.
    pub place: Option<(String, u32)>,
}

pub fn watch_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        let place = panic.location().map(|it| (it.file().to_owned(), it.line()));
        LAST_PANIC.try_with(|it| it.replace(place)).ok();
        usual_hook(panic);
    }));
}

impl Failure {
    /// `None` if the test has passed. To be called on the test's own thread.
    pub fn of(test: &TestDesc, ending: &thread::Result<Result<(), String>>) -> Option<Self> {
        let panic_text = ending.as_ref().err().map(|payload| text_of(&**payload));
        let message = match (test.should_panic, ending, panic_text) {
            (ShouldPanic::No, Ok(result), _) => result.clone().err()?,
            (ShouldPanic::No, _, Some(text)) => text.to_owned(),
            (ShouldPanic::YesWithMessage(expected), _, Some(text)) if !text.contains(expected) => {
                format!("the panic's message lacks {expected:?}: {text}")
            }
            (_, _, Some(_)) => return None,
            (_, _, None) => "the test did not panic as expected".to_owned(),
        };
        let place = LAST_PANIC.take().filter(|_| ending.is_err());
        Some(Self { message, place })
    }
}

fn text_of(payload: &(dyn Any + Send)) -> &str {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let text = formatted.or(payload.downcast_ref::<&str>().copied());
    text.unwrap_or("a panic with no message")
}
