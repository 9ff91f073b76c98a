"""Which of the settings that people chose hold for a new run."""

from collections.abc import Mapping
from typing import Any

from dialex.errors import warn
from dialex.workspace.folder import Workspace
from dialex.workspace.manifest import scale_of

CARRIED = "carried"
"""In the settings of `align`: sources came or went, so the next alignment goes on with these settings."""


def carry_settings(workspace: Workspace) -> None:
    if settings := workspace.settings("align"):
        workspace.stage_settings("align", settings | {CARRIED: True})


def threshold_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: settings[key] for key in ("threshold", "threshold_from") if key in settings}


def with_threshold(settings: Mapping[str, Any], other: Mapping[str, Any]) -> Any:
    return {key: value for key, value in settings.items() if key != "threshold_from"} | threshold_in(other)


def held_threshold(earlier: Mapping[str, Any], new: Mapping[str, Any], is_given: bool, is_carried: bool) -> Any:
    """Empty unless the earlier one holds: one from `calibrate` until another is given, and any that `is_carried`."""
    is_calibrated = "threshold_from" in earlier
    if not earlier or not (is_calibrated or is_carried) or (is_given and earlier["threshold"] != new["threshold"]):
        return {}
    is_other_order = bool(earlier.get("ordered")) != bool(new.get("ordered"))
    if scale_of(earlier) != scale_of(new) or (is_other_order and not is_carried):
        if is_calibrated:
            warn("The calibrated threshold belongs to scores on another scale. Run `dialex calibrate` again.")
        return {}
    if is_calibrated and earlier["method"] != new["method"]:
        warn(f"The threshold {earlier['threshold']} was calibrated for another method. It holds, but check it.")
    return threshold_in(earlier)
