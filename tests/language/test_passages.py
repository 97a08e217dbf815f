import pytest
from hypothesis import given
from hypothesis import strategies as st

from windvane.language.passages import PassageIndex, split_passages
from windvane.language.sentences import LONGEST_SENTENCE


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Okafor et al. found 3.5 cases (see Fig. 2).", "It ended in week 3.", "Then it stopped!"],
        ["Sie begann am 3. Mai.", "Dann endete sie."],
        ["A line that\nwraps.", "“Was it?”", "No."],
    ],
)
def test_sentences(sentences):
    assert [passage.text for passage in split_passages([" ".join(sentences)])] == sentences


@given(st.lists(st.text() | st.text("aB1.?\n ", max_size=2_000), max_size=3), st.sampled_from([0, 100]))
def test_passages_are_quotations_and_leave_nothing_out(pages, length):
    passages = split_passages(pages, length)
    assert all(each.text in pages[each.page - 1] and len(each.text) <= LONGEST_SENTENCE for each in passages)
    assert "".join("".join(each.text for each in passages).split()) == "".join("".join(pages).split())


def test_a_rare_word_outweighs_a_common_one():
    index = PassageIndex(split_passages(["The trial began. The trial ended. A lamp shone. Rain fell."]))
    assert index.search(index.analyzer.terms("the trial's lamps"), 9) == [2, 0, 1]
