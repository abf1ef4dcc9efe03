from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from hub.errors import Conflict
from hub.locks import alone


def test_a_lock_keeps_other_connections_out_until_its_block_ends(db):
    def take(name):
        try:
            with alone(name, "It is taken."):
                return name
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as other:
        with alone("one"):
            assert other.submit(take, "two").result() == "two"
            with pytest.raises(Conflict, match="It is taken"):
                other.submit(take, "one").result()
        assert other.submit(take, "one").result() == "one"
