package io.rocpulse.cli;

import static io.rocpulse.trace.Traces.KERNEL_HEADER;
import static io.rocpulse.trace.Traces.counterRow;
import static io.rocpulse.trace.Traces.kernelRow;

import io.rocpulse.trace.Traces;
import java.io.IOException;
import java.nio.file.Path;

/** Small runs with known sums, each written into a folder of its own. */
final class ExampleRuns {
    static final String GEMM = "void gemm<float>(float*)";

    private ExampleRuns() {}

    static Path twoGpus(Path folder) throws IOException {
        Path run = folder.resolve("two");
        Traces.write(run.resolve("1_agent_info.csv"), Traces.AGENT_INFO);
        Traces.write(run.resolve("1_marker_api_trace.csv"), Traces.RANGE_HEADER + "MARKER_CORE_API,step,1000,6000\n");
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
    static Path withCounters(Path folder, String mover) throws IOException {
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
}
