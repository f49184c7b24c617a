use ratiomics_core::{DataError, pairs};
use ratiomics_permute::Adjustment;
use rayon::prelude::*;

use crate::evidence::{Rho, fisher, student, two_sided};
use crate::{Estimate, ProportionError, Scale};

/// How one pair's ρ differs between two groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The positions of the two groups.
    pub groups: (usize, usize),
    /// The two features, lower first.
    pub features: (usize, usize),
    /// The estimate of ρ in each group.
    pub rho: (f64, f64),
    /// Tests whether ρ is the same in both, from the estimates without shrinkage.
    pub p_value: f64,
    /// The p-value after Benjamini–Hochberg adjustment over all pairs of features and of groups.
    pub q_value: f64,
}

impl Difference {
    /// The first group's ρ less the second's.
    pub fn size(&self) -> f64 {
        self.rho.0 - self.rho.1
    }
}

/// Compares every pair of features between every two independent groups, largest difference first.
///
/// The groups must have been estimated on the same features, in the same order.
pub fn differences(groups: &[Estimate], scale: Scale) -> Result<Vec<Difference>, ProportionError> {
    let parts = groups.first().map_or(0, |group| group.evidence.feature_count());
    let features = scale.features(parts)?;
    let mut prepared = Vec::new();
    for Estimate { covariance, evidence, .. } in groups {
        DataError::check_shape("features in each group", parts, evidence.feature_count())?;
        prepared.push((
            covariance.on(scale)?.rho(),
            evidence.rhos(scale)?,
            evidence.sample_count() as f64 - 2.0,
        ));
    }

    let (pairs, mut differences) = (Vec::from_iter(pairs::all(features.len())), Vec::new());
    for groups in pairs::all(groups.len()) {
        let (a, b) = (&prepared[groups.0], &prepared[groups.1]);
        differences.par_extend(pairs.par_iter().enumerate().map(|(index, &(j, k))| {
            let p_value = welch((a.1[index], a.2), (b.1[index], b.2));
            Difference {
                groups,
                features: (features[j], features[k]),
                rho: (a.0[(j, k)], b.0[(j, k)]),
                p_value,
                q_value: 1.0,
            }
        }));
    }
    let q_values = Adjustment::BenjaminiHochberg
        .apply(&Vec::from_iter(differences.iter().map(|one| one.p_value)))?;
    differences.iter_mut().zip(q_values).for_each(|(one, q_value)| one.q_value = q_value);
    differences.par_sort_by(|one, other| other.size().abs().total_cmp(&one.size().abs()));
    Ok(differences)
}

/// Welch's test on Fisher's scale, given each estimate with its degrees of freedom.
fn welch(one: (Rho, f64), other: (Rho, f64)) -> f64 {
    let [a, b] = [one, other].map(|(rho, degrees)| {
        // An estimate within its error of ±1 says little about how close it is.
        let limit = 1.0 - rho.standard_error.min(0.5);
        let z = fisher(rho.value.clamp(-limit, limit));
        (z, (rho.standard_error * z.cosh().powi(2)).powi(2).max(1e-12), degrees)
    });
    let degrees = (a.1 + b.1).powi(2) / (a.1.powi(2) / a.2 + b.1.powi(2) / b.2);
    two_sided(&student(degrees), (a.0 - b.0) / (a.1 + b.1).sqrt())
}
