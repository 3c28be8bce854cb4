/// Hears how long work is going.
pub trait Progress: Sync {
    fn begin(&self, activity: &str, steps: usize);
    fn step(&self);
    fn end(&self);
    /// Something that the user should know now, before the work is done.
    fn announce(&self, text: &str) {
        self.announcer()(text);
    }
    /// The same, for a thread that may outlast the work.
    fn announcer(&self) -> fn(&str);
}

/// For work that runs beside that which is shown.
pub(crate) struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &str, _: usize) {}

    fn step(&self) {}

    fn end(&self) {}

    fn announcer(&self) -> fn(&str) {
        |_| {}
    }
}
