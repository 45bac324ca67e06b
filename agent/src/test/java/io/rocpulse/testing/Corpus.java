package io.rocpulse.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;

/** Files captured on real hardware. They are other people's, so they live outside the project. */
public final class Corpus {
    private Corpus() {}

    /** Skips the calling test when there is no corpus, and fails it when the corpus lacks this file or folder. */
    public static Path path(String relative) {
        String folder = System.getProperty("corpus.dir", "");
        assumeFalse(folder.isEmpty(), "needs captured files: set -Dcorpus.dir");
        Path path = Path.of(folder, relative);
        assertThat(path).exists();
        return path;
    }
}
