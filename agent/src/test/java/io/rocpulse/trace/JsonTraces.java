package io.rocpulse.trace;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Pieces of rocprofv3's JSON, for an MI300X as node 2 at 0000:05:00.0. Ids are places in the lists, from 1. */
public final class JsonTraces {
    private JsonTraces() {}

    /** Up to where the records begin. */
    public static String tables(List<String> kernels, List<String> counters, List<String> messages) {
        return """
                {"rocprofiler-sdk-tool":[{"metadata":{"node":{"hostname":"node-1"},"environment":["TOKEN=hunter2"]},
                "agents":[{"id":{"handle":50},"type":1,"node_id":0,"name":"AMD EPYC"},
                {"id":{"handle":52},"type":2,"node_id":2,"logical_node_id":2,"location_id":1280,"domain":0,"gpu_id":40100,
                "hive_id":18143416471259055690,"cu_count":304,"num_xcc":8,"max_engine_clk_fcompute":2100,"name":"gfx942",
                "product_name":"AMD Instinct MI300X"}],
                "counters":[%s],"strings":{"marker_api":[%s]},"kernel_symbols":[%s],
                """.formatted(
                        numbered("{\"id\":{\"handle\":%d},\"name\":\"%s\"}", counters),
                        numbered("{\"key\":%d,\"value\":\"%s\"}", messages),
                        numbered("{\"kernel_id\":%d,\"formatted_kernel_name\":\"%s\"}", kernels));
    }

    public static String dispatch(int kernel, long start, long end) {
        return "{" + times(start, end) + "," + dispatchInfo(kernel, 1) + "}";
    }

    /** An entry of {@code counter_collection}, or with no times of {@code spm_counter_collection}. */
    public static String collection(int kernel, long dispatch, String times, List<String> values) {
        return "{\"dispatch_data\":{" + (times.isEmpty() ? "" : times + ",") + dispatchInfo(kernel, dispatch)
                + "},\"records\":[" + String.join(",", values) + "]}";
    }

    public static String value(int counter, int instance, long value) {
        return "{\"counter_id\":{\"handle\":" + counter + "},\"value\":" + value + ".0,\"instance_id\":" + instance
                + "}";
    }

    public static String times(long start, long end) {
        return "\"start_timestamp\":" + start + ",\"end_timestamp\":" + end;
    }

    private static String dispatchInfo(int kernel, long dispatch) {
        return "\"dispatch_info\":{\"agent_id\":{\"handle\":52},\"kernel_id\":" + kernel + ",\"dispatch_id\":"
                + dispatch + "}";
    }

    @SuppressWarnings("AnnotateFormatMethod") // The arguments are its own.
    private static String numbered(String format, List<String> names) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> String.format(Locale.ROOT, format, i + 1, names.get(i)))
                .collect(Collectors.joining(","));
    }
}
