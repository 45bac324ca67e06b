package io.rocpulse.cli;

import static io.rocpulse.cli.Analyzed.analyze;
import static io.rocpulse.cli.ExampleRuns.GEMM;
import static io.rocpulse.cli.ExampleRuns.twoGpus;
import static io.rocpulse.trace.Traces.KERNEL_HEADER;
import static io.rocpulse.trace.Traces.kernelRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.rocpulse.trace.Traces;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formats that other programs read. */
class AnalyzeFormatsTest {
    @TempDir
    Path folder;

    @Test
    void jsonHasThePromisedFields() throws IOException {
        JsonNode report = analyze(twoGpus(folder), "--format", "json").json();

        JsonNode gpu = report.at("/gpus/0");
        assertThat(Stream.of("agent", "bdf", "dispatches", "kernel_time_ns", "busy_ns", "busy_ratio")
                        .map(field -> gpu.get(field).asText()))
                .containsExactly("Agent 2", "0000:05:00.0", "4", "8000", "8000", "0.8");
        assertThat(Stream.of("name", "class", "calls", "time_ns", "p50_ns", "share")
                        .map(field -> gpu.at("/kernels/0").get(field).asText()))
                .containsExactly(GEMM, "gemm", "1", "6000", "6000", "0.75");
        assertThat(report.at("/gpus/1/bdf").isNull()).isTrue();
        assertThat(report.at("/skew/ratio").asDouble()).isEqualTo(0.75);
        assertThat(report.at("/phases/0/share").asDouble()).isEqualTo(0.5);
    }

    @Test
    void phasesOfSeveralMachinesHaveNoShareSinceTheirClocksDiffer() throws IOException {
        for (int machine = 1; machine <= 2; machine++) {
            long start = machine * 1_000_000L;
            Path files = folder.resolve("node" + machine);
            Traces.write(
                    files.resolve("1_agent_info.csv"),
                    Traces.AGENT_INFO.replace("18143416471259055690", Integer.toString(machine)));
            Traces.write(files.resolve("1_kernel_trace.csv"), KERNEL_HEADER + kernelRow(2, "a", start, start + 200));
            Traces.write(
                    files.resolve("1_marker_api_trace.csv"),
                    Traces.RANGE_HEADER + "MARKER_CORE_API,step," + start + "," + (start + 100) + "\n");
        }

        JsonNode phase = analyze(folder, "--format", "json").json().at("/phases/0");

        assertThat(Stream.of("calls", "time_ns", "open_ns", "share")
                        .map(field -> phase.get(field).asText()))
                .containsExactly("2", "200", "null", "null");
        assertThat(analyze(folder).out()).containsPattern("Range +Calls");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            ignoreLeadingAndTrailingWhitespace = false,
            value = {"=1+2|\"'=1+2\"", "+x|\"'+x\"", "-x|\"'-x\"", "@A1|\"'@A1\"", " =1|\"'=1\"", "a\",=1|\"a\"\",=1\""
            })
    void aNameInCsvIsNeverAFormula(String name, String cell) throws IOException {
        Path trace = Traces.write(folder.resolve("t.csv"), KERNEL_HEADER + kernelRow(2, name, 1, 9));

        assertThat(analyze(trace, "--format", "csv").out().lines().toList().get(1))
                .startsWith("\"Agent 2\",,," + cell + ",")
                .endsWith(",other,1,8,8,8,8,1");
    }

    @Test
    void perfettoPutsOverlappingKernelsOnTracksOfTheirOwn() throws IOException {
        Path trace = Traces.write(
                folder.resolve("t.csv"),
                KERNEL_HEADER
                        + kernelRow(2, "c", 5000, 6001)
                        + kernelRow(2, "a", 1000, 3000)
                        + kernelRow(2, "b", 2000, 4000));

        JsonNode events = analyze(trace, "--format", "perfetto").json().get("traceEvents");

        assertThat(events)
                .filteredOn(event -> event.get("ph").asText().equals("X"))
                .map(event -> tuple(
                        event.get("name").asText(),
                        event.get("tid").asInt(),
                        event.get("ts").asDouble(),
                        event.get("dur").asDouble()))
                .containsExactly(tuple("a", 2, 0.0, 2.0), tuple("b", 3, 1.0, 2.0), tuple("c", 2, 4.0, 1.001));
    }
}
