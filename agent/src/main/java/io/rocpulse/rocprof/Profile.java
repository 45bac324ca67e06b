package io.rocpulse.rocprof;

import java.util.List;
import java.util.Optional;

/**
 * What a workload can ask for by name.
 *
 * @param counterSet names one of the sets that each architecture defines
 * @param counters further counters, by name
 * @param spm whether the counters are streamed, and not read once per dispatch
 */
public record Profile(
        String name, boolean copies, boolean ranges, Optional<String> counterSet, List<String> counters, boolean spm) {
    public boolean hasCounters() {
        return counterSet.isPresent() || !counters.isEmpty();
    }
}
