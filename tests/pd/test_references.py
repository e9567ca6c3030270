"""The wording of the help patches' references."""

import re

from test_help import HELP
from test_patches import each, records


@each(HELP)
def test_no_entry_only_points_at_a_flag(path):
    """A reader who looks up a message should find its meaning there."""
    pointer = re.compile(
        r"#X text \S+ \S+ (as|like|see|(the )?same as) the (\S+ )?flags?\W*(, f \d+)?$", re.I)
    assert [record for record in records(path) if pointer.match(record)] == []
