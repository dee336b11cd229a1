class TowerError(Exception):
    """Something that the operator can put right. The message names the cause and the fix, in a line or two."""
