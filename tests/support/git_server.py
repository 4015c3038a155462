"""Git's smart HTTP on loopback, for the repositories in one folder."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler

from tests.support.loopback import LoopbackServer


class GitServer(LoopbackServer):
    """`moved` maps an old folder's name to its new one. While `hangs` is set, no request whose
    path holds that text is answered: `reached` is set then, and `hung_up` once the client goes.
    """

    def __init__(self, folder):
        self.folder, self.moved, self.hangs, self.refusal = folder, {}, None, None
        self.reached, self.hung_up = threading.Event(), threading.Event()
        super().__init__(_Handler)
        self.template = f"{self.url}/{{owner}}+{{name}}"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        git, (_, name, rest) = self.server.fake, self.path.split("/", 2)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if git.hangs is not None and git.hangs in self.path:
            git.reached.set()
            self.rfile.read()
            git.hung_up.set()
        elif git.refusal:
            self._reply(403, {"Content-Type": "text/plain"}, git.refusal)
        elif name in git.moved:
            self._reply(301, {"Location": f"/{git.moved[name]}/{rest}"})
        elif not (git.folder / name).exists():
            # As GitHub does, which will not say whether a private repository exists.
            self._reply(401, {"WWW-Authenticate": 'Basic realm="GitHub"'})
        else:
            self._serve(git.folder, body)

    do_POST = do_GET

    def _serve(self, folder, body):
        path, _, query = self.path.partition("?")
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        backend = ["git", "http-backend"]
        reply = subprocess.run(backend, input=body, env=environment, capture_output=True).stdout
        head, _, content = reply.partition(b"\r\n\r\n")
        self._reply(200, dict(line.split(": ", 1) for line in head.decode().split("\r\n")), content)

    def _reply(self, status, headers, content=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(content)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
