from tests.repo.conftest import place, shop  # noqa: F401
