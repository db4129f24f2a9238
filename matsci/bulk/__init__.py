"""Tagging a literature: files are dealt into parts, and each part is written whole, once.

Everything that a part needs lies in the output folder, so any machine that sees the folder and
the papers can do it, and a run that stopped goes on from the parts that exist.
"""
