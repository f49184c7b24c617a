//! The panels of Figures 5 to 8. All show the signature of the published rule.

use std::collections::BTreeMap;

use anyhow::Result;
use ratiomics_core::{Learner, Matrix, Seed, summary};
use ratiomics_evaluate::{Interval, Pca, PlsDa};
use ratiomics_report::{Edge, Figure, Mark, Network, Panel, Point, Series};

use super::load::{Case, Data};
use super::predict::Description;
use crate::reproduce::plot::{Plot, Style};
use crate::reproduce::report::Report;
use crate::reproduce::table::distinct;

/// Figures 6C and 8C show this many of each network's nodes.
const STRONGEST: usize = 5;

/// One table of a case study, with its results.
pub struct Shown<'a> {
    pub case: &'a Case,
    pub data: Data,
    /// The observed statistic and its null values. A shard may lack them.
    pub permutation_test: Option<(f64, Vec<f64>)>,
    pub description: Description,
}

/// Draws the figures of one case study, from all its `tables`.
pub fn draw(report: &mut Report, tables: &[Shown]) -> Result<()> {
    let (first, study) = (&tables[0], tables[0].case.study);
    let auc = Plot::new(Style::Points, &["auc"], "part")
        .only("study", &[study])
        .draw(&report.rows)
        .panels;
    let (number, panels, details) = match study {
        "PIH" => {
            let pca = Pca::new(&first.description.values, 2)?;
            let loadings = (0..).zip(pca.loadings.column(0)).map(|(x, y)| (f64::from(x), y));
            let loadings = first.along_ratios(
                "E. The first component",
                "loading",
                vec![Series::new("", loadings)],
            );
            let panels = vec![
                first.histogram(),
                first.roc("C. ROC curves"),
                first.ordination("D", "principal component", &pca.scores),
            ];
            (5, panels, vec![first.means("E. Means", |_| true), loadings])
        }
        "calprotectin" => {
            let fit = PlsDa::default().fit(
                &first.description.values,
                first.data.groups.partition(),
                Seed::DEFAULT,
            )?;
            let others =
                vec![first.ordination("C", "PLS component", &fit.scores), first.roc("ROC curves")];
            let means = first.data.strata.iter().flat_map(|strata| {
                strata
                    .levels()
                    .iter()
                    .map(|level| first.means(&format!("E. {level}"), |i| strata.label(i) == level))
            });
            (7, [vec![first.histogram()], titled("B", auc), others].concat(), means.collect())
        }
        _ => {
            let curves =
                tables.iter().map(|table| table.roc(&format!("ROC curves, {}", table.case.part)));
            let panels =
                [vec![standardised_nulls(tables)], titled("B", auc), curves.collect()].concat();
            (if study == "delivery" { 6 } else { 8 }, panels, vec![strengths(tables)])
        }
    };
    let (name, title) = (study.to_lowercase(), format!("Figure {number}: {study}"));
    report.figure(
        &name,
        Figure { title: title.clone(), columns: if number == 5 { 3 } else { 2 }, panels },
    );
    report.figure(&format!("{name}-taxa"), Figure { title, panels: details, columns: 1 });
    for table in tables {
        let period = if tables.len() > 1 {
            format!("-{}", table.case.part.replace(' ', "-"))
        } else {
            String::new()
        };
        report.figures.push((format!("{name}-network{period}"), table.network().to_graph_svg()));
    }
    Ok(())
}

fn titled(letter: &str, panels: Vec<Panel>) -> Vec<Panel> {
    panels
        .into_iter()
        .map(|panel| Panel {
            title: format!("{letter}. Cross-validated AUC (× published)"),
            ..panel
        })
        .collect()
}

/// The last rank of a lineage that has a name.
fn taxon(name: &str) -> String {
    let last = name.rsplit('|').find(|&rank| rank != "null").unwrap_or(name);
    last.trim_end_matches('.').replace('_', " ")
}

impl Shown<'_> {
    fn histogram(&self) -> Panel {
        let series = self.permutation_test.iter().flat_map(|(observed, null)| {
            let bars = Series::histogram("permuted", null);
            let top = bars.points.iter().map(|point| point.y).fold(0.0, f64::max);
            [
                bars,
                Series {
                    mark: Mark::Line,
                    ..Series::new("observed", [(*observed, 0.0), (*observed, top)])
                },
            ]
        });
        Panel {
            series: series.collect(),
            ..Panel::new("A. Null distribution", "statistic", "permutations")
        }
    }

    fn roc(&self, title: &str) -> Panel {
        Panel {
            series: self.description.curves.clone(),
            ..Panel::new(title, "false positive rate", "true positive rate")
        }
    }

    fn ordination(&self, letter: &str, axis: &str, scores: &Matrix) -> Panel {
        let place = |i: usize| (scores[(i, 0)], scores[(i, scores.column_count() - 1)]);
        let series = self.by_group(|members| members.iter().map(|&i| place(i).into()).collect());
        Panel {
            series,
            ..Panel::new(
                format!("{letter}. The samples in the signature"),
                format!("{axis} 1"),
                format!("{axis} 2"),
            )
        }
    }

    /// The mean of each ratio in each group, among the samples that are `wanted`.
    fn means(&self, title: &str, wanted: impl Fn(usize) -> bool) -> Panel {
        let values = &self.description.values;
        let series = self.by_group(|members| {
            let point = |ratio: usize| {
                let own = members.iter().filter(|&&i| wanted(i)).map(|&i| values[(i, ratio)]);
                let mean = Interval::mean(&Vec::from_iter(own))?;
                Some(Point {
                    x: ratio as f64,
                    y: mean.estimate,
                    interval: Some((mean.low, mean.high)),
                })
            };
            (0..values.column_count()).filter_map(point).collect()
        });
        self.along_ratios(title, "mean log-ratio", series)
    }

    fn by_group(&self, points: impl Fn(&[usize]) -> Vec<Point>) -> Vec<Series> {
        let groups = self.data.groups.factor();
        let series = |members: &Vec<usize>| Series::new(groups.label(members[0]), points(members));
        groups.partition().members().iter().map(series).collect()
    }

    fn along_ratios(&self, title: &str, quantity: &str, series: Vec<Series>) -> Panel {
        let names = self
            .description
            .signature
            .ratios()
            .map(|(above, below, _)| format!("{} / {}", taxon(above), taxon(below)));
        Panel {
            categories: names.collect(),
            series,
            reference: Some(0.0),
            ..Panel::new(title, "", quantity)
        }
    }

    /// Edges point from numerator to denominator, and are as wide as they are important.
    fn network(&self) -> Network {
        let Description { signature, importance, .. } = &self.description;
        let nodes = distinct(signature.ratios().flat_map(|(above, below, _)| [above, below]));
        let place = |name| nodes.iter().position(|&node| node == name).unwrap_or(0);
        let most = importance.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let edges =
            signature.ratios().zip(importance).map(|((above, below, ratio), importance)| Edge {
                ends: (place(above), place(below)),
                kind: ratio.highest_in,
                weight: importance.max(0.0) / most,
            });
        Network {
            edges: edges.collect(),
            nodes: nodes.iter().map(|name| taxon(name)).collect(),
            kinds: signature.groups().iter().map(|group| format!("higher in {group}")).collect(),
            is_directed: true,
        }
    }
}

/// Each table's null distribution and observed statistic, as z-scores.
fn standardised_nulls(tables: &[Shown]) -> Panel {
    let [mut permuted, mut observed] = [Vec::new(), Vec::new()];
    for (place, table) in tables.iter().enumerate() {
        let Some((own, null)) = &table.permutation_test else { continue };
        let (mean, deviation) = (summary::mean(null), summary::standard_deviation(null));
        let jitter = |index: usize| 0.3 * (index as f64 / null.len() as f64 - 0.5);
        permuted.extend(
            null.iter()
                .enumerate()
                .map(|(index, value)| (place as f64 + jitter(index), (value - mean) / deviation)),
        );
        observed.push((place as f64, (own - mean) / deviation));
    }
    Panel {
        categories: tables.iter().map(|table| table.case.part.into()).collect(),
        series: vec![
            Series { mark: Mark::Faint, ..Series::new("permuted", permuted) },
            Series::new("observed", observed),
        ],
        ..Panel::new("A. Null distributions", "", "z-score of the statistic")
    }
}

/// The relative strength of each network's strongest nodes, added up by the first word of their names.
fn strengths(tables: &[Shown]) -> Panel {
    let of_table = |table: &Shown| {
        let Network { nodes, edges, .. } = table.network();
        let strength = |node| {
            edges
                .iter()
                .filter(|edge| edge.ends.0 == node || edge.ends.1 == node)
                .map(|edge| edge.weight)
                .sum()
        };
        let all: Vec<f64> = (0..nodes.len()).map(strength).collect();
        let strongest =
            Vec::from_iter(summary::argsort_descending(&all).into_iter().take(STRONGEST));
        let (total, mut taxa) =
            (strongest.iter().map(|&node| all[node]).sum::<f64>(), BTreeMap::new());
        for node in strongest {
            let name = nodes[node].split(['.', ' ']).next().unwrap_or_default().to_owned();
            *taxa.entry(name).or_insert(0.0) += all[node] / total;
        }
        taxa
    };
    let all = Vec::from_iter(tables.iter().map(of_table));
    let categories = distinct(all.iter().flat_map(|taxa| taxa.keys().cloned()));
    let series = tables.iter().zip(&all).map(|(table, taxa)| {
        let points = categories
            .iter()
            .enumerate()
            .filter_map(|(x, name)| Some((x as f64, *taxa.get(name)?)));
        Series::new(table.case.part, points)
    });
    Panel {
        series: series.collect(),
        categories,
        y_includes: vec![0.0],
        ..Panel::new("C. The strongest taxa", "", "relative strength")
    }
}
