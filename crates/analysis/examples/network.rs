//! Finds the proportional pairs of features in a table, and prints them as an edge list.
//!
//! ```sh
//! cargo run --release -p ratiomics-analysis --example network -- fixtures/throat/table.tsv
//! ```

use std::error::Error;
use std::io::{Write, stdout};
use std::path::Path;

use ratiomics_analysis::{Context, ProportionalityRequest, Request};
use ratiomics_io::{Inputs, ReadOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let table = std::env::args().nth(1).ok_or("give a table of counts")?;
    let request = ProportionalityRequest::default();
    let data = Inputs::new(Path::new(&table)).read(request.needs(), &ReadOptions::default())?;
    let result = request.run(&data, &Context::default())?;

    // Without groups to compare, there is one network.
    let (network, mut out) = (&result.groups[0], stdout().lock());
    let ids = &network.matrices.features;
    writeln!(out, "source\ttarget\trho")?;
    for edge in network.ranked().filter(|edge| edge.is_significant() && edge.pair.is_positive) {
        writeln!(out, "{}\t{}\t{:.3}", ids[edge.cell.0], ids[edge.cell.1], edge.rho)?;
    }
    Ok(())
}
