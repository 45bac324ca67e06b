package io.rocpulse.trace.sum;

import java.util.Optional;

/** What one file says about one agent. */
public final class AgentTally {
    final String label;
    final Optional<AgentInfo> info;

    private final DispatchTally dispatches;
    private final CounterTally counters;
    private final SpmTally spm;
    private final CopyTally copies;

    AgentTally(String label, Optional<AgentInfo> info, Budget budget) {
        budget.take(32 * Budget.ENTRY_BYTES);
        this.label = label;
        this.info = info;
        this.dispatches = new DispatchTally(budget);
        this.counters = new CounterTally(budget);
        this.spm = new SpmTally(budget);
        this.copies = new CopyTally(budget);
    }

    public DispatchTally dispatches() {
        return dispatches;
    }

    public CounterTally counters() {
        return counters;
    }

    public SpmTally spm() {
        return spm;
    }

    public CopyTally copies() {
        return copies;
    }
}
