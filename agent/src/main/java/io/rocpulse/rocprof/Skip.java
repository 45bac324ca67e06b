package io.rocpulse.rocprof;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A decision not to attach, made before the target was touched. Its text may quote the workload. */
public final class Skip extends Exception {
    private final SkipReason reason;

    public Skip(SkipReason reason, String detail) {
        super(detail, null, false, false);
        this.reason = reason;
    }

    public Skip(SkipReason reason, String attempt, IOException cause) {
        this(reason, attempt + ": " + causeOf(cause));
    }

    public SkipReason reason() {
        return reason;
    }

    public String detail() {
        return Objects.requireNonNull(getMessage());
    }

    /** The cause and the remedy. */
    public String explanation() {
        return detail() + ". " + reason.remedy();
    }

    /** Leaves out the path, which is often one under /proc/self/fd and means nothing to the reader. */
    public static String causeOf(IOException fault) {
        if (fault instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (fault instanceof AccessDeniedException) {
            return "permission denied";
        }
        String text = fault instanceof FileSystemException failure ? failure.getReason() : fault.getMessage();
        return text == null ? fault.getClass().getSimpleName() : text;
    }
}
