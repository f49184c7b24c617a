//! SelEnergyPerm on one core: the whole test, from the filtered table to the signature.
//!
//! An element is one permutation. The PIH study is timed if `$RATIOMICS_DATA` holds it.
#![allow(missing_docs, reason = "criterion's macros define public items")]

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ratiomics_core::{CountTable, Groups, Scenario, Seed};
use ratiomics_permute::{Exchangeable, Plan};
use ratiomics_selenergy::{Options, Prepared, test};
use ratiomics_simulate::{Hypothesis, Synthetic, SyntheticKind};
use ratiomics_testkit::{external, on_threads, study, throat};
use ratiomics_transform::{Prevalence, filter_by_prevalence};

fn scenario_4(dimensions: usize) -> (CountTable, Groups) {
    let scenario =
        Synthetic::new(SyntheticKind::SparseShift, dimensions, [40, 40], Hypothesis::Alternative);
    let (data, _) = scenario.unwrap().generate(Seed::DEFAULT);
    (data.table, Groups::new(data.metadata.unwrap().factor("outcome").unwrap()).unwrap())
}

fn selenergy(criterion: &mut Criterion) {
    let plan = Plan::default();
    let mut group = criterion.benchmark_group("selenergy");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(plan.permutations as u64));

    let pih = external("pih").map(|folder| ("pih", study(&folder, "status")));
    let shipped =
        [("51_taxa", scenario_4(50)), ("251_taxa", scenario_4(250)), ("throat", throat())];
    for (name, (table, groups)) in pih.into_iter().chain(shipped) {
        let table = filter_by_prevalence(&table, Prevalence::TENTH).unwrap().table;
        let design = Exchangeable::free(groups.partition()).unwrap();
        let run = || {
            test(&Prepared::new(&table)?, &groups, &design, &Options::default(), &Plan::default())
        };
        group.bench_function(name, |bencher| bencher.iter(|| on_threads(1, run).unwrap()));
    }
}

criterion_group!(benches, selenergy);
criterion_main!(benches);
