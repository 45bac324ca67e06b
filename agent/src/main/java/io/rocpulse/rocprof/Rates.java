package io.rocpulse.rocprof;

import io.rocpulse.gpu.Gpu;
import io.rocpulse.rocprof.Sample.Kernel;
import io.rocpulse.trace.KernelClass;
import io.rocpulse.trace.Total;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/**
 * The latest samples of one owner on one GPU, with their kernel rates added up.
 *
 * @param topKernels its part of the GPU's top kernels, and {@link #OTHER} for the rest
 */
public record Rates(
        Sample.Key key, List<Sample> samples, Map<KernelClass, Rate> classes, Map<Kernel, Rate> topKernels) {
    public static final String OTHER = "other";

    private static final Kernel REST = new Kernel(OTHER, KernelClass.OTHER);

    public record Rate(double dispatchesPerSecond, double timeRatio) {
        private static Rate of(Total total, Sample sample) {
            return new Rate(total.calls() / sample.seconds(), sample.share(total.nanos()));
        }

        private Rate plus(Rate other) {
            return new Rate(dispatchesPerSecond + other.dispatchesPerSecond, timeRatio + other.timeRatio);
        }
    }

    private record Candidate(Sample.Key key, Kernel kernel) {}

    /** Windows of different processes do not coincide, so of their shares of time only the largest is certain. */
    public OptionalDouble largestShare(Function<Sample, Optional<Long>> nanos) {
        return samples.stream()
                .flatMap(sample -> nanos.apply(sample).map(sample::share).stream())
                .mapToDouble(Double::doubleValue)
                .max();
    }

    /** @param topKernels per GPU, whoever owns them */
    static List<Rates> combine(List<Sample> samples, int topKernels) {
        Map<Sample.Key, Rates> combined = new LinkedHashMap<>();
        Map<Candidate, Rate> top = topOfEachGpu(samples, topKernels);
        for (Sample sample : samples) {
            Rates rates = combined.computeIfAbsent(
                    sample.key(),
                    key -> new Rates(key, new ArrayList<>(), new EnumMap<>(KernelClass.class), new LinkedHashMap<>()));
            rates.samples.add(sample);
            sample.classes().forEach((kind, total) -> rates.classes.merge(kind, Rate.of(total, sample), Rate::plus));
            Total named = Total.NONE;
            for (Map.Entry<Kernel, Total> kernel : sample.kernels().entrySet()) {
                Rate rate = top.get(new Candidate(sample.key(), kernel.getKey()));
                if (rate != null) {
                    rates.topKernels.put(kernel.getKey(), rate);
                    named = named.plus(kernel.getValue());
                }
            }
            Total rest = new Total(
                    sample.total().calls() - named.calls(), sample.total().nanos() - named.nanos());
            if (rest.calls() > 0) {
                rates.topKernels.merge(REST, Rate.of(rest, sample), Rate::plus);
            }
        }
        return List.copyOf(combined.values());
    }

    private static Map<Candidate, Rate> topOfEachGpu(List<Sample> samples, int most) {
        Map<Gpu, Map<Candidate, Rate>> byGpu = new HashMap<>();
        for (Sample sample : samples) {
            Map<Candidate, Rate> candidates = byGpu.computeIfAbsent(sample.key().gpu(), gpu -> new LinkedHashMap<>());
            sample.kernels()
                    .forEach((kernel, total) ->
                            candidates.merge(new Candidate(sample.key(), kernel), Rate.of(total, sample), Rate::plus));
        }
        Map<Candidate, Rate> top = new HashMap<>();
        for (Map<Candidate, Rate> candidates : byGpu.values()) {
            candidates.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue(
                            Comparator.comparingDouble(Rate::timeRatio).reversed()))
                    .limit(most)
                    .forEach(entry -> top.put(entry.getKey(), entry.getValue()));
        }
        return top;
    }
}
