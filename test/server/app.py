"""A small app in another language: one page, a sign-in, and the route that `tabwire serve` asks."""

import json
import sys
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PAGE = b"""<!doctype html><title>Python</title><button id="connect">Connect AI agent</button>
<script type="module">
  import { createTabwire } from '/kit/tab.js';
  window.agent = createTabwire({ app: 'Python', server: '/tabwire' });
  agent.tool({ name: 'greet', description: 'Greet.', effect: 'read', scope: 'read', run: () => 'hello' });
  document.querySelector('#connect').onclick = () => agent.openDialog();
</script>"""

LIBRARY = Path(sys.argv[1])
SESSIONS = {"s3cret": {"id": 7, "name": "Ada"}}


class App(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/whoami":
            cookie = SimpleCookie(self.headers.get("Cookie", "")).get("session")
            user = SESSIONS.get(cookie and cookie.value)
            self.answer(200 if user else 401, "application/json", json.dumps(user).encode())
        elif self.path.startswith("/kit/"):
            self.answer(200, "text/javascript", (LIBRARY / self.path[5:]).read_bytes())
        else:
            self.answer(200, "text/html", PAGE)

    def answer(self, status, kind, body):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        if self.path == "/sign-in":
            self.send_header("Set-Cookie", "session=s3cret; HttpOnly; SameSite=Lax")
        self.end_headers()
        self.wfile.write(body)


server = ThreadingHTTPServer(("127.0.0.1", 0), App)
print(server.server_port, flush=True)
server.serve_forever()
