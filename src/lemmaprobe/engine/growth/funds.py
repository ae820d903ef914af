"""What the climb along a claim's limits may spend."""

from typing import NamedTuple


class Funds(NamedTuple):
    work: float  # for all limits together
    reserve: float  # more for one limit, on draws and further rungs, while its trend is open
    joint_reserve: float  # the same for the joint limit, which the user did not ask for
    extension: float  # of that, for further rungs of a limit that already grows like a power
    last_call: float  # for draws alone, where noise would leave a declared limit undecided
    rung_reserve: float  # the most for one instance
    glances: float  # for the instances of one limit that its search passed over for their cost
    joint_glance: float  # the joint limit passes over an instance whose first look costs more
    joint_look: float  # and ends before a rung whose interval would
    deep_look: float  # for one instance that plain draws do not see
    audit: float  # for one instance whose mean may hide a jump
    race: float  # for one instance of a climb
    instances: int  # a rung's search has a share of these
