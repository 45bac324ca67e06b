package io.rocpulse.e2e.profiling;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a class one bench, and fails each test whose workloads came to harm. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OnBench {
    Bench bench;

    @BeforeAll
    void setUpBench() throws IOException {
        bench = new Bench();
    }

    @AfterEach
    void requireNoHarm() throws IOException {
        bench.endWorkloads();
    }

    @AfterAll
    void removeBench() throws IOException {
        bench.close();
    }
}
