//! Accuracy, coverage and false discoveries of the proportionality estimators, in simulation.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ratiomics_core::{CountTable, Factor, Matrix, Seed, pairs, summary};
use ratiomics_proportion::{
    Covariance, Estimator, PenaltyChoice, Permutations, Scale, Shrinkage, Test,
    empirical_covariance, estimate, fit_joint_mode,
};
use ratiomics_simulate::Pattern;
use rayon::prelude::*;

use crate::origin::{DEPTH_DIVISORS, Draw, Origin, filter, g1_cells};

#[derive(clap::Args)]
pub struct Args {
    /// What to measure
    study: Study,
    /// Folder with the stem cells' table.tsv and metadata.tsv
    #[arg(long, value_name = "DIR")]
    cells: PathBuf,
    /// Data sets for each row
    #[arg(long, default_value_t = 10)]
    replicates: u64,
    /// Numbers of features
    #[arg(long, value_delimiter = ',', default_value = "50,100,200")]
    features: Vec<usize>,
    /// Numbers of samples
    #[arg(long, value_delimiter = ',', default_value = "100,200,500")]
    samples: Vec<usize>,
    /// Slow estimators to measure too
    #[arg(long, value_delimiter = ',')]
    also: Vec<Slow>,
    /// Seed of the whole study
    #[arg(long, default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Study {
    /// The mean squared error of ρ, times 1,000, and the coverage of its intervals
    Accuracy,
    /// The false discovery rate at q = 0.05, of pairs and of differences
    Discoveries,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Slow {
    /// The authors' estimator, with EBIC
    JointMode,
    /// The model with the graphical lasso and EBIC
    Lasso,
}

pub fn run(args: &Args) -> Result<()> {
    let (patterns, columns) = match args.study {
        Study::Accuracy => {
            let sparse = [Pattern::SparseAlr, Pattern::SparseClr]
                .into_iter()
                .flat_map(|pattern| [0.15, 0.5, 0.85].map(pattern));
            let columns =
                "reads\tempirical\tjoint_mode\tunshrunk\tlasso\tdefault\tvariance_ratio\tcoverage";
            (Vec::from_iter(sparse.chain([Pattern::Factors(3), Pattern::Blocks(10)])), columns)
        }
        Study::Discoveries => (
            vec![
                Pattern::Pairs(0),
                Pattern::Pairs(10),
                Pattern::SparseClr(0.85),
                Pattern::Blocks(10),
            ],
            "pairs_fdr\tdifferences_fdr\tdifferences_found",
        ),
    };
    let cells = g1_cells(&args.cells)?;
    say!("truth\tfeatures\tsamples\tdivisor\t{columns}")?;
    for &features in &args.features {
        let origin = Origin::fit(&cells, features)?;
        for (&pattern, &samples) in
            patterns.iter().flat_map(|pattern| args.samples.iter().map(move |n| (pattern, n)))
        {
            for divisor in DEPTH_DIVISORS {
                let cell = format!("{pattern:?}\t{features}\t{samples}\t{divisor}");
                let measure = |replicate| {
                    let seed = Seed::new(args.seed).purpose(&cell).child(replicate);
                    match args.study {
                        Study::Accuracy => {
                            accuracy(&origin, pattern, samples, divisor, &args.also, seed)
                        }
                        _ => discoveries(&origin, pattern, samples, divisor, seed),
                    }
                };
                let rows: Vec<_> = (0..args.replicates)
                    .into_par_iter()
                    .map(measure)
                    .collect::<Result<_>>()
                    .context(cell.clone())?;
                let means = Matrix::from_rows(rows)?.transposed();
                say!(
                    "{cell}{}",
                    String::from_iter(
                        means.rows().map(|values| format!("\t{:.3}", summary::mean(values)))
                    )
                )?;
            }
        }
    }
    Ok(())
}

fn accuracy(
    origin: &Origin,
    pattern: Pattern,
    samples: usize,
    divisor: f64,
    also: &[Slow],
    seed: Seed,
) -> Result<Vec<f64>> {
    let truth = pattern.apply(origin.covariance.clr(), seed.purpose("truth"))?;
    let counts = origin.counts(&origin.model.mean, &truth, samples, divisor, seed)?;
    let [Draw { table, features, scale }] =
        filter([counts], matches!(pattern, Pattern::SparseAlr(_)))?;
    let truth = Covariance::new(&truth, Scale::Clr)?.select(&features);
    let (true_rho, true_covariance) = (truth.on(scale)?.rho(), truth.on(scale)?.covariance());
    let size = true_rho.row_count();
    let over_pairs = |values: Vec<f64>| summary::mean(&values);
    let error = |found: &Covariance| {
        let rho = found.on(scale)?.rho();
        anyhow::Ok(
            1e3 * over_pairs(
                pairs::all(size).map(|pair| (rho[pair] - true_rho[pair]).powi(2)).collect(),
            ),
        )
    };
    let model = |shrinkage| estimate(&table, &Estimator::Model(shrinkage), scale);

    let default = model(Shrinkage::default())?;
    let fitted = default.covariance.on(scale)?.covariance();
    let intervals = default.evidence.intervals(scale)?.into_iter().map(|(low, high)| low..=high);
    Ok(vec![
        summary::median((0..features.len()).map(|j| summary::median(table.values().column(j)))),
        error(&empirical_covariance(&table)?)?,
        if also.contains(&Slow::JointMode) {
            error(&fit_joint_mode(&table, PenaltyChoice::Ebic, scale)?.0)?
        } else {
            f64::NAN
        },
        error(&model(Shrinkage::None)?.covariance)?,
        if also.contains(&Slow::Lasso) {
            error(&model(Shrinkage::GraphicalLasso(PenaltyChoice::Ebic))?.covariance)?
        } else {
            f64::NAN
        },
        error(&default.covariance)?,
        summary::median((0..size).map(|j| fitted[(j, j)] / true_covariance[(j, j)])),
        over_pairs(
            pairs::all(size)
                .zip(intervals)
                .map(|(pair, interval)| interval.contains(&true_rho[pair]).into())
                .collect(),
        ),
    ])
}

/// The second group has half the samples, three times the depth and other means. Where the first has
/// correlated pairs, it has only half of them.
fn discoveries(
    origin: &Origin,
    pattern: Pattern,
    samples: usize,
    divisor: f64,
    seed: Seed,
) -> Result<Vec<f64>> {
    let other =
        if let Pattern::Pairs(pairs) = pattern { Pattern::Pairs(pairs / 2) } else { pattern };
    let [first, second] = [pattern, other]
        .map(|pattern| pattern.apply(origin.covariance.clr(), seed.purpose("truth")));
    let (first, second) = (first?, second?);
    let shifted = Vec::from_iter(
        origin.model.mean.iter().enumerate().map(|(j, mean)| mean + (j as f64).sin()),
    );
    let draws = filter(
        [
            origin.counts(&origin.model.mean, &first, samples, divisor, seed.child(0))?,
            origin.counts(&shifted, &second, samples / 2, divisor / 3.0, seed.child(1))?,
        ],
        false,
    )?;
    let rows = draws.iter().flat_map(|draw| draw.table.values().rows());
    let both = CountTable::with_numbered_ids(Matrix::from_rows(rows)?)?;
    let groups = Factor::new(
        (0..both.samples().len()).map(|i| (i < draws[0].table.samples().len()).to_string()),
    );
    let permutations = Permutations { seed, ..Default::default() };

    let features = &draws[0].features;
    let found = |tests: Vec<Test>| {
        let tested = pairs::all(features.len()).zip(tests);
        tested
            .filter(|(_, test)| test.q_value <= 0.05)
            .map(|((j, k), _)| (features[j], features[k]))
    };
    let pairs = found(permutations.test_pairs(&draws[0].table)?.unwrap_or_default());
    let false_pairs = Vec::from_iter(pairs.map(|cell| f64::from(first[cell] == 0.0)));
    let differences = found(permutations.test_differences(&both, &groups, Scale::Clr)?);
    let false_differences =
        Vec::from_iter(differences.map(|cell| f64::from(first[cell] == second[cell])));
    let proportion = |marks: &[f64]| marks.iter().sum::<f64>() / marks.len().max(1) as f64;
    Ok(vec![
        proportion(&false_pairs),
        proportion(&false_differences),
        false_differences.len() as f64,
    ])
}
