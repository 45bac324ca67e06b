package io.rocpulse.rocprof.launch;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Output that rocpulse asks for on behalf of other viewers, and does not read. */
public record Extras(boolean sysTrace, boolean pcSampling, boolean threadTrace, Set<Format> keep) {
    public enum Format {
        ROCPD("*_results.db: open it in ROCm Optiq."),
        PFTRACE("*_results.pftrace: open it in Perfetto (https://ui.perfetto.dev).");

        private final String viewer;

        Format(String viewer) {
            this.viewer = viewer;
        }
    }

    public boolean any() {
        return sysTrace || pcSampling || threadTrace || !keep.isEmpty();
    }

    /** A sentence for each kind of file: what it is called, and what opens it. */
    public List<String> viewers() {
        List<String> viewers =
                new ArrayList<>(formats().stream().map(format -> format.viewer).toList());
        if (threadTrace) {
            viewers.add("ui_output_agent_*: open one of these folders in ROCprof Compute Viewer.");
        }
        if (pcSampling) {
            viewers.add("*_pc_sampling_host_trap.csv: a row per sample, for a spreadsheet or a script.");
        }
        return viewers;
    }

    List<String> formatNames() {
        return formats().stream()
                .map(format -> format.name().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** A system trace is of no use without a timeline viewer. */
    private Set<Format> formats() {
        Set<Format> formats = EnumSet.noneOf(Format.class);
        formats.addAll(sysTrace && keep.isEmpty() ? Set.of(Format.PFTRACE) : keep);
        return formats;
    }
}
