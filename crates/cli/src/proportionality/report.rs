//! The sections of the report of `ratiomics proportionality`.

use ratiomics_core::{CountTable, pairs, summary};
use ratiomics_evaluate::Pca;
use ratiomics_proportion::{
    Difference, Estimate, Estimator, ModelFit, Scale, Shrinkage, empirical_covariance,
};
use ratiomics_report::{Edge, Figure, HeatMap, Mark, Network, Panel, Series, Table};

use super::results::{Placed, is_found};
use super::{Args, Group};
use crate::methods::{self, PROPORTIONALITY};
use crate::output::Results;
use crate::words::{count, rounded};

const MOST_ROWS: usize = 25;
const MOST_EDGES: usize = 60;
/// The features in the heat map of everything, and in the one that names them.
const MOST_MAPPED: [usize; 2] = [400, 30];
const MOST_POINTS: usize = 3000;

/// One group's sections. `names` has a label for each feature of the filtered table.
pub struct GroupReport<'a> {
    pub group: &'a Group,
    pub folder: &'a str,
    pub names: &'a [String],
    /// Every pair, highest ρ first.
    pub ranked: &'a [Placed<'a>],
}

impl GroupReport<'_> {
    fn heading(&self, heading: &str) -> String {
        self.group.name.as_ref().map_or(heading.into(), |name| format!("{heading}: {name}"))
    }

    fn file(&self, name: &str) -> String {
        format!("{}{name}", self.folder)
    }

    pub fn describe(&self, results: &mut Results, estimate: &Estimate) {
        self.pairs(results);
        self.heat_maps(results);
        if let Some(model) = &estimate.model {
            self.against_empirical(results);
            self.penalty_path(results, model);
        }
    }

    fn pairs(&self, results: &mut Results) {
        let row = |&(cell, pair): &Placed| {
            let (one, other) =
                (self.names[pair.features.0].clone(), self.names[pair.features.1].clone());
            let interval = format!(
                "{:.2} ({:.2} to {:.2})",
                pair.unshrunk_rho, pair.interval.0, pair.interval.1
            );
            [
                one,
                other,
                format!("{:.2}", self.group.rho[cell]),
                interval,
                pair.q_value.map(rounded).unwrap_or_default(),
            ]
        };
        let table = Table::new(
            ["feature", "feature", "ρ", "unshrunk (95% interval)", "q-value"],
            self.ranked.iter().take(MOST_ROWS).map(row),
        );
        let text = "ρ is 1 for two features that keep one ratio in every sample. Independent features do not have ρ = 0, \
            so the q-value tests against what independence would give. ρ is shrunk, since top pairs are on top partly by luck; the interval belongs to the estimate before that.";
        results
            .section(self.heading("The most proportional pairs"), text, &[&self.file("pairs.tsv")])
            .table(table)
            .add();

        let mut found = Vec::from_iter(self.ranked.iter().filter(|(_, pair)| is_found(pair)));
        if found.is_empty() {
            return;
        }
        found.sort_by(|one, other| {
            self.group.rho[other.0].abs().total_cmp(&self.group.rho[one.0].abs())
        });
        let edge = |&&(cell, pair): &&Placed| Edge {
            ends: pair.features,
            kind: usize::from(!pair.is_positive),
            weight: self.group.rho[cell].abs(),
        };
        let edges = Vec::from_iter(found.iter().take(MOST_EDGES).map(edge));
        let text = format!(
            "The {} strongest of the {} found at a false discovery rate of 5%.",
            edges.len(),
            count(found.len(), "pair")
        );
        let network = Network {
            nodes: self.names.to_vec(),
            edges,
            kinds: vec!["move together".into(), "move apart".into()],
            is_directed: false,
        };
        results
            .section(self.heading("The network"), text, &[&self.file("network.tsv")])
            .figure(self.file("network.svg"), network.to_svg())
            .add();
    }

    fn heat_maps(&self, results: &mut Results) {
        let (mut by_best_pair, mut is_listed) = (Vec::new(), vec![false; self.names.len()]);
        for &(cell, pair) in self.ranked {
            let ends = [(cell.0, pair.features.0), (cell.1, pair.features.1)];
            by_best_pair.extend(
                ends.into_iter()
                    .filter(|&(place, _)| !std::mem::replace(&mut is_listed[place], true)),
            );
        }
        let map = |most: usize| {
            let (places, features): (Vec<_>, Vec<_>) =
                by_best_pair.iter().copied().take(most).unzip();
            let rho = self.group.rho.select(&places, &places);
            // Around the plane of the first two components, which puts features that move together side by side.
            let angles = Pca::new(&rho, 2).map_or(vec![0.0; places.len()], |pca| {
                pca.scores.rows().map(|score| score[score.len() - 1].atan2(score[0])).collect()
            });
            let order = summary::rising_order(&angles);
            let names = order.iter().map(|&place| self.names[features[place]].clone()).collect();
            HeatMap {
                names,
                values: rho.select(&order, &order).values().to_vec(),
                quantity: "ρ".into(),
            }
            .to_svg()
        };
        let (all, [most, named]) = (by_best_pair.len(), MOST_MAPPED);
        let has_detail = all > 2 * named;
        let which = if all > most {
            format!("the {most} features with the most proportional partners")
        } else {
            format!("all {all} features")
        };
        let detail = if has_detail {
            format!(
                " The second map names the {named} features with the most proportional partners."
            )
        } else {
            String::new()
        };
        let text =
            format!("ρ among {which}, in an order that puts alike ones side by side.{detail}");
        let section = results
            .section(self.heading("All pairs"), text, &[&self.file("rho.tsv")])
            .figure(self.file("rho.svg"), map(most));
        if has_detail { section.figure(self.file("rho_top.svg"), map(named)) } else { section }
            .add();
    }

    fn against_empirical(&self, results: &mut Results) {
        let Some(empirical) = &self.group.empirical_rho else { return };
        let size = empirical.row_count();
        let points = Vec::from_iter(
            pairs::all(size)
                .step_by(pairs::count(size).div_ceil(MOST_POINTS).max(1))
                .map(|pair| (empirical[pair], self.group.rho[pair])),
        );
        let ends = summary::sorted(points.iter().map(|point| point.0));
        let equal = Series {
            mark: Mark::Line,
            ..Series::new(
                "equal",
                [0.0, 1.0].map(|share| summary::quantile(&ends, share)).map(|x| (x, x)),
            )
        };
        let text = format!(
            "Counting noise biases the plain estimate wherever features are rare. The model takes that out, and shrinks what the data do not support. Shown are {} of {}.",
            points.len(),
            count(pairs::count(size), "pair")
        );
        let pairs = Series {
            mark: if points.len() > 200 { Mark::Faint } else { Mark::Solid },
            ..Series::new("pair", points)
        };
        let figure = Figure::of(Panel {
            series: vec![pairs, equal],
            ..Panel::new("", "empirical ρ", "model-based ρ")
        });
        results
            .section(
                self.heading("What the model changed"),
                text,
                &[&self.file("rho_empirical.tsv")],
            )
            .figure(self.file("model_against_empirical.svg"), figure.to_svg())
            .add();
    }

    fn penalty_path(&self, results: &mut Results, model: &ModelFit) {
        let Some((chosen, _)) = model.lasso.as_ref().filter(|_| model.path.len() > 1) else {
            return;
        };
        let least = model.path.iter().map(|point| point.ebic).fold(f64::INFINITY, f64::min);
        let panel = |name: &str, height: &dyn Fn(&ratiomics_proportion::PathPoint) -> f64| {
            let points = || model.path.iter().map(|point| (point.penalty.get(), height(point)));
            let series = vec![
                Series { mark: Mark::Line, ..Series::new("tried", points()) },
                Series::new("tried", points()),
                Series::new("chosen", points().filter(|point| point.0 == chosen.get())),
            ];
            Panel { series, ..Panel::new("", "penalty", name) }
        };
        let panels = vec![
            panel("EBIC above the least", &|point| point.ebic - least),
            panel("edges", &|point| point.edges as f64),
        ];
        let text = format!("The penalty {} has the least extended BIC.", rounded(chosen.get()));
        let svg = Figure { title: String::new(), panels, columns: 2 }.to_svg();
        results
            .section(self.heading("The penalty"), text, &[&self.file("penalty_path.tsv")])
            .figure(self.file("penalty_path.svg"), svg)
            .add();
    }
}

/// The plain estimate to show beside the model's, if its zeros can be replaced.
pub fn empirical_rho(table: &CountTable, scale: Scale) -> Option<ratiomics_core::Matrix> {
    Some(empirical_covariance(table).ok()?.on(scale).ok()?.rho())
}

pub fn differences(
    results: &mut Results,
    names: &[String],
    groups: &[Group],
    differences: &[Difference],
) {
    let row = |one: &Difference| {
        let rho = |group: usize, rho: f64| format!("{} {rho:.2}", groups[group].name());
        let (first, second) = (rho(one.groups.0, one.rho.0), rho(one.groups.1, one.rho.1));
        [
            names[one.features.0].clone(),
            names[one.features.1].clone(),
            first,
            second,
            rounded(one.q_value),
        ]
    };
    let table = Table::new(
        ["feature", "feature", "ρ in", "ρ in", "q-value"],
        differences.iter().take(MOST_ROWS).map(row),
    );
    let text = "The largest differences in ρ. Only those with a q-value of at most 0.05 are evidence of one.";
    results.section("Between the groups", text, &["differences.tsv"]).table(table).add();
}

pub fn what_was_done(
    results: &mut Results,
    table: &CountTable,
    estimator: &Estimator,
    scale: Scale,
    filter: &str,
    args: &Args,
) {
    let scale = match scale {
        Scale::Clr => "centred log-ratios".into(),
        Scale::Alr { reference } => format!("log-ratios over {}", table.features()[reference]),
    };
    let model = format!("a multinomial logit-normal model of the counts ({PROPORTIONALITY})");
    let how = match estimator {
        Estimator::Empirical => "the sample covariance after replacing zeros".into(),
        Estimator::JointMode(_) => {
            format!("{model}, fitted by its authors' algorithm with a graphical lasso")
        }
        Estimator::Model(Shrinkage::EmpiricalBayes) => {
            format!("{model}, fitted by variational EM, with empirical Bayes shrinkage")
        }
        Estimator::Model(Shrinkage::GraphicalLasso(_)) => {
            format!("{model}, fitted by variational EM with a graphical lasso")
        }
        Estimator::Model(Shrinkage::None) => format!("{model}, fitted by variational EM"),
    };
    let (features, samples) = (table.features().len(), table.samples().len());
    let units = if args.subject.is_some() { "subjects" } else { "samples" };
    let differences = if args.by.is_some() {
        format!(
            " Differences were tested by permuting the groups among the {units}, after rarefying them to the same depths."
        )
    } else {
        String::new()
    };
    let seed = args.seed.get().get();
    let text = format!(
        "The proportionality ρ among the {features} features {filter} was estimated in {samples} samples, on {scale}, from {how}. \
         Each pair was tested by permuting every feature on its own among the {units}.{differences} \
         The q-values follow Benjamini and Hochberg (1995), and the seed was {seed}."
    );
    methods::describe(results, &text);
}
