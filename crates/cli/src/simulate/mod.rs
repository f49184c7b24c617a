//! `ratiomics simulate`

mod flags;
mod scenarios;

use std::io::{self, Write};

use anyhow::Result;
use ratiomics_core::{CountTable, Variable};
use ratiomics_simulate::Simulated;

pub use self::flags::Args;
use self::scenarios::Drawn;
use crate::output::Results;
use crate::table::{Cell, Tsv, write_matrix};
use crate::words::{count, flag_value};

pub fn run(args: &Args) -> Result<()> {
    args.check()?;
    args.output.prepare(["table.tsv", "metadata.tsv", "truth.tsv"], &args.input.paths())?;
    let (drawn, scenario) = (scenarios::draw(args)?, flag_value(args.scenario));
    let (Drawn::Study((Simulated { table, .. }, _)) | Drawn::Counts(table, ..)) = &drawn;

    let no_names = ratiomics_io::Taxonomy::default();
    let mut results = Results::new("simulate", &args.output, &no_names);
    results.headline(format!(
        "Simulated the scenario {scenario}, with seed {}",
        args.seed.get().get()
    ));
    results.item(
        "table.tsv",
        format!(
            "{} in {}",
            count(table.features().len(), "feature"),
            count(table.samples().len(), "sample")
        ),
    );
    results.set("scenario", scenario);
    results.set("seed", args.seed.get().get());
    results.set("samples", table.samples().len());
    results.set("features", table.features().len());
    results.file("table.tsv", |sink| {
        write_matrix(
            sink,
            "feature",
            table.features(),
            table.samples(),
            &table.values().transposed(),
        )
    });

    match &drawn {
        Drawn::Study((data, truth)) => {
            let mut columns = vec![("outcome", &data.outcome)];
            columns.extend(data.covariates.iter().flat_map(|covariates| covariates.iter()));
            results.item(
                "metadata.tsv",
                Vec::from_iter(columns.iter().map(|(name, _)| *name)).join(" and "),
            );
            results.file("metadata.tsv", move |sink| write_metadata(sink, table, &columns));
            if let Some(tree) = &data.tree {
                let tree = tree.pruned(table.features())?;
                results.item("tree.nwk", "the features' tree");
                results.file("tree.nwk", move |sink| writeln!(sink, "{tree}"));
            }
            results
                .item("truth.tsv", format!("the {} with a signal", count(truth.len(), "feature")));
            results.file("truth.tsv", |sink| {
                Tsv::write(sink, ["feature"], |tsv| {
                    truth.iter().try_for_each(|&j| tsv.row([Cell::Text(&table.features()[j])]))
                })
            });
        }
        Drawn::Counts(_, names, rho) => {
            results.file("metadata.tsv", |sink| {
                write_metadata(sink, table, &[("depth", &Variable::Continuous(table.depths()))])
            });
            results.item("metadata.tsv", "depth");
            results.item("truth.tsv", "the true ρ");
            results.file("truth.tsv", |sink| write_matrix(sink, "feature", names, names, rho));
        }
    }
    crate::methods::describe(&mut results, "The data are simulated.");
    args.output.deliver(results, &args.input.paths())
}

fn write_metadata(
    sink: &mut dyn Write,
    table: &CountTable,
    columns: &[(&str, &Variable)],
) -> io::Result<()> {
    Tsv::write(sink, ["sample"].into_iter().chain(columns.iter().map(|(name, _)| *name)), |tsv| {
        table.samples().iter().enumerate().try_for_each(|(sample, id)| {
            let cells = columns.iter().map(|(_, variable)| match variable {
                Variable::Categorical(factor) => Cell::Text(factor.label(sample)),
                Variable::Continuous(values) => Cell::Number(values[sample]),
            });
            tsv.row([Cell::Text(id)].into_iter().chain(cells))
        })
    })
}
