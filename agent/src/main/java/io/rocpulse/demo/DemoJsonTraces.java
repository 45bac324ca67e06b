package io.rocpulse.demo;

import io.rocpulse.demo.DemoNode.Tenant;
import io.rocpulse.demo.DemoTimeline.Dispatch;
import io.rocpulse.demo.DemoTimeline.Span;
import io.rocpulse.gpu.Partition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes a simulated window as rocprofv3's JSON, the only format with copy sizes and SPM samples. Every name comes from
 * this package or is a checked counter name, so none needs escaping.
 */
final class DemoJsonTraces {
    private static final int SPM_DISPATCHES = 48;
    private static final int SPM_SAMPLES_PER_DISPATCH = 2;

    private DemoJsonTraces() {}

    /** Writes {@code demo_results.json} with kernels, copies and ranges. */
    static void writePhases(Path folder, Tenant tenant, DemoTimeline timeline) throws IOException {
        List<Span> ranges = timeline.ranges();
        List<Span> copies = timeline.copies();
        String names = list(
                ranges.size(), i -> "{'key':" + i + ",'value':'" + ranges.get(i).name() + "'}");
        String markers = list(
                ranges.size(),
                i -> "{'kind':2,'operation':1,'thread_id':1,'correlation_id':{'internal':" + i + "},"
                        + times(ranges.get(i).start(), ranges.get(i).end()) + "}");
        String copied = list(
                copies.size(),
                i -> "{'kind':1,'operation':2,"
                        + times(copies.get(i).start(), copies.get(i).end())
                        + ",'dst_agent_id':{'handle':2},'src_agent_id':{'handle':1},'bytes':" + DemoTimeline.COPY_BYTES
                        + "}");
        write(
                folder,
                tenant,
                "[]",
                names,
                "[]",
                "'kernel_dispatch':" + dispatches(timeline) + ",'marker_api':" + markers + ",'memory_copy':" + copied);
    }

    /** Writes {@code demo_results.json} with kernels, and SPM samples of the first few. */
    static void writeSpm(Path folder, Tenant tenant, DemoTimeline timeline, List<String> counters, int intervalCycles)
            throws IOException {
        String declared = list(
                counters.size(),
                c -> "{'agent_id':{'handle':2},'id':{'handle':" + (c + 1) + "},'name':'" + counters.get(c) + "'}");
        String sampled = list(Math.min(SPM_DISPATCHES, timeline.dispatches().size()), i -> {
            Dispatch run = timeline.dispatches().get(i);
            return "{'dispatch_data':{" + info(run) + "},'records':" + samples(run, counters, intervalCycles) + "}";
        });
        write(folder, tenant, declared, "[]", sampled, "'kernel_dispatch':" + dispatches(timeline));
    }

    private static String samples(Dispatch run, List<String> counters, int intervalCycles) {
        StringBuilder records = new StringBuilder();
        for (int sample = 1; sample <= SPM_SAMPLES_PER_DISPATCH; sample++) {
            long ticks = (run.start() + Math.round(sample * intervalCycles / DemoCounters.CYCLES_PER_NANO)) / 10;
            for (int c = 0; c < counters.size(); c++) {
                int instances = DemoCounters.instances(counters.get(c));
                long value =
                        Math.round(DemoCounters.perCycle(counters.get(c), run.kernel()) * intervalCycles / instances);
                for (long i = 0; i < instances; i++) {
                    // The XCC is in bits 0 to 5 of an instance's id, and its number within the XCC from bit 12.
                    long instance = (c + 1L) << 48 | (i / DemoCounters.XCCS) << 12 | i % DemoCounters.XCCS;
                    records.append(records.isEmpty() ? "" : ",")
                            .append("{'counter_id':{'handle':" + (c + 1) + "},'value':" + value + ",'timestamp':"
                                    + ticks + ",'instance_id':" + instance + "}");
                }
            }
        }
        return "[" + records + "]";
    }

    private static void write(
            Path folder, Tenant tenant, String counters, String rangeNames, String spm, String bufferRecords)
            throws IOException {
        Partition partition = DemoNode.partition(tenant.gpu());
        String symbols = list(
                DemoTimeline.KERNELS.size(),
                i -> "{'kernel_id':" + DemoTimeline.KERNELS.get(i).id() + ",'formatted_kernel_name':'"
                        + DemoTimeline.KERNELS.get(i).name() + "'}");
        String document = "{'rocprofiler-sdk-tool':[{'metadata':{'pid':" + tenant.pid() + "},"
                + "'agents':[{'id':{'handle':1},'type':1,'node_id':0,'logical_node_id':0},"
                + "{'id':{'handle':2},'type':2,'node_id':" + partition.kfdNode() + ",'logical_node_id':"
                + partition.kfdNode()
                + ",'gpu_id':" + partition.kfdId() + ",'location_id':"
                + (partition.gpu().bdf().bus() << 8) + ",'domain':0"
                + ",'cu_count':" + DemoCounters.CUS + ",'simd_count':" + 4 * DemoCounters.CUS + ",'num_xcc':"
                + DemoCounters.XCCS
                + ",'max_waves_per_cu':32,'max_engine_clk_fcompute':2100,'name':'" + DemoNode.ARCHITECTURE
                + "','product_name':'" + DemoNode.MODEL + "'}],"
                + "'counters':" + counters + ","
                + "'strings':{'buffer_records':[{'kind':'NONE','operations':[]},"
                + "{'kind':'MEMORY_COPY','operations':['MEMORY_COPY_NONE','MEMORY_COPY_HOST_TO_HOST','MEMORY_COPY_HOST_TO_DEVICE']},"
                + "{'kind':'MARKER_CORE_RANGE_API','operations':['roctxMarkA','roctxThreadRangeA']}],'marker_api':"
                + rangeNames + "},"
                + "'kernel_symbols':" + symbols + ","
                + "'callback_records':{'spm_counter_collection':" + spm + "},"
                + "'buffer_records':{" + bufferRecords + "}}]}";
        Files.writeString(folder.resolve("demo_results.json"), document.replace('\'', '"'));
    }

    private static String dispatches(DemoTimeline timeline) {
        List<Dispatch> runs = timeline.dispatches();
        return list(
                runs.size(), i -> "{" + times(runs.get(i).start(), runs.get(i).end()) + "," + info(runs.get(i)) + "}");
    }

    private static String info(Dispatch run) {
        return "'dispatch_info':{'agent_id':{'handle':2},'queue_id':{'handle':1},'kernel_id':"
                + run.kernel().id() + ",'dispatch_id':" + run.id() + "}";
    }

    private static String times(long start, long end) {
        return "'start_timestamp':" + start + ",'end_timestamp':" + end;
    }

    private static String list(int size, IntFunction<String> element) {
        return IntStream.range(0, size).mapToObj(element).collect(Collectors.joining(",", "[", "]"));
    }
}
