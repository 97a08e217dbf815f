import pytest

from windvane.language.reasoning import answer_start, split_reasoning


@pytest.mark.parametrize(
    ("text", "reasoning", "answer"),
    [
        pytest.param(" Paris", None, " Paris", id="none"),
        pytest.param("\n<think>Lyon? No.</think>\n\nParis", "Lyon? No.", "Paris", id="leading block"),
        pytest.param("Lyon? No.</think>Paris", "Lyon? No.", "Paris", id="the template opened it"),
        pytest.param("<think>Lyon, or", "Lyon, or", "", id="cut off"),
        pytest.param("<think>\n\n</think>\nParis", None, "Paris", id="empty block"),
        pytest.param("<think>Write </think> last.</think>4", "Write </think> last.", "4", id="tag inside"),
        pytest.param("<think>Tags.</think>Use `</think>`.", "Tags.", "Use `</think>`.", id="tag quoted"),
        pytest.param("Use <think> and </think>.", None, "Use <think> and </think>.", id="tags as the topic"),
        pytest.param("[THINK]Hm.[/THINK]4", "Hm.", "4", id="square brackets"),
    ],
)
def test_reasoning_is_separated_from_the_answer(text, reasoning, answer):
    assert split_reasoning(text) == (reasoning, answer)
    assert text[answer_start(text) :] == answer
