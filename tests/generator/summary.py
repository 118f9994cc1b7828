"""Counts outcomes by the kind of request."""

from collections import Counter
from dataclasses import dataclass, field

from .trial import Outcome, Verdict


@dataclass
class Summary:
    outcomes: list[Outcome] = field(default_factory=list)

    def count(self, *verdicts: Verdict) -> int:
        return sum(outcome.verdict in verdicts for outcome in self.outcomes)

    def applied(self) -> int:
        return self.count(Verdict.RIGHT, Verdict.WRONG)

    def share(self) -> float:
        return self.applied() / len(self.outcomes)

    def text(self) -> str:
        kinds = sorted({outcome.request.kind for outcome in self.outcomes})
        parts = {k: Summary([o for o in self.outcomes if o.request.kind == k]) for k in kinds}
        lines = [f"{'':20}   asked applied   share refused   wrong  faults"]
        lines += [part.row(kind) for kind, part in (parts | {"all": self}).items()]
        lines += ["", "Refusals by code (one refusal may have several):"]
        for kind, part in parts.items():
            codes = Counter(code for outcome in part.outcomes for code in outcome.codes)
            if codes:
                lines.append(f"  {kind}: " + ", ".join(f"{c} {n}" for c, n in codes.most_common()))
        return "\n".join(lines)

    def row(self, label: str) -> str:
        rest = (self.count(one) for one in (Verdict.REFUSED, Verdict.WRONG, Verdict.FAULT))
        head = f"{label:20}{len(self.outcomes):8}{self.applied():8}{self.share():8.0%}"
        return head + "".join(f"{count:8}" for count in rest)
