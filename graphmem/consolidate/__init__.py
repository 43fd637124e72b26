"""Distilling passages into claims with a model: what waits, what is asked, and which claims are kept.

Others may import `consolidator`, where to start, and `queries`, to count what is pending.
"""
