"""Page speed: which pages are timed, what their loads come to, and what visitors see."""
