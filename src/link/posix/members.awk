# Picks a process tree out of a process table: the root's group and session, the processes already
# known, and all their descendants. Columns: pid [(name)] state parent group session tty foreground.
# A process is known by its PID and, where the table has it, its start time.
# "pid@group" stands for a process for as long as it is in that group.
function is_known(name) { return index(" " known " ", " " name " ") }
{
  pid = $1
  if (!sub(/^.*\) /, "")) sub(/^ *[0-9]+ +/, "")
  if ($1 ~ /^[ZX]/) next
  parent[pid] = $2
  identity = pid "." $20
  line[pid] = identity " " $3 " " $6
  if ($3 == root || $4 == root || is_known(identity) || is_known(pid "@" $3)) member[pid] = 1
}
END {
  # No table means that it could not be read.
  if (NR == 0) exit 1
  for (pid in parent) {
    depth = 0
    for (up = pid; (up in parent) && !(up in member) && depth++ < 1000; up = parent[up]) {}
    if (up in member) print line[pid]
  }
}
