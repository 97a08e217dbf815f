"""Writes questions in rounds: a draft for each open place, its checks, and then further attempts.

A draft's prompt depends only on the request, its place and its attempt. So a job that is started again
asks the same, and the gateway replays what was paid for.
"""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from windvane.chassis.model_calls import add_spend, ask_model
from windvane.chassis.seeds import derive_seed
from windvane.chassis.service_client import ServiceClient
from windvane.formats.questions import derived_id
from windvane.language.detection import detect_language
from windvane.prompts.writing import checks, cost
from windvane.prompts.writing.checks import DraftChecks, DroppedError, QuotedPart, asked_in
from windvane.prompts.writing.drafts import draft_call, finds_no_answer, read_draft, search_call
from windvane.prompts.writing.passage_choice import Excerpt, Group, PassageChoice
from windvane_api.generations import Call, ModelCard
from windvane_api.grading import FaithfulnessRequest, FaithfulnessResult, Statement
from windvane_api.problems import ProblemError, invalid
from windvane_api.questions import Part, Question
from windvane_api.writing import Status, WriteRequest, WrittenQuestions

_ATTEMPTS = 4
_DRAFTS_AT_ONCE = 64
_TEMPERATURE = 0.3  # Low enough to copy a quote, and not so low that a further attempt is the same.
_MAX_TOKENS = 2_048  # Room for a model that reasons first.


@dataclass
class _Draft:
    number: int
    place: int
    group: Group
    excerpt: Excerpt
    call: Call
    parts: list[QuotedPart] = field(default_factory=list)
    search: Call | None = None
    faults: list[str] = field(default_factory=list)


async def write_questions(
    request: WriteRequest, gateway: ServiceClient, scoring: ServiceClient
) -> WrittenQuestions:
    card = await gateway.get("/v1/model-card", ModelCard, {"model": request.model})
    if request.budget_usd is not None and card.price is None:
        raise invalid(
            f"{request.model} has no price, so its cost cannot be held to a budget.",
            "Give it a `price` in the providers file, or remove the budget.",
            code="unpriced_model",
            path=("budget_usd",),
        )
    if not any(map(str.strip, request.document.pages)):
        raise invalid("it holds no text.", "Send the document to write about.", path=("document",))
    writer = await asyncio.to_thread(_Writer, request, card, gateway, scoring)
    return await writer.write()


class _Writer:
    def __init__(
        self, request: WriteRequest, card: ModelCard, gateway: ServiceClient, scoring: ServiceClient
    ) -> None:
        self._request, self._card, self._gateway, self._scoring = request, card, gateway, scoring
        self._params = replace(request.params, max_tokens=request.params.max_tokens or _MAX_TOKENS)
        if self._params.temperature is None:
            self._params.temperature = _TEMPERATURE
        self._choice = PassageChoice(request.document, request.count, request.unanswerable, request.seed)
        self._checks = DraftChecks(self._choice)
        so_far = request.so_far
        self._kept = dict(zip(so_far.places, so_far.questions, strict=False)) if so_far else {}
        self._asked = asked_in(self._kept.values())
        self._dropped = Counter(so_far.dropped if so_far else {})
        self._spend, self._next = (so_far.spend, so_far.next_draft) if so_far else (None, 0)

    async def write(self) -> WrittenQuestions:
        request, made = self._request, 0
        while drafts := self._next_drafts():
            if request.max_drafts is not None:
                drafts = drafts[: request.max_drafts - made]
            if not drafts:
                return self._result("unfinished")
            if request.budget_usd is not None:
                calls = [(each.call, each.group == "unanswerable") for each in drafts]
                longest = self._params.max_tokens or _MAX_TOKENS
                drafts = drafts[
                    : cost.affordable(self._card, calls, longest, self._spend, request.budget_usd)
                ]
            if not drafts:
                return self._result("budget_spent")
            await self._write_round(drafts)
            self._next, made = drafts[-1].number + 1, made + len(drafts)
        return self._result("finished")

    def _next_drafts(self) -> list[_Draft]:
        """Of one attempt, since a place's next draft is needed only if this one is dropped."""
        count = self._request.count
        numbers = [
            number for number in range(self._next, _ATTEMPTS * count) if number % count not in self._kept
        ]
        return [
            self._draft(each) for each in numbers[:_DRAFTS_AT_ONCE] if each // count == numbers[0] // count
        ]

    def _draft(self, number: int) -> _Draft:
        attempt, place = divmod(number, self._request.count)
        group, excerpt = self._choice.groups[place], self._choice.excerpt(place, attempt)
        seed = derive_seed(self._request.seed, "question", place, attempt)
        return _Draft(number, place, group, excerpt, draft_call(group, excerpt, seed))

    async def _write_round(self, drafts: list[_Draft]) -> None:
        replies = await self._ask([each.call for each in drafts])
        await asyncio.to_thread(lambda: list(map(self._read, drafts, replies)))
        searched = {each.number: each.search for each in drafts if each.search}
        found = dict(zip(searched, await self._ask(list(searched.values())), strict=True))
        for draft in drafts:
            if draft.search and not finds_no_answer(reply := found[draft.number] or ""):
                draft.parts, draft.faults = [], [checks.ANSWERED if reply else checks.CALL_FAILED]
        await self._keep_supported(drafts)
        await asyncio.to_thread(lambda: list(map(self._settle, drafts)))

    async def _ask(self, calls: Sequence[Call]) -> list[str | None]:
        request = self._request
        asked = await ask_model(
            self._gateway, request.model, calls, str, params=self._params, scope=request.idempotency_scope
        )
        if asked.problem and not any(asked.answers) and (asked.problem.retryable or not self._spend):
            raise ProblemError(asked.problem)  # An outage must not pass for bad drafts.
        self._spend = add_spend(self._spend, asked.spend)
        return asked.answers

    def _read(self, draft: _Draft, reply: str | None) -> None:
        parts = read_draft(reply or "")
        if not parts:
            draft.faults.append(checks.CALL_FAILED if reply is None else checks.MALFORMED)
        for part in parts if draft.group == "complex" else parts[:1]:
            try:
                if draft.group == "unanswerable":
                    draft.search = search_call(part.question, self._checks.nearest_passages(part.question))
                    draft.parts.append(QuotedPart(part.question, "", draft.excerpt.page, ""))
                else:
                    draft.parts.append(self._checks.quoted(part, draft.excerpt))
            except DroppedError as fault:
                draft.faults.append(str(fault))

    async def _keep_supported(self, drafts: list[_Draft]) -> None:
        quoted = [(draft, part) for draft in drafts for part in draft.parts if part.evidence]
        if not quoted:
            return
        keys = [
            Statement(
                claims=[part.key],
                question=part.question,
                context=self._choice.with_table_header(part.page, part.evidence),
            )
            for _, part in quoted
        ]
        request = FaithfulnessRequest(responses=keys, checker=self._request.checker)
        result = await self._scoring.post("/v1/scores/faithfulness", request, FaithfulnessResult)
        for (draft, part), checked in zip(quoted, result.responses, strict=True):
            if checked.value != 1:
                draft.parts.remove(part)
                draft.faults.append(checks.UNSUPPORTED)

    def _settle(self, draft: _Draft) -> None:
        """Keep the draft if enough of its parts are new, and none gives another's key away."""
        parts: list[QuotedPart] = []
        for part in draft.parts:
            earlier = [*self._asked, *((each.question, each.key, [each.evidence]) for each in parts)]
            if self._checks.repeats(part.question, part.key, part.evidence, earlier):
                draft.faults.append(checks.DUPLICATE)
            elif any(
                self._checks.gives_away(one.question, other.key)
                for each in parts
                for one, other in ((each, part), (part, each))
            ):
                draft.faults.append(checks.GIVEN_AWAY)
            else:
                parts.append(part)
        if len(parts) < (2 if draft.group == "complex" else 1):
            self._dropped[draft.faults[0] if draft.faults else "a complex question had only one part"] += 1
            return
        self._kept[draft.place] = self._question(draft, parts)
        self._asked += asked_in([self._kept[draft.place]])

    def _question(self, draft: _Draft, parts: list[QuotedPart]) -> Question:
        labelled = (f"({label}) {part.question}" for label, part in zip("abc", parts, strict=False))
        text = " ".join(labelled) if len(parts) > 1 else parts[0].question
        language = detect_language(f"{text} {draft.excerpt.text}")
        quoted = [part for part in parts if part.evidence]
        return Question(
            id=derived_id(text),
            text=text,
            parts=[Part(expected=[part.key]) for part in quoted] or [Part(kind="decline")],
            group=draft.group,
            language=None if language == "en" else language,
            evidence=list(dict.fromkeys(part.evidence for part in quoted)),
            evidence_source="; ".join(dict.fromkeys(self._choice.cited(part.page) for part in quoted))
            or None,
            written_by=self._request.model,
        )

    def _result(self, status: Status) -> WrittenQuestions:
        request, places = self._request, sorted(self._kept)
        samples = [self._draft(place).call for place in range(0, request.count, request.count // 20 + 1)]
        missing = Counter(group for place, group in enumerate(self._choice.groups) if place not in self._kept)
        warnings = list(request.document.warnings)
        if missing and status == "finished":
            groups = ", ".join(f"{count} {group}" for group, count in missing.items())
            warnings.append(
                f"{missing.total()} of the {request.count} questions are missing ({groups}), after "
                f"{_ATTEMPTS} drafts for each. A stronger model, or a longer document, gives more."
            )
        return WrittenQuestions(
            questions=[self._kept[place] for place in places],
            dropped=dict(self._dropped.most_common()),
            status=status,
            estimate=cost.estimate(
                self._card, samples, request.count, self._choice.groups.count("unanswerable")
            ),
            spend=self._spend,
            warnings=warnings,
            next_draft=self._next,
            places=places,
        )
