package io.rocpulse.cli;

import static io.rocpulse.trace.Traces.KERNEL_HEADER;
import static io.rocpulse.trace.Traces.counterRow;
import static io.rocpulse.trace.Traces.kernelRow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.rocpulse.diagnosis.PlainText;
import io.rocpulse.settings.SettingsLoader;
import io.rocpulse.trace.Traces;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalyzeCommandTest {
    private static final String GEMM = "void gemm<float>(float*)";

    @TempDir
    Path folder;

    private record Result(int exitCode, String out, String err) {
        JsonNode json() throws IOException {
            assertThat(exitCode).as(err).isZero();
            return new ObjectMapper().readTree(out);
        }
    }

    @Test
    void printsTables() throws IOException {
        assertThat(analyze(twoGpus()).out).isEqualTo("""
                GPUs
                  GPU        Busy  Dispatches  Per second  Kernel time     Idle  Gaps  Longest gap
                  Agent 2   80.0%           4        400k      8.00 us  2.00 us     2      1.50 us
                  Agent 3  100.0%           1        500k      2.00 us     0 ns     0         0 ns
                Skew 75.0%: outside collectives, Agent 2 worked 8.00 us and Agent 3 2.00 us.

                Phases
                  Range  Share  Calls    Total     Mean
                  step   50.0%      1  5.00 us  5.00 us

                == Agent 2, 0000:05:00.0, AMD Instinct MI300X, gfx942

                Time by class
                  Class  Share  Calls    Total
                  gemm   75.0%      1  6.00 us
                  other  25.0%      3  2.00 us

                Kernels
                  Kernel               Share  Calls    Total     Mean      p50      p99  Class
                  gemm<float>#2dyp1so  75.0%      1  6.00 us  6.00 us  6.00 us  6.00 us  gemm
                  small                25.0%      3  2.00 us   667 ns   500 ns  1.00 us  other

                == Agent 3

                Time by class
                  Class   Share  Calls    Total
                  gemm   100.0%      1  2.00 us

                Kernels
                  Kernel                Share  Calls    Total     Mean      p50      p99  Class
                  gemm<float>#2dyp1so  100.0%      1  2.00 us  2.00 us  2.00 us  2.00 us  gemm

                """);
    }

    @ParameterizedTest
    @ValueSource(ints = {40, 60, 80, 200})
    void tablesFitTheTerminalAndCannotSteerIt(int width) throws IOException {
        Path run = withCounters("x".repeat(300) + "\u001b[2J");
        Traces.write(
                run.resolve("2_kernel_trace.csv"), KERNEL_HEADER + kernelRow(3, "\u001b]0;title\u0007\u202e", 1, 9));

        String out = analyze(Map.of("COLUMNS", Integer.toString(width)), run, "--baseline", twoGpus()).out;

        assertThat(out.lines()).allMatch(line -> line.length() <= width && line.equals(PlainText.of(line)));
        assertThat(out).contains("Work against the peaks");
    }

    @Test
    void jsonHasThePromisedFields() throws IOException {
        JsonNode report = analyze(twoGpus(), "--format", "json").json();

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

    @ParameterizedTest
    @CsvSource({"time, gemm", "calls, other", "name, other"})
    void sorts(String order, String firstClass) throws IOException {
        assertThat(analyze(twoGpus(), "--format", "json", "--sort", order)
                        .json()
                        .at("/gpus/0/kernels/0/class")
                        .asText())
                .isEqualTo(firstClass);
    }

    @Test
    void saysWhichLimitEachKernelIsNearer() throws IOException {
        JsonNode kernels =
                analyze(withCounters("stream"), "--format", "json").json().at("/gpus/0/kernels");

        assertThat(kernels.at("/0/counters/bound").asText()).isEqualTo("compute");
        assertThat(kernels.at("/0/counters/compute_share_of_peak").asDouble()).isCloseTo(0.5, within(1e-3));
        assertThat(kernels.at("/1/counters/bound").asText()).isEqualTo("memory");
        assertThat(kernels.at("/1/counters/memory_share_of_peak").asDouble()).isCloseTo(0.773, within(1e-3));
        assertThat(kernels.at("/1/counters/occupancy").isNull()).isTrue();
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

        assertThat(analyze(trace, "--format", "csv").out.lines().toList().get(1))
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

    @ParameterizedTest
    @CsvSource({"11000, 50, 10, 0", "11000, 50, 9.9%, 1", "9000, 50, 0, 0", "10000, 90, 5, 0", "10000, 900, 50, 1"})
    void aRegressionFailsTheCheck(long gemmNanos, long tinyNanos, String limit, int exitCode) throws IOException {
        Path before = Traces.write(
                folder.resolve("before.csv"),
                KERNEL_HEADER + kernelRow(2, "gemm.kd", 0, 10_000) + kernelRow(2, "tiny", 0, 50));
        Path after = Traces.write(
                folder.resolve("after.csv"),
                KERNEL_HEADER + (kernelRow(3, "gemm", 0, gemmNanos) + kernelRow(3, "tiny", 0, tinyNanos)).repeat(2));

        Result result = analyze(after, "--baseline", before, "--fail-above", limit);

        assertThat(result.exitCode).isEqualTo(exitCode);
        assertThat(result.err.contains("regression")).isEqualTo(exitCode == 1);
        assertThat(result.out).contains("Against the baseline");
    }

    @Test
    void comparesKernelByKernel() throws IOException {
        Path before = Traces.write(
                folder.resolve("before.csv"), KERNEL_HEADER + kernelRow(2, GEMM, 0, 3200) + kernelRow(2, "old", 0, 50));
        Path unrelated = Traces.write(folder.resolve("unrelated.csv"), KERNEL_HEADER + kernelRow(2, "old", 0, 50));

        assertThat(analyze(twoGpus(), "--baseline", before, "--format", "csv")
                        .out
                        .lines()
                        .map(line -> line.replaceFirst(".*\",", "")))
                .containsSubsequence("other,new,3,2000,0,0,", "gemm,both,2,8000,1,3200,25", "other,gone,0,0,1,50,");
        assertThat(analyze(twoGpus(), "--baseline", before, "--format", "json")
                        .json()
                        .at("/comparison/change_percent")
                        .asDouble())
                .isEqualTo(25);
        assertThat(analyze(twoGpus(), "--baseline", unrelated, "--fail-above", 5).err)
                .contains("no timed kernel in common");
    }

    @Test
    void countersPerCallHoldWhenPassesDifferInLength() throws IOException {
        Traces.write(
                folder.resolve("1/counter_collection.csv"),
                Traces.COUNTER_HEADER + counterRow(1, "k", "LONG", 10, 1, 2) + counterRow(2, "k", "LONG", 30, 3, 4));
        Traces.write(
                folder.resolve("2/counter_collection.csv"),
                Traces.COUNTER_HEADER + counterRow(1, "k", "SHORT", 70, 5, 6));

        assertThat(analyze(folder).out).containsPattern("LONG +SHORT\n +k +20 +70\n");
        assertThat(analyze(folder, "--format", "json")
                        .json()
                        .at("/gpus/0/counters/means/SHORT")
                        .asDouble())
                .isEqualTo(70);
    }

    @Test
    void aCutOffFileGivesItsWholeRowsAndAWarning() throws IOException {
        Path trace = Traces.write(
                folder.resolve("t.csv"), KERNEL_HEADER + kernelRow(2, "a", 1, 9) + "\"KERNEL_DISPATCH\",\"Age");

        Result result = analyze(trace, "--format", "json");

        assertThat(result.json().at("/gpus/0/dispatches").asInt()).isEqualTo(1);
        assertThat(result.json().get("cut_off").asBoolean()).isTrue();
        assertThat(result.err).startsWith("rocpulse: warning: " + trace + ": the file is cut off in line 3");
    }

    @Test
    void writesAFileInTheFormatOfItsEndingButNeverOverATrace() throws IOException {
        Path run = twoGpus();
        Path trace = run.resolve("1_kernel_trace.csv");
        String before = Files.readString(trace);

        for (String name :
                List.of("report.csv", "report.json", "report.html", "report.csv", "report.json", "report.html")) {
            assertThat(analyze(run, "-o", run.resolve(name)).exitCode).isZero();
        }

        assertThat(run.resolve("report.html")).content().startsWith("<!DOCTYPE html>");
        assertThat(analyze(run, "-o", trace).err).contains("would be overwritten");
        assertThat(trace).hasContent(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run/none.csv                                | 1 | none.csv: no such file or folder
            run/1_agent_info.csv                        | 1 | found no kernel dispatches
            run -o run/none/report.txt                  | 1 | report.txt: no such file or folder
            run --fail-above 5                          | 2 | --fail-above needs --baseline
            run --baseline run --fail-above NaN         | 2 | must be a percentage
            run --gpu-model H100                        | 2 | MI300X
            run --top 0                                 | 2 | at least 1
            run --format pdf                            | 2 | --format
            """)
    void mistakesGetOneMessage(String arguments, int exitCode, String message) throws IOException {
        Path run = twoGpus();

        Result result = analyze(Stream.of(arguments.split(" "))
                .map(word -> word.replace("run", run.toString()))
                .toArray());

        assertThat(result.exitCode).isEqualTo(exitCode);
        assertThat(result.err).startsWith("rocpulse: ").contains(message).doesNotContain("Exception");
        assertThat(result.out).isEmpty();
    }

    @Test
    void aFilterNarrowsTheListOfKernelsButNotTheTotals() throws IOException {
        StringWriter out = new StringWriter();

        Analysis.print(
                List.of(twoGpus()),
                SettingsLoader.of().load(),
                Optional.of(Pattern.compile("mal+")),
                new PrintWriter(out),
                new PrintWriter(out));

        assertThat(out.toString())
                .containsPattern("small +25.0%")
                .contains("8.00 us")
                .doesNotContain("gemm<float>", "warning");
    }

    @Test
    void progressShowsOnlyInALongReadAndIsWiped() {
        StringWriter terminal = new StringWriter();
        Iterator<Long> nanos = List.of(0L, 100_000_000L, 300_000_000L).iterator();

        try (ProgressLine progress = new ProgressLine(new PrintWriter(terminal), nanos::next)) {
            progress.advanced(1_000_000, 8_000_000);
            progress.advanced(2_000_000, 8_000_000);
        }

        assertThat(terminal).hasToString("\r\u001b[KReading: 2 of 8 MB, 25%\r\u001b[K");
    }

    private Path twoGpus() throws IOException {
        Path run = folder.resolve("two");
        Traces.write(run.resolve("1_agent_info.csv"), Traces.AGENT_INFO);
        Traces.write(
                run.resolve("1_marker_api_trace.csv"),
                "Domain,Function,Start_Timestamp,End_Timestamp\nMARKER_CORE_API,step,1000,6000\n");
        Traces.write(
                run.resolve("1_kernel_trace.csv"),
                KERNEL_HEADER
                        + kernelRow(2, GEMM, 1000, 7000)
                        + kernelRow(2, "small", 7000, 7500)
                        + kernelRow(2, "small", 8000, 8500)
                        + kernelRow(2, "small", 10_000, 11_000)
                        + kernelRow(3, GEMM, 1000, 3000));
        return run;
    }

    /** A GEMM at half the BF16 peak, and a kernel that moves 4,096 GB/s. */
    private Path withCounters(String mover) throws IOException {
        Path run = folder.resolve("counted");
        Traces.write(run.resolve("1_agent_info.csv"), Traces.AGENT_INFO);
        Traces.write(
                run.resolve("1_counter_collection.csv"),
                Traces.COUNTER_HEADER
                        + counterRow(1, GEMM, "SQ_INSTS_VALU_MFMA_MOPS_BF16", 2 * 304 * 4200, 0, 2000)
                        + counterRow(1, GEMM, "FETCH_SIZE", 100, 0, 2000)
                        + counterRow(1, GEMM, "WRITE_SIZE", 100, 0, 2000)
                        + counterRow(2, mover, "SQ_INSTS_VALU_MFMA_MOPS_BF16", 1000, 3000, 4000)
                        + counterRow(2, mover, "FETCH_SIZE", 2000, 3000, 4000)
                        + counterRow(2, mover, "WRITE_SIZE", 2000, 3000, 4000));
        return run;
    }

    private static Result analyze(Object... arguments) {
        return analyze(Map.of(), arguments);
    }

    private static Result analyze(Map<String, String> environment, Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Map<String, String> withWidth = new HashMap<>(Map.of("COLUMNS", "100"));
        withWidth.putAll(environment);
        int exitCode = Main.commandLine(withWidth)
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(
                        Stream.concat(Stream.of("analyze"), Stream.of(arguments).map(Object::toString))
                                .toArray(String[]::new));
        return new Result(exitCode, out.toString(), err.toString());
    }
}
