import pytest

from windvane.language.table_rows import read_table_rows

PLANS = ["Plan Starter: Seats is 5, Storage is 50 GB.", "Plan Team: Seats is 20, Storage is 400 GB."]


def sentences(text):
    return [row for _, row in sorted(read_table_rows(text).items()) if row]


@pytest.mark.parametrize(
    "table",
    [
        "| Plan | Seats | Storage (GB) |\n|---|--:|--:|\n| **Starter** | 5 | 50 |\n| Team | 20 | 400 |",
        "Plan | Seats | Storage\r\nStarter | 5 | 50 GB\r\nTeam | 20 | 400 GB",
        'Plan,Seats,Storage (GB)\nStarter,5,50\n"Team",20,400',
        "Plan; Seats; Storage (GB)\nStarter; 5; 50\nTeam; 20; 400",
        "Plan\tSeats\tStorage (GB)\nStarter\t5\t50\nTeam\t20\t400",
        "Plan Seats Storage\nStarter 5 50 GB\nTeam 20 400 GB",
    ],
)
def test_a_row_is_read_by_its_headings(table):
    assert sentences(f"These are our plans.\n\n{table}\n\nPrices may change.") == PLANS


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        ("Region,2022,2023\nSouth,380,362", "Region South: 380 in 2022, 362 in 2023."),
        ("Region 2022 2023\nSouth 380 362", "Region South: 380 in 2022, 362 in 2023."),
        ("| | SSO | API | Fax |\n|-|-|-|-|\n| Pro | ✓ | No | — |", "Pro: has SSO, does not have API."),
        (
            "Therapy group (n=9)\nControl group (n=8)\nPrimary:\nSlept well 6 (67) 2 (25)",
            "Slept well: Therapy group (n=9) is 6 (67), Control group (n=8) is 2 (25).",
        ),
    ],
)
def test_years_ticks_and_headings_on_lines_of_their_own(table, sentence):
    assert sentences(table) == [sentence]


@pytest.mark.parametrize(
    "text",
    [
        "Dear Ada, hello\nThanks, Ben",
        "The shop opens at 9.\nIt has 12",
        "Archives\nMay 2012\nJune 2012",
        "It costs 1,200 euros\nIt weighs 2,500 grams",
    ],
)
def test_other_text_is_no_table(text):
    assert sentences(text) == []
