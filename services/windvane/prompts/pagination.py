"""A design's trials, a page at a time. Only the trials of that page are made."""

from collections.abc import Iterable, Iterator
from itertools import islice

from windvane.chassis.messages import utf8_length
from windvane.chassis.pagination import PAGE_BYTES
from windvane.prompts.content.trials import ContentTrials
from windvane.prompts.credibility.trials import credibility_trials
from windvane_api.designs import ContentDesign
from windvane_api.trials import Trial, TrialPage, TrialsRequest


def trial_page(request: TrialsRequest, skip: int, limit: int) -> TrialPage:
    warnings = []
    if isinstance(request.design, ContentDesign):
        content = ContentTrials(request.design, request.seed, context_apart=request.context_apart)
        total, trials, warnings = len(content), content.starting_at(skip), content.warnings()
    else:
        credibility = credibility_trials(request.design, request.seed)
        total = len(credibility)
        trials = (credibility[position] for position in range(skip, total))
    items = list(_until_full(islice(trials, limit)))
    end = skip + len(items)
    return TrialPage(
        items=items, next_cursor=str(end) if end < total else None, total=total, warnings=warnings
    )


def _until_full(trials: Iterable[Trial]) -> Iterator[Trial]:
    """The first trial always fits, however long it is."""
    size = 0
    for position, trial in enumerate(trials):
        size += sum(utf8_length(message.content) for message in trial.messages)
        if size > PAGE_BYTES and position:
            return
        yield trial
