"""Where one document ends and the next begins. docs/stacks.md explains how."""

from sortroom.cutting.planning import SURE, Cues, Plan, plan
from sortroom.cutting.sheet import Print, Sheet
from sortroom.cutting.weighing import chance

__all__ = ["SURE", "Cues", "Plan", "Print", "Sheet", "chance", "plan"]
