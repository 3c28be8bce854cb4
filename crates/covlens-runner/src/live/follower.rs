//! What one process has reached since the last look.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use covlens_model::Hits;

use crate::ProbedFile;
use crate::protocol::{FIRST_SLOT, Message};

pub struct Follower {
    log: PathBuf,
    bytes_read: u64,
    pub runtime: String,
    pub looked_at: i64,
    pub active_at: i64,
    /// By the process's first slot for a file, the record's slots.
    files: BTreeMap<usize, Range<u32>>,
    next_slot: usize,
    /// Then its memory says whose hits are whose, and we must leave it as it is.
    is_of_tests: bool,
    /// What its memory held at the last look, if that was left alone.
    left: Hits,
}

#[derive(Default)]
pub struct News {
    pub hits: Hits,
    /// Those of them that neither its log nor its memory has any more.
    pub taken: Hits,
    pub warnings: Vec<String>,
}

impl Follower {
    pub fn new(log: PathBuf, started_after: i64, now: i64) -> Self {
        Self {
            log,
            bytes_read: 0,
            runtime: String::new(),
            looked_at: started_after,
            active_at: now,
            files: BTreeMap::new(),
            next_slot: FIRST_SLOT,
            is_of_tests: false,
            left: Hits::new(),
        }
    }

    /// For how long after a hit the runtime does not report the same probe again.
    pub fn blind_milliseconds(&self) -> i64 {
        match &*self.runtime {
            "javascript" => 50,
            "perl" => 1000,
            _ => 0,
        }
    }

    /// What cannot be read now is still there at the next look.
    pub fn look(&mut self, files: &[ProbedFile]) -> News {
        let mut news = News::default();
        self.read_on(files, &mut news).ok();
        let in_memory = self.scan("hits", !self.is_of_tests);
        if self.is_of_tests {
            news.hits |= &in_memory - &self.left;
            self.left = in_memory;
        } else {
            news.hits |= &in_memory;
            news.taken = in_memory;
        }
        news.hits |= self.scan("again", true);
        news
    }

    fn read_on(&mut self, files: &[ProbedFile], news: &mut News) -> io::Result<()> {
        let mut log = File::open(&self.log)?;
        log.seek(SeekFrom::Start(self.bytes_read))?;
        let (mut reader, mut line) = (BufReader::new(log), Vec::new());
        while reader.read_until(b'\n', &mut line)? > 0 && line.pop() == Some(b'\n') {
            self.bytes_read += line.len() as u64 + 1;
            if let Some(message) = Message::parse(&String::from_utf8_lossy(&line)) {
                self.take(message, files, news);
            }
            line.clear();
        }
        Ok(())
    }

    fn take(&mut self, message: Message, files: &[ProbedFile], news: &mut News) {
        match message {
            Message::Hello { runtime } => runtime.clone_into(&mut self.runtime),
            Message::Session | Message::Test { .. } => self.is_of_tests = true,
            Message::Enter { context } => self.is_of_tests |= !context.is_empty(),
            Message::Load {
                path,
                code,
                probe_count,
                first_slot,
            } => {
                let first_slot = first_slot.map_or(self.next_slot, |it| it as usize);
                self.next_slot = self.next_slot.max(first_slot + probe_count as usize);
                let index = files.binary_search_by(|file| file.path.as_str().cmp(&path));
                let file = index.ok().map(|it| &files[it]).filter(|it| it.code == code);
                self.files
                    .extend(file.map(|it| (first_slot, it.slots.clone())));
            }
            Message::Hits { slots, .. } => {
                let slots = slots.split(' ').filter_map(|it| it.parse().ok());
                news.hits.extend(slots.filter_map(|it| self.in_record(it)));
            }
            Message::Unobserved { path, reason, .. } => {
                news.warnings
                    .push(format!("not measured: {path}: {reason}"));
            }
            _ => {}
        }
    }

    fn in_record(&self, slot: usize) -> Option<u32> {
        let (first, slots) = self.files.range(..=slot).next_back()?;
        slots.clone().nth(slot - first)
    }

    /// The slots that are set in the file beside the log, if there is one.
    fn scan(&self, extension: &str, clears: bool) -> Hits {
        let collect = |memory: &[AtomicU8]| {
            let mut hits = Hits::new();
            for (&first, slots) in &self.files {
                let bytes = memory.get(first..).unwrap_or_default();
                for (byte, slot) in bytes.iter().zip(slots.clone()) {
                    if byte.load(Relaxed) != 0 {
                        hits.insert(slot);
                        if clears {
                            byte.store(0, Relaxed);
                        }
                    }
                }
            }
            hits
        };
        covlens_system::with_shared_bytes(&self.log.with_extension(extension), collect)
            .unwrap_or_default()
    }
}
