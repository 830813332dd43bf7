"""Asks the server at argv[1] through Xiangxin's own SDK, and prints what the SDK made of the reply."""

import json
import sys

from xiangxin import APIError, Choice, Noul, RetryPolicy, Score, XiangxinClient

client = XiangxinClient(base_url=sys.argv[1], api_key="dummy", retry=RetryPolicy(max_retries=0))
questions = {
    "deletes": Noul(instructions="Does it delete files?"),
    "kind": Choice(instructions="What is it?", criteria={"build": "A build", "test": None}),
    "risk": Score(instructions="How risky is it?", criteria=["low", "middle", "high"]),
}
try:
    print(client.system_one(state={"命令": "make"}, questions=questions).model_dump_json())
except APIError as error:
    print(json.dumps({"error": type(error).__name__}))
