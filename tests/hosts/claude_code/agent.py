"""Scripted stand-ins for the model."""

import json
import re
import shlex

from evals.rig.api import text_in, tool, tool_results


def answering(decide, verb="apply"):
    """Answers the brief with `decide(cards)`, then passes the output on."""

    def script(request):
        results = tool_results(request)
        text = results[-1] if results else text_in(request["messages"])
        plan = re.search(r"(?m)^PLAN (\w+)\n(?s:(.*?))END OF BRIEF", text)
        if not plan:
            return text
        page = re.match(r"PAGE (\d+)", plan[2])
        answered = f"--plan {plan[1]}" + (f" --page {page[1]}" if page else "")
        cards = [json.loads(line) for line in plan[2].split("\n") if line.startswith("{")]
        decisions = shlex.quote(json.dumps(decide(cards), ensure_ascii=False))
        return tool("Bash", command=f"promote-memory {verb} {answered} --decisions {decisions}")

    return script


PROMOTE_ALL = answering(
    lambda cards: [{"id": c["id"], "do": "promote"} for c in cards if "kind" in c]
)
