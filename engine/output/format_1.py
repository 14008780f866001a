"""The one migration: the manifest of project format 1, rewritten as that of format 2."""

from typing import Any

# Format 1 stored the stop reason as an English sentence, which holds one of these.
_STOP_REASONS = {
    "epoch limit": "epoch_limit",
    "weights moved": "movement",
    "mean error on the training": "train_mean_error",
    "mean error on the test": "test_mean_error",
    "largest error on the training": "train_largest_error",
    "largest error on the test": "test_largest_error",
    "training rows were recognised": "train_recognised",
    "test rows were recognised": "test_recognised",
}


def migrated(old: dict[str, Any]) -> dict[str, Any]:
    """Its one analysis keeps its arrays at the top of the zip, and its sentences as they were worded."""
    clusters = [_cluster(segment, identity) for identity, segment in enumerate(old["segments"], 1)]
    model = {
        "recipe": old["recipe"],
        "coding": old["encoding"],
        "lattice": old["lattice"],
        "clusters": clusters,
        "next_cluster_id": len(clusters) + 1,
        "unusual": old["unusual"],
        "target": old["target"],
        "refined_cells": old["refined_cells"],
    }
    sentence, verdict = old["outcome"]["stop_reason"], old["verdict"]
    reason = next((reason for words, reason in _STOP_REASONS.items() if words in sentence), "by_user")
    results = {
        "plans": [_plan(plan) for plan in old["plans"]],
        "outcome": {**old["outcome"], "stop_reason": reason},
        "verdict": {**verdict, "basis": "borders", "stored_summary": verdict["summary"]},
        "edited": old["edited"],
    }
    analysis = {
        "id": 1,
        "name": "",
        "folder": "",
        "model": model,
        "results": results if old["has_rows"] else None,
    }
    return {"format": 2, "current_id": 1, "analyses": [analysis]}


def _plan(plan: dict[str, Any]) -> dict[str, Any]:
    return {**plan, "reason": {"message": plan["reason"]} if plan["reason"] else None}


def _cluster(segment: dict[str, Any], identity: int) -> dict[str, Any]:
    own = segment["fixed_name"]
    return {
        "id": identity,
        "name": segment["name"] if own else "",
        "colour": segment["colour"],
        "rows": segment["rows"],
        "stored_wording": {"name": "" if own else segment["name"], "description": segment["description"]},
    }
