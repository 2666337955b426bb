"""python -m benchmarks.deplot IMAGE...: DePlot's table for each image, and its CPU seconds once loaded, as JSON lines.

It needs the extra `benchmark`, and downloads the model.
"""

import json
import sys
import time
from typing import Any

import torch
from PIL import Image
from torchvision.transforms.functional import pil_to_tensor
from transformers import Pix2StructForConditionalGeneration, Pix2StructProcessor

from vizextract.inputs.fonts import font_folder

MODEL = "google/deplot"
PROMPT, MOST_TOKENS = "Generate underlying data table of the figure below:", 512  # as on its model card


def main(files: list[str]) -> None:
    torch.set_num_threads(1)  # as for our networks; waiting threads would add to its CPU time
    processor: Any = Pix2StructProcessor.from_pretrained(MODEL)
    model: Any = Pix2StructForConditionalGeneration.from_pretrained(MODEL)
    font = str(font_folder() / "DejaVuSans.ttf")  # for the prompt; the processor would download one
    for file in files:
        began = time.process_time()
        image = pil_to_tensor(Image.open(file).convert("RGB"))
        prompted = processor.image_processor.render_header(image, PROMPT, font_path=font)
        inputs = processor.image_processor(prompted, is_vqa=False, return_tensors="pt")
        [tokens] = model.generate(**inputs, max_new_tokens=MOST_TOKENS, use_cache=True)
        table = processor.decode(tokens, skip_special_tokens=True)
        print(json.dumps({"source": file, "seconds": time.process_time() - began, "table": table}))


if __name__ == "__main__":
    main(sys.argv[1:])
