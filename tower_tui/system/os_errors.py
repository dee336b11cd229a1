"""Words for what the system refuses."""


def explain(error: OSError) -> str:
    cause = ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)
    return f"{cause}. Check the disk's free space, and that the project's folders exist and may be written."
