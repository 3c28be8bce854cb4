//! Follows where statements and definitions start and end, as a text is read from its start.

#[derive(Clone, Copy)]
pub struct Borders<'a> {
    cuts: &'a [u32],
    edges: &'a [(u32, bool)],
    depth: u32,
}

impl<'a> Borders<'a> {
    /// Both are sorted. An edge is the start (true) or the end (false) of a definition.
    pub fn new(cuts: &'a [u32], edges: &'a [(u32, bool)]) -> Self {
        Self {
            cuts,
            edges,
            depth: 0,
        }
    }

    /// Whether a statement starts or ends on the way to `offset`.
    pub fn cross_cuts(&mut self, offset: u32) -> bool {
        let crossed = self.cuts.iter().take_while(|&&cut| cut <= offset).count();
        self.cuts = &self.cuts[crossed..];
        crossed > 0
    }

    /// The fewest definitions that are open on the way to `offset`.
    pub fn cross_edges(&mut self, offset: u32) -> u32 {
        let mut least = self.depth;
        while let [(edge, is_start), rest @ ..] = self.edges
            && *edge <= offset
        {
            match is_start {
                true => self.depth += 1,
                false => self.depth -= 1,
            }
            least = least.min(self.depth);
            self.edges = rest;
        }
        least
    }
}
