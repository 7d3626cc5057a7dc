TESTED_ELSEWHERE = {"lcp-poor", "cls-poor", "tbt-poor"}  # in test_speed.py
