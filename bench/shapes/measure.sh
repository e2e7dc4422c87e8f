#!/bin/sh
# Usage: measure.sh WEFT FOLDER
# Takes a project that shapes has just written through the commands, and prints the CPU seconds and peak MiB of each.
# It needs GNU time.
set -eu
weft=$(realpath "$1")
cd "$2"

step() {
	name=$1
	shift
	/usr/bin/time -o usage -f '%U %S %M' "$weft" "$@" >"$name.log" 2>&1 || name="$name(failed)"
	tail -n 1 usage | awk -v name="$name" '{ printf "%s %.2f s %d MiB\n", name, $1 + $2, $3 / 1024 }'
}

step first plan --auto-apply --execution-time 2024-02-01
step no-change plan --auto-apply --execution-time 2024-02-01
sed -i 's/\* 2/* 3/' models/root.sql
step dev plan dev --auto-apply --execution-time 2024-02-01
step promote plan --auto-apply --execution-time 2024-02-01
step run run --execution-time 2024-02-02
step render render s.last
step lint lint
step lineage lineage s.last amount
step janitor janitor --ignore-ttl
echo y | step destroy destroy
