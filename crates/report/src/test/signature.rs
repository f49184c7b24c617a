//! SelEnergyPerm's signature: its ratios, its network, and how well it predicts.

use std::collections::BTreeMap;

use ratiomics_analysis::TestResult;
use ratiomics_analysis::core::{Factor, Variable};
use ratiomics_analysis::test::{Auc, LogRatio, Signal};

use crate::names::labels;
use crate::words::{count, rounded};
use crate::{Edge, Figure, Network, Panel, Report, Series, Table, shorten};

/// The ratios in the summary, those whose values are plotted, and those in the network and the table.
const MOST_SHOWN: usize = 10;
const MOST_PLOTTED: usize = 12;
const MOST_LISTED: usize = 100;
/// The letters of a name that fit on one line above a panel.
const TITLE_LINE: usize = 44;

/// The features of a signature, in the order in which its ratios first have them.
struct Nodes {
    ends: Factor,
    labels: Vec<String>,
}

impl Nodes {
    fn new(result: &TestResult) -> Self {
        let ends = Factor::new(
            result.signature.iter().flat_map(|ratio| [&ratio.numerator, &ratio.denominator]),
        );
        Self { labels: labels(&result.details.features.taxonomy, ends.levels()), ends }
    }

    /// The numerator and the denominator of the ratio at this position.
    fn of(&self, ratio: usize) -> [usize; 2] {
        [0, 1].map(|end| self.ends.partition().codes()[2 * ratio + end] as usize)
    }

    fn labels_of(&self, ratio: usize) -> [&str; 2] {
        self.of(ratio).map(|node| self.labels[node].as_str())
    }
}

/// What was taken out of the log-ratios, if anything was.
fn adjustment(result: &TestResult) -> Option<String> {
    let design = result.design.as_ref()?;
    let kinds = [
        (!result.covariates.is_empty()).then_some("the covariates"),
        design.stratum_count.map(|_| "the strata"),
        (design.varying_subjects > Some(0)).then_some("the subjects"),
    ];
    Some(Vec::from_iter(kinds.into_iter().flatten()).join(" and ")).filter(|text| !text.is_empty())
}

fn adjusted_for(result: &TestResult) -> String {
    adjustment(result).map(|what| format!(", adjusted for {what}")).unwrap_or_default()
}

pub fn summarise(report: &mut Report, result: &TestResult) {
    let (ratios, nodes) = (&result.signature, Nodes::new(result));
    let Some(groups) = ratios.first().map(|ratio| ratio.group_means.keys()) else { return };
    let hub = nodes.ends.levels().iter().position(|id| Some(id) == result.details.hub.as_ref());
    let hub = hub.map(|hub| format!(", centred on {}", nodes.labels[hub])).unwrap_or_default();
    report.say(format!(
        "\nSignature: {}{hub}{}",
        count(ratios.len(), "log-ratio"),
        adjusted_for(result)
    ));
    if !result.supports(Signal::Sparse) {
        report.say("The search finds some ratios even in pure noise, so do not interpret these.");
    }

    let longest = groups.clone().map(|name| name.chars().count()).max().unwrap_or(0);
    let (mean_width, name_width) = (longest + "mean ".len() + 2, longest.max("highest in".len()));
    let means =
        String::from_iter(groups.map(|name| format!("{:>mean_width$}", format!("mean {name}"))));
    report.say(format!("\n  score{means}  {:<name_width$}  ln of", "highest in"));
    for (place, LogRatio { score, group_means, highest_in, .. }) in
        ratios.iter().enumerate().take(MOST_SHOWN)
    {
        let means =
            String::from_iter(group_means.values().map(|mean| format!("{mean:>mean_width$.2}")));
        report.say(format!(
            "{score:>7.1}{means}  {highest_in:<name_width$}  {}",
            nodes.labels_of(place).join(" / ")
        ));
    }
    if ratios.len() > MOST_SHOWN {
        report.say(format!(
            "  and {} more, which the JSON and signature.tsv list",
            ratios.len() - MOST_SHOWN
        ));
    }
}

pub fn describe(report: &mut Report, result: &TestResult) {
    let (ratios, nodes) = (&result.signature, Nodes::new(result));
    if ratios.is_empty() {
        return;
    }
    let listed = ratios.iter().enumerate().take(MOST_LISTED);
    // Groups take their colours in the order of their names, as in the ordination.
    let groups = result.outcome.groups.keys();
    let best = ratios.iter().map(|ratio| ratio.score).fold(f64::MIN_POSITIVE, f64::max);
    let edge = |(place, ratio): (usize, &LogRatio)| Edge {
        ends: nodes.of(place).into(),
        kind: groups.clone().position(|name| *name == ratio.highest_in).unwrap_or(0),
        weight: ratio.score / best,
    };
    let network = Network {
        nodes: nodes.labels.clone(),
        edges: listed.clone().map(edge).collect(),
        kinds: groups.clone().map(|name| format!("ratio highest in {name}")).collect(),
        is_directed: true,
    };
    let row = |(place, ratio): (usize, &LogRatio)| {
        let [numerator, denominator] = nodes.labels_of(place).map(String::from);
        [numerator, denominator, ratio.highest_in.clone(), rounded(ratio.score)]
    };
    let text = format!(
        "The search chose {} that together separate the groups best. Each arrow runs from a numerator to its denominator, and is thicker the higher its score.",
        count(ratios.len(), "log-ratio")
    );
    let doubt = "The search finds some ratios even in pure noise, and the test gives no evidence for these. Do not interpret them.";
    report
        .section("The signature", text, &["signature.tsv"])
        .paragraph((!result.supports(Signal::Sparse)).then(|| doubt.into()))
        .paragraph(prediction(result))
        .figure("signature_network.svg", network.to_svg())
        .table(Table::new(["numerator", "denominator", "highest in", "score"], listed.map(row)))
        .add();
    describe_values(report, result, &nodes);
}

fn describe_values(report: &mut Report, result: &TestResult, nodes: &Nodes) {
    let outcome =
        result.details.analysis.as_ref().map(|own| own.preparation.study.outcome().variable());
    let Some(Variable::Categorical(factor)) = outcome else { return };
    let groups = BTreeMap::from_iter(factor.levels().iter().zip(factor.partition().members()));
    let panel = |(place, ratio): (usize, &LogRatio)| {
        let strip = |(group, (name, members)): (usize, (&&String, &Vec<usize>))| {
            // The golden ratio scatters the points evenly, and the same way each time.
            let x = |number: usize| {
                group as f64 + 1.0 + 0.5 * ((number as f64 * 0.618_034).fract() - 0.5)
            };
            let points = members
                .iter()
                .enumerate()
                .map(|(number, &sample)| (x(number), ratio.values[sample]));
            Series::new(*name, points)
        };
        let title = nodes.labels_of(place).map(|label| shorten(label, TITLE_LINE)).join(" / ");
        let series = groups.iter().enumerate().map(strip).collect();
        Panel { series, hides_x: true, ..Panel::new(title, "", "natural logarithm") }
    };
    let panels = Vec::from_iter(result.signature.iter().enumerate().take(MOST_PLOTTED).map(panel));
    let text = format!(
        "The {} with the highest scores, one point for each sample{}. They were chosen for differing in these samples, so they will differ less in new ones.",
        count(panels.len(), "ratio"),
        adjusted_for(result)
    );
    let figure = Figure { title: String::new(), panels, columns: 2 };
    report
        .section("Each ratio by group", text, &["signature_values.tsv"])
        .figure("signature_values.svg", figure.to_svg())
        .add();
}

/// A sentence on the cross-validated AUC.
fn prediction(result: &TestResult) -> Option<String> {
    let Some(Auc { estimate, interval: (low, high), folds, repeats }) = result.signature_auc else {
        return Some(format!(
            "There is no cross-validated AUC: {}.",
            result.details.why_no_auc.as_ref()?
        ));
    };
    let mut text = format!(
        "On samples that it has not seen, such a signature has an AUC of {estimate:.2} (95% interval {low:.2} to {high:.2}), where 0.5 is chance. \
         That is from {} of {folds}-fold cross-validation of PLS-DA, with the ratios selected afresh within each fold.",
        count(repeats, "repeat")
    );
    if result.design.as_ref().is_some_and(|design| design.subject.is_some()) {
        text += " Each subject's samples were held out together, and count as one in the interval.";
    }
    if let Some(what) = adjustment(result) {
        text += &format!(" The log-ratios were first adjusted for {what}.");
    }
    Some(text)
}
