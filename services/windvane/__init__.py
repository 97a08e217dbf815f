"""Windvane: can a language model's answers be relied on?"""
