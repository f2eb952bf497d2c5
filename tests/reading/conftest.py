import io

import pytest

from fuzzy_block.data.reading import read_table


@pytest.fixture(scope="session")
def read():
    def read(text, saved_as="utf-8", **options):
        return read_table(io.BytesIO(text.encode(saved_as)), **options)

    return read
