"""Uptake tracks which RL post-training methods reach the open-source training frameworks."""

import sys

from uptake.moved_modules import MovedModules

sys.meta_path.append(MovedModules())
