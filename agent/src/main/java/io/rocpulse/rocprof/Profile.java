package io.rocpulse.rocprof;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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

    public Profile withoutCounters() {
        return new Profile(name, copies, ranges, Optional.empty(), List.of(), false);
    }

    public Profile withoutPhases() {
        return new Profile(name, false, false, counterSet, counters, spm);
    }

    /**
     * rocprofv3's options, but for the counters. CSV is the cheapest to write, but has no SPM and no copy sizes.
     *
     * @param moreFormats to write beside the one that we read
     */
    public List<String> traceOptions(List<String> moreFormats) {
        Set<String> formats = new LinkedHashSet<>(List.of(copies || spm ? "json" : "csv"));
        formats.addAll(moreFormats);
        List<String> options = new ArrayList<>(List.of("--agent-index", "absolute", "--output-format"));
        options.addAll(formats);
        if (!spm) {
            options.add("--kernel-trace");
        }
        if (copies) {
            options.add("--memory-copy-trace");
        }
        if (ranges) {
            options.add("--marker-trace");
        }
        return options;
    }
}
