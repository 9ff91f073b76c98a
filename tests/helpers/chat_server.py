"""A stand-in on loopback for a server that speaks OpenAI's protocol."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Failure(NamedTuple):
    status: int
    body: object = "<html>Try again</html>"
    headers: tuple = ()


def sentence_of(prompt):
    return prompt.rpartition("\n")[2]


class ChatServer(ThreadingHTTPServer):
    """`answer` turns a prompt into a reply, the fields of a choice, or a Failure. `failures` come first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer, self.failures, self.model = sentence_of, [], None
        self.requests, self.headers, self.answered = [], [], []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.flags = "--chat", "m", "--endpoint", self.url
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server, prompt = self.server, request["messages"][-1]["content"]
        server.requests.append(request)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        try:
            answer = server.failures.pop(0)
        except IndexError:
            answer = server.answer(prompt)
        if not isinstance(answer, Failure):
            server.answered.append(prompt)
            fields = answer if isinstance(answer, dict) else {"content": answer}
            choice = {"finish_reason": fields.get("finish_reason", "stop"), "message": fields}
            answer = Failure(200, {"model": server.model or request["model"], "choices": [choice]})
        is_json = not isinstance(answer.body, str)
        body = (json.dumps(answer.body) if is_json else answer.body).encode()
        self.send_response(answer.status)
        kind = "application/json" if is_json else "text/html"
        for name, value in (("Content-Type", kind), ("Content-Length", len(body)), *answer.headers):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
