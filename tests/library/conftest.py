import gc


def pytest_collection_finish():
    """The loaded libraries are no garbage, and sweeping them again and again takes seconds."""
    gc.freeze()
