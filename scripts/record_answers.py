"""Print a digest of every preset's answers, totals and reasons, for each document and scope:
python scripts/record_answers.py PATH [PRESET...]

Run it before and after a change that must alter no answer, and compare the two outputs.
"""

import hashlib
import json
import sys
from itertools import groupby
from operator import attrgetter

import marscope
from marscope.rules.presets import PRESETS

path, *presets = sys.argv[1:]
for preset in presets or PRESETS:
    for mentions in ("pronouns", "all"):
        answers = marscope.resolve(path, preset=preset, mentions=mentions, explain=True)
        for document, own in groupby(answers, attrgetter("doc")):
            fields = json.dumps([answer.to_json() | {"path": None} for answer in own])
            digest = hashlib.sha256(fields.encode()).hexdigest()[:16]
            print(preset, mentions, document, digest, flush=True)
