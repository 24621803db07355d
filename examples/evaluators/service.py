import json, os
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Scorer(BaseHTTPRequestHandler):
    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"score": int(call["example"]["topic"] in call["candidate"])}).encode())


server = ThreadingHTTPServer(("127.0.0.1", int(os.environ.get("PORT", 8000))), Scorer)
print(f"http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
