"""Ranked search over passages and facts, by words and, where it is set up, by meaning.

Others may import `ranking`, where to start; `question`; `semantic`; and `queries`, for the size of vectors
and the passages that have a word.
"""
