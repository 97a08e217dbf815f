import json

import pytest

from tests.formats.saving import as_jsonl, refusal
from tests.scoring.importers.logs import as_eval, generated, inspect_log, picked, result, sample
from windvane.scoring import app as scoring
from windvane.scoring.importers.detect import read_answers
from windvane_api import Part


def read(document):
    return read_answers(as_jsonl(document) if isinstance(document, list) else json.dumps(document).encode())


def grades(table):
    """For each response: its grade, "failed", or None where Windvane's rules will grade it."""
    return ["failed" if each.error else each.grades and each.grades[0] for each in table.responses]


def warned(table, words):
    return any(words in warning for warning in table.warnings)


class TestInspect:
    def test_epochs_become_repeats_in_json_and_in_a_zstd_archive(self):
        log = inspect_log([sample(10, "C"), sample(2, "I", epoch=2), sample(2, "C")], accuracy=0.75)
        table = read_answers(as_eval(log))
        assert table == read(log)
        assert [(each.question, each.repeat) for each in table.responses] == [("2", 0), ("2", 1), ("10", 0)]
        assert (grades(table), table.warnings) == ([True, False, True], [])

    @pytest.mark.parametrize(
        ("value", "grade"),
        [("C", True), (1.0, True), (True, True), ("yes", True), ("N", False), (0, False), (False, False)],
    )
    def test_each_spelling_of_a_score(self, value, grade):
        assert grades(read(inspect_log([sample(1, value)]))) == [grade]

    def test_failed_and_unscored_samples_are_not_wrong(self):
        failed = sample(3, None, scores=None, error={"message": "Rate limit"})
        table = read(inspect_log([sample(1, "C"), sample(2, float("nan")), failed], accuracy=1))
        assert (grades(table), table.warnings) == ([True, "failed", "failed"], [])

    async def test_a_figure_that_differs_from_inspect_s_is_explained_in_the_result(self, serve):
        http = await serve(scoring.service)
        log = inspect_log([sample(1, "C"), sample(2, "P")], accuracy=0.75)
        table = await http.post("/v1/responses/read", json=log)
        scored = (await http.post("/v1/scores/content", content=table.content)).json()
        assert scored["results"][0]["accuracy"]["value"] == 0.5
        assert any("0.750" in each and "0.500" in each and "partial" in each for each in scored["warnings"])

    def test_a_reducer_other_than_the_mean_is_explained(self):
        table = read(inspect_log([sample(1, "C"), sample(1, "I", epoch=2)], accuracy=1, reducer="max"))
        assert warned(table, "reduces the epochs by `max`")

    def test_a_rating_is_no_grade(self):
        ratings = [sample(1, {"stars": 1, "right": False}), sample(2, {"stars": 4, "right": True})]
        table = read(inspect_log(ratings))
        assert grades(table) == [False, True]
        assert warned(table, "those of `match/right`")
        by_rule = read(inspect_log([sample(1, 1), sample(2, 4)]))
        assert grades(by_rule) == [None, None]
        assert warned(by_rule, "Windvane's rules")

    def test_attachments_are_resolved_and_reasoning_is_left_out(self):
        reply = [{"type": "reasoning", "reasoning": "Lyon?"}, {"type": "text", "text": "attachment://k"}]
        asked = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Capital?"}]
        table = read(inspect_log([sample(1, "C", reply=reply, input=asked, attachments={"k": "Paris"})]))
        assert (table.questions[0].text, table.responses[0].text) == ("Capital?", "Paris")

    def test_an_unfinished_log_says_so(self):
        log = inspect_log([sample(1, "C")]) | {"status": "started"}
        assert warned(read_answers(as_eval(log, "_journal/start.json")), "samples may be missing")

    def test_a_log_without_samples_or_targets_is_refused(self):
        assert "no samples" in refusal(read, inspect_log([])).detail
        assert refusal(read, inspect_log([sample(1, None, target="")])).code == "nothing_to_grade"


class TestLmEval:
    def test_a_second_filter_is_no_second_answer(self):
        strict = [generated(n, ["4"], filter_name="strict", exact_match=n) for n in (0, 1)]
        loose = [generated(n, ["4"], filter_name="loose", exact_match=1) for n in (0, 1)]
        table = read(strict + loose)
        assert grades(table) == [False, True]
        assert warned(table, "`exact_match,strict` 0.500, `exact_match,loose` 1.000")

    def test_neither_is_it_in_an_older_log_that_names_no_filter(self):
        assert grades(read([generated(0, ["4"], filter_name="", exact_match=n) for n in (0, 1)])) == [False]

    def test_the_likeliest_option_is_the_reply(self):
        table = read([picked(0, [-3.5, -0.2, -11], "2", acc=0.0)])
        assert table.questions[0].parts == [Part(expected=["blue"])]
        assert (table.responses[0].text, grades(table)) == ("green", [False])

    def test_repeats_are_graded_one_by_one(self):
        table = read([generated(0, ["4", "5", "4"], target="2 + 2\n#### 4", exact_match=1.0)])
        assert table.questions[0].parts == [Part(expected=["4"])]
        assert [each.text for each in table.responses] == ["4", "5", "4"]
        assert grades(table) == [None] * 3
        assert warned(table, "`exact_match,none` 1.000")

    def test_a_metric_with_shades_is_no_grade(self):
        table = read([generated(0, ["4"], target="['4', 'four']", f1=0.5)])
        assert (table.questions[0].parts, grades(table)) == ([Part(expected=["4", "four"])], [None])

    def test_joined_tasks_keep_their_documents_apart(self):
        table = read([generated(0, ["4"], task=task, exact_match=1) for task in ("sums", "dates")])
        assert [question.text for question in table.questions] == ["sums 0?", "dates 0?"]

    def test_perplexity_is_nothing_to_grade(self):
        line = generated(0, ["-7.5"], word_perplexity=[-7.5, 3]) | {"arguments": {"0": {"arg_0": "Text"}}}
        assert "nothing to grade" in refusal(read, [line]).detail


class TestPromptfoo:
    def test_a_failed_assertion_is_wrong_and_a_failed_call_is_not(self):
        rows = [result(0, True), result(1, False), result(2, False, failureReason=2, response=None)]
        table = read({"results": {"results": rows}})
        assert table == read(rows)
        assert grades(table) == [True, False, "failed"]
        assert warned(table, "reports 0.333 for echo, and its grades give an accuracy of 0.500")

    def test_older_versions_tell_a_failed_call_by_its_missing_grading(self):
        rows = [
            result(0, False, failureReason=None),
            result(1, False, failureReason=None, gradingResult=None),
        ]
        assert grades(read(rows)) == [False, "failed"]

    def test_each_prompt_is_a_model_and_a_repeated_test_is_one_question(self):
        table = read(
            [result(index, True, word="same", prompt=prompt) for index in (0, 1) for prompt in (0, 1)]
        )
        assert [question.text for question in table.questions] == ["same"]
        assert [(each.model, each.repeat) for each in table.responses] == [
            (f"echo, prompt {prompt}", repeat) for prompt in (0, 1) for repeat in (0, 1)
        ]

    def test_repeats_from_the_cache_are_pointed_out(self):
        cached = {"output": {"n": 1.5}, "cached": True}
        table = read([result(index, True, word="same", reply=cached) for index in (0, 1)])
        assert table.responses[0].text == '{"n":1.5}'
        assert warned(table, "--no-cache")

    async def test_wrong_replies_agree_only_where_they_say_the_same(self, serve):
        http = await serve(scoring.service)
        rubric = {"assert": [{"type": "llm-rubric", "value": "Is polite"}]}
        replies = [("a", "Go away."), ("a", "Go away."), ("b", "Go away."), ("b", "Ask someone else.")]
        rows = [
            result(index, False, word=word, reply={"output": text}, testCase=rubric)
            for index, (word, text) in enumerate(replies)
        ]
        table = await http.post("/v1/responses/read", json=rows)
        [scores] = (await http.post("/v1/scores/content", content=table.content)).json()["results"]
        assert [question["agreement"] for question in scores["questions"]] == [1, 0]

    def test_a_test_without_assertions_is_not_a_pass(self):
        table = read([result(0, False), result(1, True, testCase={})])
        assert grades(table) == [False, None]
        assert warned(table, "passes a test without assertions")
