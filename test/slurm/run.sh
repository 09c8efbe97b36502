#!/usr/bin/env bash
# Runs samples/patchlight.sbatch on a one-node Slurm, kills and requeues a task, and holds the merged result to one
# process's. Needs root, a built dist/, the default model in the cache, and Debian's slurmctld, slurmd, slurm-client,
# munge and iproute2.
set -euo pipefail
[ "${1:-}" = isolated ] || exec unshare --net "$0" isolated
project=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'scancel --me || true; kill $(jobs -p) || true; wait; rm -rf "$work"' EXIT
cd "$work"
mkdir bin state spool
ln -s "$project/dist/cli.cjs" bin/patchlight
export PATH=$work/bin:$PATH SLURM_CONF=$work/slurm.conf HF_HUB_OFFLINE=1
export PATCHLIGHT_CACHE=$work/cache # Empty, so that the tasks race to convert the model.

wait_for() {
  for _ in $(seq 1500); do eval "$1" && return; sleep 0.2; done
  echo "Timed out on: $1" && tail ./*.log && exit 1
}

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # Without a second address, name lookups ignore IPv4.
cat > slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthType=auth/munge
AuthInfo=socket=$work/munge.sock,cred_expire=5
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/controller.pid
SlurmdPidFile=$work/node.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=2
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=ALL Default=YES State=UP
CONF
(umask 077 && head -c 64 /dev/urandom > key)
munged -F -f --key-file key --socket "$work/munge.sock" --pid-file munge.pid --seed-file seed 2> munge.log &
wait_for '[ -S munge.sock ]'
slurmctld -D 2> controller.log &
slurmd -D 2> node.log &
wait_for 'sinfo -h -o %t 2> /dev/null | grep -q idle'

# Answers of different lengths end at different times, so that a task can be caught half way.
cp "$project"/samples/{coffee,chelsea}.jpg .
for row in $(seq 0 11); do
  image=$([ $((row % 4)) -lt 2 ] && echo coffee || echo chelsea)
  echo "{\"image\": \"$image.jpg\", \"prompt\": \"Describe this image in detail.\", \"max_tokens\": $((2 + row * row / 2))}"
done > log.jsonl
command=(run log.jsonl --image-size 512 --device cpu)

job=$(sbatch --parsable --array=0-2 --cpus-per-task=1 --mem=1000 "$project/samples/patchlight.sbatch" "${command[@]}" --out runs)
wait_for 'grep -qs file runs/shard-1-of-3.log'
scontrol requeuehold "${job}_1"
wait_for "squeue -h -j ${job}_1 -t PENDING | grep -q ."
patchlight report runs --format json 2>&1 > /dev/null | tee partial.txt || true
grep -q 'shard 1/3 in runs did not finish' partial.txt
scontrol release "${job}_1"
wait_for '[ -z "$(squeue -h)" ]'
grep 'done before' "patchlight-$job-1.log"

comparable() { sed -E 's/"createdAt":"[^"]*"//; s/"timings":\{[^}]*\}//'; }
patchlight report runs --format json | comparable > merged.jsonl
patchlight "${command[@]}" --json | comparable > single.jsonl
[ "$(wc -l < merged.jsonl)" = 12 ]
cmp merged.jsonl single.jsonl
echo 'The merged shards equal a single process.'
