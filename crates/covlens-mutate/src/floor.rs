//! Keeps trials apart that would share a file or a port.

use std::sync::RwLock;

use anyhow::Result;

use crate::roster::{Member, Roster};
use crate::{Setting, Writing};

/// Trials of all commands hold it, and those with a solitary test hold it alone.
pub struct Floor<'a> {
    setting: &'a Setting<'a>,
    roster: &'a Roster<'a>,
    lock: RwLock<()>,
}

impl<'a> Floor<'a> {
    pub fn new(setting: &'a Setting<'a>, roster: &'a Roster<'a>) -> Self {
        let lock = RwLock::default();
        Self {
            setting,
            roster,
            lock,
        }
    }

    /// Many tests look for a file that is never there, so those keep apart only once one appears.
    pub fn hold<T>(&self, tests: &[&Member], trial: impl Fn() -> Result<T>) -> Result<T> {
        // Nothing is known of what a command does besides running tests.
        if tests.is_empty() || tests.iter().any(|it| it.is_solitary()) {
            return self.hold_alone(trial);
        }
        let among_others = self.lock.read();
        let result = trial();
        drop(among_others);

        let may_write = |member: &&Member| member.writing == Writing::Possible;
        if !tests.iter().any(may_write) || !self.setting.workplace.is_disturbed() {
            return result;
        }
        for member in self.roster.members.iter().filter(may_write) {
            member.make_solitary();
        }
        match self.setting.jobs {
            1 => self.hold_alone(|| result),
            _ => self.hold_alone(|| self.setting.workplace.clear_away().and_then(|()| trial())),
        }
    }

    pub fn hold_alone<T>(&self, trial: impl FnOnce() -> Result<T>) -> Result<T> {
        let _alone = self.lock.write();
        let result = trial();
        self.setting.workplace.clear_away()?;
        result
    }
}
