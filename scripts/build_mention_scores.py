"""Fit the scores that all presets share for whole chains: build_mention_scores.py GUM_TRAIN"""

import sys
from dataclasses import replace
from pathlib import Path

from marscope.corpus.final import load_gold
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import MENTION_SCORES, save_preset
from marscope.rules.presets import MENTIONS, UNFITTED
from marscope.studies.training.mentions import fit_mentions

inputs, blank = Inputs([Path(sys.argv[1])], edits=False), UNFITTED["recent"]
start = replace(blank, method=replace(blank.method, mentions=MENTIONS))
corpus, _ = load_gold(inputs, start.method)
parser = pipeline_for(inputs).parser_name
comments = [
    f"Fitted by scripts/build_mention_scores.py on {len(corpus.entries)} documents; {parser}.",
    "Only the scores and the digests are read. A list has a score for each kind of mention.",
]
save_preset(MENTION_SCORES, fit_mentions(corpus.entries, start), comments)
