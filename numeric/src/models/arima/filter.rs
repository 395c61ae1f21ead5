//! ARIMA in state space. The Kalman filter steps over a gap by predicting without correcting.

/// Enough for the highest orders that the settings allow.
const STATES: usize = 8;
/// The starting variance of a differenced series' level, in units of the noise variance.
const UNKNOWN: f64 = 1e7;
/// Once the covariance moves less than this in a step, it is held until the next gap.
const SETTLED: f64 = 1e-11;

type Vector = [f64; STATES];
type Matrix = [Vector; STATES];

/// The state is the ARMA part in Harvey's form, then the last value of the series and of each difference.
#[derive(Clone, Copy)]
pub struct System {
    ar: Vector,
    /// How the noise enters: 1, then the moving-average coefficients.
    noise: Vector,
    arma: usize,
    size: usize,
}

#[derive(Clone)]
pub struct Filter {
    system: System,
    /// The prediction for the coming step, and its covariance.
    state: Vector,
    covariance: Matrix,
    gain: Vector,
    variance: f64,
    log_variance: f64,
    settled: bool,
}

impl System {
    pub fn fits(ar: &[f64], differences: usize, ma: &[f64]) -> bool {
        ar.len().max(ma.len() + 1).saturating_add(differences) <= STATES
    }

    pub fn new(ar: &[f64], differences: usize, ma: &[f64]) -> Self {
        let arma = ar.len().max(ma.len() + 1);
        let mut system = Self { ar: [0.0; STATES], noise: [0.0; STATES], arma, size: arma + differences };
        system.ar[..ar.len()].copy_from_slice(ar);
        system.noise[0] = 1.0;
        system.noise[1..=ma.len()].copy_from_slice(ma);
        system
    }

    fn observe(&self, state: &Vector) -> f64 {
        state[0] + state[self.arma..self.size].iter().sum::<f64>()
    }

    #[inline(always)]
    fn advance(&self, state: &mut Vector) {
        let first = state[0];
        let mut level = first;
        for difference in state[self.arma..self.size].iter_mut().rev() {
            level += *difference;
            *difference = level;
        }
        for at in 0..self.arma {
            state[at] = self.ar[at] * first + if at + 1 < self.arma { state[at + 1] } else { 0.0 };
        }
    }

    /// `T P T' + R R'`.
    #[cfg_attr(for_download, optimize(speed))]
    fn spread(&self, covariance: &mut Matrix) {
        covariance[..self.size].iter_mut().for_each(|row| self.advance(row));
        let half = *covariance;
        for (at, row) in covariance[..self.size].iter_mut().enumerate() {
            (0..STATES).for_each(|column| row[column] = half[column][at]);
            self.advance(row);
            row.iter_mut().zip(&self.noise).for_each(|(cell, noise)| *cell += noise * self.noise[at]);
        }
    }

    /// The covariance that the ARMA part has in the long run, by doubling the number of steps summed.
    fn stationary_covariance(&self) -> Matrix {
        let arma = Self { size: self.arma, ..*self };
        let product = |a: &Matrix, b: &Matrix| -> Matrix {
            a.map(|row| std::array::from_fn(|column| (0..STATES).map(|at| row[at] * b[at][column]).sum()))
        };
        let transposed = |a: &Matrix| -> Matrix { std::array::from_fn(|column| a.map(|row| row[column])) };
        let mut covariance = self.noise.map(|a| self.noise.map(|b| a * b));
        // The transition, transposed.
        let mut power = [[0.0; STATES]; STATES];
        for (at, row) in power[..self.arma].iter_mut().enumerate() {
            row[at] = 1.0;
            arma.advance(row);
        }
        for _ in 0..24 {
            let later = product(&product(&transposed(&power), &covariance), &power);
            covariance
                .as_flattened_mut()
                .iter_mut()
                .zip(later.as_flattened())
                .for_each(|(sum, term)| *sum += term);
            power = product(&power, &power);
            if power.as_flattened().iter().all(|cell| cell.abs() < 1e-8) {
                break;
            }
        }
        covariance
    }
}

impl Filter {
    pub fn new(system: System) -> Self {
        let mut covariance = system.stationary_covariance();
        (system.arma..system.size).for_each(|at| covariance[at][at] = UNKNOWN);
        Self {
            system,
            state: [0.0; STATES],
            covariance,
            gain: [0.0; STATES],
            variance: 1.0,
            log_variance: 0.0,
            settled: false,
        }
    }

    /// Takes the next value or gap. Returns the squared error over its variance, and that variance's logarithm.
    #[cfg_attr(for_download, optimize(speed))]
    pub fn step(&mut self, value: f64) -> (f64, f64) {
        let error = value - self.system.observe(&self.state);
        if value.is_nan() {
            self.settled = false;
            self.system.spread(&mut self.covariance);
        } else {
            if !self.settled {
                self.update_covariance();
            }
            self.state.iter_mut().zip(&self.gain).for_each(|(state, gain)| *state += gain * error);
        }
        self.system.advance(&mut self.state);
        (error * error / self.variance, self.log_variance)
    }

    #[cfg_attr(for_download, optimize(speed))]
    fn update_covariance(&mut self) {
        let (system, before) = (&self.system, self.covariance);
        let shared = before.map(|row| system.observe(&row));
        self.variance = system.observe(&shared);
        self.log_variance = self.variance.ln();
        self.gain = shared.map(|cell| cell / self.variance);
        for (row, gain) in self.covariance[..system.size].iter_mut().zip(self.gain) {
            row.iter_mut().zip(shared).for_each(|(cell, shared)| *cell -= gain * shared);
        }
        system.spread(&mut self.covariance);
        let mut cells = self.covariance.as_flattened().iter().zip(before.as_flattened());
        self.settled = cells.all(|(now, before)| (now - before).abs() < SETTLED);
    }

    /// The predictions for the steps to come.
    pub fn ahead(&self) -> impl Iterator<Item = f64> + '_ {
        let mut state = self.state;
        std::iter::repeat_with(move || {
            let value = self.system.observe(&state);
            self.system.advance(&mut state);
            value
        })
    }
}
