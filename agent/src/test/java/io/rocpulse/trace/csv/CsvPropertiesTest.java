package io.rocpulse.trace.csv;

import static io.rocpulse.trace.Traces.KERNEL_HEADER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.trace.Activity;
import io.rocpulse.trace.AgentSummary;
import io.rocpulse.trace.KernelSummary;
import io.rocpulse.trace.Total;
import io.rocpulse.trace.TraceException;
import io.rocpulse.trace.TraceSummary;
import io.rocpulse.trace.Traces;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class CsvPropertiesTest {
    record Dispatch(int agent, String name, long start, long end) {
        String row() {
            return Traces.kernelRow(agent, name, start, end);
        }
    }

    /** Names whose every quote is doubled are left out: those are read as escaped. */
    @Provide
    Arbitrary<List<Dispatch>> dispatches() {
        Arbitrary<String> names = Arbitraries.oneOf(
                Arbitraries.of("ncclKernel", "gemm", "a\",\"b", "x\",1,2,3,\"y"),
                Arbitraries.strings()
                        .withChars("ab,;\"<> \\é核=")
                        .ofMinLength(1)
                        .ofMaxLength(40)
                        .map(String::strip)
                        .filter(name -> !name.contains("\"\"")));
        return Combinators.combine(
                        Arbitraries.integers().between(1, 2),
                        names,
                        Arbitraries.longs().between(1, 2000),
                        Arbitraries.longs().between(0, 200))
                .as((agent, name, start, length) -> new Dispatch(agent, name, start, start + length))
                .list()
                .ofMinSize(1)
                .ofMaxSize(60);
    }

    @Property(seed = "1", tries = 200)
    void sumsAreThoseOfAPlainCount(@ForAll("dispatches") List<Dispatch> dispatches) throws TraceException {
        TraceSummary summary = Traces.window(csv(dispatches));

        assertThat(summary.agents()).hasSize((int)
                dispatches.stream().map(Dispatch::agent).distinct().count());
        for (AgentSummary gpu : summary.agents()) {
            Map<String, Total> kernels = new HashMap<>();
            BitSet busy = new BitSet();
            BitSet computing = new BitSet();
            for (Dispatch dispatch : dispatches) {
                if (dispatch.agent == gpu.agent().kfdNode().orElseThrow()) {
                    kernels.merge(dispatch.name, new Total(1, dispatch.end - dispatch.start), Total::plus);
                    busy.set((int) dispatch.start, (int) dispatch.end);
                    computing.set((int) dispatch.start, (int)
                            (dispatch.name.startsWith("nccl") ? dispatch.start : dispatch.end));
                }
            }
            Activity activity = gpu.activity().orElseThrow();
            assertThat(gpu.kernels().stream().collect(Collectors.toMap(KernelSummary::name, KernelSummary::total)))
                    .isEqualTo(kernels);
            assertThat(activity.busyNanos()).isEqualTo(busy.cardinality());
            assertThat(activity.collectiveOnlyNanos()).isEqualTo(busy.cardinality() - computing.cardinality());
            assertThat(activity.durations().count()).isEqualTo(gpu.total().calls());
            assertThat(activity.durations().sumNanos()).isEqualTo(gpu.total().nanos());
        }
    }

    @Property(seed = "2", tries = 200)
    void aFileCutAnywhereGivesItsWholeRows(@ForAll("dispatches") List<Dispatch> dispatches, @ForAll Random random)
            throws TraceException {
        // A name can be made to look like the end of a row; the other property covers those.
        String whole = csv(dispatches.stream()
                .filter(dispatch -> !dispatch.name.contains("\","))
                .toList());
        String cut = whole.substring(
                0, KERNEL_HEADER.length() + random.nextInt(whole.length() - KERNEL_HEADER.length() + 1));
        String lastLine = cut.substring(cut.lastIndexOf('\n') + 1);
        boolean lastLineIsWhole = lastLine.matches(".*\",7,\\d+,\\d+,\\d+");

        TraceSummary summary = Traces.window(cut);

        long rows = cut.chars().filter(c -> c == '\n').count() - 1 + (lastLineIsWhole ? 1 : 0);
        assertThat(summary.agents().stream()
                        .mapToLong(gpu -> gpu.total().calls())
                        .sum())
                .isEqualTo(rows);
        assertThat(summary.cutOff()).isEqualTo(!lastLine.isEmpty() && !lastLineIsWhole);
    }

    @Property(seed = "3", tries = 300)
    void damageGivesASummaryOrAMessage(@ForAll("dispatches") List<Dispatch> dispatches, @ForAll Random random) {
        byte[] bytes = csv(dispatches).getBytes(UTF_8);
        for (int i = 0; i < 3; i++) {
            bytes[random.nextInt(bytes.length)] = (byte) "\",\n\r\0-9e.".charAt(random.nextInt(9));
        }

        CsvFuzzer.fuzzerTestOneInput(bytes);
    }

    private static String csv(List<Dispatch> dispatches) {
        return dispatches.stream().map(Dispatch::row).collect(Collectors.joining("", KERNEL_HEADER, ""));
    }
}
