import os
import sys

from rxndesk.service.server import Server

# Replies get the real standard output to themselves; whatever a library prints goes to errors.
replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
Server(replies).serve(sys.stdin.buffer)
os._exit(0)  # without waiting for models that are still loading
