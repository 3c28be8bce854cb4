//! Judges a mutant by running its whole command on the edited file.

use std::collections::HashSet;

use anyhow::Result;
use covlens_model::Verdict;
use covlens_runner::trials::Ending;

use crate::judge::Case;
use crate::roster::Seat;

const QUOTED_LINES: usize = 4;
const ENDS_BADLY: &str = "does not end well with no mutant on";

impl Case<'_> {
    pub fn try_on_whole(&self) -> Result<Verdict> {
        let command = self.command;
        if command.members().next().is_none() && !command.check_whole()? {
            return Ok(self.untried("fails with no mutant on"));
        }
        let mut seats: Option<Vec<Seat>> = None;
        let mut explained = HashSet::new();
        loop {
            let had_company = self.has_company(seats.as_deref());
            let ending = self.run_cold(seats.as_deref())?;
            if !matches!(ending, Ending::Failed { .. } | Ending::Exceeded { .. }) {
                return self.verdict_without_failure(ending);
            }
            let culprit = command.culprit(&ending);
            let is_due_to_mutant = match culprit {
                Some(seat) => !command.checked_standing(seat)?.kills_nothing(),
                None => command.check_whole()?,
            };
            if is_due_to_mutant {
                match culprit.filter(|&seat| had_company && self.is_unwatched(seat)) {
                    Some(seat) if !self.fails_undisturbed(seat)? => continue,
                    _ => return Ok(self.verdict_from(ending)),
                }
            }
            // What failed is excused by now. If it stops the run all the same, it is left out.
            if explained.insert(culprit) {
                continue;
            }
            if seats.is_some() || culprit.is_none() {
                return Ok(self.untried(ENDS_BADLY));
            }
            seats = Some(command.roster.possible_killers(command.index));
        }
    }

    /// For a run of the whole command, which must not end like that with no mutant on too.
    fn verdict_without_failure(&self, ending: Ending) -> Result<Verdict> {
        let command = self.command;
        let control = || command.whole_control.get();
        let is_in_doubt = match &ending {
            Ending::Incomplete(_) => !command.check_whole()?,
            Ending::DidNotCompile(_) => {
                !command.check_whole()? && matches!(control(), Some(Ending::DidNotCompile(_)))
            }
            // Only the status could have told about the program.
            Ending::Passed => self.runs_in_program && !command.has_sound_status(),
            _ => false,
        };
        Ok(match is_in_doubt {
            true => self.untried(ENDS_BADLY),
            false => self.verdict_from(ending),
        })
    }

    fn untried(&self, trouble: &str) -> Verdict {
        let mut reason = format!("the command of the suite `{}` {trouble}", self.command.name);
        if let Some(Ending::Failed { message, .. } | Ending::DidNotCompile(message)) =
            self.command.whole_control.get()
        {
            let lines = Vec::from_iter(message.lines().map(str::trim).filter(|it| !it.is_empty()));
            let last_lines = &lines[lines.len().saturating_sub(QUOTED_LINES)..];
            reason += &format!(": {}", last_lines.join(" | "));
        }
        Verdict::untried(reason)
    }
}
