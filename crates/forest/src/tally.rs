use ratiomics_core::{Matrix, summary};

use crate::Response;
use crate::grow::Sink;
use crate::split::Split;

/// A forest's errors on the samples it was grown from, in the loss of its [`Response`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Errors {
    /// Each sample is predicted by the trees that did not draw it. There is none if every tree drew
    /// every sample.
    pub out_of_bag: Option<f64>,
    /// Each sample is predicted by all trees, which flatters the forest.
    pub training: f64,
    /// Each sample is given every sample's prediction in turn, as if the features told nothing.
    pub no_information: f64,
}

impl Errors {
    /// Efron's .632 estimate, between the training and the out-of-bag error.
    pub fn point_632(&self) -> Option<f64> {
        Some(0.368 * self.training + 0.632 * self.out_of_bag?)
    }

    /// Efron and Tibshirani's (1997) .632+ estimate, which moves towards the out-of-bag error as
    /// far as the forest overfits.
    pub fn point_632_plus(&self) -> Option<f64> {
        let excess = self.out_of_bag?.min(self.no_information) - self.training;
        let overfit =
            if excess > 0.0 { excess / (self.no_information - self.training) } else { 0.0 };
        Some(self.point_632()? + excess * 0.368 * 0.632 * overfit / (1.0 - 0.368 * overfit))
    }
}

/// The sums of the trees' predictions for each sample.
#[derive(Clone, Debug)]
pub(crate) struct Tally {
    in_bag: Matrix,
    out_of_bag: Matrix,
    times_out: Vec<u32>,
}

impl Tally {
    pub fn new(response: &Response) -> Self {
        let sums = Matrix::zeros(response.width(), response.sample_count());
        Self { in_bag: sums.clone(), out_of_bag: sums, times_out: vec![0; response.sample_count()] }
    }

    /// The mean prediction of the trees that did not draw `sample`, if there are any.
    pub fn out_of_bag(&self, sample: usize) -> Option<Vec<f64>> {
        let trees = f64::from(self.times_out[sample]);
        (trees > 0.0).then(|| self.out_of_bag.column(sample).map(|sum| sum / trees).collect())
    }

    pub fn errors(&self, response: &Response, trees: usize) -> Errors {
        let samples = response.sample_count();
        let moments =
            |target| (summary::mean(target), summary::sum_of_squares(target) / samples as f64);
        let moments = Vec::from_iter(response.targets.rows().map(moments));
        let (mut out_of_bag, mut training, mut no_information) = (Vec::new(), 0.0, 0.0);
        for sample in 0..samples {
            if let Some(mut prediction) = self.out_of_bag(sample) {
                response.decide(&mut prediction);
                out_of_bag.push(response.loss(sample, &prediction));
            }
            let sums = self.in_bag.column(sample).zip(self.out_of_bag.column(sample));
            let mut prediction =
                Vec::from_iter(sums.map(|(inside, outside)| (inside + outside) / trees as f64));
            response.decide(&mut prediction);
            training += response.loss(sample, &prediction) / samples as f64;
            no_information += response.blind_loss(&prediction, &moments) / samples as f64;
        }
        Errors {
            out_of_bag: (!out_of_bag.is_empty()).then(|| summary::mean(&out_of_bag)),
            training,
            no_information,
        }
    }
}

impl Sink for Tally {
    #[inline(always)]
    fn split(&mut self, _: &Split) {}

    #[inline(always)]
    fn leaf(&mut self, prediction: &[f64], in_bag: &[u16], out_of_bag: &[u16]) {
        for (target, value) in prediction.iter().enumerate() {
            let (inside, outside) = (self.in_bag.row_mut(target), self.out_of_bag.row_mut(target));
            in_bag.iter().for_each(|&sample| inside[usize::from(sample)] += value);
            for &sample in out_of_bag {
                outside[usize::from(sample)] += value;
                self.times_out[usize::from(sample)] += u32::from(target == 0);
            }
        }
    }
}
