use ratiomics_core::summary;

use crate::growing::Sink;
use crate::split::Split;
use crate::{Response, set};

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
    samples: usize,
    /// Target by target and sample by sample, over the trees that drew it and those that did not.
    sums: Vec<[Sum; 2]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    predictions: f64,
    trees: f64,
}

impl Sum {
    #[inline(always)]
    fn add(&mut self, predictions: f64, trees: f64) {
        *self = Self { predictions: self.predictions + predictions, trees: self.trees + trees };
    }
}

impl Tally {
    pub fn new(response: &Response) -> Self {
        let samples = response.sample_count();
        Self { samples, sums: vec![Default::default(); samples * response.width()] }
    }

    /// Adds the trees of another run.
    pub fn merge(&mut self, other: &Self) {
        for (sum, other) in self.sums.as_flattened_mut().iter_mut().zip(other.sums.as_flattened()) {
            sum.add(other.predictions, other.trees);
        }
    }

    fn sums_of(&self, sample: usize) -> impl Iterator<Item = &[Sum; 2]> {
        self.sums[sample..].iter().step_by(self.samples)
    }

    /// The mean prediction of the trees that did not draw `sample`, if there are any.
    pub fn out_of_bag(&self, sample: usize) -> Option<Vec<f64>> {
        self.sums_of(sample)
            .map(|[_, out]| (out.trees > 0.0).then(|| out.predictions / out.trees))
            .collect()
    }

    pub fn errors(&self, response: &Response) -> Errors {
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
            let mean = |[inside, out]: &[Sum; 2]| {
                (inside.predictions + out.predictions) / (inside.trees + out.trees)
            };
            let mut prediction = Vec::from_iter(self.sums_of(sample).map(mean));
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
    fn begin_tree(&mut self) {}
    #[inline(always)]
    fn split(&mut self, _: &Split) {}

    #[inline(always)]
    fn leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]) {
        for (target, &value) in prediction.iter().enumerate() {
            let sums = &mut self.sums[target * self.samples..];
            set::for_each(node, |sample| {
                sums[sample][usize::from(!set::contains(drawn, sample))].add(value, 1.0)
            });
        }
    }
}
