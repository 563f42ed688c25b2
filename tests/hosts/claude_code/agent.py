"""Scripted stand-ins for the model."""

import json
import re
import shlex

from evals.rig.api import text_in, tool, tool_results


def answering(decide, verb="apply"):
    """Answers the brief with `decide(cards)`, then passes the output on."""

    def script(request):
        if results := tool_results(request):
            return results[-1]
        text = text_in(request["messages"])
        plan = re.search(r"(?m)^PLAN (\w+)\n(?s:(.*?))END OF BRIEF", text)
        if not plan:
            return text
        cards = [json.loads(line) for line in plan[2].split("\n") if line.startswith("{")]
        decisions = shlex.quote(json.dumps(decide(cards), ensure_ascii=False))
        return tool(
            "Bash", command=f"promote-memory {verb} --plan {plan[1]} --decisions {decisions}"
        )

    return script


PROMOTE_ALL = answering(
    lambda cards: [{"id": c["id"], "do": "promote"} for c in cards if "kind" in c]
)
