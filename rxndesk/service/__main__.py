import os
import sys

from rxndesk.pipes import take_standard_output
from rxndesk.service.server import Server

Server(take_standard_output()).serve(sys.stdin.buffer)
os._exit(0)  # without waiting for models that are still loading
