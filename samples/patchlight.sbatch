#!/bin/bash
# Spreads `patchlight run`, `test` or `collect` over a Slurm job array:
#
#   sbatch --array=0-15 patchlight.sbatch run photos/ --out runs/
#   patchlight report runs/ --out report.html
#
# A task that is preempted or requeued goes on where it stopped. If some fail, submit the same command again.
# Options given to sbatch win over the ones below.
#
#SBATCH --job-name=patchlight
#SBATCH --array=0-3
#SBATCH --cpus-per-task=4
#SBATCH --mem=8G
#SBATCH --time=4:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=patchlight-%A-%a.log

export PATCHLIGHT_THREADS=$SLURM_CPUS_PER_TASK
exec patchlight "$@" --shard auto
