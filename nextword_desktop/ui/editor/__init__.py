"""The writing area, and the bars that search it."""
