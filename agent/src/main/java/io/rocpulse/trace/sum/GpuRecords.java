package io.rocpulse.trace.sum;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** All that the files say about one GPU. */
final class GpuRecords {
    final String label;
    final String folder;
    final Optional<AgentInfo> info;

    private final List<Sourced<DispatchTally>> dispatches = new ArrayList<>();
    private final List<Sourced<CounterTally>> counters = new ArrayList<>();
    private final List<Sourced<SpmTally>> spm = new ArrayList<>();
    private final List<Sourced<CopyTally>> copies = new ArrayList<>();

    /**
     * The pass that says what ran.
     *
     * @param otherRuns those of the passes that only add their counters
     */
    record Pass(List<Sourced<DispatchTally>> dispatches, Set<String> otherRuns) {
        /** Why it may not be one run. Its processes may follow each other, but then they are saved in one folder. */
        Optional<String> doubt() {
            for (Sourced<DispatchTally> part : dispatches) {
                Recording first = dispatches.get(0).recording();
                if (!part.recording().folder().equals(first.folder()) && !overlapsAnyIn(first.folder(), part)) {
                    return Optional.of(first.file() + " and " + part.recording().file() + " share no time, so they"
                            + " may be of different runs or machines; the time between them counts as idle");
                }
            }
            return Optional.empty();
        }

        private boolean overlapsAnyIn(String folder, Sourced<DispatchTally> part) {
            return dispatches.stream()
                    .anyMatch(other -> other.recording().folder().equals(folder)
                            && other.tally().footprint().overlaps(part.tally().footprint()));
        }
    }

    GpuRecords(String label, String folder, Optional<AgentInfo> info) {
        this.label = label;
        this.folder = folder;
        this.info = info;
    }

    void add(Recording recording, AgentTally agent) {
        add(recording, agent.dispatches());
        counters.add(new Sourced<>(recording, agent.counters()));
        spm.add(new Sourced<>(recording, agent.spm()));
        copies.add(new Sourced<>(recording, agent.copies()));
    }

    void add(Recording recording, DispatchTally tally) {
        dispatches.add(new Sourced<>(recording, tally));
    }

    /**
     * Runs with the same counters are ranks, and add up. Runs with different ones are passes over the same work, so
     * only one of them says what ran: if possible one without counters, whose kernels were not serialized.
     */
    Pass onePass() {
        Map<String, Set<String>> countersByRun = new HashMap<>();
        for (Sourced<CounterTally> part : counters) {
            countersByRun
                    .computeIfAbsent(part.recording().run(), run -> new HashSet<>())
                    .addAll(part.tally().counterNames());
        }
        List<Sourced<CounterTally>> counted = counters();
        Map<Set<String>, List<Sourced<DispatchTally>>> passes = new LinkedHashMap<>();
        for (Sourced<DispatchTally> part : tracedOrElseCounted(counted)) {
            Set<String> pass = countersByRun.getOrDefault(part.recording().run(), Set.of());
            if (pass.isEmpty() && !counted.isEmpty() && !ranAnyCountedKernel(part.tally(), counted)) {
                // A helper process whose kernels the filter left out belongs to the pass that it was saved with.
                Sourced<CounterTally> beside = counted.stream()
                        .filter(other -> other.recording()
                                .folder()
                                .equals(part.recording().folder()))
                        .findFirst()
                        .orElse(counted.get(0));
                pass = countersByRun.getOrDefault(beside.recording().run(), pass);
            }
            passes.computeIfAbsent(pass, key -> new ArrayList<>()).add(part);
        }
        List<Sourced<DispatchTally>> chosen = passes.isEmpty()
                ? List.of()
                : passes.getOrDefault(Set.of(), passes.values().iterator().next());
        Set<String> otherRuns = new HashSet<>();
        for (List<Sourced<DispatchTally>> pass : passes.values()) {
            otherRuns.addAll(Sourced.runsOf(pass));
        }
        otherRuns.removeAll(Sourced.runsOf(chosen));
        return new Pass(chosen, otherRuns);
    }

    /** Passes can share their dispatches' ids and even, where a format has none, their times; they are not copies. */
    List<Sourced<CounterTally>> counters() {
        Map<Set<String>, List<Sourced<CounterTally>>> passes = new LinkedHashMap<>();
        for (Sourced<CounterTally> part : counters) {
            passes.computeIfAbsent(part.tally().counterNames(), key -> new ArrayList<>())
                    .add(part);
        }
        List<Sourced<CounterTally>> distinct = new ArrayList<>();
        for (List<Sourced<CounterTally>> pass : passes.values()) {
            distinct.addAll(Sourced.distinct(pass));
        }
        return distinct;
    }

    List<Sourced<SpmTally>> spm() {
        return Sourced.distinct(spm);
    }

    List<Sourced<CopyTally>> copies() {
        return Sourced.distinct(copies);
    }

    /** Each run's kernel trace; for a run that has none, the dispatches that its counter records name. */
    private List<Sourced<DispatchTally>> tracedOrElseCounted(List<Sourced<CounterTally>> counted) {
        Set<String> tracedRuns = new HashSet<>();
        for (Sourced<DispatchTally> part : dispatches) {
            if (part.tally().footprint().count() > 0) {
                tracedRuns.add(part.recording().run());
            }
        }
        List<Sourced<DispatchTally>> all = new ArrayList<>(dispatches);
        for (Sourced<CounterTally> part : counted) {
            if (!tracedRuns.contains(part.recording().run())) {
                all.add(new Sourced<>(part.recording(), part.tally().dispatches));
            }
        }
        return Sourced.distinct(all);
    }

    private static boolean ranAnyCountedKernel(DispatchTally traced, List<Sourced<CounterTally>> counted) {
        return traced.names().stream()
                .anyMatch(
                        kernel -> counted.stream().anyMatch(part -> part.tally().has(kernel)));
    }
}
