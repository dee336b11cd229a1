from tests.end_to_end.office import office_fixture  # noqa: F401
