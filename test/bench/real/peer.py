"""One run of Python's gepa with its defaults. Reads the task as JSON on standard input, and prints the result."""

import json
import random
import sys
import urllib.request
from types import SimpleNamespace

import gepa
from gepa.adapters.default_adapter.default_adapter import EvaluationResult

task = json.load(sys.stdin)
used = {"taskModel": 0, "reflectionModel": 0}


def complete(role, messages):
    model = task[role]
    used[role] += 1
    settings = {"temperature": model.get("temperature"), "max_tokens": model.get("maxOutputTokens")}
    body = {"model": model["name"], "messages": messages} | {key: value for key, value in settings.items() if value is not None}
    request = urllib.request.Request(
        task["baseUrl"] + "/chat/completions", json.dumps(body).encode(), {"content-type": "application/json"}
    )
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)["choices"][0]["message"]["content"]


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def equals(row, output):
    """The same score and feedback as our equals check, so that only the optimizers differ."""
    got, wanted = output.strip().lower(), row["answer"].lower()
    if got == wanted or (wanted.startswith("{") and parsed(got) == parsed(wanted)):
        return EvaluationResult(1.0, "Correct.")
    if wanted in got:
        return EvaluationResult(0.0, f'Nearly: the output must be "{wanted}" alone, with nothing around it.')
    return EvaluationResult(0.0, f'Wrong: the right answer is "{wanted}".')


rows = [{"input": row["input"], "answer": row["expected"], "additional_context": {}} for row in task["rows"]]
random.Random(task["randomSeed"]).shuffle(rows)
result = gepa.optimize(
    seed_candidate={"prompt": task["seed"]},
    trainset=rows[len(rows) // 2 :],
    valset=rows[: len(rows) // 2],
    task_lm=lambda messages: complete("taskModel", messages),
    reflection_lm=lambda request: complete("reflectionModel", [{"role": "user", "content": request}]),
    evaluator=equals,
    max_metric_calls=task["maxCalls"],
    seed=task["randomSeed"],
    logger=SimpleNamespace(log=lambda message: print(message, file=sys.stderr)),
)
scores = result.val_aggregate_scores
print(
    json.dumps(
        {
            "best": {"text": result.best_candidate["prompt"], "score": scores[result.best_idx]},
            "verdict": {"status": "none", "gain": scores[result.best_idx] - scores[0]},
            "usage": {"evaluatorCalls": used["taskModel"], "reflections": used["reflectionModel"]},
        }
    )
)
