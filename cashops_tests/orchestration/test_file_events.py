"""When a sensor looks for work."""

import time

from cashops.orchestration import file_events


def within(seconds):
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() < deadline


def test_a_saved_rule_is_a_moment_to_look_and_an_idle_project_has_few(books, monkeypatch):
    monkeypatch.setattr(file_events, "POLL_SECONDS", 3600)
    assert len(list(file_events.moments(books.project, within(3)))) <= 4
    looks = file_events.moments(books.project, within(60))
    assert next(looks) and next(looks)  # the second is for files that were still being written
    books.map(Sales="4000 operating")
    assert next(looks, False)


def test_it_still_looks_where_no_file_can_be_watched(books, monkeypatch):
    def exhausted(*places, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(file_events.watchfiles, "watch", exhausted)
    monkeypatch.setattr(file_events, "POLL_SECONDS", 0.1)
    looks = file_events.moments(books.project, within(60))
    assert all(next(looks, False) for _ in range(4))
