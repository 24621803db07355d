import json, os

prompt = open(os.environ["GEPA_CANDIDATE_FILE"], encoding="utf-8").read()
row = json.load(open(os.environ["GEPA_EXAMPLE_FILE"], encoding="utf-8"))
# Your program would call its model here, and print the answer.
print(prompt + row["input"])
