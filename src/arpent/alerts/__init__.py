"""Alerts: telling people, by e-mail or webhook, when a scheduled run finds trouble."""
