from datetime import date, timedelta

import pytest

from promoter.web.chart import chart_of


def drawn(days, written=None, others=(), guard_days=()):
    row = {"days": days, "written": written}
    return chart_of(row, [row, *others], guard_days)


@pytest.mark.parametrize(("span", "unit"), [(1, "day"), (200, "week"), (1500, "four weeks")])
def test_every_occasion_is_in_a_column_inside_the_drawing(span, unit):
    chart = drawn([[str(date(2024, 1, 1) + timedelta(n)), 3, 2] for n in range(span)])
    assert chart.unit == unit
    assert sum(one.kept for one in chart.columns) == 2 * sum(one.broken for one in chart.columns)
    assert sum(one.broken for one in chart.columns) == span
    assert all(one.x + chart.width < 100.01 for one in chart.columns)
    assert all(one.up <= chart.axis < 100.01 - one.down for one in chart.columns)


def test_it_runs_on_to_the_last_occasion_of_any_rule():
    chart = drawn([["2026-03-01", 1, 0]], "2026-03-02", [{"days": [["2026-04-30", 1, 1]]}])
    assert (str(chart.first), str(chart.last)) == ("2026-03-01", "2026-04-30")


def test_a_near_mark_widens_it_and_a_far_one_stays_at_the_edge():
    guarded = [{"on": "2026-03-10", "action": "guarded"}]
    chart = drawn([["2026-03-01", 1, 0]], "2020-01-01T10:00:00Z", guard_days=guarded)
    assert (str(chart.first), str(chart.last)) == ("2026-03-01", "2026-03-10")
    assert [(one.x, one.is_outside) for one in chart.marks] == [(0, True), (95, False)]


def test_without_a_readable_day_there_is_no_chart():
    assert drawn([]) is None and drawn([["yesterday", 1, 1]]) is None
