package io.rocpulse.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rocpulse.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** An installation of the strict stand-in for rocprofv3. See {@code src/test/standin}. */
public record StandIn(Path root) {
    public static final Path WORKLOAD = Project.path("agent/src/test/standin/workload.py");

    /** @param release 7.2, 7.14, 10.2 or next */
    public static StandIn install(Path root, String release) {
        Child.run("/usr/bin/python3", WORKLOAD.resolveSibling("install.py"), root, "--release", release)
                .outOfSuccess();
        return new StandIn(root);
    }

    /** The value for {@code rocprof.path}. */
    public Path rocprofv3() {
        return root.resolve("bin/rocprofv3");
    }

    /** The variables with which a workload consents to a profile. */
    public static Map<String, String> consentTo(String profile) {
        return Map.of("ROCP_TOOL_ATTACH", "1", "ROCPULSE_PROFILE", profile);
    }

    /** The command line of a workload, for tests that wrap it in another user or namespace. */
    public static List<String> workloadCommand(Path state, int gpu, String... options) {
        List<String> command = new ArrayList<>(
                Child.words("/usr/bin/python3", WORKLOAD, "--state", state, "--gpu", gpu, "--seconds", 900));
        command.addAll(List.of(options));
        return command;
    }

    /** A process that can be attached to. Closing it requires that it came to no harm. */
    public record Workload(Child process, Path state) implements AutoCloseable {
        /** Starts one, and lists it on a GPU of the rig with 1 GiB. */
        public static Workload start(Rig rig, Path state, int gpu, Map<String, String> environment, String... options) {
            return listed(rig, state, gpu, Child.start(workloadCommand(state, gpu, options), environment));
        }

        public static Workload listed(Rig rig, Path state, int gpu, Child process) {
            process.awaitOutput("ready");
            rig.addProcess(process.pid(), gpu, 1L << 30);
            return new Workload(process, state);
        }

        /** The finished calls of rocprofv3 on this workload. */
        public List<JsonNode> calls() {
            try {
                Path log = state.resolve("calls.jsonl");
                return Files.exists(log)
                        ? new ObjectMapper()
                                .readerFor(JsonNode.class)
                                .<JsonNode>readValues(Files.readString(log))
                                .readAll()
                        : List.of();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void close() throws IOException {
            process.close();
            Path harm = state.resolve("harm");
            assertThat(Files.exists(harm) ? Files.readAllLines(harm) : List.of())
                    .as("harm to the workload")
                    .isEmpty();
        }
    }
}
