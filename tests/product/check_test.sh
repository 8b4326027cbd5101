#!/usr/bin/env bash
# weft check.
# shellcheck source=tests/product/checks.sh
source "$(dirname "$0")/checks.sh"
weft=$build/bin/weft json=$scratch/reports.json

# Runs a kernel twice, in processes whose failures are ignored.
cat >"$scratch/careless" <<'END'
#!/usr/bin/env bash
for _ in 1 2; do
    printf '#line 1 "a \\"b\\".cl"\nkernel void reverse(global int *a, long how) { %s; }' "$1" |
        "$build/tests/product/debugged_host" '' || true
done
END
chmod +x "$scratch/careless"

expect 0 'weft check: 1 kernel checked, 0 reports$' \
    "$weft" check --json "$json" "$scratch/careless" 'a[get_global_id(0)] = 1'
expect 0 '^\{"status":0,"kernels":1,"reports":\[\]\}$' jq --compact-output . "$json"
expect 1 $'1 kernel checked, 1 report\n +1 out of bounds$' \
    "$weft" check --json="$json" -- "$scratch/careless" 'a[get_global_id(0) + 1] = 1'
expect 0 '^out of bounds\|reverse\|a "b"\.cl\|1\|31\|kernel reverse, line 1 .*\(size 128\)$' \
    jq --raw-output '.reports[] | [.kind, .kernel, .file, .line, .work_item[], .message] | join("|")' "$json"

expect 3 '0 kernels checked.*WEFT_DEVICE_TYPE=gpu.*status 3$' "$weft" check sh -c 'exit 3'
# shellcheck disable=SC2016 # the program's shell expands it
expect 143 'status 143$' "$weft" check sh -c 'kill $PPID; exec sleep 100'
expect 127 'cannot run' "$weft" check "$scratch/absent"
expect 125 'cannot write' "$weft" check --json "$scratch/absent/file" true
expect 2 'needs a program' "$weft" check --json "$json"
expect 2 "does not take '--xml'" "$weft" check --xml true
