"""Files that are copied into a temporary folder and loaded by the project's own Python, Node or shell.

Each has a runner write its report into that folder, as NAME.report, and notes in NAME.json which runner it was, where
it ran and how it exited. If the folder holds a file named `lenient`, a runner whose tests failed exits with 0, so that
the rest of a script still runs. A runner that a test starts is left alone. The Python files here import nothing of
ours, and have to work on Python 3.8.
"""
