#!/usr/bin/env python
"""Django's commands and Firestep's, on the same data folder as `firestep`."""

import os
import sys

from django.core.management import execute_from_command_line

from firestep.startup import set_up
from firestep.stopping import reporting_errors

if __name__ == "__main__":
    with reporting_errors():
        set_up(sys.argv[1] if sys.argv[1:] else "", os.environ.get("DJANGO_SETTINGS_MODULE"))
    execute_from_command_line(sys.argv)
