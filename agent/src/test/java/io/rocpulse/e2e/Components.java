package io.rocpulse.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** The real programs and libraries that {@code .ci/install-components} provides. A missing one fails the test. */
public final class Components {
    private Components() {}

    public static Path path(String relative) {
        Path path = Path.of(System.getProperty("components.dir", "components.dir is unset"), relative);
        assertThat(path).as("run .ci/install-components first").exists();
        return path;
    }

    public static Path promtool() {
        return path("prometheus/usr/bin/promtool");
    }
}
