package io.rocpulse.rocprof.attach;

import io.rocpulse.rocprof.ProfilerOptions;
import io.rocpulse.rocprof.ledger.Ledger;
import io.rocpulse.rocprof.tool.Rocprof;
import io.rocpulse.rocprof.tool.ToolRunner;

/** What was found ready on the node. A window keeps the one that it began with, whatever is reloaded meanwhile. */
record Context(ProfilerOptions options, Rocprof tool, ToolRunner runner, Ledger ledger) {}
