"""A small integer program, and the search that solves it with OR-Tools.

The relaxation of a rummy position is nearly integral, so a few branches over GLOP
usually settle it before CP-SAT would have finished loading. CP-SAT takes the rest.
"""

import heapq
import math
import time
from collections.abc import Iterable
from dataclasses import dataclass

from ortools.linear_solver import linear_solver_pb2 as pb
from ortools.linear_solver import pywraplp

from rummyscan.solver.text.errors import SolverError

Terms = dict[int, int]  # a coefficient for each variable
Bounds = dict[int, tuple[int, int]]

MOST_BRANCHES = 400
_GLOP = "use_preprocessing:false use_scaling:false use_dual_simplex:true"
_CP_SAT = "num_workers:1 linearization_level:2 cp_model_probing_level:0 symmetry_level:0"


@dataclass(frozen=True)
class Outcome:
    """The best values found, if any. With `proven`, none are better, or none exist."""

    values: list[int] | None
    proven: bool


def total(variables: Iterable[int], coefficient: int = 1) -> Terms:
    return dict.fromkeys(variables, coefficient)


class Program:
    """Maximise the sum of gains over whole numbers from 0 to each variable's limit."""

    def __init__(self) -> None:
        self.gains: list[int] = []
        self.limits: list[int] = []
        self._priorities: list[int] = []
        self._model = pb.MPModelProto(maximize=True)

    def variable(self, most: int, gain: int = 0, *, priority: int = 0) -> int:
        """Add a variable, and give its number. Those of higher `priority` are branched on first."""
        self._priorities.append(priority)
        self.gains.append(gain)
        self.limits.append(most)
        return len(self.gains) - 1

    def require(self, terms: Terms, low: float = -math.inf, high: float = math.inf) -> None:
        self._model.constraint.add(
            var_index=terms, coefficient=terms.values(), lower_bound=low, upper_bound=high
        )

    def solve(self, deadline: float) -> Outcome:
        """Find the best values by the `deadline`, which is a reading of `time.monotonic`."""
        del self._model.variable[:]
        add = self._model.variable.add
        for gain, most in zip(self.gains, self.limits, strict=True):
            add(lower_bound=0, upper_bound=most, objective_coefficient=gain)
        outcome = self._branch(deadline)
        if outcome.proven or time.monotonic() >= deadline:
            return outcome
        return self._cp_sat(outcome.values, deadline)

    def _worth(self, values: list[int] | None) -> float:
        return -math.inf if values is None else sum(map(int.__mul__, self.gains, values))

    def _branch(self, deadline: float) -> Outcome:
        glop = pywraplp.Solver.CreateSolver("GLOP")
        if problem := glop.LoadModelFromProto(self._model):
            raise SolverError(problem)
        glop.SetSolverSpecificParametersAsString(_GLOP)
        best: list[int] | None = None
        worth = -math.inf
        applied: Bounds = {}
        waiting: list[tuple[float, int, Bounds]] = [(-math.inf, 0, {})]  # most promising first
        answer = pb.MPSolutionResponse()
        for branch in range(1, MOST_BRANCHES + 1):
            # Gains are whole numbers, so a branch must promise at least one more.
            if not waiting or -waiting[0][0] <= worth:
                return Outcome(best, proven=True)
            if time.monotonic() >= deadline:
                break
            bounds = heapq.heappop(waiting)[2]
            for i, _ in applied.items() - bounds.items():
                glop.variable(i).SetBounds(0, self.limits[i])
            for i, limits in bounds.items() - applied.items():
                glop.variable(i).SetBounds(*limits)
            applied = bounds
            status = glop.Solve()
            if status == glop.INFEASIBLE:
                continue
            if status != glop.OPTIMAL:
                break
            glop.FillSolutionResponseProto(answer)
            promise = math.floor(answer.objective_value + 0.01)
            if promise <= worth:
                continue
            values = list(answer.variable_value)
            split = [i for i, value in enumerate(values) if 1e-6 < value % 1 < 1 - 1e-6]
            if not split:
                best = [round(value) for value in values]
                worth = self._worth(best)
                continue
            i = max(
                (self._priorities[i], abs(self.gains[i]), -abs(values[i] % 1 - 0.5), i)
                for i in split
            )[-1]
            low, high = bounds.get(i, (0, self.limits[i]))
            down, up = (low, math.floor(values[i])), (math.ceil(values[i]), high)
            heapq.heappush(waiting, (-promise, -2 * branch, {**bounds, i: down}))
            heapq.heappush(waiting, (-promise, -2 * branch - 1, {**bounds, i: up}))
        return Outcome(best, proven=False)

    def _cp_sat(self, best: list[int] | None, deadline: float) -> Outcome:
        request = pb.MPModelRequest(
            model=self._model,
            solver_type=pb.MPModelRequest.SAT_INTEGER_PROGRAMMING,
            solver_time_limit_seconds=max(deadline - time.monotonic(), 0.001),
            solver_specific_parameters=_CP_SAT,
        )
        for variable in request.model.variable:
            variable.is_integer = True
        if best:
            request.model.solution_hint.var_index.extend(range(len(best)))
            request.model.solution_hint.var_value.extend(best)
        answer = pb.MPSolutionResponse()
        pywraplp.Solver.SolveWithProto(request, answer)
        if answer.status in (pb.MPSOLVER_OPTIMAL, pb.MPSOLVER_FEASIBLE):
            found = [round(value) for value in answer.variable_value]
            return Outcome(max(found, best, key=self._worth), answer.status == pb.MPSOLVER_OPTIMAL)
        if answer.status == pb.MPSOLVER_INFEASIBLE and best is None:
            return Outcome(None, proven=True)
        if answer.status == pb.MPSOLVER_NOT_SOLVED or time.monotonic() >= deadline:
            return Outcome(best, proven=False)
        raise SolverError(f"CP-SAT answered {pb.MPSolverResponseStatus.Name(answer.status)}")
