"""Files as editors on any system save them."""

from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=HealthCheck)
SAVED = st.fixed_dictionaries(
    {"encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), "ending": st.sampled_from(["\n", "\r\n", "\r"])}
)


def saved(text, name="file.txt", encoding="utf-8", ending="\n"):
    (path := Path(name)).write_bytes(text if isinstance(text, bytes) else text.replace("\n", ending).encode(encoding))
    return path


def with_lines(name, *lines):
    Path(name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return name
