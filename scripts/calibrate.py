"""Print the calibration of each preset that is not fitted: python scripts/calibrate.py GUM_TRAIN"""

import sys
from pathlib import Path

from marscope.evaluation.run import Run
from marscope.inputs import Inputs
from marscope.mars.presets import UNFITTED
from marscope.tuning.training import calibrate

for settings in (settings for settings in UNFITTED.values() if not settings.method.by_kind):
    corpus, _ = Inputs([Path(sys.argv[1])], edits=False).gold(settings.method)
    print(settings.name, tuple(calibrate([Run.of(corpus, settings)])))
