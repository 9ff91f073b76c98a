"""A stand-in for Wikimedia on loopback: a folder of dumps, and an API over the standard wiki's pages."""

import bz2
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl
from xml.etree import ElementTree

from wikis import write_links, write_multistream

TEXTS_A_REPLY = 20


class Request(NamedTuple):
    path: str
    form: dict
    headers: dict
    time: float


class Moved(NamedTuple):
    status: int
    location: str


def publish(root, database, date, pages, links=None, status="done"):
    (folder := root / database / date).mkdir(parents=True)
    write_multistream(folder / f"{database}-{date}-pages-articles-multistream.xml.bz2", pages)
    write_links(folder / f"{database}-{date}-langlinks.sql.gz", links or [(1, "en", "X")])

    def job(pattern):
        files = {path.name: path.read_bytes() for path in folder.glob(pattern)}
        return {
            "status": status,
            "files": {n: {"size": len(b), "sha1": hashlib.sha1(b).hexdigest()} for n, b in files.items()},
        }

    jobs = {"articlesmultistreamdump": job("*multistream*"), "langlinkstable": job("*langlinks*")}
    (folder / "dumpstatus.json").write_text(json.dumps({"jobs": jobs}))


class Wikimedia(ThreadingHTTPServer):
    """`faults` maps a part of a path to what goes wrong with its next requests."""

    def __init__(self, root, standard="dewiki"):
        super().__init__(("127.0.0.1", 0), Handler)
        self.root, self.requests, self.faults, self.pages = root, [], {}, {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        for dump in root.glob(f"{standard}/*/*multistream.xml.bz2"):
            for page in ElementTree.fromstring(bz2.decompress(dump.read_bytes())).iterfind("{*}page"):
                self.pages[page.findtext("{*}title")] = page
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def flags(self):
        return "--mirror", self.url, "--api", f"{self.url}/w/api.php", "--contact", "tester@example.org"

    def asked(self, part):
        return [request for request in self.requests if part in request.path]

    def titles(self):
        return [t for r in self.asked("api.php") if "rvcontinue" not in r.form for t in r.form["titles"].split("|")]

    def answer(self, form):
        titles, query, found = form["titles"].split("|"), {}, {}
        if len(titles) > 50:
            return {"error": {"code": "toomanyvalues", "info": "The limit is 50."}}
        for title in titles:
            if title.startswith("Image:"):
                query.setdefault("normalized", []).append({"from": title, "to": (title := "Datei" + title[5:])})
            while title in self.pages and (redirect := self.pages[title].find("{*}redirect")) is not None:
                step = {"from": title, "to": (title := redirect.get("title"))}
                if step in query.setdefault("redirects", []):
                    break
                query["redirects"].append(step)
            else:
                found[title] = self.pages.get(title)
        start, query["pages"] = int(form.get("rvcontinue", 0)), []
        for number, (title, page) in enumerate(sorted(found.items(), reverse=True)):
            entry = {"title": title, "missing": True}
            if page is not None:
                entry = {"title": title, "pageid": int(page.findtext("{*}id")), "ns": int(page.findtext("{*}ns"))}
            if page is not None and start <= number < start + TEXTS_A_REPLY:
                slots = {"main": {"content": page.findtext("{*}revision/{*}text")}}
                entry["revisions"] = [{"revid": int(page.findtext("{*}revision/{*}id")), "slots": slots}]
            query["pages"].append(entry)
        if form.get("meta") == "siteinfo":
            query |= {"namespaces": {"6": {"id": 6, "name": "Datei"}}, "namespacealiases": [{"id": 6, "alias": "Foto"}]}
        more = {"continue": {"rvcontinue": str(start + TEXTS_A_REPLY), "continue": "||"}}
        return {"query": query} | (more if start + TEXTS_A_REPLY < len(found) else {"batchcomplete": True})


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def send(self, status, body, kind="application/json", cut=False, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)

    def do_GET(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()))
        self.server.requests.append(Request(self.path, form, dict(self.headers), time.monotonic()))
        waiting = next((faults for part, faults in self.server.faults.items() if part in self.path and faults), [""])
        fault, page = waiting.pop(0), b"<html><body>Our servers are under maintenance.</body></html>"
        if fault == "hang up":
            return None
        if isinstance(fault, Moved):
            return self.send(fault.status, b"", Location=fault.location)
        if isinstance(fault, tuple):
            return self.send(fault[0], page, "text/html", **({"Retry_After": fault[1]} if fault[1:] else {}))
        if isinstance(fault, dict):
            return self.send(200, json.dumps(fault).encode())
        if form:
            return self.send(200, json.dumps(self.server.answer(form)).encode(), cut=fault == "cut")
        return self.serve(self.server.root / self.path.strip("/"), fault)

    do_POST = do_GET

    def serve(self, path, fault):
        if path.is_dir():
            links = "".join(
                f'<a href="{name}/">{name}/</a>' for name in ["..", *(p.name for p in path.iterdir()), "latest"]
            )
            return self.send(200, f"<h1>Index of {self.path}</h1>{links}".encode(), "text/html")
        if not path.exists():
            return self.send(404, b"<html>Not found</html>", "text/html")
        body, kind = path.read_bytes(), "application/octet-stream"
        body = body[:-9] + b"corrupted" if fault == "corrupt" else body
        if "Range" in self.headers and fault != "no ranges":
            start = int(self.headers["Range"][6:-1])
            span = f"bytes {start}-{len(body) - 1}/{len(body)}"
            return self.send(206, body[start:], kind, fault == "cut", Content_Range=span)
        return self.send(
            200, body, kind, fault == "cut", **({"Content_Encoding": "gzip"} if path.suffix == ".gz" else {})
        )
