package io.rocpulse.rocprof.launch;

import io.rocpulse.rocprof.KernelFilter;
import io.rocpulse.rocprof.Profile;
import io.rocpulse.rocprof.Skip;
import io.rocpulse.rocprof.counters.Avail;
import io.rocpulse.rocprof.counters.CounterPlan;
import io.rocpulse.rocprof.counters.SpmSupport;
import io.rocpulse.rocprof.tool.Rocprof;
import io.rocpulse.rocprof.tool.ToolException;
import io.rocpulse.rocprof.tool.ToolRunner;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Works out rocprofv3's options for each run of a command.
 *
 * @param driverVersion of the amdgpu module; empty when unknown
 */
public record Passes(Rocprof tool, ToolRunner runner, String driverVersion) {
    public List<List<String>> of(Profile profile, Optional<KernelFilter> kernels, Extras extras)
            throws Skip, ToolException {
        List<List<String>> exclusive = new ArrayList<>(counterOptions(profile));
        exclusive.addAll(extras.exclusiveOptions());
        List<List<String>> passes = new ArrayList<>();
        for (List<String> own : exclusive.isEmpty() ? List.of(List.<String>of()) : exclusive) {
            List<String> options = new ArrayList<>(profile.traceOptions(extras.formatNames()));
            if (extras.sysTrace() && passes.isEmpty()) {
                options.add("--sys-trace");
            }
            options.addAll(own);
            if (!own.isEmpty()) {
                kernels.map(KernelFilter::option).ifPresent(options::add);
            }
            requireOffered(options);
            passes.add(options);
        }
        return passes;
    }

    private List<List<String>> counterOptions(Profile profile) throws Skip, ToolException {
        if (profile.spm()) {
            SpmSupport.requireFlag(tool, "--spm");
            SpmSupport.requireDriver(driverVersion);
        }
        return profile.hasCounters()
                ? new CounterPlan(new Avail(tool.installation(), runner, 0), profile).passes()
                : List.of();
    }

    private void requireOffered(List<String> options) throws ToolException {
        for (String option : options) {
            String flag = option.replaceFirst("(?s)=.*", "");
            if (flag.startsWith("--") && !tool.offers(flag)) {
                throw new ToolException("this rocprofv3 (" + tool.version() + ") has no " + flag);
            }
        }
    }
}
