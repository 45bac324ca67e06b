package io.rocpulse.credentials;

import java.nio.file.Path;

/** A file of credentials that cannot be used. The message names the file and the cause, and never the content. */
public final class CredentialException extends Exception {
    public CredentialException(Path file, String complaint) {
        super(file + " " + complaint);
    }
}
