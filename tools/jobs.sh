# Runs shell functions as jobs, for ./x: each as soon as those that it needs have passed, and several at once.
# `needs_of JOB` names the jobs that one needs. This keeps to bash 3.2, which macOS has.

# plan JOB...: adds to `planned` these jobs, each after all that it needs.
plan() {
    local job
    for job; do
        plan $(needs_of "$job")
        [[ " $planned " == *" $job "* ]] || planned="$planned $job"
    done
}

# The jobs, one after another, with their output as it comes.
run_in_series() {
    local planned= job
    plan "$@"
    for job in $planned; do "$job"; done
}

# The jobs, overlapped. Each one's output is shown whole when it ends, and a failure stops only the jobs that need it.
run_overlapped() {
    local planned= waiting passed= failed= job still_waiting
    plan "$@"
    waiting=$planned running= logs=$target_folder/logs
    rm -rf "$logs" && mkdir -p "$logs"
    trap interrupt_jobs EXIT
    trap 'exit 130' INT
    while [ -n "$waiting$running" ]; do
        still_waiting=
        for job in $waiting; do
            start_if_ready "$job"
        done
        waiting=$still_waiting
        sleep 0.2
        collect_ended
    done
    trap - EXIT INT
    [ -z "$failed" ] || { progress "Did not pass:$failed. The output is above, and in $logs" && exit 1; }
    progress "All passed, in $SECONDS s"
}

start_if_ready() {
    local need is_ready=yes
    for need in $(needs_of "$1"); do
        if [[ " $failed " == *" $need "* ]]; then
            progress "Not run: $1, which needs $need"
            failed="$failed $1"
            return
        fi
        [[ " $passed " == *" $need "* ]] || is_ready=
    done
    [ -n "$is_ready" ] || { still_waiting="$still_waiting $1" && return; }
    progress "Started: $1"
    # Job control gives it a process group of its own, and lets it hear SIGINT.
    set -m
    "$1" >"$logs/$1.log" 2>&1 </dev/null &
    set +m
    running="$running $1:$!:$SECONDS"
}

collect_ended() {
    local entry job process started still_running=
    for entry in $running; do
        IFS=: read -r job process started <<<"$entry"
        if kill -0 "$process" 2>/dev/null; then
            still_running="$still_running $entry"
            continue
        fi
        [ ! -s "$logs/$job.log" ] || { progress "The output of $job" && cat "$logs/$job.log"; }
        if wait "$process"; then
            passed="$passed $job"
            progress "Passed: $job, in $((SECONDS - started)) s"
        else
            failed="$failed $job"
            progress "FAILED: $job, in $((SECONDS - started)) s"
        fi
    done
    running=$still_running
}

# As Ctrl-C would, so that the test runners close their browsers and servers.
interrupt_jobs() {
    local entry process
    for entry in $running; do
        IFS=: read -r _ process _ <<<"$entry"
        kill -INT -- "-$process" 2>/dev/null || true
    done
    wait
}
