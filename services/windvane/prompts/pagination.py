"""A design's trials, a page at a time. Only the trials of that page are made."""

from collections.abc import Iterable, Iterator
from itertools import islice

from windvane.chassis.messages import utf8_length
from windvane.chassis.pagination import PAGE_BYTES
from windvane.prompts.content.trials import ContentTrials
from windvane.prompts.credibility.trials import CredibilityTrials
from windvane_api.designs import ContentDesign
from windvane_api.trials import Trial, TrialPage, TrialsRequest


def trial_page(request: TrialsRequest, skip: int, limit: int) -> TrialPage:
    trials: ContentTrials | CredibilityTrials
    if isinstance(request.design, ContentDesign):
        trials = ContentTrials(request.design, request.seed, context_apart=request.context_apart)
        warnings = trials.warnings()
    else:
        trials, warnings = CredibilityTrials(request.design, request.seed), []
    items = list(_until_full(islice(trials.starting_at(skip), limit)))
    end = skip + len(items)
    next_cursor = str(end) if end < len(trials) else None
    return TrialPage(items=items, next_cursor=next_cursor, total=len(trials), warnings=warnings)


def _until_full(trials: Iterable[Trial]) -> Iterator[Trial]:
    """The first trial always fits, however long it is."""
    size = 0
    for position, trial in enumerate(trials):
        size += sum(utf8_length(message.content) for message in trial.messages)
        if size > PAGE_BYTES and position:
            return
        yield trial
