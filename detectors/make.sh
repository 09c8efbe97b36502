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

# The 300 images with the lowest ids are never trained on.
collect 256m-mixed --image-size 512 --skip 300 --limit 112 --task mixed
collect 256m-captions --image-size 512 --skip 500 --limit 144 --no-controls
collect 256m-short --image-size 512 --skip 644 --limit 144 --no-controls --max-tokens 128
patchlight train "$work/256m-mixed" "$work/256m-captions" "$work/256m-short" --out detectors/smolvlm-256m.json

collect 500m-captions --image-size 512 --skip 300 --limit 64 --model HuggingFaceTB/SmolVLM-500M-Instruct
patchlight train "$work/500m-captions" --out detectors/smolvlm-500m.json

collect 256m-test --image-size 512 --limit 96
collect 256m-test-tiled --limit 8 --no-controls
patchlight eval "$work/256m-test" --detector detectors/smolvlm-256m.json --quick
patchlight eval "$work/256m-test-tiled" --detector detectors/smolvlm-256m.json --quick
patchlight eval "$work/256m-mixed" "$work/256m-captions"
patchlight eval "$work/500m-captions" --quick
