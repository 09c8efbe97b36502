"""The PyTorch half of families.ts: reads its cases, and prints a line of values for each."""

import json
import sys
from itertools import groupby

from peft import PeftModel

from reference import load, trace

loaded = None
for name, case in json.load(sys.stdin).items():
    if loaded != (loaded := (case["model"], case.get("adapter"))):
        model, processor = load(case["model"])
        if "adapter" in case:
            # Unmerged, as PEFT runs it by default.
            model = PeftModel.from_pretrained(model, case["adapter"]).eval().get_base_model()
    values = trace(model, processor, case["images"], case["prompt"], case.get("answer"), case.get("imageSize"), case["maxTokens"])
    runs = [[token, len(list(run))] for token, run in groupby(values.pop("promptTokenIds"))]
    print(json.dumps({"name": name, "promptRuns": runs, **values}, separators=(",", ":")))
