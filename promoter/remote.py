"""Calls a verb on the server that PROMOTER_URL names. It needs only the standard library."""

from __future__ import annotations

import http.client
import json
import os
import threading
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from promoter import git
from promoter.context import Context
from promoter.refusal import Refusal

_MOST_BYTES = 2**24


def call(
    context: Context, verb: str, arguments: Mapping[str, Any], directory: str, seconds: int = 10
) -> Any:
    variables = context.variables
    if not (token := variables.get("PROMOTER_TOKEN", "").strip()):
        hint = "Make one on the server: promote-memory token add NAME --scope write"
        raise Refusal("PROMOTER_URL is set, but PROMOTER_TOKEN is not", hint, "forbidden")
    body = json.dumps({**arguments, **_which_project(context, directory)})
    answers: list[Any] = []
    # A socket's timeout covers neither looking up a name nor an answer that trickles.
    thread = threading.Thread(
        target=lambda: answers.append(_post(variables["PROMOTER_URL"], verb, token, body)),
        daemon=True,
    )
    thread.start()
    thread.join(seconds)
    answer = answers[0] if answers else _unreachable(f"no answer in {seconds} seconds")
    if isinstance(answer, Refusal):
        raise answer
    return answer


def _which_project(context: Context, directory: str) -> dict[str, object]:
    variables, tree = context.variables, git.work_tree(context.absolute(directory))
    root, project = git.main_tree(tree), variables.get("PROMOTER_PROJECT", "")
    repository = {
        "name": os.path.basename(root),
        "remote": git.main_remote(root),
        "root_commit": "" if project else git.root_commit(root, variables),
        "branch": git.branch(tree, variables),
        "commit": git.commit(tree, variables),
    }
    return {"project": project, "repository": repository}


def _post(url: str, verb: str, token: str, body: str) -> Any:
    """It follows no redirect, so the token goes nowhere else."""
    kinds = {"http": http.client.HTTPConnection, "https": http.client.HTTPSConnection}
    try:
        address = urlsplit(url.strip())
        if address.scheme not in kinds:
            return _unreachable("it does not start with http:// or https://")
        connection = kinds[address.scheme](address.netloc.rpartition("@")[2], timeout=30)
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        connection.request("POST", f"{address.path.rstrip('/')}/api/v1/{verb}", body, headers)
        response = connection.getresponse()
        answer = {**json.loads(response.read(_MOST_BYTES))}
        connection.close()
        if response.status == 200:
            return answer
        return Refusal(answer["error"], answer["hint"], answer["code"])
    except (OSError, http.client.HTTPException) as error:
        return _unreachable(str(error))
    except (ValueError, TypeError, KeyError):
        return _unreachable("the address or the token is malformed, or it is not our server")


def _unreachable(cause: str) -> Refusal:
    hint = "Check that `promote-memory serve` runs there, or unset PROMOTER_URL."
    return Refusal(f"Cannot reach the server in PROMOTER_URL: {cause}", hint, "unreachable")
