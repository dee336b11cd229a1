"""The entries of `affects_files` that Control Tower uses in place of a path."""

import re

UNDECIDED = re.compile(r"\*+|待\s*worker.*", re.IGNORECASE)
NOTHING = re.compile(r"[無无](?:寫入|写入)?(?:\s*[（(].*)?")
