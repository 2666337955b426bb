"""python -m benchmarks.small_model CHART: the second reader against a real, small model on the loopback address.

It needs `transformers`, `num2words` and torch, and downloads the model. So small a model cannot read a chart: this
shows that the protocol works, and what becomes of poor answers.
"""

import argparse
import base64
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from vizextract import LlmReader, extract
from vizextract.export.replot import png_of, replot
from vizextract.inputs.picture import Picture
from vizextract.llm import prompts, steps
from vizextract.llm.client import Client, Limits
from vizextract.llm.crop import image_of
from vizextract.llm.messages import Fault, Turn

MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"
PATIENCE = 900.0  # seconds


class Server(HTTPServer):
    """Just enough of OpenAI's chat protocol."""

    def __init__(self, name: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.processor = AutoProcessor.from_pretrained(name, do_image_splitting=False)
        self.model = AutoModelForImageTextToText.from_pretrained(name, dtype=torch.float32)

    def complete(self, request: dict[str, Any]) -> dict[str, Any]:
        messages, images, most = [], [], request["max_completion_tokens"]
        for message in request["messages"]:
            content = message["content"]
            parts: Any = [{"type": "text", "text": content}] if isinstance(content, str) else content
            urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
            images += [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGB") for url in urls]
            messages.append(message | {"content": [part if "text" in part else {"type": "image"} for part in parts]})
        prompt = self.processor.apply_chat_template(messages, add_generation_prompt=True)
        inputs = self.processor(text=prompt, images=images, return_tensors="pt")
        given = inputs["input_ids"].shape[1]
        new = self.model.generate(**inputs, max_new_tokens=most, do_sample=False)[0, given:]
        text, ending = self.processor.decode(new, skip_special_tokens=True), "stop" if len(new) < most else "length"
        print(f"  the model ({ending}): {text!r}", flush=True)
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": ending}
        return {"choices": [choice], "usage": {"prompt_tokens": given, "completion_tokens": len(new)}}


class Handler(BaseHTTPRequestHandler):
    server: Server

    def do_POST(self) -> None:
        answer = self.server.complete(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())

    def log_message(self, *_: Any) -> None:
        pass


def run(path: str, model: str, url: str, tokens: int) -> None:
    """The whole workflow, then the later steps on the local result, since a poor first answer never reaches them."""
    print("The workflow:")
    reader = LlmReader("openai", model, mode="llm", base_url=url, cache=False, timeout=PATIENCE, max_tokens=tokens)
    result = extract(path, llm=reader)
    chart = result.charts[0]
    print(f"  reader {chart.reader}, {chart.status}; {' '.join(chart.notes)}\n  {reader.usage}")

    client = Client("openai", model, url, Limits(20, 1, PATIENCE, tokens, 0))
    image = image_of(Picture(result.picture(chart), chart.layout.region, chart.layout.zoom), chart)
    said = [Turn("user", prompts.EXTRACT, (image,)), Turn("assistant", json.dumps([s.points for s in chart.series]))]
    later = {
        "Describing a replot": lambda: f"{len(steps.replot(client, said, chart))} bytes were drawn",
        "Comparing": lambda: f"the same: {steps.looks_the_same(client, image, png_of(replot(chart)))}",
    }
    for name, step in later.items():
        print(f"{name}:")
        try:
            print(f"  {step()}")
        except Fault as fault:
            print(f"  {fault}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chart")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--tokens", type=int, default=128, help="the longest reply")
    arguments = parser.parse_args()
    with Server(arguments.model) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run(arguments.chart, arguments.model, f"http://127.0.0.1:{server.server_port}/v1", arguments.tokens)


if __name__ == "__main__":
    main()
