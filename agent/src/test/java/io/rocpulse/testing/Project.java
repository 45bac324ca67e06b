package io.rocpulse.testing;

import java.nio.file.Path;

/** The checkout that is being tested. */
public final class Project {
    private Project() {}

    public static Path path(String relative) {
        return Path.of(System.getProperty("project.dir", ".."), relative)
                .toAbsolutePath()
                .normalize();
    }
}
