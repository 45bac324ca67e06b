package io.rocpulse.trace.sum;

import io.rocpulse.trace.KernelSummary;
import io.rocpulse.trace.Total;
import java.util.Optional;

/** One kernel's calls on one agent. */
record KernelTally(Name name, Total total, Optional<KernelSummary.Percentiles> percentiles) {}
