//! The sections of the page on proportionality.

use ratiomics_analysis::core::{pairs, summary};
use ratiomics_analysis::evaluate::Pca;
use ratiomics_analysis::proportion::Difference;
use ratiomics_analysis::proportionality::{self, Model, PathPoint, RankedPair};
use ratiomics_analysis::{FALSE_DISCOVERY_RATE, ProportionalityResult};

use crate::words::{count, percent, rounded};
use crate::{Edge, Figure, HeatMap, Mark, Network, Panel, Report, Series, Table};

const MOST_ROWS: usize = 25;
const MOST_EDGES: usize = 60;
/// The features in the heat map of everything, and in the one that names them.
const MOST_MAPPED: [usize; 2] = [400, 30];
const MOST_POINTS: usize = 3000;

/// One group's sections. `names` has a label for each feature that passed the filter.
pub struct Sections<'a> {
    pub network: &'a proportionality::Network,
    pub names: &'a [String],
}

impl Sections<'_> {
    fn heading(&self, heading: &str) -> String {
        self.network.group.as_ref().map_or(heading.into(), |name| format!("{heading}: {name}"))
    }

    fn file(&self, name: &str) -> String {
        format!("{}{name}", self.network.folder)
    }

    pub fn describe(&self, report: &mut Report) {
        // A result that was read back from JSON has no pairs to draw.
        if self.network.ranked().len() == 0 {
            return;
        }
        self.pairs(report);
        self.graph(report);
        self.heat_maps(report);
        if let Some(model) = &self.network.model {
            self.against_empirical(report);
            self.penalty_path(report, model);
        }
    }

    fn pairs(&self, report: &mut Report) {
        let row = |RankedPair { rho, pair, .. }| {
            let ((one, other), (low, high)) = (pair.features, pair.interval);
            let interval = format!("{:.2} ({low:.2} to {high:.2})", pair.unshrunk_rho);
            let q_value = pair.q_value.map(rounded).unwrap_or_default();
            [
                self.names[one].clone(),
                self.names[other].clone(),
                format!("{rho:.2}"),
                interval,
                q_value,
            ]
        };
        let header = ["feature", "feature", "ρ", "unshrunk (95% interval)", "q-value"];
        let text = "ρ is 1 for two features that keep one ratio in every sample. Independent features do not have ρ = 0, \
            so the q-value tests against what independence would give. ρ is shrunk, since top pairs are on top partly by luck; the interval belongs to the estimate before that.";
        report
            .section(self.heading("The most proportional pairs"), text, &[&self.file("pairs.tsv")])
            .table(Table::new(header, self.network.ranked().take(MOST_ROWS).map(row)))
            .add();
    }

    fn graph(&self, report: &mut Report) {
        let mut found = Vec::from_iter(self.network.ranked().filter(RankedPair::is_significant));
        if found.is_empty() {
            return;
        }
        found.sort_by(|one, other| other.rho.abs().total_cmp(&one.rho.abs()));
        let edge = |one: &RankedPair| Edge {
            ends: one.pair.features,
            kind: usize::from(!one.pair.is_positive),
            weight: one.rho.abs(),
        };
        let edges = Vec::from_iter(found.iter().take(MOST_EDGES).map(edge));
        let (shown, all) = (edges.len(), count(found.len(), "pair"));
        let text = format!(
            "The {shown} strongest of the {all} found at a false discovery rate of {}.",
            percent(FALSE_DISCOVERY_RATE)
        );
        let kinds = vec!["positive".into(), "negative".into()];
        let network = Network { nodes: self.names.to_vec(), edges, kinds, is_directed: false };
        report
            .section(self.heading("The network"), text, &[&self.file("network.tsv")])
            .figure(self.file("network.svg"), network.to_svg())
            .add();
    }

    fn heat_maps(&self, report: &mut Report) {
        let (mut by_best_pair, mut is_listed) = (Vec::new(), vec![false; self.names.len()]);
        for RankedPair { cell, pair, .. } in self.network.ranked() {
            let ends = [(cell.0, pair.features.0), (cell.1, pair.features.1)];
            by_best_pair.extend(
                ends.into_iter()
                    .filter(|&(place, _)| !std::mem::replace(&mut is_listed[place], true)),
            );
        }
        let map = |most: usize| {
            let (places, features): (Vec<_>, Vec<_>) =
                by_best_pair.iter().copied().take(most).unzip();
            let rho = self.network.matrices.rho.select(&places, &places);
            // Around the plane of the first two components, which puts features that move together side by side.
            let angles = Pca::new(&rho, 2).map_or(vec![0.0; places.len()], |pca| {
                pca.scores.rows().map(|score| score[score.len() - 1].atan2(score[0])).collect()
            });
            let order = summary::argsort(&angles);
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
            format!("ρ among {which}, in an order that puts similar ones side by side.{detail}");
        let section = report
            .section(self.heading("All pairs"), text, &[&self.file("rho.tsv")])
            .figure(self.file("rho.svg"), map(most));
        if has_detail { section.figure(self.file("rho_top.svg"), map(named)) } else { section }
            .add();
    }

    fn against_empirical(&self, report: &mut Report) {
        let Some(empirical) = &self.network.matrices.empirical_rho else { return };
        let size = empirical.row_count();
        let points = Vec::from_iter(
            pairs::all(size)
                .step_by(pairs::count(size).div_ceil(MOST_POINTS).max(1))
                .map(|pair| (empirical[pair], self.network.matrices.rho[pair])),
        );
        let ends = summary::sorted(points.iter().map(|point| point.0));
        let equal = Series {
            mark: Mark::Line,
            ..Series::new(
                "equal",
                [0.0, 1.0].map(|proportion| summary::quantile(&ends, proportion)).map(|x| (x, x)),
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
        report
            .section(
                self.heading("What the model changed"),
                text,
                &[&self.file("rho_empirical.tsv")],
            )
            .figure(self.file("model_against_empirical.svg"), figure.to_svg())
            .add();
    }

    fn penalty_path(&self, report: &mut Report, model: &Model) {
        let Some(chosen) = model.penalty.filter(|_| model.path.len() > 1) else {
            return;
        };
        let least = model.path.iter().map(|point| point.ebic).fold(f64::INFINITY, f64::min);
        let panel = |name: &str, height: &dyn Fn(&PathPoint) -> f64| {
            let points = || model.path.iter().map(|point| (point.penalty, height(point)));
            let series = vec![
                Series { mark: Mark::Line, ..Series::new("tried", points()) },
                Series::new("tried", points()),
                Series::new("chosen", points().filter(|point| point.0 == chosen)),
            ];
            Panel { series, ..Panel::new("", "penalty", name) }
        };
        let panels = vec![
            panel("EBIC above the least", &|point| point.ebic - least),
            panel("edges", &|point| point.edges as f64),
        ];
        let text = format!("The penalty {} has the least extended BIC.", rounded(chosen));
        let svg = Figure { title: String::new(), panels, columns: 2 }.to_svg();
        report
            .section(self.heading("The penalty"), text, &[&self.file("penalty_path.tsv")])
            .figure(self.file("penalty_path.svg"), svg)
            .add();
    }
}

pub fn differences(report: &mut Report, result: &ProportionalityResult, names: &[String]) {
    if result.differences.is_empty() {
        return;
    }
    let row = |one: &Difference| {
        let rho = |group: usize, rho: f64| format!("{} {rho:.2}", result.groups[group].name());
        let (first, second) = (rho(one.groups.0, one.rho.0), rho(one.groups.1, one.rho.1));
        [
            names[one.features.0].clone(),
            names[one.features.1].clone(),
            first,
            second,
            rounded(one.q_value),
        ]
    };
    let header = ["feature", "feature", "ρ in", "ρ in", "q-value"];
    let table = Table::new(header, result.differences.iter().take(MOST_ROWS).map(row));
    let text =
        "The largest differences in ρ. Only those with a q-value of at most 0.05 are significant.";
    report.section("Between the groups", text, &["differences.tsv"]).table(table).add();
}
