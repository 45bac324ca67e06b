package io.rocpulse.settings;

import io.rocpulse.rocprof.MultiGpu;
import io.rocpulse.rocprof.Profile;
import io.rocpulse.rocprof.ProfilerOptions;
import io.rocpulse.rocprof.ProfilerOptions.Limits;
import io.rocpulse.rocprof.ProfilerOptions.Pace;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** How workloads are sampled. */
public record RocprofSettings(ProfilerOptions options) {
    private static final Duration DAY = Duration.ofDays(1);
    /** rocprofv3 expands % and $ in paths, inside the workload. */
    private static final String FOLDER = "(/[\\w+@=-][\\w.+@=-]*)+/?";

    static RocprofSettings read(Section root) {
        Section rocprof = root.section("rocprof");
        Map<String, Profile> profiles = profiles();
        return new RocprofSettings(new ProfilerOptions(
                rocprof.flag("enabled"),
                rocprof.optionalPath("path"),
                profiles,
                allowed(rocprof, profiles.keySet()),
                rocprof.choice("multi-gpu", MultiGpu.class),
                false,
                pace(rocprof),
                limits(rocprof),
                folders(rocprof),
                rocprof.integer("top-kernels", 0, 200)));
    }

    private static Pace pace(Section rocprof) {
        return new Pace(
                rocprof.duration("window", Duration.ofMillis(10), Duration.ofMinutes(2)),
                rocprof.duration("period", Duration.ofMillis(100), DAY),
                rocprof.integer("max-windows", 1, 64),
                rocprof.number("max-duty", 0.001, 1));
    }

    private static Limits limits(Section rocprof) {
        return new Limits(
                rocprof.bytes("max-output", 16L << 10, 16L << 30),
                rocprof.duration("timeout", Duration.ofSeconds(1), Duration.ofHours(1)),
                rocprof.has("kill-after")
                        ? Optional.of(rocprof.duration("kill-after", Duration.ZERO, DAY))
                        : Optional.empty(),
                rocprof.duration("suspend-for", Duration.ZERO, DAY));
    }

    private static List<Path> folders(Section rocprof) {
        List<String> folders = rocprof.texts("folders");
        if (folders.isEmpty() || !folders.stream().allMatch(folder -> folder.matches(FOLDER))) {
            throw rocprof.invalid("folders", "must list absolute paths made of letters, digits and . _ + @ = -");
        }
        return folders.stream().map(Path::of).toList();
    }

    private static Set<String> allowed(Section rocprof, Set<String> defined) {
        Set<String> allowed = new TreeSet<>(rocprof.texts("allow"));
        for (String name : allowed) {
            if (!defined.contains(name)) {
                throw rocprof.invalid(
                        "allow", "names " + name + ", which is none of the profiles " + String.join(", ", defined));
            }
        }
        return Collections.unmodifiableSet(allowed);
    }

    private static Map<String, Profile> profiles() {
        return Map.of("kernels", new Profile("kernels", false, false, Optional.empty(), List.of(), false));
    }
}
