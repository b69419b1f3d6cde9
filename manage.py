#!/usr/bin/env python
"""Django's own commands, on the same data folder as `firestep`."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from firestep.lost_database import begin_a_new_folder

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "firestep.settings")
    try:
        begin_a_new_folder()
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"firestep: {error}")
    execute_from_command_line(sys.argv)
