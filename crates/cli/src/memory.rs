//! How much memory there is to work with.

use ratiomics_analysis::core::Memory;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, get_current_pid};

/// What is free now, on the machine and within any container or cluster job.
pub fn available() -> Memory {
    // Not every system tells.
    free_bytes().filter(|&bytes| bytes > 0).map_or(Memory::default(), Memory::of)
}

fn free_bytes() -> Option<u64> {
    let (mut system, process) = (System::new().ok()?, get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[process]),
        false,
        ProcessRefreshKind::nothing(),
    );
    // The files that a job has read count against it too, but give way, so only its own pages matter.
    let limits = system.process(process).and_then(|process| process.cgroup_limits());
    let in_job = limits.map_or(u64::MAX, |limits| limits.total_memory.saturating_sub(limits.rss));
    Some(in_job.min(system.available_memory()))
}
