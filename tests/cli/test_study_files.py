import asyncio

import jsonschema
import pytest
import yaml

from tests.formats.saving import refusal
from tests.support.shared import ROOT
from windvane.cli.init import study_schema
from windvane.cli.inputs.study_file import read_study, read_study_or_rules
from windvane_api import Analysis, Document, Part, ProblemError, Rule, Study

STUDY = """\
name: 2024
models: lab/phi-4
seed: 007
params: {temperature: 1, stop: no, extra: {top_k: 40, store: false, tier: no, version: "1"}}
design:
  kind: content
  language: no
  repeats: "3"
  system:
  questions:
    - id: 1.10
      text: Café?
      parts:
        - expected: [007, 1.10, no, null, 2024-03-05, 1:30]
"""
BY_PATH = "models: [lab/m]\ndesign:\n  kind: content\n  document: data\\paper.txt\n  questions: data/q.csv\n"
CREDIBILITY = "models: [lab/m]\ndesign:\n  kind: credibility\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="study.yaml", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def read(path, *arguments, **options):
    return asyncio.run(read_study(path, *arguments, **options))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_field_decides_what_is_text_and_what_is_a_number(saved, encoding, line_end):
    study = read(
        saved(STUDY.replace("\n", line_end), encoding=encoding),
        encoding=None if "utf" in encoding else encoding,
    )
    [question] = study.design.questions
    assert question.parts == [Part(expected=["007", "1.10", "no", "null", "2024-03-05", "1:30"])]
    assert (question.id, question.text, study.design.language) == ("1.10", "Café?", "no")
    assert (study.name, study.models, study.seed, study.design.repeats) == ("2024", ["lab/phi-4"], 7, 3)
    assert study.params.stop == ["no"]
    assert study.params.extra == {"top_k": 40, "store": False, "tier": "no", "version": "1"}


def test_anchors_and_merges_work(saved):
    models = "models:\n- &a {id: a, model: lab/m, system: Be brief.}\n- {<<: *a, id: b}\n"
    study = read(saved(models + "design: {kind: credibility}"))
    assert [(each.id, each.system) for each in study.subjects] == [("a", "Be brief."), ("b", "Be brief.")]


async def test_paths_start_from_the_study_s_folder(saved):
    saved("The text.", "data/paper.txt")
    saved("id,question,expected\nQ1,Why?,007\n", "data/q.csv")
    study = await read_study(saved(BY_PATH))
    assert study.design.document == Document(name="paper.txt", pages=["The text."])
    assert study.design.questions[0].parts == [Part(expected=["007"])]


async def test_an_error_in_a_named_file_names_that_file(saved):
    saved("The text.", "data/paper.txt")
    saved("id,question,expected\nQ1,Why?,\n", "data/q.csv")
    with pytest.raises(ProblemError, match=r"q\.csv, row 2, column `expected`"):
        await read_study(saved(BY_PATH))


async def test_a_rule_may_name_a_group_of_the_question_table(saved):
    saved("The text.", "data/paper.txt")
    saved("id,question,expected,group\nQ1,Why?,x,easy\n", "data/q.csv")
    rule = BY_PATH + "analysis:\n  rules: [{metric: accuracy, group: %s, at_least: 0.5}]\n"
    study = await read_study(saved(rule % "easy"))
    assert study.analysis.rules[0].group == "easy"
    with pytest.raises(ProblemError, match=r"study\.yaml.*no 'eazy'"):
        await read_study(saved(rule % "eazy"))


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        (CREDIBILITY + "  trails: 5", "line 4: design.trails", "Did you mean `trials`?"),
        (CREDIBILITY + "  readout: guidd", "line 4: design.readout", "Did you mean `guided`?"),
        (CREDIBILITY + "  trials: many", "line 4: design.trials", "Expected `int`"),
        (CREDIBILITY + "  trials: 99999", "line 4: design.trials", "the limit is 10,000"),
        (CREDIBILITY + "budget_usd: .nan", "line 4: budget_usd", "Expected `float"),
        (CREDIBILITY + "budget: 5", "line 4: budget", "Did you mean `budget_usd`?"),
        (CREDIBILITY + "models: [lab/n]", "line 4", "`models` stands twice"),
        (CREDIBILITY + "\ttrials: 5", "line 4, column 1", "a tab"),
        (CREDIBILITY + "name: !!python/name:os.system", "line 4", "has no meaning here"),
        (CREDIBILITY + "---\nname: b", "line 4", "a second document"),
        (CREDIBILITY + "params:\n  temperature: 0,7", "line 5: params.temperature", "Expected `float"),
        (CREDIBILITY.replace("credibility", "contnet"), "line 3: design.kind", "Did you mean `content`?"),
        ("models: [lab/m]\ndesign: {trials: 5}", "line 2: design", "`kind` is missing"),
        ("design: {kind: credibility}", "study.yaml", "`models` is missing"),
        (
            "models: [m]\ndesign:\n  kind: content\n  questions: study.yml",
            "line 4",
            "Did you mean `study.yaml`?",
        ),
        ("models: [m]\ndesign:\n  kind: content\n  question: q.csv", "line 4", "Did you mean `questions`?"),
        (
            "models: [m]\ndesign:\n  kind: content\n  questions:\n  - {id: a, text: b, exepcted: c}",
            "line 5",
            "`expected`",
        ),
        ("", "study.yaml", "This is no study"),
    ],
)
def test_a_wrong_study_gives_file_line_field_and_cause(saved, text, place, cause):
    detail = refusal(read, saved(text)).detail
    assert "study.yaml" in detail
    assert place in detail
    assert cause in detail


def test_a_missing_study_suggests_the_nearest_file(saved):
    assert "Did you mean `study.yaml`?" in refusal(read, saved("").with_name("stdy.yaml")).detail


def test_a_study_for_scoring_needs_no_models_even_if_its_rules_name_one(saved):
    text = "design: {kind: credibility}\nanalysis: {baseline_model: old}"
    assert read(saved(text), need_models=False).analysis.baseline_model == "old"


async def test_a_file_may_hold_rules_alone(saved):
    rules = "analysis:\n  rules:\n  - {metric: accuracy, at_least: 0.5}\n"
    assert await read_study_or_rules(saved(rules)) == Analysis(rules=[Rule(metric="accuracy", at_least=0.5)])
    assert isinstance(
        await read_study_or_rules(saved(CREDIBILITY + rules.replace("accuracy", "anad"))), Study
    )


@pytest.mark.parametrize(
    "path", sorted((ROOT / "services/windvane/examples").glob("*.yaml")), ids=lambda path: path.name
)
def test_the_schema_takes_each_example_and_no_mistyped_key(path):
    validator = jsonschema.Draft202012Validator(study_schema())
    study = yaml.safe_load(path.read_text())
    validator.validate(study)
    assert not validator.is_valid(study | {"design": study["design"] | {"repeets": 5}})


def test_indentation_pasted_from_a_web_page_is_named(tmp_path):
    (tmp_path / "study.yaml").write_text("models: lab/x\ndesign:\n\xa0\xa0kind: content\n", "utf-8")
    assert "line 3: it is indented with no-break" in refusal(read, tmp_path / "study.yaml").detail


@pytest.mark.parametrize(("in_study", "flag"), [("  encoding: windows-1250\n", None), ("", "windows-1250")])
def test_a_named_encoding_serves_the_files_that_are_not_unicode(saved, in_study, flag):
    saved("Łódź leży w Polsce.", "data/paper.txt")
    saved("id,question,expected\nQ1,Gdzie?,Łódź\n", "data/q.csv", "cp1250")
    design = read(saved(BY_PATH + in_study), encoding=flag).design
    assert design.document.pages == ["Łódź leży w Polsce."]
    assert design.questions[0].parts == [Part(expected=["Łódź"])]


@pytest.mark.parametrize(
    ("text", "line", "path", "code"),
    [
        (BY_PATH + "  encoding: polish", 6, ("design", "encoding"), "invalid_input"),
        (CREDIBILITY + "  trials: 99999", 4, ("design", "trials"), "limit_exceeded"),
        (
            CREDIBILITY + "analysis:\n  rules:\n  - {metric: anand, at_most: 0.2}",
            6,
            ("analysis", "rules", 0, "metric"),
            "invalid_input",
        ),
    ],
)
def test_a_fault_comes_as_fields(saved, text, line, path, code):
    file = saved(text)
    problem = refusal(read, file)
    assert (problem.file, problem.line, problem.path, problem.code) == (str(file), line, path, code)
    assert problem.detail.endswith(f": {problem.cause} {problem.remedy}")
