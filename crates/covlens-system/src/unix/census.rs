//! Finding the processes that another has started.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::os::unix::fs::DirEntryExt;

use nix::unistd::{SysconfVar, sysconf};

use crate::Process;

/// Looks through /proc for the descendants of one process, time and again.
pub struct Census {
    ancestor: u32,
    /// The pids and inodes of those that are older than it. Reading about them each time would take
    /// longer than a trial.
    elders: HashSet<(u32, u64)>,
}

impl Census {
    pub fn below(ancestor: u32) -> Self {
        let elders = HashSet::new();
        Self { ancestor, elders }
    }

    /// Parents come before their children. There are none on a system without /proc.
    pub fn descendants(&mut self) -> Vec<Process> {
        let mut by_parent: HashMap<u32, Vec<Process>> = HashMap::new();
        for process in self.younger_processes() {
            by_parent.entry(process.parent).or_default().push(process);
        }
        let mut found = by_parent.remove(&self.ancestor).unwrap_or_default();
        let mut next = 0;
        while let Some(process) = found.get(next) {
            let children = by_parent.remove(&process.pid);
            found.extend(children.into_iter().flatten());
            next += 1;
        }
        found
    }

    fn younger_processes(&mut self) -> Vec<Process> {
        let born = read_process(self.ancestor).map_or(0, |it| it.start_ticks);
        let mut younger = Vec::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Ok(pid) = entry.file_name().to_string_lossy().parse() else {
                continue;
            };
            if self.elders.contains(&(pid, entry.ino())) {
                continue;
            }
            match read_process(pid) {
                Some(process) if process.start_ticks < born => {
                    self.elders.insert((pid, entry.ino()));
                }
                process => younger.extend(process),
            }
        }
        younger
    }
}

/// proc(5) numbers the fields from 1. The second is a name, which may hold anything.
fn read_process(pid: u32) -> Option<Process> {
    let page_size = sysconf(SysconfVar::PAGE_SIZE).ok().flatten().unwrap_or(0) as u64;
    let status = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let fields: Vec<&str> = status.rsplit_once(") ")?.1.split(' ').collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Process {
        pid,
        parent: field(4)? as u32,
        start_ticks: field(22)?,
        resident_bytes: field(24)? * page_size,
    })
}
