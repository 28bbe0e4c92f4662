"""Joining the pieces of text that a detector finds into the rows that a camera printed."""

import numpy as np

from sortroom.imaging import Region

LINE_SHAPE = 2.2  # length over height: the least that a date has
_WORD_GAP = 1.0  # line heights
_ROW_GAP = 8.0  # line heights: dashcams set the time this far from the date
_LINE_STEP = 1.6  # line heights between the middles of stacked lines
_SAME_SIZE = 1.7  # ratio of heights
_SAME_WAY = 20  # degrees


def offset(region: Region, other: Region) -> tuple[float, float]:
    """Return how far along and how far down the other's middle lies, in the region's own direction."""
    along, down = region.axes @ (other.x - region.x, other.y - region.y)
    return float(along), float(down)


def row_with(region: Region, regions: list[Region], reach: float = _ROW_GAP) -> list[Region]:
    """Return the pieces in line with a region, itself included, in its direction and in reading order."""
    row = [region]
    for other in _alike(region, regions):
        along, down = offset(region, other)
        gap = abs(along) - (region.length + other.length) / 2
        if abs(down) < region.height / 2 and -2 * region.height < gap < reach * region.height:
            row.append(other)
    return sorted(row, key=lambda other: offset(region, other)[0])


def joined(regions: list[Region]) -> list[Region]:
    """Join the words of a line. A lone digit or two shows no direction, so it takes the longer row's."""
    lines: list[Region] = []
    for region in sorted(regions, key=lambda region: region.length, reverse=True):
        if any(holds(line, region) for line in lines):
            continue
        if region.length >= LINE_SHAPE * region.height:
            lines.append(spanning(row_with(region, regions, _WORD_GAP)))
        else:
            level = region.turned(-round(region.angle / 90))
            rows = (spanning(row_with(way, regions)) for way in (level, level.turned(1)))
            lines.append(max(rows, key=lambda row: row.length / row.height))
    return lines


def holds(line: Region, other: Region) -> bool:
    """Tell whether another region lies within a line, give or take half its height."""
    along, down = offset(line, other)
    return abs(down) < line.height / 3 and abs(along) + other.length / 2 < (line.length + line.height) / 2


def stacked_with(region: Region, regions: list[Region]) -> list[Region]:
    """Return the lines just under and over a region."""
    offsets = {other: offset(region, other) for other in _alike(region, regions)}
    near = (
        other
        for other, (along, down) in offsets.items()
        if 0.5 <= abs(down) / max(region.height, other.height) <= _LINE_STEP
        and abs(along) < (region.length + other.length) / 2
    )
    return sorted(near, key=lambda other: -offsets[other][1])


def spanning(row: list[Region]) -> Region:
    """Return one region over a row of pieces, in the direction of the longest."""
    leader = max(row, key=lambda region: region.length)
    corners = np.vstack([region.corners for region in row]) @ leader.axes.T
    low, high = corners.min(axis=0), corners.max(axis=0)
    x, y = ((low + high) / 2 @ leader.axes).tolist()
    length, height = (high - low).tolist()
    return Region(x, y, length, height, leader.angle)


def _alike(region: Region, regions: list[Region]) -> list[Region]:
    """The other regions of like size, pointed the same way. One digit alone has no way of its own."""
    alike = []
    for other in regions:
        turns = round((region.angle - other.angle) / 90)
        pointed = other.turned(turns)
        parallel = turns % 2 == 0 and abs(region.angle - other.angle - 90 * turns) < _SAME_WAY
        if (
            (other.x, other.y) != (region.x, region.y)
            and (parallel or other.length < 2.5 * other.height)
            and 1 / _SAME_SIZE < pointed.height / region.height < _SAME_SIZE
        ):
            alike.append(pointed)
    return alike
