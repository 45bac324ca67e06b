package io.rocpulse.rocprof.counters;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** A Jazzer target: no listing may crash or stall the parser, or yield a name that rocprofv3 could take for an option. */
public final class ListingFuzzer {
    private ListingFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        ListingParser.parse(input).forEach(ListingFuzzer::use);
        ListingParser.parse("GPU:0\nCounter_Name:A\nExpression:B\nCounter_Name:B\n" + new String(input, UTF_8))
                .forEach(ListingFuzzer::use);
    }

    private static void use(CounterList list) {
        for (Counter counter : list.counters().values()) {
            if (counter.name().startsWith("-") || counter.name().chars().anyMatch(c -> c <= ' ' || c > '~')) {
                throw new AssertionError("unsafe name in category " + counter.category() + ": " + counter.name());
            }
        }
        if (list.unknownAmong(list.counters().keySet()).isPresent()) {
            throw new AssertionError("a listed counter is unknown");
        }
        if (list.overflow(list.counters().keySet(), Map.of()).isPresent()) {
            throw new AssertionError("a block without a limit overflows");
        }
    }
}
