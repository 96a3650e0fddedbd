import pytest

from mlevalkit_review.files.text import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["Zoë Núñez\nÁngel Kim\n", "é", "Œuvre;€ 3\r\n", "ab\n"])
def test_short_texts_with_accents_are_read_as_written(text, encoding):
    assert read_text(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["−1,李雷\n", '<?xml version="1.0" encoding="latin-1"?>é'])
def test_valid_utf_8_is_never_taken_for_something_else(text):
    assert read_text(text.encode()) == text
