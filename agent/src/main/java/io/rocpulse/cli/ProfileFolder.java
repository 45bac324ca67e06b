package io.rocpulse.cli;

import io.rocpulse.rocprof.Skip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where {@code profile} has rocprofv3 write.
 *
 * @param scratch removed at the end, with the spill files and any output that nobody asked to keep
 */
record ProfileFolder(Path path, Path scratch) implements AutoCloseable {
    /** @param wanted whether the files must be kept, also if the user named no place for them */
    static ProfileFolder of(Optional<Path> chosen, boolean wanted) throws IOException {
        Optional<Path> kept = chosen.isEmpty() && wanted
                ? Optional.of(Files.createTempDirectory(Path.of("").toAbsolutePath(), "rocpulse-profile-"))
                : chosen.map(ProfileFolder::claim);
        Path scratch = Files.createTempDirectory("rocpulse-");
        return new ProfileFolder(Files.createDirectories(kept.orElse(scratch.resolve("profile"))), scratch);
    }

    boolean isKept() {
        return !path.startsWith(scratch);
    }

    boolean isEmpty() throws IOException {
        try (Stream<Path> all = Files.walk(path.toRealPath())) {
            return all.allMatch(Files::isDirectory);
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> all = Files.walk(scratch)) {
            for (Path entry : all.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(entry);
            }
        }
    }

    /** Files of an earlier run would be merged into this one's analysis, or overwritten. */
    private static Path claim(Path folder) {
        try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
            if (entries.findAny().isPresent()) {
                throw CommandFailure.badUsage(folder + " is not empty; give -o a new folder");
            }
            if (!Files.isWritable(folder)) {
                throw new IOException("permission denied");
            }
            return folder.toAbsolutePath();
        } catch (IOException e) {
            throw CommandFailure.failed("cannot write in " + folder + ": " + Skip.causeOf(e));
        }
    }
}
