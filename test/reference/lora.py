"""Trains a small LoRA for the default model with PEFT, and writes it to test/fixtures/lora with what PEFT computes.

    PYTHONPATH=bench/pytorch python test/reference/lora.py
"""

import json
from pathlib import Path

import torch
from peft import LoraConfig, PeftModel, get_peft_model
from PIL import Image

from reference import load, prepare, trace

BASE = "HuggingFaceTB/SmolVLM-256M-Instruct"
PROMPT, TARGET = "Describe this image.", " Ahoy! A cup of grog on a saucer.<end_of_utterance>"
PHOTO, FOLDER = "samples/coffee.jpg", Path("test/fixtures/lora")

torch.manual_seed(0)
base, processor = load(BASE)
inputs, _ = prepare(processor, [Image.open(PHOTO)], PROMPT, 512)
target = torch.tensor([processor.tokenizer.encode(TARGET)])
ids = torch.cat([inputs["input_ids"], target], 1)
labels = torch.cat([torch.full_like(inputs["input_ids"], -100), target], 1)

# The tower's last layer and the decoder's last eight, which keeps the file small.
modules = r".*(vision_model.*\.11|text_model.*\.2[2-9])\.(self_attn\.[qv]_proj|mlp\.down_proj)"
model = get_peft_model(base, LoraConfig(r=2, lora_alpha=8, target_modules=modules))
optimiser = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], lr=5e-3)
for _ in range(14):
    model(input_ids=ids, pixel_values=inputs["pixel_values"], labels=labels).loss.backward()
    optimiser.step()
    optimiser.zero_grad()
model.save_pretrained(FOLDER)
(FOLDER / "README.md").unlink()

tuned = PeftModel.from_pretrained(load(BASE)[0], FOLDER).eval().get_base_model()
expected = trace(tuned, processor, [PHOTO], PROMPT, image_size=512, max_tokens=12)
(FOLDER / "expected.json").write_text(json.dumps(expected, separators=(",", ":")) + "\n")
