"""The limits of a process that reads documents."""

from contextlib import suppress

from windvane_api import limits


def limit_this_process() -> None:
    """A small file can unpack to gigabytes, and this process must end even if its parent is gone."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limits, and macOS only some.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (2 * limits.PDF_SECONDS, 2 * limits.PDF_SECONDS))
        resource.setrlimit(resource.RLIMIT_DATA, (limits.PDF_MEMORY_BYTES, limits.PDF_MEMORY_BYTES))
