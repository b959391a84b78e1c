#!/bin/sh
# Outlives the hub's process just long enough to clean up after it, however it ended.
# Each line of input lists the process groups now running; $1 is the connection's folder.
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
rm -rf -- "$1"
