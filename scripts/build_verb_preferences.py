"""How often each verb's arguments are animate: python scripts/build_verb_preferences.py"""

import gzip

from marscope.verbs.dataset import ALL_COUNTS, Dataset
from marscope.verbs.features import extended_features
from marscope.verbs.lexicon import PLACES, PREFERENCES_FILE

FEWEST_USES = 20


def main() -> None:
    lines = []
    for verb, seen in sorted(Dataset(ALL_COUNTS).counts.verbs.items()):
        if seen.uses >= FEWEST_USES:
            features = extended_features(seen)
            shares = (f"{features[f'animate {place}']:.3f}" for place in PLACES)
            lines.append("\t".join([verb, *shares]))
    PREFERENCES_FILE.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
