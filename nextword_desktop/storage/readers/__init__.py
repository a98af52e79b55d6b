"""The prose in a user's files, for learning, building, reports and evaluation alike.

`finding` lists the sources, and `source` hands each to the module for its kind.
"""
