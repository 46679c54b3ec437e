"""Print the calibration of each preset that is not fitted: python scripts/calibrate.py GUM_TRAIN"""

import sys
from pathlib import Path

from marscope.corpus.final import load_gold
from marscope.evaluation.run import Run
from marscope.pipeline.inputs import Inputs
from marscope.rules.presets import UNFITTED
from marscope.studies.training.scores import calibrate

for preset in (preset for preset in UNFITTED.values() if not preset.method.by_kind):
    corpus, _ = load_gold(Inputs([Path(sys.argv[1])], edits=False), preset.method)
    print(preset.name, tuple(calibrate([Run.of(corpus, preset)])))
