//! Tests a study from its files, and prints the log-ratios that tell its groups apart.
//!
//! ```sh
//! cargo run --release -p ratiomics-analysis --example study -- \
//!     fixtures/throat/table.tsv fixtures/throat/metadata.tsv SmokingStatus
//! ```

use std::error::Error;
use std::path::Path;

use ratiomics_analysis::omnibus::Signal;
use ratiomics_analysis::{Context, Request, TestRequest};
use ratiomics_io::{Inputs, ReadOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [table, metadata, outcome] = &arguments[..] else {
        return Err("give a table, its metadata and the outcome's column".into());
    };
    let request = TestRequest::new(outcome);
    let inputs =
        Inputs { metadata: vec![Path::new(metadata).into()], ..Inputs::new(Path::new(table)) };
    let data = inputs.read(request.needs(), &ReadOptions::default())?;
    let result = request.run(&data, &Context::default())?;

    println!("p = {} in {} samples", result.p_value, result.samples);
    for component in &result.components {
        println!("  {:<20} p = {}", component.method, component.p_value);
    }
    // Some log-ratios are selected even in pure noise.
    if result.supports(Signal::Sparse) {
        for ratio in &result.signature {
            println!(
                "{} / {} is highest in {}",
                ratio.numerator, ratio.denominator, ratio.highest_in
            );
        }
    } else {
        println!("The test gives no evidence for a signature of a few log-ratios.");
    }
    Ok(())
}
