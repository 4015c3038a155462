"""The figures of the published audit. They are shown beside ours, and enter no computation."""

import datetime as dt

CREDIT = 'Taiheng Pan, "From RL Papers to Framework Code", arXiv 2610.28027, data CC BY 4.0'
ARXIV_ID = "2610.28027"
FIRST_DAY, LAST_DAY = dt.date(2025, 1, 1), dt.date(2026, 6, 30)
WINDOW_DAYS = 180

FUNNEL = {"screened": 6939, "general": 1598, "included": 37}
# Papers, and those included within the window.
COHORTS = {
    "2025Q1": (72, 5),
    "2025Q2": (216, 6),
    "2025Q3": (213, 7),
    "2025Q4": (268, 7),
    "2026Q1": (386, 5),
}
TRAITS = {
    "large_policy": "41% against 10%",
    "small_change": "29% against 9%",
    "code_released": "No gap",
}
SILENCE = "Over nine in ten"
REPORTS = "8 of 13, in 13 reports"
