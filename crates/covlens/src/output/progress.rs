//! A progress bar on standard error, drawn only on a terminal and only for work that takes a while.

use std::io::{IsTerminal, stderr};
use std::sync::RwLock;
use std::time::Duration;

use covlens_engine::Progress;
use indicatif::{ProgressDrawTarget, ProgressStyle};

use super::terminal;

const QUIET_AT_FIRST: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct ProgressBar(RwLock<Option<indicatif::ProgressBar>>);

impl Progress for ProgressBar {
    fn begin(&self, activity: &str, steps: usize) {
        if !stderr().is_terminal() {
            return;
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
        let bar = indicatif::ProgressBar::hidden()
            .with_style(style.expect("the template is valid"))
            .with_message(activity.to_owned());
        bar.set_length(steps as u64);
        *self.0.write().expect("nothing panics under this lock") = Some(bar);
    }

    fn step(&self) {
        if let Some(bar) = &*self.0.read().expect("nothing panics under this lock") {
            if bar.is_hidden() && bar.elapsed() > QUIET_AT_FIRST {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.inc(1);
        }
    }

    fn end(&self) {
        if let Some(bar) = self
            .0
            .write()
            .expect("nothing panics under this lock")
            .take()
        {
            bar.finish_and_clear();
        }
    }

    fn announcer(&self) -> fn(&str) {
        terminal::inform
    }
}
