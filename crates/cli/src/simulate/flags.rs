use clap::{ValueEnum, value_parser};

use crate::input::{Input, SeedFlag};
use crate::output::Output;
use crate::words::flag_value;

#[derive(clap::Args)]
#[command(after_help = "\
The scenarios from mean-shift on start from a template: the counts of --table, with --tree for \
RFtest's. Without --table, the template is invented.

Example:
  ratiomics simulate --scenario linear --effect 3 --out study
  ratiomics test --table study/table.tsv --metadata study/metadata.tsv --tree study/tree.nwk --outcome outcome")]
#[command(mut_arg("table", |table| table.required(false)), mut_arg("out", |out| out.required(true)))]
#[command(mut_arg("tree", |tree| tree.requires("table")), mut_arg("metadata", |metadata| metadata.requires("table")))]
pub struct Args {
    /// What to simulate
    #[arg(long, value_name = "NAME", default_value = "linear")]
    pub scenario: Scenario,

    /// The number of samples, or for SelEnergyPerm's scenarios that of each group, as in 20,60
    /// [default: the paper's]
    #[arg(long, value_name = "N", value_delimiter = ',', value_parser = value_parser!(u32).range(1..=100_000))]
    pub samples: Vec<u32>,

    /// The number of features; the logistic normal scenarios 3 to 5 add one as a reference
    /// [default: 50, or 300 in an invented template]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=100_000))]
    pub features: Option<u32>,

    /// Leave out the signal, so that every rejection is a false positive
    #[arg(long, conflicts_with = "effect")]
    pub null: bool,

    /// The size of the signal: RFtest's β, the factor of the shifted means, or a multiple of the
    /// shift in scenarios 3 to 5 [default: 1.5 (0.5 if continuous), 1.25, 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    pub effect: Option<f64>,

    /// The share of the features that is shifted [default: 0.1], or that is chosen at random to
    /// carry RFtest's signal in place of a clade
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    pub share: Option<f64>,

    /// The upper end of the noise in group B's covariances [default: 1.4]
    #[arg(long, value_name = "X")]
    pub noise: Option<f64>,

    /// The clade that carries the signal, among the template's major lineages from 1, largest first
    /// [default: the one most like the paper's]
    #[arg(long, value_name = "N", conflicts_with = "share", value_parser = value_parser!(u32).range(1..))]
    pub lineage: Option<u32>,

    /// Draw a number as the outcome, in place of two groups
    #[arg(long)]
    pub continuous: bool,

    /// Add a covariate z that acts on the outcome
    #[arg(long, value_name = "KIND")]
    pub covariate: Option<Covariate>,

    /// Shuffle the counts of this many samples among their features
    #[arg(long, value_name = "N")]
    pub outliers: Option<usize>,

    /// The share of the pairs whose covariance is 0 [default: 0.5]
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    pub sparsity: Option<f64>,

    /// The typical number of reads in a sample [default: the template's]
    #[arg(long, value_name = "READS", value_parser = value_parser!(u64).range(1..))]
    pub depth: Option<u64>,

    #[command(flatten)]
    pub seed: SeedFlag,

    #[command(flatten)]
    pub input: Input,

    #[command(flatten)]
    pub output: Output,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scenario {
    /// SelEnergyPerm 1: Dirichlet proportions that differ in spread
    Dirichlet,
    /// SelEnergyPerm 2: sparse counts that differ in one feature
    SparseCounts,
    /// SelEnergyPerm 3: a quarter of the log-ratios are shifted
    BroadShift,
    /// SelEnergyPerm 4: one log-ratio is shifted
    SparseShift,
    /// SelEnergyPerm 5: all are shifted, and one group is far more spread out
    Spread,
    /// SelEnergyPerm, 16S and WGS: the least variable log-ratios are shifted
    MeanShift,
    /// The same, with noise in one group's covariance
    CovarianceShift,
    /// RFtest S1 and S2: a sum of counts acts on the outcome. S0 with --null, S5 with --outliers
    Linear,
    /// RFtest S3: a sum of logarithms does
    Logarithmic,
    /// RFtest S4: the product of two sums does
    Interaction,
    /// Proportionality: logit-normal counts with a sparse ALR covariance
    SparseAlr,
    /// Proportionality: the same with a sparse CLR covariance
    SparseClr,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Covariate {
    /// Unrelated to the community
    Independent,
    /// Tied to a clade
    Confounded,
}

fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("expected a share from 0 to 1")
}

impl Args {
    /// Refuses a flag that the scenario would ignore.
    pub fn check(&self) -> anyhow::Result<()> {
        use Scenario::*;
        let has_table = !self.input.paths().is_empty();
        let takes = match self.scenario {
            Dirichlet | SparseCounts => "null",
            BroadShift | SparseShift | Spread => "null effect",
            MeanShift => "table null effect share",
            CovarianceShift => "table null effect share noise",
            Linear | Logarithmic => "table null effect share lineage continuous covariate outliers",
            Interaction => "table null effect share continuous covariate outliers",
            SparseAlr | SparseClr => "table sparsity depth",
        };
        let given = [
            ("table", has_table),
            ("null", self.null),
            ("effect", self.effect.is_some()),
            ("share", self.share.is_some()),
            ("noise", self.noise.is_some()),
            ("lineage", self.lineage.is_some()),
            ("continuous", self.continuous),
            ("covariate", self.covariate.is_some()),
            ("outliers", self.outliers.is_some()),
            ("sparsity", self.sparsity.is_some()),
            ("depth", self.depth.is_some()),
        ];
        let ignored = given
            .into_iter()
            .find(|&(flag, is_given)| is_given && !takes.split(' ').any(|own| own == flag));
        let keeps_all = has_table && !matches!(self.scenario, SparseAlr | SparseClr);
        match ignored {
            Some((flag, _)) => Err(crate::bad_usage(format!(
                "the scenario {} takes no --{flag}",
                flag_value(self.scenario)
            ))),
            None if keeps_all && self.features.is_some() => Err(crate::bad_usage(
                "this scenario takes its features from --table; leave out --features",
            )),
            None => Ok(()),
        }
    }

    pub fn features_or(&self, default: usize) -> usize {
        self.features.map_or(default, |features| features as usize)
    }

    pub fn group_sizes(&self) -> anyhow::Result<[usize; 2]> {
        match self.samples[..] {
            [] => Ok([40, 40]),
            [all] => Ok([all / 2, all.div_ceil(2)].map(|size| size as usize)),
            [first, second] => Ok([first as usize, second as usize]),
            _ => Err(crate::bad_usage("--samples takes one number, or two group sizes")),
        }
    }

    pub fn samples_or(&self, default: usize) -> anyhow::Result<usize> {
        match self.samples[..] {
            [] => Ok(default),
            [all] => Ok(all as usize),
            _ => Err(crate::bad_usage(
                "this scenario does not fix group sizes; give --samples one number",
            )),
        }
    }
}
