"""``tagtrace demo``: a sample course, written by a language model, with two sample accounts."""
