/// Hears how long work is going.
pub trait Progress: Sync {
    fn begin(&self, activity: &str, steps: usize);
    fn step(&self);
    fn end(&self);
    /// Something that the user should know now, before the work is done.
    fn announce(&self, text: &str);
}

/// For work that is too short to show.
pub(crate) struct Silent;

impl Progress for Silent {
    fn begin(&self, _work: &str, _steps: usize) {}
    fn step(&self) {}
    fn end(&self) {}
    fn announce(&self, _text: &str) {}
}
