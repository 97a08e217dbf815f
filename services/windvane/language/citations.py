"""Citation marks and lists of sources, which point to a text and say nothing themselves."""

import re
from collections.abc import Iterator

_SOURCE = r"""(?i:sources?|references?|citations?|quellen?|références?|fuentes?|referencias?
                |来源|参考\w{0,2}|出典|المصادر|المصدر)"""
_NUMBERED = r"(?i:source|doc(?:ument)?|ref|passage|chunk|context|pages?|pp?\.|quelle)[ _:-]{0,2}\d"
_FILE = r"\.(?:pdf|md|html?|txt|docx)\b"

# "[3]", "[^1]", "【4:0†faq】", "[doc2]", "(Source: FAQ)", "(terms.pdf, p. 3)", and a link's target.
CITATION = re.compile(
    rf"""(?=[\[(【])(?:
         (?<=.)\[\^?\d{{1,3}}(?:[,;–-][ ]?\d{{1,3}}){{0,9}}\^?\] | 【\d[^】\n]{{0,80}}】
       | [\[(](?:(?i:see)[ ])?(?:{_SOURCE}[:：]|{_NUMBERED}|[\w/-]{{1,60}}{_FILE})[^\])\n]{{0,120}}[\])]
       | (?<=\])\([^\s()]{{1,300}}\))""",
    re.VERBOSE,
)
# A line that names its sources, or opens a list of them. The list ends where its items do.
_LIST = re.compile(
    rf"""^[#*_>\ ]{{0,8}}{_SOURCE}(?:[ ](?:used|cited|consulted))?[*_\ ]{{0,3}}
           (?:[:：][*_\ ]*+\S.* | [:：]?[*_\ ]*\r?$ (?:\s*\n.+)? (?:\s*\n[ ]*(?:[-*•\[]|\d+[.)]|http).*)*)
       | ^[-*\ ]{{0,4}}(?:\[\^?\d{{1,3}}\]:|<?https?://\S+[ ]*$|\[[^\]\n]+\]\(\S+\)[ ]*$).*
       | ^\[\d{{1,3}}\][ ].*(?:https?://|{_FILE}).*
       | (?<=[.!?])[ *_]+{_SOURCE}[:：].*""",
    re.VERBOSE | re.MULTILINE,
)


def source_lists(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each."""
    return (found.span() for found in _LIST.finditer(text))
