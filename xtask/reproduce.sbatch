#!/usr/bin/env bash
# One shard of `cargo xtask reproduce` for each task of a Slurm job array. Outside an array, it merges.
#
#   cargo build --release --package xtask
#   run="all --profile paper --out results --data data"
#   job=$(sbatch --parsable --array=1-100 xtask/reproduce.sbatch $run)
#   sbatch --dependency=afterok:$job xtask/reproduce.sbatch $run
#
# Tasks that ran out of time resume when the array is submitted again. To submit only some of them,
# give the whole number: SHARDS=100 sbatch --array=7,31 ...
#
#SBATCH --job-name=ratiomics
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=12:00:00
#SBATCH --requeue
set -euo pipefail

export RAYON_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
xtask=${XTASK:-target/release/xtask}

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    exec "$xtask" reproduce "$@" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}"
fi
exec "$xtask" reproduce "$@" --merge
