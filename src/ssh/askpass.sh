#!/bin/sh
# ssh runs this with a prompt, and reads the answer from its output.
exec "$FARHAND_ASKPASS_NODE" -- "$FARHAND_ASKPASS_CLIENT" "$1"
