"""A result as JSON for programs."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzy_block.block import port_values
from fuzzy_block.plotting.wording import time_text
from fuzzy_block.results import Episode, Result
lazy from fuzzy_block.results.rules import RuleResult
lazy from fuzzy_block.results.tables import episode_rows


def as_json(results: Mapping[str, Result | RuleResult]) -> str:
    """The first block's values at the top level; with several blocks, all of them as well."""
    objects = {
        name: _plain(_of_clusters(result) if isinstance(result, Result) else _of_rules(result))
        for name, result in results.items()
    }
    first: dict[str, Any] = next(iter(objects.values()), {})
    return json.dumps(first | {"blocks": objects} if len(objects) > 1 else first, allow_nan=False)


def _of_clusters(result: Result) -> dict[str, object]:
    summary = result.summary
    values = {
        **port_values(result),
        "centers": result.centers,
        "J": result.objective,
        "algorithm": result.algorithm,
        "names": result.names,
        "cluster_names": result.cluster_names,
        "rows": result.data.count,
        "sizes": result.sizes,
        "scales": result.scales,
        "iterations": result.iterations,
        "converged": result.converged,
        "covariances": result.covariances,
        "sigmas": result.sigmas,
        "chosen": result.chosen,
        "validity_table": result.validity_table,
        "summary": [regime._asdict() for regime in (*summary, summary.unassigned) if regime],
        "telling": summary.telling,
        "episodes": [_episode(result, episode) for episode in result.episodes],
        "notes": result.notes,
    }
    return {key: value for key, value in values.items() if value is not None}


def _episode(result: Result, episode: Episode) -> dict[str, object]:
    values = episode._asdict() | {"rows": [episode.rows.start, episode.rows.stop]}
    if (written := result.table.written_times) is not None:
        values["start"], values["end"] = (written[row] for row in episode_rows(result, episode))
    return values


def _of_rules(result: RuleResult) -> dict[str, object]:
    model = result.model
    facts = ("names", "target", "centers", "sigmas", "coefficients", "error", "linear_error")
    return {
        **{name: getattr(model, name) for name in (*facts, "chosen")},
        "rules": model.sentences(),
        "rows": len(result.modelled),
        **({} if result.fitted or result.error is None else {"log_error": result.error}),
        "notes": result.notes,
    }


def _plain(value: object) -> Any:
    match value:
        case np.datetime64():
            return time_text(value).replace(" ", "T")
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case Mapping():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return list(map(_plain, value))
        case float() if not math.isfinite(value):
            return None
    return value
