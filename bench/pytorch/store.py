"""Writes the PyTorch values that the parity test of the default model compares with.

    python bench/pytorch/store.py
"""

import json
from pathlib import Path

from reference import load, trace

ROOT = Path(__file__).parents[2]
CASES = {
    "one-tile": dict(images=["coffee.jpg"], prompt="Describe this image.", imageSize=512, maxTokens=24),
    "tiles": dict(images=["rocket.jpg"], prompt="What is in this picture?", imageSize=768, maxTokens=12),
    "two-images": dict(images=["chelsea.jpg", "coffee.jpg"], prompt="How do they differ?", imageSize=300, maxTokens=12),
    "given-answer": dict(images=["coffee.jpg"], prompt="Décris-la.", imageSize=512, answer=" Un café crème ☕🥐, 咖啡."),
}

model, processor = load("HuggingFaceTB/SmolVLM-256M-Instruct")
for name, case in CASES.items():
    paths = [ROOT / "samples" / image for image in case["images"]]
    expected = trace(model, processor, paths, case["prompt"], case.get("answer"), case["imageSize"], case.get("maxTokens"))
    text = json.dumps({"case": case, "expected": expected}, separators=(",", ":"))
    (ROOT / "test/fixtures/parity" / f"{name}.json").write_text(text + "\n")
