#!/bin/sh
# One shard of a cross-validation for each task of a Slurm array; see docs/training.md.
#
#   sbatch --array=1-8 tools/crossval.sbatch clips.csv --checkpoint folds [more options]
#
# Number the tasks from 1. To repeat some of N shards: SHARDS=N sbatch --array=2,5 ..
# MICROEXPR names the program, if it is not on the PATH.
#
#SBATCH --job-name=microexpr
#SBATCH --output=microexpr-%A_%a.log
#SBATCH --requeue
set -eu

exec "${MICROEXPR:-microexpr}" crossval "$@" \
  --shard "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}/${SHARDS:-$SLURM_ARRAY_TASK_MAX}" \
  --threads "${SLURM_CPUS_PER_TASK:-1}"
