import json, sys

# Load what is slow to start here, once.
for line in sys.stdin.buffer:
    call = json.loads(line)
    topic = call["example"]["topic"]
    print(json.dumps({"score": int(topic in call["candidate"]), "diagnostics": {"Must mention": topic}}))
