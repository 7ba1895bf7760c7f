"""Scoring free text with classifiers, after masking the words that name the group."""
