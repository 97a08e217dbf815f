"""A page as a browser would parse it."""

from html.parser import HTMLParser


class Parsed(HTMLParser):
    """`tags` holds each element's name and attributes, and `text` all that a reader sees."""

    def __init__(self, page):
        super().__init__()
        self.tags = []
        self._pieces = []
        self._open = None
        self.feed(page)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._open = tag

    def handle_endtag(self, tag):
        self._open = None

    def handle_data(self, data):
        if self._open not in ("style", "script", "title"):
            self._pieces.append(data)

    def all(self, name):
        return [attributes for tag, attributes in self.tags if tag == name]

    def field(self, name):
        return next(each["value"] for each in self.all("input") if each.get("name") == name)
