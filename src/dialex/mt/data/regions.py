"""Put a data set's varieties into the regions that a user's table names."""

from dataclasses import replace
from pathlib import Path

from dialex.formats.regions import read_regions
from dialex.formats.segments import Dataset


def with_regions(dataset: Dataset, path: Path) -> Dataset:
    placed = read_regions(path, [variety.name for variety in dataset.varieties])
    regions = {name: {"region": place.region} for name, place in placed.items()}
    varieties = [replace(variety, regions=regions.get(variety.name, {})) for variety in dataset.varieties]
    return replace(dataset, varieties=varieties, files=[*dataset.files, path])
