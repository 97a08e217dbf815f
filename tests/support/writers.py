"""Depots whose facts follow from their names, and a model that writes questions about them."""

import re

from tests.support.upstream import prompt_of

TOWNS = ["Ghent", "Leeds", "Porto", "Turin", "Malmo", "Basel", "Split", "Delft", "Reims", "Gdansk"]


def depot(town):
    number = TOWNS.index(town)
    drivers = f"The {town} depot employs {20 + number} drivers."
    return f"# {town}\n\n{drivers} The {town} depot opened in {1990 + number}."


def honest_writer(body):
    """Asks for the drivers, for the year too, or for what no page says."""
    instructions, town = body["messages"][0]["content"], re.search("|".join(TOWNS), prompt_of(body))[0]
    if "NONE" in instructions:
        return "NONE"
    if "does not answer" in instructions:
        return f"Question: Which architect designed the roof in {town}?"
    drivers, year = re.findall(r"The [^.]+?(\d+)[^.]*\.", depot(town))
    parts = [
        (f"The {town} depot employs {drivers} drivers.", f"How many drivers work in {town}?", drivers),
        (f"the {town} depot opened in {year}", f"In which year did the {town} depot open?", year),
    ]
    return "\n\n".join("Quote: {}\nQuestion: {}\nAnswer: {}".format(*part) for part in parts)
