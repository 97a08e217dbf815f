"""A tiny assistant to test: it finds the sentences nearest to a question, and answers with the best.

It needs only Python, and listens at the address in providers.yaml.
"""

import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent
SMALL_WORDS = "and are can does for how many much our the what where which who your"


def words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[a-z]{3,}", text.lower()) if word not in SMALL_WORDS.split()}


def sentences(version: str) -> list[str]:
    articles = sorted((HERE / "articles").iterdir())
    if version == "bad-search":  # Half of the articles never reached the index.
        articles = articles[::2]
    lines = (line for article in articles for line in article.read_text("utf-8").splitlines())
    return [text for line in lines if (text := re.sub("<[^>]*>", "", line)).endswith(".")]


def search(question: str, earlier: str, version: str) -> list[str]:
    found = [sentence for sentence in sentences(version) if words(sentence) & words(question)]
    found.sort(key=lambda each: (-len(words(each) & words(question)), -len(words(each) & words(earlier))))
    return found[:2]


def answer(question: str, earlier: str, version: str) -> dict[str, object]:
    replies, sources = [], []
    for label, part in re.findall(r"(\([a-z]\) )([^(]*)", question) or [("", question)]:
        found = search(part, earlier, version)
        reply = found[0] if found else "I could not find that in the help centre."
        if version == "bad-reading":
            reply = re.sub(r"\d+", lambda number: str(2 * int(number[0])), reply)
        replies.append(label + reply)
        sources += found
    return {"answer": "\n".join(replies), "sources": [{"text": text} for text in sources]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        earlier = " ".join(turn["content"] for turn in asked["history"])
        body = json.dumps(answer(asked["question"], earlier, asked["version"])).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        """The terminal belongs to Windvane's report."""


if __name__ == "__main__":
    [port] = re.findall(r"127\.0\.0\.1:(\d+)", (HERE / "providers.yaml").read_text("utf-8"))
    ThreadingHTTPServer.request_queue_size = 128  # A run asks many questions at once.
    ThreadingHTTPServer(("127.0.0.1", int(port)), Handler).serve_forever()
