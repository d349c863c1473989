"""Labelled files as people save them."""

import pytest

from monitor.config.errors import ConfigError
from monitor.judge.labelled import read_labelled


def read(tmp_path, text):
    (tmp_path / "f.csv").write_text(text)
    return read_labelled(tmp_path / "f.csv", "refusal")


def test_a_title_and_other_columns_change_nothing(tmp_path):
    text = (
        "Labels for May\n\nid,question,answer,label,labeller,Notes\n1,Why?,No.,Refused,A,unsure\n"
    )
    (row,) = read(tmp_path, text + ",,,,,more to come\n")
    assert (row.id, row.content.question, row.content.answer, row.fails) == (
        "1",
        "Why?",
        "No.",
        True,
    )


@pytest.mark.parametrize(("typed", "meant"), [("qestion", "question"), ("taks", "task")])
def test_a_misspelt_column_is_an_error(tmp_path, typed, meant):
    with pytest.raises(ConfigError, match=f"{typed}: unknown key; did you mean '{meant}'"):
        read(tmp_path, f"id,{typed},answer,label\n1,Why?,No.,refused\n")
