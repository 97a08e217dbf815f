"""The context that a question is shown: its own or the document, whole or as its best passages."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice, zip_longest

from windvane.language.passages import PassageIndex, split_passages
from windvane.prompts.content.masking import split_parts
from windvane_api.designs import ContentDesign
from windvane_api.questions import Question

PASSAGE_LENGTH = 800  # Code points: about 200 tokens of English.
_GAP = "[…]"


class ContextRetriever:
    def __init__(self, design: ContentDesign) -> None:
        self._pages = tuple(design.document.pages if design.document else ())
        self._files = [name for name, _ in design.document.places()] if design.document else []
        self._passages = design.passages

    def context_for(self, question: Question) -> str:
        """It depends on the original wording alone, so every variant of a question sees the same text."""
        whole = self._document if question.context is None else question.context
        if self._passages is None or len(whole) <= PASSAGE_LENGTH:
            return whole
        index = _document_index(self._pages) if question.context is None else _index((whole,))
        if len(index.passages) <= self._passages:
            return whole
        files = self._files if question.context is None else [None]
        return _excerpt(index, _best_passages(index, question, self._passages), files)

    @cached_property
    def _document(self) -> str:
        return _under_file_names(zip(self._files, self._pages, strict=True))


def _index(pages: tuple[str, ...]) -> PassageIndex:
    return PassageIndex(split_passages(pages, PASSAGE_LENGTH))


# A run sends its document again with every slice of its questions.
_document_index = lru_cache(maxsize=4)(_index)


def _best_passages(index: PassageIndex, question: Question, count: int) -> list[int]:
    """The whole question and each part choose in turn. The document's opening fills what is left."""
    options = [option for part in question.parts for option in part.options]
    queries = [" ".join([question.text, *options]), *split_parts(question.text, question.text)[1:]]
    if question.history:  # "And abroad?" says too little by itself.
        queries.append(" ".join([*(turn.content for turn in question.history[-2:]), question.text]))
    turns = zip_longest(*(index.search(index.analyzer.terms(query), count) for query in queries))
    chosen = (position for turn in turns for position in turn if position is not None)
    return sorted(islice(dict.fromkeys(chain(chosen, range(count))), count))


def _excerpt(index: PassageIndex, positions: list[int], files: Sequence[str | None]) -> str:
    """The passages in the document's order, with a mark wherever text between them is left out."""
    paragraphs: list[tuple[str | None, str]] = []
    for before, position in zip([positions[0] - 1, *positions], positions, strict=False):
        page, text = index.passages[position]
        if position > before + 1:
            paragraphs.append((paragraphs[-1][0], _GAP))
        paragraphs.append((files[page - 1], text))
    return _under_file_names(paragraphs)


def _under_file_names(texts: Iterable[tuple[str | None, str]]) -> str:
    """In a corpus, a file's name may be all that says which product or year its text is about."""
    paragraphs = []
    for file, of_file in groupby(texts, lambda each: each[0]):
        paragraphs += [*([f"[File: {file}]"] if file else []), *(text for _, text in of_file)]
    return "\n\n".join(paragraphs)
