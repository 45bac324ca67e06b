package io.rocpulse.trace.sum;

import static org.assertj.core.api.Assertions.assertThat;

import io.rocpulse.trace.KernelSummary;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    @Property(seed = "6", tries = 200)
    void percentilesAreThoseOfTheSortedValues(@ForAll long[] values, @ForAll Random random) {
        int percent = 1 + random.nextInt(100);
        long[] all = LongStream.concat(Arrays.stream(values), LongStream.of(7)).toArray();
        long[] sorted = Arrays.stream(all).sorted().toArray();

        assertThat(Ranks.percentile(all, 0, all.length, percent))
                .isEqualTo(sorted[(int) Math.ceil(all.length * percent / 100.0) - 1]);
        assertThat(Ranks.percentiles(all, 0, all.length))
                .isEqualTo(new KernelSummary.Percentiles(
                        sorted[(all.length - 1) / 2], sorted[(int) Math.ceil(all.length * 99 / 100.0) - 1]));
    }

    @Test
    void aBucketIncludesItsUpperBound() {
        Buckets buckets = new Buckets();
        LongStream.of(0, 2000, 2001, 100_000_001).forEach(buckets::add);

        assertThat(buckets.histogram().counts()).containsExactly(2L, 1L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 0L, 1L);
    }
}
