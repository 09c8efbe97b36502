#!/bin/sh
# Makes the shipped detectors, and the figures of docs/accuracy.md. It resumes where it stopped.
# usage: detectors/make.sh COCO_FOLDER CHAIR_SYNONYMS WORK_FOLDER
set -eu
coco=$1 synonyms=$2 work=$3
patchlight() { node dist/cli.cjs "$@"; }
collect() {
  name=$1
  shift
  patchlight collect "$coco" --synonyms "$synonyms" --out "$work/$name" "$@"
}
tile='--image-size 512 --max-tokens 160'
medium='--model HuggingFaceTB/SmolVLM-500M-Instruct'

# The 300 images with the lowest ids are never trained on.
collect 256m-mixed $tile --skip 300 --limit 300 --no-controls --task mixed
collect 256m-captions $tile --skip 600 --limit 640 --no-controls
collect 256m-tiled --max-tokens 160 --skip 300 --limit 40 --no-controls --task mixed
patchlight train "$work/256m-tiled" "$work/256m-mixed" "$work/256m-captions" --out detectors/smolvlm-256m.json

collect 500m-mixed $medium $tile --skip 300 --limit 80 --no-controls --task mixed
collect 500m-captions $medium $tile --skip 600 --limit 192 --no-controls
collect 500m-tiled $medium --max-tokens 160 --skip 300 --limit 12 --no-controls --task mixed
patchlight train "$work/500m-tiled" "$work/500m-mixed" "$work/500m-captions" --out detectors/smolvlm-500m.json

collect 256m-test --image-size 512 --limit 300
collect 256m-test-tiled --max-tokens 160 --limit 64 --no-controls
collect 500m-test $medium $tile --limit 112
patchlight eval "$work/256m-test" --detector detectors/smolvlm-256m.json --quick
patchlight eval "$work/256m-test-tiled" --detector detectors/smolvlm-256m.json --quick
patchlight eval "$work/500m-test" --detector detectors/smolvlm-500m.json --quick
patchlight eval "$work/256m-mixed" "$work/256m-captions"
