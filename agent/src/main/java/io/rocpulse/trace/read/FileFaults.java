package io.rocpulse.trace.read;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.zip.ZipException;

/** Says why a file failed. The JDK's own messages often only repeat its name. */
public final class FileFaults {
    private FileFaults() {}

    public static String causeOf(IOException fault) {
        if (fault instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (fault instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (fault instanceof ZipException || fault instanceof EOFException) {
            return "its gzip data is damaged or cut off";
        }
        return String.valueOf(fault instanceof FileSystemException system ? system.getReason() : fault.getMessage());
    }
}
