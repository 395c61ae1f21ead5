//! Knows a row's group by the cells that name its site and parameter.

use super::memo::is_same;
use super::rows::Rows;
use std::collections::HashMap;

/// The labels of some row, as they are written.
struct Spelling {
    cells: Vec<Vec<u8>>,
    group: Option<usize>,
    /// The spelling that followed it last time. Long tables go round their sites and parameters in one order.
    next: usize,
}

#[derive(Default)]
pub struct Labels {
    columns: Vec<usize>,
    spellings: Vec<Spelling>,
    by_bytes: HashMap<Vec<u8>, usize>,
    current: usize,
}

impl Labels {
    pub fn new(columns: Vec<usize>) -> Self {
        let blank = Spelling { cells: vec![Vec::new(); columns.len()], group: None, next: 0 };
        Self { columns, spellings: vec![blank], ..Self::default() }
    }

    /// Moves on to the row's labels. None if their group has not been set.
    #[inline(always)]
    pub fn group(&mut self, row: &Rows) -> Option<usize> {
        if !self.are_in(row, self.current) {
            self.follow(row);
        }
        self.spellings[self.current].group
    }

    pub fn cells(&self) -> &[Vec<u8>] {
        &self.spellings[self.current].cells
    }

    pub fn set_group(&mut self, group: usize) {
        self.spellings[self.current].group = Some(group);
    }

    /// From here on, the same labels may mean other groups.
    pub fn forget_groups(&mut self) {
        let cells = self.spellings.swap_remove(self.current).cells;
        self.spellings = vec![Spelling { cells, group: None, next: 0 }];
        (self.by_bytes, self.current) = Default::default();
    }

    #[inline(always)]
    fn are_in(&self, row: &Rows, spelling: usize) -> bool {
        let cells = &self.spellings[spelling].cells;
        let mut at = 0;
        while at < cells.len() && is_same(self.label(row, at), &cells[at]) {
            at += 1;
        }
        at == cells.len()
    }

    /// An empty cell or a ditto mark repeats the one above.
    #[inline(always)]
    fn label<'a>(&'a self, row: &'a Rows, at: usize) -> &'a [u8] {
        match row.cell(self.columns[at]) {
            cell @ [b'#'..=u8::MAX, ..] => cell,
            cell if is_ditto(cell) => &self.cells()[at],
            cell => cell,
        }
    }

    #[inline(never)]
    #[cfg_attr(for_download, optimize(speed))]
    fn follow(&mut self, row: &Rows) {
        let next = self.spellings[self.current].next;
        self.current = if self.are_in(row, next) { next } else { self.look_up(row) };
    }

    #[inline(never)]
    fn look_up(&mut self, row: &Rows) -> usize {
        let cells: Vec<&[u8]> = (0..self.columns.len()).map(|at| self.label(row, at)).collect();
        let key = cells.join(&0xff);
        let found = self.by_bytes.get(&key).copied();
        let at = found.unwrap_or(self.spellings.len());
        if found.is_none() {
            let cells = cells.into_iter().map(<[u8]>::to_vec).collect();
            self.spellings.push(Spelling { cells, group: None, next: at });
            self.by_bytes.insert(key, at);
        }
        self.spellings[self.current].next = at;
        at
    }
}

#[inline(never)]
fn is_ditto(cell: &[u8]) -> bool {
    matches!(cell.trim_ascii(), b"" | b"\"")
}
