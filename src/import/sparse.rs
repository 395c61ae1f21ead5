//! The readings of one column with the rows that they are in. Gaps take no room.

#[derive(Default)]
pub struct Sparse {
    pub values: Vec<f64>,
    /// Where a gap ends: the position of the next value, and its row.
    resumptions: Vec<(u32, u32)>,
    next_row: u32,
}

impl Sparse {
    /// Rows must ascend.
    #[inline(always)]
    pub fn push(&mut self, row: u32, value: f64) {
        if row != self.next_row {
            self.resume(row);
        }
        self.next_row = row + 1;
        self.values.push(value);
    }

    /// The values of `row` and those after it.
    #[inline(always)]
    pub fn extend(&mut self, row: u32, values: &[f64]) {
        if row != self.next_row {
            self.resume(row);
        }
        self.next_row = row + values.len() as u32;
        self.values.extend_from_slice(values);
    }

    #[inline(never)]
    fn resume(&mut self, row: u32) {
        self.resumptions.push((self.values.len() as u32, row));
    }

    /// From a value for every row, with NaN in the gaps.
    pub fn of(rows: &[f64]) -> Self {
        let mut sparse = Self::default();
        for (row, &value) in rows.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            sparse.push(row as u32, value);
        }
        sparse
    }

    pub fn without_gaps(values: Vec<f64>) -> Self {
        Self { next_row: values.len() as u32, values, resumptions: Vec::new() }
    }

    /// The row of each value, and the values.
    pub fn into_parts(self) -> (Vec<u32>, Vec<f64>) {
        let (mut rows, mut next) = (Vec::with_capacity(self.values.len()), 0);
        for &(position, row) in self.resumptions.iter().chain(&[(self.values.len() as u32, 0)]) {
            rows.extend(next..next + position - rows.len() as u32);
            next = row;
        }
        (rows, self.values)
    }

    /// Whether any two values are in neighbouring rows.
    pub fn has_neighbours(&self) -> bool {
        self.values.len() > self.resumptions.len() + 1
    }

    /// Gives the number of values that it removes.
    pub fn remove(&mut self, unwanted: &dyn Fn(f64) -> bool) -> usize {
        let (rows, mut values) = std::mem::take(self).into_parts();
        let (before, mut rows) = (values.len(), rows.into_iter());
        let mut kept = 0;
        values.retain(|&value| {
            let (row, keep) = (rows.next().unwrap_or_default(), !unwanted(value));
            if keep {
                self.resumptions.extend((row != self.next_row).then_some((kept, row)));
                (self.next_row, kept) = (row + 1, kept + 1);
            }
            keep
        });
        self.values = values;
        before - self.values.len()
    }

    /// A value for each of `length` rows, with NaN in the gaps. It moves them apart where they are.
    pub fn filled(self, length: usize) -> Vec<f64> {
        let (mut values, mut free_from) = (self.values, length);
        let mut end = values.len();
        values.reserve_exact(length - end);
        values.resize(length, f64::NAN);
        for &(position, row) in self.resumptions.iter().rev() {
            let (position, row) = (position as usize, row as usize);
            values.copy_within(position..end, row);
            values[row + end - position..free_from].fill(f64::NAN);
            (end, free_from) = (position, row);
        }
        values[end..free_from].fill(f64::NAN);
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_back_the_rows_that_it_was_made_of() {
        let mut rng = crate::math::Rng::new(1);
        let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
        for _ in 0..2000 {
            let draw = |_| [f64::NAN, 1.0, 2.0, 3.0][rng.below(4)];
            let mut rows: Vec<f64> = (0..12).map(draw).collect();
            let mut sparse = Sparse::of(&rows);
            let twos = rows.iter_mut().filter(|value| **value == 2.0).map(|two| *two = f64::NAN).count();
            assert_eq!(sparse.remove(&|value| value == 2.0), twos);
            let present: Vec<u32> = (0..12).filter(|&row| !rows[row as usize].is_nan()).collect();
            assert_eq!(Sparse::of(&rows).into_parts().0, present);
            assert!(!sparse.has_neighbours() || present.windows(2).any(|pair| pair[1] == pair[0] + 1));
            assert_eq!(bits(&sparse.filled(12)), bits(&rows));
        }
    }
}
