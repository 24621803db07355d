import json, os

candidate = open(os.environ["GEPA_CANDIDATE_FILE"], encoding="utf-8").read()
topic = json.load(open(os.environ["GEPA_EXAMPLE_FILE"], encoding="utf-8"))["topic"]
print(json.dumps({"score": int(topic in candidate), "diagnostics": {"Must mention": topic}}))
