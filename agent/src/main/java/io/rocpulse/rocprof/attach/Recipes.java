package io.rocpulse.rocprof.attach;

import io.rocpulse.gpu.Partition;
import io.rocpulse.rocprof.Profile;
import io.rocpulse.rocprof.Recipe;
import io.rocpulse.rocprof.Skip;
import io.rocpulse.rocprof.tool.Rocprof;
import io.rocpulse.rocprof.tool.ToolRunner;
import java.util.List;

/** Turns a profile into rocprofv3's options. */
final class Recipes {
    Recipes(Node node) {}

    Recipe of(Profile profile, List<Partition> devices, Rocprof tool, ToolRunner runner) throws Skip {
        return new Recipe(
                profile.name(), List.of("--agent-index", "absolute", "--output-format", "csv", "--kernel-trace"));
    }
}
