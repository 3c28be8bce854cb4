//! Holds the points of one test program against its plan.

#[derive(Default)]
pub struct Stream {
    /// Known if `prove` ran it.
    pub file: Option<String>,
    pub has_version: bool,
    pub has_bailed_out: bool,
    pub has_failure: bool,
    pub exit_status: Option<u32>,
    plan: Option<u64>,
    is_plan_last: bool,
    count: u64,
    last_number: u64,
    highest_number: u64,
}

impl Stream {
    pub fn has_plan(&self) -> bool {
        self.plan.is_some()
    }

    pub fn has_content(&self) -> bool {
        self.has_version || self.has_plan() || self.count > 0 || self.has_bailed_out
    }

    pub fn has_begun(&self) -> bool {
        self.has_content() || self.file.is_some()
    }

    pub fn is_complete(&self) -> bool {
        self.plan.is_some_and(|plan| self.count >= plan)
    }

    /// Whether a point with this number is rather the first of another stream.
    pub fn ends_before(&self, number: Option<u64>) -> bool {
        match number {
            Some(1) => self.is_complete() || self.is_plan_last,
            _ => self.is_complete() && self.is_plan_last,
        }
    }

    pub fn set_plan(&mut self, count: u64) {
        self.plan = Some(count);
        self.is_plan_last = self.count > 0;
    }

    /// Returns its number, which follows the last if it has none.
    pub fn add_point(&mut self, number: Option<u64>) -> u64 {
        self.count += 1;
        self.last_number = number.unwrap_or(self.last_number.saturating_add(1));
        self.highest_number = self.highest_number.max(self.last_number);
        self.last_number
    }

    /// A bail-out is a gap of its own, and explains the rest.
    pub fn gap(&self) -> Option<String> {
        if self.has_bailed_out || !self.has_begun() {
            return None;
        }
        let subject = self.file.as_deref().unwrap_or("the tests");
        let (count, highest) = (self.count, self.highest_number);
        match self.plan {
            None => Some(format!("{subject} ended without a plan")),
            Some(plan) if plan != count => {
                Some(format!("{subject} planned {plan} but ran {count}"))
            }
            Some(plan) if highest > plan => Some(format!(
                "{subject} planned {plan} but ran one numbered {highest}"
            )),
            Some(_) => {
                let status = self.exit_status.filter(|_| !self.has_failure)?;
                Some(format!("{subject} exited with status {status}"))
            }
        }
    }
}
