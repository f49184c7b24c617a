use ratiomics_core::{Objective, Partition, simd, summary};

use crate::Decomposition;
use crate::decomposition::Moments;
use crate::median::MedianSearch;
use crate::points::Points;

/// PERMANOVA F plus PERMDISP F about spatial medians, on the Euclidean distances of a growing set
/// of columns. It responds to differences in centre and in dispersion.
///
/// Columns must be finite, and it panics unless they have one value for each sample.
#[derive(Clone, Debug)]
pub struct CombinedObjective {
    groups: Vec<Group>,
    axes: usize,
    location: Decomposition,
    /// The moments of the newest axis in each group.
    newest: Vec<Moments>,
}

#[derive(Clone, Debug)]
struct Group {
    members: Vec<usize>,
    points: Points,
    median: MedianSearch,
    /// The median with the column on offer.
    trial: MedianSearch,
}

impl CombinedObjective {
    /// Starts with no columns.
    pub fn new(groups: &Partition) -> Self {
        let group = |members: Vec<usize>| Group {
            points: Points::new(members.len()),
            members,
            median: MedianSearch::new(simd::level()),
            trial: MedianSearch::new(simd::level()),
        };
        Self {
            groups: groups.members().into_iter().map(group).collect(),
            axes: 0,
            location: Decomposition::new(0.0, 0.0, groups),
            newest: Vec::new(),
        }
    }

    /// PERMANOVA on the columns kept.
    pub fn location(&self) -> Decomposition {
        self.location
    }

    /// PERMDISP on the columns kept.
    pub fn dispersion(&self) -> Decomposition {
        Decomposition::of_moments(
            self.groups.iter().map(|group| group.median.moments(&group.points)),
        )
    }

    /// Adds `column` to each group's points, and returns PERMANOVA with it. On coordinates, that is the sum
    /// of each column's analysis of variance.
    fn push_axis(&mut self, column: &[f64]) -> Decomposition {
        assert_eq!(column.len(), self.location.samples, "one value for each sample");
        let mean = summary::mean(column);
        self.newest.clear();
        self.newest.extend(self.groups.iter_mut().map(|Group { members, points, .. }| {
            points.push_axis(members.iter().map(|&sample| column[sample] - mean))
        }));
        let added = Decomposition::of_moments(self.newest.iter().copied());
        Decomposition {
            between: self.location.between + added.between,
            within: self.location.within + added.within,
            ..added
        }
    }

    /// Refines the trial medians until they converge, and then says true; or until PERMDISP F is
    /// clearly no more than `bar`.
    fn refine_trials(&mut self, bar: f64) -> bool {
        loop {
            let moments = self.groups.iter().map(|group| group.trial.moments(&group.points));
            let so_far = Decomposition::of_moments(moments);
            if self.groups.iter().all(|group| group.trial.has_converged()) {
                return true;
            }
            if self.best_case(so_far).is_some_and(|best| best.f_ratio() <= bar) {
                return false;
            }
            for group in self.groups.iter_mut().filter(|group| !group.trial.has_converged()) {
                group.trial.step(&group.points);
            }
        }
    }

    /// The most that the remaining steps could make of the dispersion found so far.
    fn best_case(&self, so_far: Decomposition) -> Option<Decomposition> {
        let (mut squared_shift, mut within) = (0.0, so_far.within);
        for group in &self.groups {
            let (mean_fall, squares_fall) = group.trial.possible_falls(&group.points);
            squared_shift += group.members.len() as f64 * mean_fall.powi(2);
            within -= squares_fall;
        }
        let between = (so_far.between.sqrt() + squared_shift.sqrt()).powi(2);
        (within > 0.0).then_some(Decomposition { between, within, ..so_far })
    }
}

impl Objective for CombinedObjective {
    fn start(&mut self, columns: &[&[f64]]) -> f64 {
        self.groups.iter_mut().for_each(|group| group.points.truncate(0));
        self.location = Decomposition { between: 0.0, within: 0.0, ..self.location };
        self.axes = columns.len();
        for column in columns {
            self.location = self.push_axis(column);
        }
        self.groups.iter_mut().for_each(|group| group.median.solve(&group.points));
        self.location.f_ratio() + self.dispersion().f_ratio()
    }

    fn offer(&mut self, column: &[f64], bar: f64) -> Option<f64> {
        if self.axes == 0 {
            self.start(&[]);
        }
        let location = self.push_axis(column);
        for group in &mut self.groups {
            group.trial.start_from(&group.points, &group.median);
        }
        let score = self.refine_trials(bar - location.f_ratio()).then(|| {
            let moments = self.groups.iter().map(|group| group.trial.moments(&group.points));
            location.f_ratio() + Decomposition::of_moments(moments).f_ratio()
        });
        let score = score.filter(|&score| score > bar);
        if score.is_some() {
            self.axes += 1;
            self.location = location;
            self.groups
                .iter_mut()
                .for_each(|group| std::mem::swap(&mut group.median, &mut group.trial));
        }
        self.groups.iter_mut().for_each(|group| group.points.truncate(self.axes));
        score
    }
}
