"""Trains DeepIK and KTBMC and exports them. The Rust command line tests and packs the exports."""


class Refusal(Exception):
    """Says what was wrong and what to do. It is shown without a traceback."""
