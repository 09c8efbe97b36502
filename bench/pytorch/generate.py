"""Times PyTorch's plain `generate` in bfloat16, for any family. It computes no signals, which favours PyTorch.

    python generate.py MODEL IMAGE TOKENS
"""

import json
import sys
import time

import torch
from PIL import Image

from reference import load, prepare


class Clock(list):
    """A streamer that notes when the prompt goes in, and when each token comes out."""

    def put(self, _):
        self.append(time.perf_counter())

    def end(self):
        pass


name, path, tokens = sys.argv[1:]
model, processor = load(name, torch.bfloat16)
with torch.inference_mode():
    # The weights are mapped, so this reads them in before the clock starts.
    for weight in model.parameters():
        weight.view(-1)[::2048].sum()
    start, clock = time.perf_counter(), Clock()
    inputs = prepare(processor, [Image.open(path)], "Describe this image.", None)[0].to(model.dtype)
    model.generate(**inputs, max_new_tokens=int(tokens), do_sample=False, streamer=clock)
milliseconds = {"firstTokenMs": clock[1] - start, "totalMs": clock[-1] - start}
print(json.dumps({"pytorch": {key: round(1000 * value) for key, value in milliseconds.items()}, "answerTokens": len(clock) - 1}))
