"""A baseline behind /v1/systemone, on loopback. It prints its URL, and ends when its stdin closes.

facebook/bart-large-mnli is a general entailment model, not a System One model. The state is its premise. Its
hypothesis is a noul's `criteria.true` (failing that, the instructions), or the description of each option or level.
"""

import json
import sys
from collections.abc import Callable
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from select import select
from threading import Lock, Thread
from typing import Any, NamedTuple

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

MODEL, REVISION, PORT = sys.argv[1:]
MAX_TOKENS = 1024
CONTRADICTION, ENTAILMENT = 0, 2

torch.set_num_threads(1)
# bfloat16 is over three times as fast where the processor has it, and far slower elsewhere.
dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
model = AutoModelForSequenceClassification.from_pretrained(MODEL, revision=REVISION, dtype=dtype).eval()
# A literal "</s>" in the state must stay text.
tokenizer.split_special_tokens = True
one_at_a_time = Lock()


class Reading(NamedTuple):
    logits: torch.Tensor
    tokens: int


def text_of(value: Any) -> str:
    if isinstance(value, dict):
        return "\n".join(f"{key}: {text_of(item)}" for key, item in value.items())
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@lru_cache(maxsize=4096)
def read(premise: str, hypothesis: str) -> Reading:
    pair = tokenizer(premise, hypothesis, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    with torch.inference_mode():
        return Reading(model(**pair).logits[0].float(), pair.input_ids.shape[1])


def hypotheses_of(question: dict[str, Any]) -> dict[str, Any]:
    criteria = question.get("criteria") or {}
    if question["type"] == "noul":
        return {"true": criteria.get("true") or question["instructions"]}
    if question["type"] == "choice":
        return {option: description or option for option, description in criteria.items()}
    if question["type"] == "score":
        return {str(level): description for level, description in enumerate(criteria)}
    raise ValueError(f"unknown question type {question['type']}")


def answer_to(question: dict[str, Any], readings: dict[str, Reading]) -> dict[str, Any]:
    if question["type"] == "noul":
        yes = readings["true"].logits[[CONTRADICTION, ENTAILMENT]].softmax(0)[1]
        return {"type": "noul", "noul": yes.item()}
    shares = torch.stack([reading.logits[ENTAILMENT] for reading in readings.values()]).softmax(0).tolist()
    probabilities = dict(zip(readings, shares))
    answer = {"type": question["type"], "probabilities": probabilities, "confidence": max(shares)}
    if question["type"] == "choice":
        return {**answer, "choice": max(probabilities, key=probabilities.__getitem__)}
    score = sum(level * share for level, share in enumerate(shares))
    return {**answer, "score": score, "legend": hypotheses_of(question)}


def reply_to(request: dict[str, Any], client_left: Callable[[], bool]) -> tuple[int, dict[str, Any]]:
    if request["model"] != MODEL:
        return 404, {"detail": f"this server has only {MODEL}"}
    premise = text_of(request["state"])
    answers, lengths = {}, []
    for name, question in request["questions"].items():
        if client_left():
            return 408, {"detail": "the client left"}
        readings = {key: read(premise, text_of(text)) for key, text in hypotheses_of(question).items()}
        answers[name] = answer_to(question, readings)
        lengths += [reading.tokens for reading in readings.values()]
    usage = {"input_tokens": sum(lengths), "output_tokens": len(answers), "truncated": max(lengths) == MAX_TOKENS}
    return 200, {"model": MODEL, "answers": answers, "usage": usage}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        status, reply = self.respond(self.rfile.read(int(self.headers.get("content-length", 0))))
        body = json.dumps(reply).encode()
        try:
            self.send_response(status)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client's deadline passed.

    def respond(self, body: bytes) -> tuple[int, dict[str, Any]]:
        if self.path != "/v1/systemone":
            return 404, {"detail": "Not Found"}
        try:
            with one_at_a_time:
                return reply_to(json.loads(body), self.client_left)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            return 422, {"detail": repr(error)}

    def client_left(self) -> bool:
        """The body has been read, so the socket turns readable only when it closes."""
        return bool(select([self.connection], [], [], 0)[0])

    def log_message(self, format: str, *args: Any) -> None:
        pass


server = ThreadingHTTPServer(("127.0.0.1", int(PORT)), Handler)
Thread(target=server.serve_forever, daemon=True).start()
print(f"http://127.0.0.1:{server.server_port}", flush=True)
sys.stdin.read()
